"""An image pyramid: the same picture at ever larger scales.

The finder reads only writing that is about 30 pixels tall. Whatever size the writing has in the
picture, it has about that size on one of the pyramid's levels.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.characters import CLEAR, LIKELY, Character
from mnist_cnn.finder.decoding import decode
from mnist_cnn.finder.labels import READABLE, STRIDE
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.running import included_finder
from mnist_cnn.finder.views import (
    MOST_ENLARGED,
    Picture,
    View,
    scale_for,
    view_of,
    whole_view,
    widened,
)

STEP = 1.6  # each level is this many times larger than the one before
# The most pixels in a view:
WHOLE_PIXELS = 130_000  # of the whole picture,
LAST_RESORT = 1_500_000  # of one that has shown no writing so far,
CLOSE_UP_PIXELS = 6_000_000  # and of a part with small writing
# The writing's size in a view, in pixels:
TOO_SMALL = 22  # it gets a close-up,
CLOSE_UP_SIZE = 28  # in which it is this tall
NEARLY_READ = 21  # unless most of it is this tall. Then it is only the smallest of larger writing
MOST_CLOSE_UPS = 4
AROUND = 3.5  # digit heights that a close-up takes in around the writing: a blank row, at least
LEAST_WRITING = 0.3  # square digit heights; less is not worth a look
MAX_CHARACTERS = 3000


class Level(NamedTuple):
    view: View
    maps: Maps
    characters: list[Character]

    def places(self, is_chosen: np.ndarray) -> np.ndarray:
        """Where in the picture some cells of a map are: [n, 2], as x and y."""
        rows, columns = np.nonzero(is_chosen)
        middles = STRIDE * (np.column_stack([columns, rows]) + 0.5)
        return self.view.in_picture(middles)


def image_pyramid(picture: Picture, first: Level) -> Iterator[Level]:
    """From far to near: first the whole picture, and then only where the writing is still small."""
    levels = [first]
    yield first
    while view := next_whole_view(picture, levels):
        levels.append(_look_at(view))
        yield levels[-1]
    for _ in range(MOST_CLOSE_UPS):
        view = close_up(picture, levels[-1])
        if view is None:
            return
        levels.append(_look_at(view))
        yield levels[-1]


def level_of(view: View, maps: Maps) -> Level:
    characters = decode(maps, view)
    if sum(character.is_likely for character in characters) > MAX_CHARACTERS:
        raise InputError(f"too much writing: the limit is {MAX_CHARACTERS:,} characters")
    return Level(view, maps, characters)


def next_whole_view(picture: Picture, levels: list[Level]) -> View | None:
    """None, once a larger view would show no more detail, or would take too long."""
    _, sizes = small_writing(levels[-1])
    has_writing = _amount(sizes) > LEAST_WRITING
    for level in levels:
        has_writing |= any(character.clarity > CLEAR for character in level.characters)
    most_pixels = WHOLE_PIXELS if has_writing else LAST_RESORT
    scale = levels[-1].view.scale
    if scale >= 1 or STEP * scale > scale_for(most_pixels, picture.content):
        return None
    return whole_view(picture, STEP * scale)


def close_up(picture: Picture, last: Level) -> View | None:
    """A view of the writing that is too small on the last level. None, if there is none."""
    places, sizes = small_writing(last)
    if _amount(sizes) < LEAST_WRITING:
        return None
    usual, large = np.quantile(sizes, [0.5, 0.9])
    if usual > NEARLY_READ:
        return None
    zoom = min(CLOSE_UP_SIZE / usual, READABLE[1] / large)  # no size may be leapt over

    last_scale = last.view.scale
    region = np.concatenate([places.min(axis=0), places.max(axis=0)])
    region = widened(region, AROUND * large / last_scale)
    scale = min(zoom * last_scale, MOST_ENLARGED, scale_for(CLOSE_UP_PIXELS, region))
    return view_of(picture, region, scale) if scale > 1.1 * last_scale else None


def small_writing(level: Level) -> tuple[np.ndarray, np.ndarray]:
    """Its cells of small writing: their places in the picture, and their sizes in the view."""
    is_small = (level.maps.writing > LIKELY) & (level.maps.size < TOO_SMALL)
    return level.places(is_small), level.maps.size[is_small]


def _amount(sizes: np.ndarray) -> float:
    """How much writing there is, in square digit heights, in some cells of these sizes."""
    return float(np.sum((STRIDE / sizes) ** 2))


def _look_at(view: View) -> Level:
    (maps,) = included_finder().run([view.grey])
    return level_of(view, maps)

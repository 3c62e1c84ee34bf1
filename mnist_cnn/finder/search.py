"""Searching a picture for writing of any size, with a finder that reads only one range of sizes.

First it runs on an image pyramid of ever larger views, only to learn where there is writing and
how large that is. Then it takes a close look at each size of writing, scaled to the best size.
"""

import math

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.decoding import LIKELY, Detection, decode
from mnist_cnn.finder.labels import BEST_SIZE, SMALL_SIGNS, STRIDE
from mnist_cnn.finder.merging import SAME_SIZE, merge, without_clutter
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.running import included_finder
from mnist_cnn.finder.views import FIRST_PIXELS, MOST_ENLARGED, Picture, View, scale_for

# The pixels in a view:
LAST_RESORT = 1_500_000  # the pyramid grows to this if it has shown no writing
LARGE = 1_000_000  # in a larger close look, the writing is made a little smaller
CLOSEST = 6_000_000
PYRAMID_STEP = 3  # each view is at most this many times closer than the one before
NEAR_ENOUGH = 1.25  # writing within this factor of the best size needs no other view
MOST_LOOKS = 5
AROUND = 1.5  # digit heights that a close look takes in around the writing
LEAST_WRITING = 0.3  # square digit heights; less is not worth a look
STRAY_CONTRAST = 0.025
SOFT_EDGE = 2.5  # pixels
MAX_CHARACTERS = 3000


class Search:
    def __init__(self, picture: Picture, first_maps: Maps | None = None) -> None:
        """Give `first_maps` if the finder has already been run on the picture's first view."""
        self.picture, self.has_unread_writing = picture, False
        self.pyramid = [(picture.first_view, first_maps or _run(picture.first_view))]
        self.characters: list[Detection] = []  # those that may be there, too
        self.looks: list[tuple[View, Maps]] = []  # the close ones
        if picture.is_plain:
            self._add(*self.pyramid[0])
            if self._explains_everything(picture.first_view):
                if len(self.characters) == 1:  # the only mark on blank paper is surely there
                    self.characters[0].presence = 1.0
                return
            self.characters, self.looks = [], []

        places, sizes, amounts = self._locate_writing()
        is_left = np.ones(len(sizes), bool)
        for _ in range(MOST_LOOKS):
            if amounts[is_left].sum() < LEAST_WRITING:
                break
            size = _weighted_median(sizes[is_left], amounts[is_left])
            is_this_size = is_left & (_ratio(sizes, size) < SAME_SIZE)
            if amounts[is_this_size].sum() > LEAST_WRITING:
                self._add(*self._close_look(places[is_this_size], size))
            is_left &= ~is_this_size
            is_left[is_left] = ~self._are_read(places[is_left], sizes[is_left] / 2)
        self.characters = without_clutter(self.characters)
        self.has_unread_writing = bool(amounts[is_left].sum() > 1)

    def dividers(self) -> np.ndarray:
        """Points on the sides of boxes and of a table's cells: [n, 2], as x and y."""
        return np.concatenate([_places(view, maps.dividers) for view, maps in self.looks])

    def _locate_writing(self) -> tuple[np.ndarray, ...]:
        """For each cell with writing: where it is, the writing's size, and how much that is."""
        content = self.picture.content
        for pixels in (FIRST_PIXELS, LAST_RESORT):
            start = self.pyramid[-1][0].scale
            end = min(scale_for(pixels, content), max(1, start))
            count = math.ceil(math.log(end / start, PYRAMID_STEP) - 0.2)
            for scale in np.geomspace(start, end, max(count, 0) + 1)[1:]:
                view = self.picture.view(content, STRIDE / scale, scale)
                self.pyramid.append((view, _run(view)))
            levels = []
            for view, maps in self.pyramid:
                places, sizes = _places(view, maps.writing), maps.size[maps.writing > LIKELY]
                levels.append((places, sizes / view.scale, (STRIDE / sizes) ** 2))
            places, sizes, amounts = map(np.concatenate, zip(*levels, strict=True))
            if amounts.sum() > LEAST_WRITING:
                break
        return places, sizes, amounts

    def _close_look(self, places: np.ndarray, size: float) -> tuple[View, Maps]:
        for view, maps in self.pyramid:
            if _ratio(size * view.scale) < NEAR_ENOUGH:
                return view, maps
        margin = AROUND * size
        region = np.concatenate([places.min(axis=0) - margin, places.max(axis=0) + margin])
        scale = np.clip(scale_for(LARGE, region), BEST_SIZE / NEAR_ENOUGH / size, BEST_SIZE / size)
        view = self.picture.view(region, 0, min(scale, MOST_ENLARGED, scale_for(CLOSEST, region)))
        return view, _run(view)

    def _add(self, view: View, maps: Maps) -> None:
        new = decode(maps, view)
        if sum(one.presence > LIKELY for one in new) > MAX_CHARACTERS:
            raise InputError(f"too much writing: the limit is {MAX_CHARACTERS:,} characters")
        self.characters = merge(self.characters, new)
        self.looks.append((view, maps))

    def _are_read(self, points: np.ndarray, slack: np.ndarray | float) -> np.ndarray:
        """For each point, whether it is in the box of a character, or nearly."""
        x, y = points.T
        result = np.zeros(len(points), bool)
        for one in self.characters:
            if one.presence > LIKELY and one.label not in SMALL_SIGNS:  # those may be tiny digits
                left, top, right, bottom = one.box
                result |= np.max([left - x, x - right, top - y, y - bottom], axis=0) < slack
        return result

    def _explains_everything(self, view: View) -> bool:
        """Whether the characters are of the best size, and all else is plain background."""
        sizes = np.array([one.size * view.scale for one in self.characters])
        if not len(sizes) or _ratio(sizes).max() > NEAR_ENOUGH:
            return False
        marks = np.argwhere(abs(view.grey - view.grey[0, 0]) > STRAY_CONTRAST)[:, ::-1] + 0.5
        return bool(self._are_read(view.in_picture(marks), SOFT_EDGE / view.scale).all())


def _run(view: View) -> Maps:
    return included_finder().run([view.grey])[0]


def _places(view: View, chances: np.ndarray) -> np.ndarray:
    """Where in the picture a map's likely cells are: [n, 2], as x and y."""
    return view.in_picture(STRIDE * (np.argwhere(chances > LIKELY)[:, ::-1] + 0.5))


def _weighted_median(values: np.ndarray, weights: np.ndarray) -> float:
    order = values.argsort()
    return values[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]


def _ratio(size: np.ndarray | float, other: float = BEST_SIZE) -> np.ndarray:
    """The larger over the smaller."""
    return np.maximum(size / other, other / size)

"""Searching a picture for writing of any size, with a finder that reads only one range of sizes.

First it looks at a pyramid of ever larger views, only to learn where there is writing and how
large that is. Then it takes a close look at each size of writing, scaled to the best size.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.decoding import LIKELY, Found, decode
from mnist_cnn.finder.labels import BEST_SIZE, SMALL_SIGNS, STRIDE
from mnist_cnn.finder.merging import SAME_SIZE, merge, without_ghosts
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.running import Finder
from mnist_cnn.finder.views import Picture, Region, View

# The pixels in a view:
SURVEY = 100_000  # at the top of the pyramid,
LAST_RESORT = 1_500_000  # or, if that shows no writing, once more
LARGE = 1_000_000  # in a larger close look, the writing is made a little smaller
CLOSEST = 6_000_000
MOST_ENLARGED = 4
PYRAMID_STEP = 3  # each view is at most this many times closer than the one before
NEAR_ENOUGH = 1.25  # writing within this factor of the best size needs no other view
MOST_LOOKS = 5
AROUND = 1.5  # digit heights that a close look takes in around the writing
LEAST_WRITING = 0.3  # square digit heights; less is not worth a look
STRAY_CONTRAST = 0.025
SOFT_EDGE = 2.5  # pixels
MAX_CHARACTERS = 3000


@dataclass(eq=False)
class Findings:
    characters: list[Found] = field(default_factory=list)  # those that may be there, too
    dividers: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)))  # points: x, y
    has_unread_writing: bool = False
    looks: list[tuple[View, Maps]] = field(default_factory=list)  # the close ones, for figures


def first_view(picture: Picture) -> View:
    """The picture's content at the best size. For a drawing of one line, that is all we need."""
    if not picture.content:
        raise InputError("no ink found")
    _, top, _, bottom = picture.content
    scale = min(BEST_SIZE / (bottom - top), MOST_ENLARGED, _scale_for(SURVEY, picture.content))
    return picture.view(_widened(picture.content, STRIDE / scale), scale)


def search(finder: Finder, picture: Picture, view: View, maps: Maps) -> Findings:
    """`view` is the first view, and `maps` are what the finder made of it."""
    findings = Findings()
    if picture.is_plain:
        _add(findings, view, maps)
        if _explains_everything(findings.characters, view):
            if len(findings.characters) == 1:  # the only mark on blank paper is surely there
                findings.characters[0].presence = 1.0
            return findings
        findings = Findings()

    pyramid = _survey(finder, picture, view, maps)
    writing = np.concatenate([_writing_in(*level) for level in pyramid])
    for _ in range(MOST_LOOKS):
        if writing[:, 3].sum() < LEAST_WRITING:
            break
        size = _median_size(writing)
        is_this_size = _ratio(writing[:, 2], size) < SAME_SIZE
        if writing[is_this_size, 3].sum() > LEAST_WRITING:
            _add(findings, *_close_look(finder, picture, pyramid, writing[is_this_size, :2], size))
        writing = writing[~is_this_size]
        writing = writing[~_lie_on(findings.characters, writing[:, :2], writing[:, 2] / 2)]
    findings.characters = without_ghosts(findings.characters)
    findings.has_unread_writing = bool(writing[:, 3].sum() > 1)
    return findings


def _survey(finder: Finder, picture: Picture, view: View, maps: Maps) -> list[tuple[View, Maps]]:
    assert picture.content
    pyramid = [(view, maps)]
    for pixels in (SURVEY, LAST_RESORT):
        start = pyramid[-1][0].scale
        end = min(_scale_for(pixels, picture.content), max(1, start))
        count = math.ceil(math.log(end / start, PYRAMID_STEP) - 0.2)
        for scale in np.geomspace(start, end, max(count, 0) + 1)[1:]:
            view = picture.view(_widened(picture.content, STRIDE / scale), scale)
            pyramid.append((view, finder.run([view.grey])[0]))
        if sum(_writing_in(*level)[:, 3].sum() for level in pyramid) > LEAST_WRITING:
            break
    return pyramid


def _writing_in(view: View, maps: Maps) -> np.ndarray:
    """A row for each cell with writing: x, y, the writing's size, and how much of it that is."""
    rows, columns = np.nonzero(maps.writing > LIKELY)
    points = view.in_picture(STRIDE * (np.column_stack([columns, rows]) + 0.5))
    sizes = maps.size[rows, columns]
    return np.column_stack([points, sizes / view.scale, (STRIDE / sizes) ** 2])


def _median_size(writing: np.ndarray) -> float:
    by_size = writing[writing[:, 2].argsort()]
    amounts = by_size[:, 3].cumsum()
    return by_size[np.searchsorted(amounts, amounts[-1] / 2), 2]


def _close_look(
    finder: Finder, picture: Picture, pyramid: list[tuple[View, Maps]], at: np.ndarray, size: float
) -> tuple[View, Maps]:
    for view, maps in pyramid:
        if _ratio(size * view.scale) < NEAR_ENOUGH:
            return view, maps
    (left, top), (right, bottom) = at.min(axis=0), at.max(axis=0)
    region = _widened((left, top, right, bottom), AROUND * size)
    scale = np.clip(_scale_for(LARGE, region), BEST_SIZE / NEAR_ENOUGH / size, BEST_SIZE / size)
    view = picture.view(region, min(scale, MOST_ENLARGED, _scale_for(CLOSEST, region)))
    return view, finder.run([view.grey])[0]


def _add(findings: Findings, view: View, maps: Maps) -> None:
    new = decode(maps, view)
    if sum(one.presence > LIKELY for one in new) > MAX_CHARACTERS:
        raise InputError(f"too much writing: the limit is {MAX_CHARACTERS:,} characters on a page")
    findings.characters = merge(findings.characters, new)
    dividers = STRIDE * (np.argwhere(maps.dividers > LIKELY)[:, ::-1] + 0.5)
    findings.dividers = np.concatenate([findings.dividers, view.in_picture(dividers)])
    findings.looks.append((view, maps))


def _lie_on(characters: list[Found], points: np.ndarray, slack: np.ndarray | float) -> np.ndarray:
    """For each point, whether it is in the box of a character that has been found, or nearly."""
    x, y = points.T
    result = np.zeros(len(points), bool)
    for one in characters:
        if one.presence > LIKELY and one.label not in SMALL_SIGNS:  # those may be tiny digits
            left, top, right, bottom = one.box
            result |= (
                (left - slack < x) & (x < right + slack) & (top - slack < y) & (y < bottom + slack)
            )
    return result


def _explains_everything(characters: list[Found], view: View) -> bool:
    """Whether they are of the best size, and nothing else differs from the plain background."""
    if not characters or any(_ratio(one.size * view.scale) > NEAR_ENOUGH for one in characters):
        return False
    marks = np.argwhere(abs(view.grey - view.grey[0, 0]) > STRAY_CONTRAST)[:, ::-1] + 0.5
    return bool(_lie_on(characters, view.in_picture(marks), SOFT_EDGE / view.scale).all())


def _ratio(size: np.ndarray | float, other: float = BEST_SIZE) -> np.ndarray:
    """The larger over the smaller."""
    return np.maximum(size / other, other / size)


def _widened(region: Region, pixels: float) -> Region:
    left, top, right, bottom = region
    return left - pixels, top - pixels, right + pixels, bottom + pixels


def _scale_for(pixels: int, region: Region) -> float:
    left, top, right, bottom = region
    return math.sqrt(pixels / ((right - left) * (bottom - top)))

"""On a plain background we know every mark that was drawn, so none can be lost unnoticed.

A mark is some inked pixels that touch each other: a stroke, a dot, or several strokes that cross.
"""

import math
from statistics import median
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from mnist_cnn.finder.characters import LIKELY, Character
from mnist_cnn.finder.labels import SYMBOL
from mnist_cnn.finder.views import NOTICEABLE, Picture
from mnist_cnn.handwriting.splitting import MAX_MARKS, TOUCHING

MOST_PIXELS = 4_000_000  # in a larger picture, marks are found on a smaller copy
# As shares of the darkest ink:
FAINTEST_MARK = 0.1
FAINTEST_DOT = 0.35  # JPEG leaves paler flecks around every stroke
COVERED = 0.15  # a mark has been read if this share of it lies under clean ink
TALL = 0.75  # of a character's height
LARGEST_DOT = 0.25  # digit heights


class Marks(NamedTuple):
    numbers: np.ndarray  # for each pixel, the number of its mark, from 1 up, or else 0
    darkness: np.ndarray  # of each pixel, where the darkest ink is 1
    origin: np.ndarray  # where the top left corner of those two is in the picture: x, y
    scale: float  # their pixels for each of the picture's


def find_marks(picture: Picture) -> Marks | None:
    """None, if the background is not plain."""
    if picture.ink is None:
        return None
    shrink = math.ceil(math.sqrt(picture.ink.width * picture.ink.height / MOST_PIXELS))
    ink = np.asarray(picture.ink.reduce(shrink))
    darkest = max(int(ink.max()), 1)
    is_inked = ink >= max(NOTICEABLE, FAINTEST_MARK * darkest)
    numbers, count = ndimage.label(is_inked, TOUCHING)
    if count > MAX_MARKS:  # that is grain
        return None
    scale = 1 / (shrink * picture.image.info["shrunk"])
    return Marks(numbers, ink / np.float32(darkest), picture.content[:2], scale)


def unread_marks(marks: Marks, characters: list[Character]) -> list[Character]:
    """The marks that are no part of these characters, each as a character that may be there."""
    size = median(character.size for character in characters)
    readers = _readers(marks, characters)
    xs = [character.x for character in characters]
    has_a_tall_mark = set()

    unread = []
    for number, window in enumerate(ndimage.find_objects(marks.numbers), start=1):
        rows, columns = window
        height = (rows.stop - rows.start) / marks.scale
        width = (columns.stop - columns.start) / marks.scale
        reader = readers.get(number)
        if max(height, width) < LARGEST_DOT * size:
            # Clean ink is thick, so a digit's may well cover the point beside it.
            is_between = min(xs) < marks.origin[0] + columns.start / marks.scale < max(xs)
            is_read = reader is not None and (reader.is_small_sign or not is_between)
            if not is_read and marks.darkness[window].max() > FAINTEST_DOT:
                unread.append(_as_character(marks, number, window, size, "."))
        elif reader is None:
            unread.append(_as_character(marks, number, window, size, SYMBOL))
        elif height > TALL * reader.height:
            if reader in has_a_tall_mark:  # such as two 1s that were taken for one character
                unread.append(_as_character(marks, number, window, size, SYMBOL))
            has_a_tall_mark.add(reader)
    return unread


def _readers(marks: Marks, characters: list[Character]) -> dict[int, Character]:
    """By a mark's number, the character whose clean ink covers it, if any does."""
    areas = np.bincount(marks.numbers.ravel())
    height, width = marks.numbers.shape
    readers = {}
    for character in sorted(characters, key=lambda character: character.is_small_sign):
        corners = (character.box.reshape(2, 2) - marks.origin) * marks.scale
        left, top, right, bottom = corners.round().astype(int).ravel().tolist()
        ink = Image.fromarray(character.ink > 0).resize((right - left + 1, bottom - top + 1))
        inside = np.s_[max(top, 0) : min(bottom, height), max(left, 0) : min(right, width)]
        numbers = marks.numbers[inside]
        is_covered = np.asarray(ink)[max(-top, 0) :, max(-left, 0) :]
        is_covered = is_covered[: len(numbers), : len(numbers.T)]
        covered_areas = np.bincount(numbers[is_covered], minlength=len(areas))
        for number in np.flatnonzero(covered_areas >= COVERED * areas).tolist():
            readers[number] = character  # signs come last, so a dot that both cover is the sign's
    return readers


def _as_character(
    marks: Marks, number: int, window: tuple[slice, slice], size: float, label: str
) -> Character:
    rows, columns = window
    corners = np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
    corners = marks.origin + corners / marks.scale
    x, y = corners.mean(axis=0)
    ink = marks.darkness[window] * (marks.numbers[window] == number)
    return Character(
        x=x,
        y=y,
        size=size,
        box=corners.ravel(),
        presence=LIKELY,
        chances={label: 1.0},
        contrast=float(ink.max()),
        scale=marks.scale,
        ink=ink,
    )

"""Erasing printed lines: ruled and squared paper, grids, form boxes, borders and answer lines.

A 1, a 4 and a 7 have straight strokes too. Printed ones are longer than a digit, or form boxes.
"""

from typing import NamedTuple

import numpy as np

from mnist_cnn.handwriting.filters import dilate
from mnist_cnn.handwriting.ink import even_contrast, faintest_ink, pen_width
from mnist_cnn.handwriting.marks import find_marks, writing_height
from mnist_cnn.handwriting.straights import Straight, covered_by, erase, find_straights

# The shortest printed lines, in digit heights.
LEVEL, UPRIGHT = 1.3, 1.7
BOX_SIDE = 1.05
CORNER = 0.12  # how far apart two lines may end and still meet, as a share of the upright one
CERTAINLY = 2.2
MOST_STROKES = 7  # straight ones in a digit
LEGIBLE = 3  # what is left must be this many times taller than the lines are thick
SAME_PEN = 2.0  # a box's sides are at most this many times as heavy as its floor
SAME_LENGTH = 0.15  # how much the teeth of a comb differ


class Unruled(NamedTuple):
    ink: np.ndarray
    erased: int  # lines
    has_boxes: bool
    is_certain: bool  # that they were not the strokes of digits


def remove_ruling(ink: np.ndarray) -> Unruled:
    faintest, pen = faintest_ink(ink), pen_width(ink)
    levels, uprights = find_straights(ink, faintest, pen), find_straights(ink.T, faintest, pen)
    if not levels and not uprights:
        return Unruled(ink, 0, False, True)
    sides, teeth = _box_sides(levels, uprights, len(ink)), _comb_teeth(levels, uprights)
    through = [line for line in uprights if len(line) > 0.9 * len(ink) and len(uprights) > 2]

    # Without its level strokes, a digit is still as tall as it was.
    rest = _without(ink, levels, {*sides, *teeth, *through})
    marks = find_marks(even_contrast(rest), rest)
    height = writing_height(marks) if marks else 0
    sides = {line for line in sides if len(line) > BOX_SIDE * height} | teeth
    uprights = [line for line in uprights if line in sides or len(line) > UPRIGHT * height]
    levels = [
        line
        for line in levels
        if len(line) > LEVEL * height or sum(_meets(side, line) for side in sides) >= 2
    ]
    if not levels and not uprights:
        return Unruled(ink, 0, False, True)
    lines = levels + uprights
    longest = max(lines, key=len)
    is_writing_left = height > LEGIBLE * (longest.thickness + 1) and rest.max() > ink.max() / 3
    is_certain = is_writing_left and (len(sides) >= 2 or len(longest) > CERTAINLY * height)
    rest = _without(ink, levels, set(uprights))
    return Unruled(rest, len(lines), len(sides) > 2, is_certain or len(lines) > MOST_STROKES)


def _box_sides(levels: list[Straight], uprights: list[Straight], height: int) -> set[Straight]:
    """Upright lines that end on a level one, and on another or at the picture's edge."""
    sides = set()
    for upright in uprights:
        met = sum(_meets(upright, line) and _is_as_light(upright, line) for line in levels)
        reaches_edge = upright.columns[0] <= 1 or upright.columns[-1] >= height - 2
        if met + reaches_edge >= 2:
            sides.add(upright)
    return sides


def _comb_teeth(levels: list[Straight], uprights: list[Straight]) -> set[Straight]:
    """Three or more of one length that stand on a level line, with one at each of its ends."""
    teeth = set()
    for level in levels:
        standing = [line for line in uprights if _meets(line, level) and _is_as_light(line, level)]
        standing.sort(key=lambda line: line.rows[0])
        alike = [line for line in standing if abs(len(line) / len(standing[0]) - 1) < SAME_LENGTH]
        if len(alike) >= 3 and alike[-1].rows[0] - alike[0].rows[0] > (1 - CORNER / 2) * len(level):
            teeth.update(alike)
    return teeth


def _meets(upright: Straight, level: Straight) -> bool:
    """Whether the upright line ends on the level one. Its rows and columns are swapped."""
    slack = CORNER * len(upright) + level.thickness
    for end in (0, -1):
        row, column = upright.columns[end], upright.rows[end]
        is_along = level.columns[0] - slack < column < level.columns[-1] + slack
        if is_along and abs(level.row_at(column) - row) < slack:
            return True
    return False


def _is_as_light(upright: Straight, level: Straight) -> bool:
    return upright.thickness * upright.darkness < SAME_PEN * (level.thickness + 1) * level.darkness


def _without(ink: np.ndarray, levels: list[Straight], uprights: set[Straight]) -> np.ndarray:
    rest = ink.copy()
    for line in levels:
        erase(rest, line)
    for line in sorted(uprights, key=lambda line: line.rows[0]):
        erase(rest.T, line)
    if not levels or not uprights:
        return rest
    # Where two lines cross, a dot is left. It stays only if a stroke leads up to it.
    ends = (1, 7)
    crossings = dilate(covered_by(levels, ink.shape), ends)
    crossings &= dilate(covered_by(uprights, ink.T.shape), ends).T
    reach = max(line.thickness for line in levels) + 7 | 1
    return np.minimum(rest, dilate(rest * ~crossings, (reach, reach)))

"""Erasing printed lines: ruled and squared paper, grids, form boxes, borders and answer lines.

A 1, a 4 and a 7 have straight strokes too. Printed ones are longer than a digit, or form boxes.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from mnist_cnn.handwriting.filters import dilate
from mnist_cnn.handwriting.ink import even_contrast, faintest_ink, pen_width
from mnist_cnn.handwriting.marks import TIGHT_CROP, find_marks, writing_height
from mnist_cnn.handwriting.straights import Straight, covered_by, erase, find_straights

Meetings = dict[Straight, list[Straight]]  # for each upright line, the level ones that it ends on

# The shortest printed lines, in digit heights.
LEVEL, UPRIGHT = 1.3, 1.7
BOX_SIDE = 1.05
THROUGH = 0.9  # of the picture's height
BORDER = 0.12, 0.6  # of the picture: how near its side, and how long
CORNER = 0.12  # how far apart two lines may end and still meet, as a share of the upright one
CERTAINLY = 2.2
MANY = 20  # marks
MOST_STROKES = 7  # straight ones in a digit
LEGIBLE = 3  # what is left must be this many times taller than the lines are thick
HEAVIER = 2.0  # a box's sides are at most this many times as heavy as its floor
COMB, SHORT_TOOTH = 0.25, 5  # its least share of the picture's width; pixels
SAME_LENGTH = 0.15  # how much the teeth of a comb differ


class Unruled(NamedTuple):
    ink: np.ndarray
    has_boxes: bool = False
    is_certain: bool = True  # that the erased lines were not the strokes of digits


def remove_ruling(ink: np.ndarray) -> Unruled:
    faintest, pen = faintest_ink(ink), pen_width(ink)
    levels, uprights = find_straights(ink, faintest, pen), find_straights(ink.T, faintest, pen)
    if not levels and not uprights:
        return Unruled(ink)
    meeting = _meetings(levels, uprights)
    sides = _box_sides(meeting, len(ink))
    teeth = _comb_teeth(meeting)
    if not teeth and any(len(line) > COMB * len(ink.T) for line in levels):
        teeth = _comb_teeth(_meetings(levels, find_straights(ink.T, faintest, 0, SHORT_TOOTH)))
        meeting |= {tooth: [] for tooth in teeth}
        uprights += teeth
    borders = {line for line in uprights if _is_border(line, ink.shape)}
    through = {line for line in uprights if len(line) > THROUGH * len(ink) and len(uprights) > 2}

    # How tall is the writing? Without its level strokes, a digit is still as tall as it was.
    rest = _without(ink, levels, sides | teeth | borders | through)
    marks = find_marks(even_contrast(rest), rest)
    height = writing_height(marks) if marks else 0
    is_writing_left = rest.max() > ink.max() / 3

    sides = {line for line in sides if len(line) > BOX_SIDE * height} | teeth
    if height < TIGHT_CROP * len(ink):
        sides |= borders
    corners = Counter(level for side in sides for level in meeting[side])
    # Among many digits, some will have a long tail, or share a foot with their neighbour.
    level, upright = (CERTAINLY, CERTAINLY) if len(marks) > MANY else (LEVEL, UPRIGHT)
    uprights = [line for line in uprights if line in sides or len(line) > upright * height]
    levels = [line for line in levels if corners[line] >= 2 or len(line) > level * height]
    if long := [line.thickness for line in levels if len(line) > CERTAINLY * height]:
        levels = [line for line in levels if line.thickness <= HEAVIER * max(long)]  # not the pen's
    if not (lines := levels + uprights):
        return Unruled(ink)

    is_writing_left &= height > LEGIBLE * (max(lines, key=len).thickness + 1)
    is_underline = any(len(line) > CERTAINLY * height for line in levels)
    is_no_digit = len(sides) >= 2 or is_underline or len(lines) > 3
    is_certain = (is_writing_left and is_no_digit) or len(lines) > MOST_STROKES
    return Unruled(_without(ink, levels, set(uprights)), len(sides) > 2, is_certain)


def _meetings(levels: list[Straight], uprights: list[Straight]) -> Meetings:
    """An upright line's rows and columns are swapped, because it was found in transposed ink."""
    if not levels:
        return {upright: [] for upright in uprights}
    left, right = np.array([line.columns[[0, -1]] for line in levels]).T
    first_row, last_row = np.array([line.rows[[0, -1]] for line in levels]).T
    thickness, darkness = np.array([(line.thickness, line.darkness) for line in levels]).T
    meeting = {}
    for upright in uprights:
        slack = CORNER * len(upright) + thickness
        row, column = upright.columns[[0, -1], None], upright.rows[[0, -1], None]  # its two ends
        row_there = first_row + (last_row - first_row) * (column - left) / (right - left)
        meets = (left - slack < column) & (column < right + slack) & (abs(row_there - row) < slack)
        is_as_light = upright.thickness * upright.darkness < HEAVIER * (thickness + 1) * darkness
        meeting[upright] = [levels[at] for at in np.flatnonzero(meets.any(axis=0) & is_as_light)]
    return meeting


def _box_sides(meeting: Meetings, height: int) -> set[Straight]:
    """Upright lines that end on a level one, and on another or at the picture's edge."""
    sides = set()
    for upright, met in meeting.items():
        reaches_edge = upright.columns[0] <= 1 or upright.columns[-1] >= height - 2
        if len(met) + reaches_edge >= 2:
            sides.add(upright)
    return sides


def _comb_teeth(meeting: Meetings) -> set[Straight]:
    """Three or more of one length that stand on a level line, with one at each of its ends."""
    standing_on = defaultdict(list)
    for upright in sorted(meeting, key=lambda line: line.rows[0]):
        for level in meeting[upright]:
            standing_on[level].append(upright)
    teeth = set()
    for level, standing in standing_on.items():
        alike = [line for line in standing if abs(len(line) / len(standing[0]) - 1) < SAME_LENGTH]
        if len(alike) >= 3 and alike[-1].rows[0] - alike[0].rows[0] > (1 - CORNER / 2) * len(level):
            teeth.update(alike)
    return teeth


def _is_border(upright: Straight, shape: tuple[int, ...]) -> bool:
    middle = upright.rows.mean() / shape[1]
    return min(middle, 1 - middle) < BORDER[0] and len(upright) > BORDER[1] * shape[0]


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

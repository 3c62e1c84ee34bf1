"""Where one number ends and the next begins. Lengths without a unit are in digit heights."""

from enum import Enum
from itertools import pairwise

import numpy as np

from mnist_cnn.reading.lines import ANOTHER_SIZE, Line, size_of

NARROWEST_DIGIT = 0.5  # a 1 is thin, but is given about as much room as any digit
ALWAYS_A_SPACE = 1.3
NEVER_A_SPACE = 0.6
WIDER_THAN_USUAL = 1.6, 0.45  # between those, a space is the usual gap times this, plus that
EVEN = 1.8  # a line's widest gap over its narrowest
TOO_CLOSE_TO_CALL = 1.1  # a gap within this factor of the limit may be a space, or may not
WIDEST_BOX = 2.8  # on a form that has a box for each digit
EMPTY_BOX = 1.6  # a step that is this many boxes long has passed one
LEVEL = 0.6  # a ruled line must pass this near to the middle of the writing, to divide it


class Gap(Enum):
    """What stands between two neighbours in a line."""

    NONE = "they are in one number"
    PERHAPS_NONE = "they seem to be in one number"
    PERHAPS_SPACE = "they seem to be in two numbers"
    SPACE = "they are in two numbers"


def find_gaps(line: Line, dividers: np.ndarray) -> list[Gap]:
    """For each two neighbours. `dividers` are points on the sides of boxes and cells: [n, 2]."""
    if len(line) < 2:
        return []
    are_divided = find_dividers(line, dividers)
    steps = np.diff([character.x for character in line])
    if all(are_divided) and steps.min() < WIDEST_BOX * size_of(line):  # each digit has a box
        return [Gap.SPACE if step > EMPTY_BOX * steps.min() else Gap.NONE for step in steps]

    widths = _widths_of_gaps(line)
    if widths.max() < EVEN * widths.min():  # spread out evenly, so its gaps all mean the same
        widths = np.full(len(widths), np.median(widths))
        limit = ALWAYS_A_SPACE
    else:
        usual = np.quantile(widths, 0.25, method="lower")
        factor, extra = WIDER_THAN_USUAL
        limit = np.clip(factor * usual + extra, NEVER_A_SPACE, ALWAYS_A_SPACE)

    gaps = []
    for width, is_divided in zip(widths, are_divided, strict=True):
        if is_divided or width > limit * TOO_CLOSE_TO_CALL:
            gaps.append(Gap.SPACE)
        elif width > limit:
            gaps.append(Gap.PERHAPS_SPACE)
        elif width > limit / TOO_CLOSE_TO_CALL:
            gaps.append(Gap.PERHAPS_NONE)
        else:
            gaps.append(Gap.NONE)
    return gaps


def find_dividers(line: Line, dividers: np.ndarray) -> list[bool]:
    """For each two neighbours, whether the side of a box or of a cell runs between them."""
    if not len(dividers):
        return [False] * (len(line) - 1)
    xs, ys = dividers.T
    top = min(character.y - character.size for character in line)
    bottom = max(character.y + character.size for character in line)
    is_near = (top < ys) & (ys < bottom)  # this only saves time
    xs, ys = xs[is_near], ys[is_near]

    are_divided = []
    for left, right in pairwise(line):
        is_between = (left.x < xs) & (xs < right.x)
        is_level = abs(ys - (left.y + right.y) / 2) < LEVEL * max(left.size, right.size)
        are_divided.append(bool(np.any(is_between & is_level)))
    return are_divided


def _widths_of_gaps(line: Line) -> np.ndarray:
    usual = size_of(line)
    sizes, widths = [], []
    for character in line:
        is_usual = max(character.size / usual, usual / character.size) < ANOTHER_SIZE**0.5
        size = usual if is_usual else character.size
        least_width = 0 if character.is_small_sign else NARROWEST_DIGIT * size
        sizes.append(size)
        widths.append(max(character.width, least_width))

    gaps = []
    for at, (left, right) in enumerate(pairwise(line)):
        gap = right.x - left.x - (widths[at] + widths[at + 1]) / 2
        gaps.append(gap / max(sizes[at], sizes[at + 1]))
    return np.array(gaps)

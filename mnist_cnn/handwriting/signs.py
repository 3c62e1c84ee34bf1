"""The odds that a mark is a point, a comma or a minus, from its shape and its place.

Sizes are in digit heights. Depth goes from 0 at the top of the digits beside it to 1 at their foot.
A pair is a soft threshold: it gives 0 at the first number, and 1 at the second.
"""

from typing import NamedTuple

import numpy as np

from mnist_cnn.handwriting.filters import ramp
from mnist_cnn.handwriting.lines import Line
from mnist_cnn.handwriting.marks import Mark

TALLEST = 0.8
NEAR = 1.5, 0.9  # the gap to the digit beside it
CLEAR = 1.3, 0.6  # the share of its width that lies over a digit
DARK = 0.15, 0.35
ONE_STROKE = 2.4, 1.8  # its thickness in pens


class Place(NamedTuple):
    size: float
    top: float  # the depth of its top, and
    depth: float  # of its middle
    is_first: bool  # no digit comes before it


def as_signs(mark: Mark, line: Line) -> dict[str, float]:
    """Each sign needs a digit after it."""
    before, after = line.neighbours(mark)
    if not after or mark.height >= TALLEST * line.height:
        return {}
    beside = [before, after] if before and before.gap(mark) < NEAR[1] * line.height else [after]
    top = sum(digit.top for digit in beside) / len(beside)
    height = sum(digit.height for digit in beside) / len(beside)
    place = Place(
        mark.size / height, (mark.top - top) / height, (mark.y - top) / height, len(beside) == 1
    )

    gap = after.gap(mark) / height
    over_a_digit = max(-digit.gap(mark) for digit in beside) / mark.width
    fits = (
        ramp(gap, *NEAR) * ramp(over_a_digit, *CLEAR) * ramp(mark.darkness / after.darkness, *DARK)
    )
    if not fits:
        return {}
    minus, comma = _minus(mark, place), _comma(mark, place)
    point = _point(mark, place, after.pen, gap) * (1 - minus) * (1 - comma)
    return {"-": fits * minus, ",": fits * comma, ".": fits * point}


POINT_SIZE, POINT_NOT_TOO_LARGE = (0.03, 0.08), (0.55, 0.4)
POINT_DEPTH, POINT_DEEPEST = (0.3, 0.5), 1.25
POINT_IN_PENS = 0.45, 0.8  # a finer speck did not come from this pen
POINT_COMPACT = 5, 3.5  # its size in pens
LEADING_SIZE, LEADING_DEPTH, LEADING_NEAR = (0.06, 0.13), (0.7, 0.85), (0.75, 0.45)  # as in .5


def _point(mark: Mark, place: Place, pen: float, gap: float) -> float:
    if mark.at_edge or place.depth > POINT_DEEPEST:
        return 0
    odds = ramp(place.size, *POINT_NOT_TOO_LARGE)
    odds *= ramp(mark.area**0.5 / pen, *POINT_IN_PENS)
    odds *= ramp(mark.size / max(mark.pen, pen), *POINT_COMPACT)
    if place.is_first:  # a speck before a number is more usual than a point
        odds *= ramp(place.size, *LEADING_SIZE) * ramp(gap, *LEADING_NEAR)
        return odds * ramp(place.depth, *LEADING_DEPTH)
    return odds * ramp(place.size, *POINT_SIZE) * ramp(place.depth, *POINT_DEPTH)


COMMA_SIZE, COMMA_NOT_TOO_LARGE = (0.13, 0.2), (0.9, 0.7)
COMMA_SHAPE, COMMA_STEEP = (1.4, 1.7), 0.8  # its length over its thickness; height over width
COMMA_TOP = 0.4, 0.6


def _comma(mark: Mark, place: Place) -> float:
    if place.is_first or mark.height < COMMA_STEEP * mark.width:
        return 0
    length, thickness = _as_bar(mark)
    odds = ramp(length / thickness, *COMMA_SHAPE) * ramp(thickness / mark.pen, *ONE_STROKE)
    odds *= ramp(place.size, *COMMA_SIZE) * ramp(place.size, *COMMA_NOT_TOO_LARGE)
    return odds * ramp(place.top, *COMMA_TOP)


MINUS_SIZE, MINUS_NOT_TOO_LARGE = (0.15, 0.28), (1.8, 1.3)
MINUS_SHAPE = 1.3, 1.9  # its width over its height
MINUS_DEPTH, MINUS_DEEPEST = (0.1, 0.3), 1.05
DASH_DEPTH = 0.8, 0.65  # between digits, a low dash is a hasty point


def _minus(mark: Mark, place: Place) -> float:
    if place.depth > MINUS_DEEPEST:
        return 0
    _, thickness = _as_bar(mark)
    odds = ramp(mark.width / mark.height, *MINUS_SHAPE) * ramp(thickness / mark.pen, *ONE_STROKE)
    odds *= ramp(place.size, *MINUS_SIZE) * ramp(place.size, *MINUS_NOT_TOO_LARGE)
    odds *= ramp(place.depth, *MINUS_DEPTH)
    return odds if place.is_first else odds * ramp(place.depth, *DASH_DEPTH)


def _as_bar(mark: Mark) -> tuple[float, float]:
    """The length and thickness of the bar that is spread out in the same way, at any angle."""
    across, along = np.linalg.eigvalsh(np.cov(mark.rows, mark.columns, ddof=0))
    return float(np.sqrt(12 * along + 1)), float(np.sqrt(12 * across + 1))

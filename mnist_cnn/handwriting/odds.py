"""How likely each meaning of a mark is, from its size and place alone. 1 is "nothing against it".

Lengths are in digit heights. A pair is a soft threshold: it gives 0 at the first, 1 at the second.
"""

import numpy as np

from mnist_cnn.handwriting.filters import ramp
from mnist_cnn.handwriting.lines import LEGIBLE, Line
from mnist_cnn.handwriting.marks import TALL, Mark

# A digit
TALL_ENOUGH, NOT_TOO_TALL = (0.3, 0.6), (2.2, 1.6)
NOT_TOO_WIDE = 1.7, 1.1
SMALL_DIGIT = 0.5  # the odds of a whole digit among much taller ones
DARK_ENOUGH = 0.1, 0.45
CUT = 0.3  # the odds that ink goes on from one digit into the next
SHARED_COLUMNS = 1.2, 0.4  # how much of a digit's width may lie over its neighbour
GAP_INSIDE = 0.5, 0.1  # between the strokes of one digit

# Nothing: a speck, a smudge or the edge of the desk
NOTICEABLE = 0.05, 0.4  # size
AS_DARK_AS_WRITING = 0.15, 0.6
LEFT_OUT = 0.001  # the odds for a mark that is fully both
LEFT_OUT_AT_EDGE = 0.04

# A sign. Depth goes from 0 at the top of the digits beside it to 1 at their foot.
POINT_SIZE, POINT_NOT_TOO_LARGE, POINT_DEPTH = (0.03, 0.08), (0.55, 0.4), (0.3, 0.5)
POINT_IN_PENS = 0.45, 0.8  # a finer speck did not come from this pen
POINT_COMPACT = 5, 3.5  # its size in pens
LEADING_POINT_SIZE, LEADING_POINT_DEPTH = (0.06, 0.13), (0.7, 0.85)  # as in .5
COMMA_SHAPE, COMMA_SIZE, COMMA_NOT_TOO_LARGE = (1.4, 1.7), (0.13, 0.2), (0.9, 0.7)
COMMA_TOP = 0.4, 0.6
MINUS_SHAPE, MINUS_SIZE, MINUS_NOT_TOO_LARGE = (1.3, 1.9), (0.15, 0.28), (1.8, 1.3)
MINUS_DEPTH, DASH_DEPTH = (0.1, 0.3), (0.8, 0.65)  # between digits, a low dash is a hasty point
ONE_STROKE = 2.4, 1.8  # its thickness in pens
SIGN_NEAR = 1.5, 0.9  # the gap to the digit after it
SIGN_CLEAR = 1.3, 0.6  # the share of its width that lies over a digit
SIGN_DARK = 0.15, 0.35


def as_digit(mark: Mark, line: Line, is_whole: bool) -> float:
    height = mark.height / line.height
    odds = ramp(height, *TALL_ENOUGH) ** 2
    if not is_whole:
        odds *= max(ramp(mark.width / line.height, *NOT_TOO_WIDE), 0.1)
    elif mark.height >= LEGIBLE and height > 0.15:
        odds = max(odds, SMALL_DIGIT)
    if mark.at_edge:
        odds *= LEFT_OUT_AT_EDGE / 4
    return odds * max(ramp(height, *NOT_TOO_TALL), 0.05) * ramp(mark.darkness, *DARK_ENOUGH)


def as_one(mark: Mark, line: Line, is_whole: bool) -> float:
    """Any stroke looks like a 1 once it is enlarged, so a 1 must also be of full height."""
    odds = ramp(mark.height / line.height, *TALL_ENOUGH)
    odds *= ramp(mark.darkness, *AS_DARK_AS_WRITING) ** 0.5
    return max(odds if is_whole else odds * CUT, 0.01)


def of_parting(left: Mark, right: Mark, was_cut: bool) -> float:
    """That one digit ends with the left piece, and the next begins with the right."""
    if was_cut:
        return CUT
    return max(ramp(-left.gap(right) / min(left.width, right.width), *SHARED_COLUMNS), 0.1)


def of_joining(left: Mark, right: Mark, line: Line) -> float:
    paler, darker = sorted([left.darkness, right.darkness])
    same_pen = max(ramp(paler / darker, *AS_DARK_AS_WRITING), 0.1)
    return ramp(left.gap(right) / line.height, *GAP_INSIDE) * same_pen


def as_nothing(mark: Mark, height: float) -> float:
    odds = LEFT_OUT_AT_EDGE if mark.at_edge else LEFT_OUT
    digits = ramp(mark.size / height, *NOTICEABLE) * max(
        1, min(mark.width, 3 * mark.area**0.5) / height
    )
    return odds ** (min(digits, 20) * ramp(mark.darkness, *AS_DARK_AS_WRITING))


def as_signs(mark: Mark, line: Line) -> dict[str, float]:
    """Point, comma and minus. Each needs a digit after it."""
    before, after = line.neighbours(mark)
    if not after or mark.height >= TALL * 1.5 * line.height:
        return {}
    if before and before.gap(mark) > SIGN_NEAR[1] * line.height:
        before = None
    beside = [digit for digit in (before, after) if digit]
    top = sum(digit.top for digit in beside) / len(beside)
    height = sum(digit.height for digit in beside) / len(beside)
    depth, size = (mark.y - top) / height, mark.size / height

    minus = ramp(mark.width / mark.height, *MINUS_SHAPE) * ramp(depth, *MINUS_DEPTH)
    minus *= ramp(size, *MINUS_SIZE) * ramp(size, *MINUS_NOT_TOO_LARGE) * (depth < 1.05)
    point = ramp(size, *POINT_NOT_TOO_LARGE) * (depth < 1.25) * (not mark.at_edge)
    point *= ramp(mark.area**0.5 / after.pen, *POINT_IN_PENS)
    point *= ramp(mark.size / max(mark.pen, after.pen), *POINT_COMPACT)
    length, thickness = _length_and_thickness(mark)
    is_one_stroke = ramp(thickness / mark.pen, *ONE_STROKE)
    minus *= is_one_stroke
    comma = 0.0
    if before:
        minus *= ramp(depth, *DASH_DEPTH)
        point *= ramp(size, *POINT_SIZE) * ramp(depth, *POINT_DEPTH)
        comma = (
            is_one_stroke
            * ramp(length / thickness, *COMMA_SHAPE)
            * (mark.height > 0.8 * mark.width)
        )
        comma *= ramp(size, *COMMA_SIZE) * ramp(size, *COMMA_NOT_TOO_LARGE)
        comma *= ramp((mark.top - top) / height, *COMMA_TOP)
    else:
        point *= ramp(size, *LEADING_POINT_SIZE) * ramp(depth, *LEADING_POINT_DEPTH)
        point *= ramp(2 * after.gap(mark) / height, *SIGN_NEAR)

    over_a_digit = max(-digit.gap(mark) for digit in beside) / mark.width
    placed = ramp(after.gap(mark) / height, *SIGN_NEAR) * ramp(over_a_digit, *SIGN_CLEAR)
    placed *= ramp(mark.darkness / after.darkness, *SIGN_DARK)
    shapes = {"-": minus, ",": comma, ".": point * (1 - minus) * (1 - comma)}
    return {sign: odds * placed for sign, odds in shapes.items()}


def _length_and_thickness(mark: Mark) -> tuple[float, float]:
    """Of the bar that is spread out in the same way, at whatever angle it lies."""
    across, along = np.linalg.eigvalsh(np.cov(mark.rows, mark.columns, ddof=0))
    return float(np.sqrt(12 * along + 1)), float(np.sqrt(12 * across + 1))

"""The odds that ink is a digit, or nothing, from its size and place. 1 is "nothing against it".

Lengths are in digit heights. A pair is a soft threshold: it gives 0 at the first, 1 at the second.
"""

from mnist_cnn.handwriting.filters import ramp
from mnist_cnn.handwriting.lines import LEGIBLE, Line
from mnist_cnn.handwriting.marks import Mark

RARE, VERY_RARE = 0.1, 0.01  # odds

# A digit
TALL_ENOUGH, NOT_TOO_TALL, NOT_TOO_WIDE = (0.3, 0.6), (2.2, 1.6), (1.7, 1.1)
SMALLEST, SMALL_DIGIT = 0.15, 0.5  # a whole digit among much taller ones: its height, and its odds
DARK_ENOUGH = 0.1, 0.45
CUT = 0.3  # the odds that ink goes on from one digit into the next
SHARED_COLUMNS = 1.2, 0.4  # how much of a digit's width may lie over its neighbour
GAP_INSIDE = 0.5, 0.1  # between the strokes of one digit

# Nothing: a speck, a smudge or the edge of the desk
NOTICEABLE = 0.05, 0.4  # size
AS_DARK_AS_WRITING = 0.15, 0.6
LEFT_OUT, LEFT_OUT_AT_EDGE = 0.001, 0.04  # the odds, for each digit's worth of ink
SIDE_OF_ITS_INK = 1 / 3  # a digit's ink would fill a square of this side
MOST_DIGITS = 20


def as_digit(mark: Mark, line: Line, is_whole: bool) -> float:
    height = mark.height / line.height
    odds = ramp(height, *TALL_ENOUGH) ** 2
    if not is_whole:
        odds *= max(ramp(mark.width / line.height, *NOT_TOO_WIDE), RARE)
    elif mark.height >= LEGIBLE and height > SMALLEST:
        odds = max(odds, SMALL_DIGIT)
    if mark.at_edge:
        odds *= VERY_RARE
    return odds * max(ramp(height, *NOT_TOO_TALL), RARE / 2) * ramp(mark.darkness, *DARK_ENOUGH)


def as_one(mark: Mark, line: Line, is_whole: bool) -> float:
    """Any stroke looks like a 1 once it is enlarged, so a 1 must also be of full height."""
    odds = ramp(mark.height / line.height, *TALL_ENOUGH)
    odds *= ramp(mark.darkness, *AS_DARK_AS_WRITING) ** 0.5
    return max(odds if is_whole else odds * CUT, VERY_RARE)


def of_parting(left: Mark, right: Mark, was_cut: bool) -> float:
    """That one digit ends with the left piece, and the next begins with the right."""
    if was_cut:
        return CUT
    return max(ramp(-left.gap(right) / min(left.width, right.width), *SHARED_COLUMNS), RARE)


def of_joining(left: Mark, right: Mark, line: Line) -> float:
    paler, darker = sorted([left.darkness, right.darkness])
    same_pen = max(ramp(paler / darker, *AS_DARK_AS_WRITING), RARE)
    return ramp(left.gap(right) / line.height, *GAP_INSIDE) * same_pen


def as_nothing(mark: Mark, height: float) -> float:
    """The more writing a mark could hold, the less likely it is to mean nothing."""
    room = min(mark.width, mark.area**0.5 / SIDE_OF_ITS_INK) / height  # in digits
    digits = ramp(mark.size / height, *NOTICEABLE) * min(max(room, 1), MOST_DIGITS)
    odds = LEFT_OUT_AT_EDGE if mark.at_edge else LEFT_OUT
    return odds ** (digits * ramp(mark.darkness, *AS_DARK_AS_WRITING))

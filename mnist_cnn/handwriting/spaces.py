"""Where one number ends and the next begins. Lengths are in digit heights."""

from itertools import pairwise
from statistics import median

from mnist_cnn.handwriting.marks import Mark

NARROWEST_DIGIT = 0.5  # a 1 is thin, but is given about as much room as any digit
ALWAYS_A_SPACE = 1.3
NEVER_A_SPACE = 0.6
WIDER_THAN_USUAL = 2.2  # between those two, a space is this many times the line's usual gap
EVEN = 1.8  # its widest gap over its narrowest


def spaces_before(marks: list[Mark], height: float, in_boxes: bool) -> list[bool]:
    """For each digit or sign of a line, whether a space comes before it."""

    def half_width(mark: Mark) -> float:
        is_digit = mark.height > NARROWEST_DIGIT * height
        return max(mark.width / height, NARROWEST_DIGIT * is_digit) / 2

    gaps = [(b.x - a.x) / height - half_width(a) - half_width(b) for a, b in pairwise(marks)]
    if not gaps:
        return [False]
    if max(gaps) < EVEN * min(gaps):  # spread out evenly, so its gaps all mean the same
        return [False, *[median(gaps) > ALWAYS_A_SPACE and not in_boxes] * len(gaps)]
    least = max(NEVER_A_SPACE, WIDER_THAN_USUAL * sorted(gaps)[(len(gaps) - 1) // 4])
    if not in_boxes:  # form boxes spread one number's digits far apart
        least = min(least, ALWAYS_A_SPACE)
    return [False, *(gap > least for gap in gaps)]

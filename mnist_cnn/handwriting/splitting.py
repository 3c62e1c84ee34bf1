"""From ink to separate digits, left to right."""

from itertools import combinations, pairwise

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.marks import Mark, drop_frames, drop_intruders, drop_specks, find_marks


def split(ink: np.ndarray) -> tuple[list[Mark], list[Mark]]:
    """The digits, and the marks left over."""
    marks = drop_frames(drop_specks(find_marks(ink), ink))
    marks = join_strokes(drop_intruders(marks, *ink.shape))
    line = max(mark.height for mark in marks)
    digits = sorted((m for m in marks if m.height >= 0.4 * line), key=lambda m: m.left + m.right)
    if any(a.gaps(b)[0] > -0.1 * min(a.height, b.height) for a, b in pairwise(digits)):
        raise InputError("several lines of writing; crop the picture to one line")
    return digits, [mark for mark in marks if mark not in digits]


def join_strokes(marks: list[Mark]) -> list[Mark]:
    """Join the strokes of one digit, such as a 5 and its roof, the closest first."""
    line = max(marks, key=lambda mark: mark.height * mark.area).height  # how tall the writing is
    crowded = sum(mark.height >= 0.5 * line for mark in marks) > 2  # surely several digits
    near = [(a, b) for a, b in combinations(marks, 2) if max(a.gaps(b)) < 0.6 * line]
    digit_of = {mark: mark for mark in marks}
    for distance, a, b in sorted(((a.distance(b), a, b) for a, b in near), key=lambda t: t[0]):
        a, b = digit_of[a], digit_of[b]
        if a is not b and distance < _allowed_gap(a, b, line, crowded):
            both = a + b
            digit_of = {m: both if digit in (a, b) else digit for m, digit in digit_of.items()}
    return list(dict.fromkeys(digit_of.values()))


def _allowed_gap(a: Mark, b: Mark, line: int, crowded: bool) -> float:
    """How far apart two marks may be, in pixels, and still be one digit."""
    down, across = a.gaps(b)
    height, width = a.height + b.height + down, a.width + b.width + across  # of both together
    shorter, taller = sorted([a.height, b.height])
    overlap = -across / min(a.width, b.width)

    if shorter < 0.45 * max(taller, line):  # too short to be a digit: a roof, a bar, a crumb
        return (0.3 if overlap > 0 else 0.2) * max(height, line)
    if down > -0.3 * shorter and overlap > 0:  # one above the other: two halves, or two lines?
        if crowded and height > 1.4 * line:
            return 0
        return (0.22 if width > 0.45 * height else 0.08) * height
    if crowded:  # neighbours in a number may stand close
        return (0.15 if overlap > 0.8 else 0.06) * height if width < 0.95 * height else 0
    if width > 1.15 * height:  # wide for one digit: they must all but touch
        return max(1.5, 0.03 * height) if width < 1.45 * height else 0
    return (0.2 if overlap > 0.5 or shorter < 0.7 * height else 0.11) * height

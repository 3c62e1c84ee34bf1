"""From the candidates that were chosen to an answer, with every reason for doubting it."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from scipy.special import expit

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting import lines as writing
from mnist_cnn.handwriting.marks import ALIKE, SAME_PEN, Mark, together
from mnist_cnn.handwriting.prepare import Page
from mnist_cnn.handwriting.spaces import spaces_before
from mnist_cnn.pictures import Box
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Digit, Line, Prediction
from mnist_cnn.reading.finder import Attempt, like_a_digit, rank_views

Reader = Callable[[np.ndarray, np.ndarray, Box], Digit]  # from an image and the finder's opinion

LIKE_A_DIGIT = 0.7  # the two likeliest digits together. Below this it is probably something else
LEAST_EVIDENCE = 4.0  # for a line; a clear digit gives 7, and one that is pale or at the edge less
SHOWING_THROUGH = 0.75  # a paler line may be from the back of the page, so it must be
CLEAR = 0.85
SCRIBBLE = 7  # the length of a mark's strokes, in heights. An 8 has about 3
SMALLEST_DIGIT = 7  # pixels in the user's picture
COULD_BE_WRITING = 0.3, 0.2  # an unread mark's least size in digit heights, and least darkness
SMALL_WRITING = 7  # or, if it is smaller, the least length of its strokes in pens
SCROLLBAR = 0.06  # a lone upright stroke this near the side, as a share of the picture's width


def read_page(page: Page, attempts: list[Attempt], read: Reader) -> Prediction:
    (score, best), *others = rank_views(attempts)
    view = best[0].view
    with_digits = [attempt for attempt in best if attempt.digit_rows()]
    if not with_digits:
        raise InputError("no digits found")
    written = list(filter(_is_writing, with_digits)) or [max(with_digits, key=Attempt.evidence)]
    lines = [_read_line(page, attempt, read) for attempt in written]

    unread = [m for a in best if a not in written for m in a.line.marks]
    unread = [mark for mark in unread + view.strays if _is_missed(mark, view.height)]
    doubt = answers.MORE_PAGES if page.has_more_pages else answers.UNREAD * bool(unread)
    if len(lines) == 1:
        lines[0] = lines[0].doubted(doubt)

    for other_score, other in others:
        if _text_of(other) != _text_of(best):
            rival = _text_of(other), float(expit(other_score - score))
            lines = _with_rival(lines, *rival)
            break
    return answers.of_lines(lines, doubt)


def _read_line(page: Page, attempt: Attempt, read: Reader) -> Line:
    best, *others = attempt.readings
    kept = [choice for choice in best.choices if choice.text]
    marks = [choice.candidate.mark for choice in kept]
    spaces = spaces_before(marks, attempt.line.height, attempt.view.has_boxes)

    parts: list[Digit | str] = []
    for (candidate, text, _), has_space in zip(kept, spaces, strict=True):
        if has_space:
            parts.append(" ")
        if candidate.sign:
            parts.append(text)
        else:
            box = page.box(attempt.view, candidate.mark.box)
            parts.append(
                read(attempt.images[candidate.pieces], attempt.rows[candidate.pieces], box)
            )
    line = answers.of_parts(parts, page.box(attempt.view, together(marks).box))
    if others and others[0].text:
        line = line.rivalled(others[0].text, float(expit(others[0].score - best.score)))
    return line.doubted(_doubt(page, attempt))


def _doubt(page: Page, attempt: Attempt) -> str:
    choices, height = attempt.readings[0].choices, attempt.line.height
    digits = attempt.digits()
    longest = max(c.mark.area / c.mark.pen / c.mark.size for c in digits)
    if min(_digit_chances(attempt)) < LIKE_A_DIGIT or longest > SCRIBBLE:
        return answers.NOT_A_DIGIT
    if any(not text and _could_be_writing(c.mark, height) for c, text, _ in choices):
        return answers.UNREAD
    for candidate, text, _ in choices:  # such as the upper dot of a colon
        if not text and candidate.is_whole and _is_dot_between(candidate.mark, attempt.line):
            return answers.UNREAD
    if any(
        text in ("7", ".", ",") and attempt.view.may_hide_a_foot(c.mark) for c, text, _ in choices
    ):
        return answers.HIDDEN
    if max(digit.mark.height for digit in digits) < SMALLEST_DIGIT * page.scale:
        return answers.TOO_SMALL
    width = attempt.view.ink.shape[1]
    for left, right in pairwise(digit.mark for digit in digits):
        at_the_side = min(left.x, width - right.x) < SCROLLBAR * width
        if at_the_side and left.gap(right) > height and min(left.width, right.width) < height / 5:
            return answers.NOT_A_DIGIT
    return ""


def _with_rival(lines: list[Line], text: str, chance: float) -> list[Line]:
    """Another view reads something else. That lowers the confidence of the lines that differ."""
    others = text.split("\n")
    if len(others) != len(lines):
        others = [text.replace("\n", " ")] * len(lines)
    return [
        line if line.text.replace(" ", "") == other else line.rivalled(other, chance)
        for line, other in zip(lines, others, strict=True)
    ]


def _text_of(attempts: list[Attempt]) -> str:
    return "\n".join(filter(None, (attempt.readings[0].text for attempt in attempts)))


def _is_writing(attempt: Attempt) -> bool:
    is_like_digits = np.mean(_digit_chances(attempt)) > LIKE_A_DIGIT
    if max(mark.darkness for mark in attempt.line.tall) < SHOWING_THROUGH:
        is_like_digits = np.mean([row.max() for row in attempt.digit_rows()]) > CLEAR
    return bool(is_like_digits) and attempt.evidence() > LEAST_EVIDENCE


def _digit_chances(attempt: Attempt) -> list[float]:
    return [like_a_digit(row) for row in attempt.digit_rows()]


def _is_missed(mark: Mark, height: float) -> bool:
    """At the picture's edge, only what is just like a digit counts."""
    is_like_one = abs(mark.height / height - 1) < ALIKE and mark.darkness > SAME_PEN
    return is_like_one if mark.at_edge else _could_be_writing(mark, height)


def _could_be_writing(mark: Mark, height: float) -> bool:
    if mark.size > COULD_BE_WRITING[0] * height:
        return mark.darkness > COULD_BE_WRITING[1]
    is_dark_and_legible = mark.darkness > SAME_PEN and mark.height >= writing.LEGIBLE
    return is_dark_and_legible and mark.area > SMALL_WRITING * mark.pen**2


def _is_dot_between(mark: Mark, line: writing.Line) -> bool:
    before, after = line.neighbours(mark)
    if not before or not after or min(before.gap(mark), after.gap(mark)) < 0:
        return False
    return mark.darkness > SAME_PEN and mark.size >= after.pen and after.top < mark.y < after.bottom

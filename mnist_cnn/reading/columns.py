"""The columns of a table: from its lines if it is ruled, and else from where the writing stands.

Lengths without a unit are in digit heights.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mnist_cnn.finder.decoding import Detection
from mnist_cnn.reading.lines import NARROWEST_DIGIT, find_dividers

NEW_CELL = 0.85  # a gap this wide ends a cell, unless the columns say otherwise
SAME_COLUMN = 1.0  # spans that are closer than this, and never in one row, are one column
SAME_LINE = 0.6  # how far apart two pieces of one ruled line may be
LONG_ENOUGH = 0.5  # the share of the rows that a ruled line must pass
LEANS = np.linspace(-0.06, 0.06, 25)  # how a ruled line may lean, as on a photo taken at an angle


@dataclass
class Span:
    """Some characters that stand close together in one row."""

    row: int
    left: float
    right: float
    characters: list[Detection]


def find_cells(
    rows: list[list[Detection]], dividers: np.ndarray, letters: set[Detection]
) -> list[list[list[Detection]]]:
    """For each row and each column, the characters in that cell."""
    size = float(np.median([one.size for row in rows for one in row]))
    spans = [span for at, row in enumerate(rows) for span in _spans(at, row, dividers, size)]
    middle = float(np.mean([row[0].y for row in rows]))
    lean, lines = _ruled_lines(rows, dividers, middle, size)
    for span in spans:
        shift = lean * (span.characters[0].y - middle)
        span.left, span.right = span.left - shift, span.right - shift

    columns = []
    for start, end in pairwise([-np.inf, *lines, np.inf]):
        inside = [span for span in spans if start < (span.left + span.right) / 2 <= end]
        groups = _by_position(inside, letters, size)
        # Between two ruled lines is one column, unless most rows have several numbers there.
        is_ruled = np.isfinite(end - start)
        if is_ruled and sum(len(group) > max(2, len(rows) / 2) for group in groups) < 2:
            groups = [inside]
        columns += groups

    cells: list[list[list[Detection]]] = [[[] for _ in columns] for _ in rows]
    for number, column in enumerate(columns):
        for span in sorted(column, key=lambda span: span.left):
            cells[span.row][number] += span.characters
    return cells


def _spans(number: int, row: list[Detection], dividers: np.ndarray, size: float) -> list[Span]:
    spans: list[Span] = []
    for one, is_divided in zip(row, [True, *find_dividers(row, dividers)], strict=True):
        half = max(one.width, NARROWEST_DIGIT * one.size) / 2
        if is_divided or one.x - half - spans[-1].right > NEW_CELL * size:
            spans.append(Span(number, one.x - half, one.x + half, [one]))
        else:
            spans[-1].right = one.x + half
            spans[-1].characters.append(one)
    return spans


def _ruled_lines(
    rows: list[list[Detection]], dividers: np.ndarray, middle: float, size: float
) -> tuple[float, list[float]]:
    """How they lean, and where they are."""
    if not len(dividers):
        return 0.0, []
    x, y = dividers.T

    def sharpness(lean: float) -> float:
        counts = np.unique((x - lean * (y - middle)) // (size / 4), return_counts=True)[1]
        return (counts**2).sum() * (1 - abs(lean))

    lean = max(LEANS, key=sharpness)
    x = x - lean * (y - middle)
    order = x.argsort()
    heights = np.array([np.mean([one.y for one in row]) for row in rows])
    lines = []
    for own in np.split(order, np.flatnonzero(np.diff(x[order]) > SAME_LINE * size) + 1):
        passed = (abs(y[own] - heights[:, None]) < size).any(axis=1)
        if passed.mean() >= LONG_ENOUGH:
            lines.append(float(np.median(x[own])))
    return lean, lines


def _by_position(spans: list[Span], letters: set[Detection], size: float) -> list[list[Span]]:
    """Numbers that stand above one another make a column. A heading may reach over several."""

    def gap(span: Span, column: list[Span]) -> float:
        left, right = min(one.left for one in column), max(one.right for one in column)
        return max(span.left, left) - min(span.right, right)

    columns: list[list[Span]] = []
    numbers = [span for span in spans if not letters & set(span.characters)]
    for span in sorted(numbers, key=lambda span: span.left):
        shares_a_row = columns and span.row in [one.row for one in columns[-1]]
        if columns and gap(span, columns[-1]) < (0 if shares_a_row else SAME_COLUMN * size):
            columns[-1].append(span)
        else:
            columns.append([span])

    headings: list[list[Span]] = [[] for _ in columns]
    words = [span for span in spans if letters & set(span.characters)]
    for span in sorted(words, key=lambda span: span.right - span.left):
        gaps = [gap(span, column) for column in columns]
        if gaps and min(gaps) < SAME_COLUMN * size / 2:
            headings[int(np.argmin(gaps))].append(span)
        else:
            columns.append([span])
            headings.append([])
    whole = [column + heading for column, heading in zip(columns, headings, strict=True)]
    return sorted(whole, key=lambda column: column[0].left)

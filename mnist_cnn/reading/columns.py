"""The columns of a table: from its lines if it is ruled, and else from where the writing stands.

Lengths without a unit are in digit heights.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mnist_cnn.reading.lines import Line, middle_of, size_of
from mnist_cnn.reading.pages import Page, centres_of
from mnist_cnn.reading.roles import Role
from mnist_cnn.reading.ruling import find_ruled_lines
from mnist_cnn.reading.spaces import NARROWEST_DIGIT, find_dividers
from mnist_cnn.reading.straightening import Fan, find_fan

STEEPEST_COLUMNS = 0.3  # on a photo that was taken at a slant, the columns lean
NEW_CELL = 0.85  # a gap this wide ends a cell, unless the columns say otherwise
SAME_COLUMN = 1.0  # spans that are closer than this, and never in one row, are one column


class Span(NamedTuple):
    """Some characters that stand close together in one row."""

    row: int
    left: float
    right: float
    characters: Line
    has_words: bool


Column = list[Span]


def find_cells(page: Page) -> list[list[Line]]:
    """For each row and each column, the characters in that cell."""
    characters = list(page.roles)
    size = size_of(characters)
    x, y = np.concatenate([page.dividers, centres_of(characters)]).T
    fan = find_fan(y, x, size, STEEPEST_COLUMNS)
    spans = []
    for row in range(len(page.lines)):
        spans += _spans(page, row, fan, size)

    x, y = page.dividers.T
    middles = np.array([middle_of(line) for line in page.lines if line])
    dividers = find_ruled_lines(y, fan.straightened(y, x), middles, size)
    columns = []
    for left, right in pairwise([-np.inf, *dividers, np.inf]):
        inside = [span for span in spans if left < (span.left + span.right) / 2 <= right]
        groups = _by_position(inside, size)
        # Between two ruled lines is one column, unless most rows have several numbers there.
        well_filled = [group for group in groups if len(group) > max(2, len(middles) / 2)]
        is_ruled = np.isfinite(right - left)
        columns += [inside] if is_ruled and len(well_filled) < 2 else groups

    cells: list[list[Line]] = [[[] for _ in columns] for _ in page.lines]
    for number, column in enumerate(columns):
        for span in sorted(column, key=lambda span: span.left):
            cells[span.row][number] += span.characters
    return cells


def _spans(page: Page, row: int, fan: Fan, size: float) -> list[Span]:
    line = page.lines[row]
    if not line:
        return []
    x, y = centres_of(line).T
    middles = fan.straightened(y, x)
    are_divided = [True, *find_dividers(line, page.dividers)]  # from the character before

    spans: list[Span] = []
    for character, middle, is_divided in zip(line, middles, are_divided, strict=True):
        width = max(character.width, NARROWEST_DIGIT * character.size)
        left, right = middle - width / 2, middle + width / 2
        is_word = page.roles[character] == Role.WORD
        if is_divided or left - spans[-1].right > NEW_CELL * max(size, character.size):
            spans.append(Span(row, left, right, [character], is_word))
        else:
            last = spans.pop()
            characters = [*last.characters, character]
            spans.append(Span(row, last.left, right, characters, last.has_words or is_word))
    return spans


def _by_position(spans: list[Span], size: float) -> list[Column]:
    """Numbers that stand above one another make a column. Words then join the nearest one."""
    numbers = [span for span in spans if not span.has_words]
    columns: list[Column] = []
    for span in sorted(numbers, key=lambda span: span.left):
        if columns and _belongs_in(columns[-1], span, size):
            columns[-1].append(span)
        else:
            columns.append([span])

    # A heading may reach over several columns, so it must not make its own any wider.
    headings: list[Column] = [[] for _ in columns]
    words = [span for span in spans if span.has_words]
    for span in sorted(words, key=lambda span: span.right - span.left):
        gaps = [_gap(span, column) for column in columns]
        if gaps and min(gaps) < SAME_COLUMN * size / 2:
            headings[np.argmin(gaps)].append(span)
        else:
            columns.append([span])
            headings.append([])
    whole = [column + heading for column, heading in zip(columns, headings, strict=True)]
    return sorted(whole, key=lambda column: column[0].left)


def _belongs_in(column: Column, span: Span, size: float) -> bool:
    row_is_taken = any(other.row == span.row for other in column)
    widest_gap = 0 if row_is_taken else SAME_COLUMN * size
    return _gap(span, column) < widest_gap


def _gap(span: Span, column: Column) -> float:
    """In pixels. Below zero, they overlap."""
    left = min(other.left for other in column)
    right = max(other.right for other in column)
    return max(span.left, left) - min(span.right, right)

"""Reading a page as a table: a row for each line, and for each blank row between ruled lines."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Answer
from mnist_cnn.reading.characters import word_at
from mnist_cnn.reading.columns import find_cells
from mnist_cnn.reading.doubts import raised_digits, unread_elsewhere
from mnist_cnn.reading.lines import Line, middle_of, size_of
from mnist_cnn.reading.numbers import Readings, read_line
from mnist_cnn.reading.pages import Page
from mnist_cnn.reading.roles import Role
from mnist_cnn.reading.ruling import find_ruled_lines

Table = list[list[Answer | None]]  # None is an empty cell
Band = tuple[float, float]  # the y of two ruled lines that follow each other
BLANK_ROW = 0.6, 1.6  # its least and its greatest height, where a written row's is 1


def read_table(page: Page, readings: Readings, doubt: str = "") -> Table:
    """A `doubt` goes on every cell. So does unread ink, but in a row that is given as a word."""
    rows = with_blank_rows(page)
    roles, readings = dict(page.roles), dict(readings)
    for unread in unread_elsewhere(page):
        nearest = min(rows, key=lambda middle: abs(middle - unread.y))
        if abs(nearest - unread.y) < size_of(list(page.roles)):
            rows[nearest] = sorted([*rows[nearest], unread], key=lambda character: character.x)
            roles[unread], readings[unread] = Role.WORD, word_at(unread, page)
        else:
            doubt = doubt or answers.UNREAD
    page = replace(page, lines=list(rows.values()), roles=roles)

    raised = raised_digits(page)
    table: Table = []
    for row in find_cells(page):
        table.append([])
        for cell in row:
            answer = read_line(cell, page, readings, raised, is_cell=True) if cell else None
            table[-1].append(answer and answer.doubted(doubt))
    return table


def with_blank_rows(page: Page) -> dict[float, Line]:
    """Each row under the y of its middle, from top to bottom. The last one is never blank."""
    rows = {middle_of(line): line for line in page.lines}
    characters = list(page.roles)
    xs, ys = page.rules.T
    written_at = np.array([character.x for character in characters])
    rules = find_ruled_lines(xs, ys, written_at, size_of(characters))

    written: list[Band] = []
    blank: list[Band] = []
    for top, bottom in pairwise(rules):
        has_writing = any(top < middle < bottom for middle in rows)
        (written if has_writing else blank).append((top, bottom))
    if len(written) <= len(rows) / 2:  # the ruling is not what parts the rows
        return dict(sorted(rows.items()))

    usual_height = np.median([bottom - top for top, bottom in written])
    usual_dividers = np.median([_dividers_in(page, *band) for band in written])
    for top, bottom in blank:
        has_rows_below = bottom < middle_of(page.lines[-1])
        is_as_high = BLANK_ROW[0] < (bottom - top) / usual_height < BLANK_ROW[1]
        has_cells = _dividers_in(page, top, bottom) >= usual_dividers / 4  # or it parts two tables
        if has_rows_below and is_as_high and has_cells:
            rows[(top + bottom) / 2] = []
    return dict(sorted(rows.items()))


def _dividers_in(page: Page, top: float, bottom: float) -> int:
    """How many points of the lines that run down are in the middle third of this band."""
    from_the_middle = abs(page.dividers[:, 1] - (top + bottom) / 2)
    return int(np.sum(from_the_middle < (bottom - top) / 6))

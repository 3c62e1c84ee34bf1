"""The columns of a table: from its lines if it is ruled, and else from where the writing stands.

A span is the left and the right end of something. Lengths without a unit are in digit heights.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mnist_cnn.finder.decoding import Found
from mnist_cnn.reading.lines import NARROWEST_DIGIT, find_dividers

NEW_CELL = 0.85  # a gap this wide ends a cell, unless the columns say otherwise
SAME_COLUMN = 1.0  # spans that are closer than this, and never in one row, are one column
SAME_LINE = 0.6  # how far apart two pieces of one ruled line may be
LONG_ENOUGH = 0.5  # the share of the rows that a ruled line must pass
LEANS = np.linspace(-0.06, 0.06, 25)  # how a ruled line may lean, as on a photo taken at an angle


class Piece(NamedTuple):
    row: int
    left: float
    right: float
    characters: list[Found]


def find_cells(
    rows: list[list[Found]], dividers: np.ndarray, letters: set[Found]
) -> list[list[list[Found]]]:
    """For each row and each column, the characters in that cell."""
    size = float(np.median([one.size for row in rows for one in row]))
    pieces = [piece for at, row in enumerate(rows) for piece in _pieces(at, row, dividers, size)]
    middle = float(np.mean([row[0].y for row in rows]))
    lean, lines = _ruled_lines(rows, dividers, middle, size)

    def straightened(piece: Piece) -> Piece:
        shift = lean * (piece.characters[0].y - middle)
        return piece._replace(left=piece.left - shift, right=piece.right - shift)

    pieces = [straightened(piece) for piece in pieces]
    columns = []
    for start, end in pairwise([-np.inf, *lines, np.inf]):
        inside = [piece for piece in pieces if start < (piece.left + piece.right) / 2 <= end]
        groups = _by_position(inside, letters, size)
        # Between two ruled lines is one column, unless most rows have several numbers there.
        is_ruled = np.isfinite(end - start)
        if is_ruled and sum(len(group) > max(2, len(rows) / 2) for group in groups) < 2:
            groups = [inside]
        columns += groups

    cells: list[list[list[Found]]] = [[[] for _ in columns] for _ in rows]
    for number, column in enumerate(columns):
        for piece in sorted(column, key=lambda piece: piece.left):
            cells[piece.row][number] += piece.characters
    return cells


def _pieces(number: int, row: list[Found], dividers: np.ndarray, size: float) -> list[Piece]:
    pieces: list[Piece] = []
    for one, is_divided in zip(row, [True, *find_dividers(row, dividers)], strict=True):
        half = max(one.box[2] - one.box[0], NARROWEST_DIGIT * one.size) / 2
        if is_divided or one.x - half - pieces[-1].right > NEW_CELL * size:
            pieces.append(Piece(number, one.x - half, one.x + half, [one]))
        else:
            pieces[-1] = pieces[-1]._replace(
                right=one.x + half, characters=[*pieces[-1].characters, one]
            )
    return pieces


def _ruled_lines(
    rows: list[list[Found]], dividers: np.ndarray, middle: float, size: float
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


def _by_position(pieces: list[Piece], letters: set[Found], size: float) -> list[list[Piece]]:
    """Numbers that stand above one another make a column. A heading may reach over several."""

    def gap(piece: Piece, column: list[Piece]) -> float:
        left, right = min(one.left for one in column), max(one.right for one in column)
        return max(piece.left, left) - min(piece.right, right)

    columns: list[list[Piece]] = []
    numbers = [piece for piece in pieces if not letters & set(piece.characters)]
    for piece in sorted(numbers, key=lambda piece: piece.left):
        shares_a_row = columns and piece.row in [one.row for one in columns[-1]]
        if columns and gap(piece, columns[-1]) < (0 if shares_a_row else SAME_COLUMN * size):
            columns[-1].append(piece)
        else:
            columns.append([piece])

    headings: list[list[Piece]] = [[] for _ in columns]
    words = [piece for piece in pieces if letters & set(piece.characters)]
    for piece in sorted(words, key=lambda piece: piece.right - piece.left):
        gaps = [gap(piece, column) for column in columns]
        if gaps and min(gaps) < SAME_COLUMN * size / 2:
            headings[int(np.argmin(gaps))].append(piece)
        else:
            columns.append([piece])
            headings.append([])
    whole = [column + heading for column, heading in zip(columns, headings, strict=True)]
    return sorted(whole, key=lambda column: column[0].left)

"""CSV as Kaggle ships digits: 784 pixels on each row, and perhaps a label. NumPy parses it."""

import csv
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import NUMBER, as_pixels, check_size, labelled
from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.formats.columns import ID, PIXELS, find_columns, is_header
from mnist_cnn.errors import InputError, errors_in

SAVE_AS_UTF8 = 'not UTF-8 text; save it as "CSV UTF-8"'
LONGEST_TITLE = 20  # cells


@dataclass(frozen=True)
class Table:
    """A CSV file as lines of text, without its titles and blank lines."""

    delimiter: str
    first_row: list[str]  # the header, if there is one
    first_number: int  # that row's line in the file
    lines: list[str]  # all but the header
    numbers: list[int]  # of each of those lines in the file

    def column(self, column: int) -> list[str]:
        return [_cell(line, column, self.delimiter).strip() for line in self.lines]

    def place(self, row: int) -> str:
        return f"line {self.numbers[row]}"


def read_csv(path: Path) -> Examples:
    table = _read_table(path)
    pixels, label_column = _pixels_of(table)
    if label_column is None:
        raise InputError("has no labels, like Kaggle's test.csv; use train.csv")
    labels = table.column(label_column)
    if "\N{REPLACEMENT CHARACTER}" in "".join(labels):
        raise InputError(SAVE_AS_UTF8)
    examples = labelled(pixels, np.array(labels), table.place)
    name = f"'{table.first_row[label_column]}'" if is_header(table.first_row) else label_column + 1
    origin = f"column {name} of {path}. For example, {table.place(0)} is '{labels[0]}'"
    return replace(examples, origin=origin)


def read_unlabelled_csv(path: Path) -> tuple[np.ndarray, list[str]]:
    """The pictures, and the column of ids with its name first, if there is one."""
    table = _read_table(path)
    pixels, label_column = _pixels_of(table)
    if label_column is not None:
        raise InputError("has labels; a submission is made from Kaggle's test.csv")
    images = as_pixels(pixels, table.place).reshape(-1, 28, 28, 1)
    for column, name in enumerate(table.first_row):
        if ID.fullmatch(name):
            return images, [name, *table.column(column)]
    return images, []


def delimiter_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(65_536)
    if "\0" in start:
        raise InputError(SAVE_AS_UTF8)
    return max(";\t,", key=start.count)


def _read_table(path: Path) -> Table:
    check_size(path.stat().st_size)
    delimiter = delimiter_of(path)
    lines: list[str] = []
    numbers = []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(file, start=1):
            line = line.rstrip(f"{delimiter}\n ")
            is_blank = not line.strip(f'{delimiter}" ')
            if not is_blank and (lines or not _is_title(_split(line, delimiter))):
                lines.append(line)
                numbers.append(number)

    first_row = [cell.strip() for cell in _split(lines[0], delimiter)] if lines else []
    start = 1 if is_header(first_row) else 0
    if not lines[start:]:
        raise InputError(f"no rows of {PIXELS} pixels")
    return Table(delimiter, first_row, numbers[0], lines[start:], numbers[start:])


def _pixels_of(table: Table) -> tuple[np.ndarray, int | None]:
    """[n, 784] as they were written, and the label's column if there is one."""
    with errors_in(f"line {table.first_number}"):
        columns, label_column = find_columns(table.first_row, table.column)
    fewest, most = max(columns) + 1, len(table.first_row)
    for row, line in enumerate(table.lines):
        count = (
            len(_split(line, table.delimiter)) if '"' in line else line.count(table.delimiter) + 1
        )
        if not fewest <= count <= most:
            raise InputError(f"{table.place(row)}: {count} values, not {most}")

    pixels = _parsed(table.lines, columns, table.delimiter)
    if pixels is not None:
        return pixels, label_column
    is_bad = (_parsed([line], columns, table.delimiter) is None for line in table.lines)
    row = next(row for row, bad in enumerate(is_bad) if bad)
    raise InputError(f"{table.place(row)}: a pixel is not a number")


def _parsed(lines: list[str], columns: list[int], delimiter: str) -> np.ndarray | None:
    """None, if any of those cells is no number."""
    if delimiter != ",":  # then a comma is a decimal point
        lines = [line.replace(",", ".") for line in lines]
    # Bytes are three times as quick to parse as fractions, and most files hold only bytes.
    for kind in (np.uint8, np.float32):
        # NumPy 1 only warns as it rounds 0.5 to 0.
        with suppress(ValueError, DeprecationWarning), warnings.catch_warnings(action="error"):
            return np.loadtxt(lines, kind, None, delimiter, usecols=columns, quotechar='"', ndmin=2)
    return None


def _is_title(cells: list[str]) -> bool:
    is_numbers = len(cells) > 1 and all(map(NUMBER.fullmatch, cells))
    return len(cells) < LONGEST_TITLE and not is_numbers


def _split(line: str, delimiter: str) -> list[str]:
    start = line[: csv.field_size_limit()]  # no row of pixels is longer
    return next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])


def _cell(line: str, column: int, delimiter: str) -> str:
    """Splitting a whole line for one cell would take as long as reading all of its pixels."""
    if '"' in line:
        cells = _split(line, delimiter)
    elif column >= PIXELS and column == line.count(delimiter):  # it is the last
        return line.rpartition(delimiter)[2]
    else:
        cells = line.split(delimiter, column + 1)
    return cells[column] if column < len(cells) else ""

"""CSV as Kaggle ships digits: 784 pixels on each row, and perhaps a label. NumPy parses it."""

import csv
import warnings
from collections.abc import Iterator
from functools import partial
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple, TextIO

import numpy as np

from mnist_cnn.data.checking import NUMBER, as_pixels, check_size, labelled
from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.formats.columns import (
    ID,
    PIXELS,
    Columns,
    find_columns,
    is_header,
    label_is_last,
)
from mnist_cnn.errors import InputError

Lines = list[tuple[int, str]]  # each with its number in the file
AT_A_TIME = 5000  # lines
CORNER = Columns(pixels=[0], texts=[], width=1)


class Table(NamedTuple):
    pixels: np.ndarray  # [n, 784], as they were written
    labels: np.ndarray | None
    line_numbers: list[int]
    ids: list[str]  # the name of the column of ids, and then its cells; or nothing


def read_csv(path: Path) -> Examples:
    pixels, labels, numbers, _ = _read_table(path)
    if labels is None:
        raise InputError(f"{path}: has no labels, like Kaggle's test.csv; use train.csv")
    return labelled(path, pixels, labels, lambda at: f"{path}, line {numbers[at]}")


def read_unlabelled_csv(path: Path) -> tuple[np.ndarray, list[str]]:
    pixels, labels, numbers, ids = _read_table(path)
    if labels is not None:
        raise InputError(f"{path}: has labels; a submission is made from Kaggle's test.csv")
    return as_pixels(pixels, lambda at: f"{path}, line {numbers[at]}").reshape(-1, 28, 28, 1), ids


def delimiter_of(path: Path, file: TextIO) -> str:
    start = file.read(65_536)
    if "\0" in start:
        raise InputError(f'{path}: not UTF-8 text; save it as "CSV UTF-8"')
    file.seek(0)
    return max(";\t,", key=start.count)


def _read_table(path: Path) -> Table:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        delimiter = delimiter_of(path, file)
        tidy = ((n, line.rstrip(f"{delimiter}\n ")) for n, line in enumerate(file, start=1))
        filled = ((n, line) for n, line in tidy if line.strip(f'{delimiter}" '))
        lines: Iterator[tuple[int, str]] = dropwhile(lambda r: _is_title(r[1], delimiter), filled)
        first = next(lines, (0, ""))
        names = [cell.strip() for cell in _cells(first[1], delimiter)]
        header = [name.lower() for name in names]
        id_column = next((at for at, name in enumerate(header) if ID.fullmatch(name)), None)
        ids = [] if id_column is None else [names[id_column]]
        if header and not is_header(header):
            lines = chain([first], lines)
        parts, texts, numbers = [], [], []
        while chunk := list(islice(lines, AT_A_TIME)):
            columns = find_columns(path, header)
            pixels, labels = _parse(path, chunk, delimiter, columns)
            parts.append(pixels)
            texts += labels
            if id_column is not None:
                ids += _texts(chunk, delimiter, [id_column])
            numbers += [number for number, _ in chunk]
            check_size(path, sum(part.nbytes for part in parts))
    if not parts:
        raise InputError(f"{path}: no rows of {PIXELS} pixels")

    pixels = np.concatenate(parts)
    if not columns.texts:
        return Table(pixels, None, numbers, ids)
    cells = np.array(texts).reshape(len(pixels), -1)
    if len(columns.texts) == 1:
        return Table(pixels, cells[:, 0], numbers, ids)
    first_cells, last_cells = cells.T  # one of them is a corner's pixel
    if label_is_last(path, first_cells, last_cells):
        corner, _ = _parse(path, list(zip(numbers, first_cells, strict=True)), delimiter, CORNER)
        return Table(np.hstack([corner, pixels]), last_cells, numbers, ids)
    corner, _ = _parse(path, list(zip(numbers, last_cells, strict=True)), delimiter, CORNER)
    return Table(np.hstack([pixels, corner]), first_cells, numbers, ids)


def _parse(
    path: Path, lines: Lines, delimiter: str, columns: Columns
) -> tuple[np.ndarray, list[str]]:
    last_needed = max(columns.pixels + columns.texts)
    for number, line in lines:
        count = len(_cells(line, delimiter)) if '"' in line else line.count(delimiter) + 1
        if count == max(columns.texts, default=-1) == columns.width - 1:
            raise InputError(f"{path}, line {number}: its last value is missing")
        if not last_needed < count <= columns.width:
            raise InputError(f"{path}, line {number}: {count} values, not {columns.width}")
    rows = [line if delimiter == "," else line.replace(",", ".") for _, line in lines]
    try:
        pixels = _numbers(rows, delimiter, columns.pixels)
    except ValueError as error:
        if len(lines) == 1:
            raise InputError(f"{path}, line {lines[0][0]}: a pixel is not a number") from error
        for line_alone in lines:  # find the line that is at fault
            _parse(path, [line_alone], delimiter, columns)
        raise
    return pixels, _texts(lines, delimiter, columns.texts) if columns.texts else []


def _texts(lines: Lines, delimiter: str, columns: list[int]) -> list[str]:
    return [_cell(line, delimiter, column) for _, line in lines for column in columns]


def _cell(line: str, delimiter: str, column: int) -> str:
    """Splitting a whole line for one cell would take as long as reading all of its pixels."""
    if '"' in line:
        return _cells(line, delimiter)[column]
    if column >= PIXELS and column == line.count(delimiter):
        return line.rpartition(delimiter)[2]
    return line.split(delimiter, column + 1)[column]


def _numbers(rows: list[str], delimiter: str, columns: list[int]) -> np.ndarray:
    """Bytes are three times as quick to parse as fractions, and most files hold only bytes."""
    parse = partial(
        np.loadtxt,
        rows,
        comments=None,
        delimiter=delimiter,
        usecols=columns,
        ndmin=2,
        quotechar='"',
    )
    try:
        with warnings.catch_warnings(action="error"):  # NumPy 1 only warns as it rounds 0.5 to 0
            return parse(np.uint8)
    except (ValueError, DeprecationWarning):
        return parse(np.float32)


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:  # a cell of over 100,000 characters
        return [line]


def _is_title(line: str, delimiter: str) -> bool:
    cells = _cells(line, delimiter)
    return len(cells) < 20 and not (len(cells) > 1 and all(map(NUMBER.fullmatch, cells)))

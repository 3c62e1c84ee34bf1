"""CSV as Kaggle ships digits: 784 pixels on each row, and perhaps a label. NumPy parses it."""

import csv
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import dropwhile, islice
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import NUMBER, as_pixels, check_size, labelled
from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.formats.columns import ID, PIXELS, find_columns, is_header
from mnist_cnn.errors import InputError, errors_in

AT_A_TIME = 5000  # lines


class PixelTable:
    def __init__(self, path: Path) -> None:
        self.path, self.delimiter = path, delimiter_of(path)
        number, first = next(self._lines(skip=0), (0, ""))
        self.names = [cell.strip() for cell in self._split(first)]
        self._skip = int(is_header(self.names))
        if not any(self._lines(self._skip)):
            raise InputError(f"no rows of {PIXELS} pixels")
        with errors_in(f"line {number}"):
            self._pixel_columns, self.label_column = find_columns(self.names, self.column)

        self._line_numbers: list[int] = []
        parts, lines = [], self._lines(self._skip)
        while chunk := dict(islice(lines, AT_A_TIME)):
            parts.append(self._parse(chunk))
            self._line_numbers += chunk
            check_size(sum(part.nbytes for part in parts))
        self.pixels = np.concatenate(parts)  # [n, 784], as they were written

    def column(self, number: int) -> list[str]:
        return [self._cell(line, number).strip() for _, line in self._lines(self._skip)]

    def place(self, row: int) -> str:
        return f"line {self._line_numbers[row]}"

    def _lines(self, skip: int) -> Iterator[tuple[int, str]]:
        """Each with its number in the file. Titles and blank lines are left out."""
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            tidy = (line.rstrip(f"{self.delimiter}\n ") for line in file)
            filled = (pair for pair in enumerate(tidy, 1) if pair[1].strip(f'{self.delimiter}" '))
            yield from islice(dropwhile(lambda pair: self._is_title(pair[1]), filled), skip, None)

    def _is_title(self, line: str) -> bool:
        cells = self._split(line)
        return len(cells) < 20 and not (len(cells) > 1 and all(map(NUMBER.fullmatch, cells)))

    def _split(self, line: str) -> list[str]:
        start = line[: csv.field_size_limit()]  # no row of pixels is longer
        return next(csv.reader([start], delimiter=self.delimiter, skipinitialspace=True), [])

    def _cell(self, line: str, column: int) -> str:
        """Splitting a whole line for one cell would take as long as reading all of its pixels."""
        if '"' not in line and column >= PIXELS and column == line.count(self.delimiter):
            return line.rpartition(self.delimiter)[2]
        cells = self._split(line) if '"' in line else line.split(self.delimiter, column + 1)
        return cells[column] if column < len(cells) else ""

    def _parse(self, lines: dict[int, str]) -> np.ndarray:
        last_pixel, width = max(self._pixel_columns), len(self.names)
        for number, line in lines.items():
            count = len(self._split(line)) if '"' in line else line.count(self.delimiter) + 1
            if not last_pixel < count <= width:
                raise InputError(f"line {number}: {count} values, not {width}")
        decimal_comma = "." if self.delimiter == "," else ","
        rows = [line.replace(decimal_comma, ".") for line in lines.values()]
        options = {"delimiter": self.delimiter, "usecols": self._pixel_columns, "quotechar": '"'}
        parse = partial(np.loadtxt, rows, comments=None, ndmin=2, **options)
        # Bytes are three times as quick to parse as fractions, and most files hold only bytes.
        for kind in (np.uint8, np.float32):
            with suppress(ValueError, DeprecationWarning), warnings.catch_warnings(action="error"):
                return parse(kind)  # NumPy 1 only warns as it rounds 0.5 to 0
        if len(lines) > 1:
            for number, line in lines.items():  # find the line that is at fault
                self._parse({number: line})
        raise InputError(f"line {min(lines)}: a pixel is not a number")


def read_csv(path: Path) -> Examples:
    table = PixelTable(path)
    if table.label_column is None:
        raise InputError("has no labels, like Kaggle's test.csv; use train.csv")
    return labelled(table.pixels, np.array(table.column(table.label_column)), table.place)


def read_unlabelled_csv(path: Path) -> tuple[np.ndarray, list[str]]:
    """The pictures, and the column of ids with its name first, if there is one."""
    table = PixelTable(path)
    if table.label_column is not None:
        raise InputError("has labels; a submission is made from Kaggle's test.csv")
    found = [at for at, name in enumerate(table.names) if ID.fullmatch(name)]
    ids = [table.names[found[0]], *table.column(found[0])] if found else []
    return as_pixels(table.pixels, table.place).reshape(-1, 28, 28, 1), ids


def delimiter_of(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        start = file.read(65_536)
    if "\0" in start:
        raise InputError('not UTF-8 text; save it as "CSV UTF-8"')
    return max(";\t,", key=start.count)

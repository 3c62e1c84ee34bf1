"""Rows of a CSV file, as a program or a spreadsheet wrote it."""

import csv
from collections.abc import Iterator
from pathlib import Path

from mnist_cnn.errors import InputError


def read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number and without empty cells at its end."""
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        start = file.read(65_536)
        if "\0" in start:
            raise InputError(f'{path}: not UTF-8 text; save it as "CSV UTF-8"')
        file.seek(0)
        rows = csv.reader(file, delimiter=max(";\t,", key=start.count), skipinitialspace=True)
        try:
            for cells in rows:
                while cells and not cells[-1].strip():
                    cells.pop()
                if cells:
                    yield rows.line_num, cells
        except csv.Error as error:
            raise InputError(f"{path}, line {rows.line_num}: {error}") from error

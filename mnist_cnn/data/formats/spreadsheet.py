"""CSV as Kaggle ships digits: a label and 784 pixels on each row."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Examples, as_pixels, check_size, labelled
from mnist_cnn.errors import InputError

PIXELS = 28 * 28
NUMBER = re.compile(r"\s*[+-]?\d+([.,]\d*)?([eE][+-]?\d+)?\s*")


def read_csv(path: Path) -> Examples:
    rows: Iterator[tuple[int, list[str]]] = dropwhile(lambda r: _is_title(r[1]), _read_rows(path))
    line, first = next(rows, (0, []))
    if not first:
        raise InputError(f"{path}: no rows of a label and {PIXELS} pixels")
    header = [cell.strip().lower() for cell in first]
    if not _is_header(header):
        rows = chain([(line, first)], rows)
    label_at, pixels_at, most = _find_columns(path, header)
    fewest = max(label_at, *pixels_at) + 1

    names, pixels = [], bytearray()
    for line, cells in rows:
        place = f"{path}, line {line}"
        if not fewest <= len(cells) <= most:
            raise InputError(f"{place}: {len(cells)} values, not a label and {PIXELS} pixels")
        names.append(_class_name(place, cells[label_at]))
        try:
            values = np.array([cells[at] for at in pixels_at], np.float32)
        except ValueError as error:
            raise InputError(f"{place}: a pixel is not a number ({error})") from error
        pixels += as_pixels(place, values).tobytes()
        check_size(path, len(pixels))
    return labelled(path, np.frombuffer(pixels, np.uint8).reshape(-1, 28, 28, 1), np.array(names))


def _find_columns(path: Path, header: list[str]) -> tuple[int, list[int], int]:
    """Where the label is, where the pixels are, and how many values a row may have."""
    label_at = next((at for at, name in enumerate(header) if name in ("label", "class")), None)
    if label_at is None and (len(header) == PIXELS or header[0] in ("id", "imageid")):
        raise InputError(f"{path}: has no labels, like Kaggle's test.csv; use train.csv")
    named = {int(n[5:]): at for at, n in enumerate(header) if re.fullmatch(r"pixel\d{1,3}", n)}
    if label_at is not None and len(named) == PIXELS:  # any other column can be left aside
        return label_at, [named[number] for number in sorted(named)], len(header)
    label_at = min(label_at or 0, PIXELS)
    return label_at, [at for at in range(PIXELS + 1) if at != label_at], PIXELS + 1


def _is_title(cells: list[str]) -> bool:
    return len(cells) < 20 and not (len(cells) > 1 and all(map(NUMBER.fullmatch, cells)))


def _is_header(cells: list[str]) -> bool:
    counting = ([str(start + i) for i in range(PIXELS)] for start in (0, 1))  # as pandas writes
    return sum(map(bool, map(NUMBER.fullmatch, cells))) < len(cells) / 2 or cells[1:] in counting


def _class_name(place: str, cell: str) -> str:
    if not 0 < len(cell.strip()) <= 100 or "\N{REPLACEMENT CHARACTER}" in cell:
        raise InputError(f"{place}: the label is empty, very long, or not saved as UTF-8")
    if NUMBER.fullmatch(cell):
        return f"{float(cell.replace(',', '.')):.15g}"  # 5.0 and 5 are one class
    return cell.strip()


def _read_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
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

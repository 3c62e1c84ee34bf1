"""CSV as Kaggle ships digits: a label and 784 pixels on each row."""

from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Examples, as_pixels, check_size, labelled
from mnist_cnn.data.table import read_rows
from mnist_cnn.errors import InputError

PIXELS = 28 * 28


def read_csv(path: Path) -> Examples:
    rows: Iterator[tuple[int, list[str]]] = dropwhile(
        lambda row: _is_title(row[1]), read_rows(path)
    )
    line, first = next(rows, (0, []))
    if not first:
        raise InputError(f"{path}: no rows of a label and {PIXELS} pixels")
    header = [cell.strip().lower() for cell in first]
    if len(first) == PIXELS or (len(first) == PIXELS + 1 and header[0] in ("id", "imageid")):
        raise InputError(f"{path}: has no labels, like Kaggle's test.csv; use train.csv")
    label_at = next((i for i, name in enumerate(header) if name in ("label", "class")), 0)
    is_numbered = header[1:] in ([str(start + i) for i in range(PIXELS)] for start in (0, 1))
    if _is_number(header[len(header) // 2]) and not is_numbered:
        rows = chain([(line, first)], rows)  # there is no header

    names, pixels = [], bytearray()
    for line, cells in rows:
        place = f"{path}, line {line}"
        if len(cells) != PIXELS + 1:
            raise InputError(f"{place}: {len(cells)} values, not a label and {PIXELS} pixels")
        names.append(_class_name(place, cells.pop(label_at)))
        try:
            values = np.array(cells, np.float32)
        except ValueError as error:
            raise InputError(f"{place}: a pixel is not a number ({error})") from error
        pixels += as_pixels(place, values).tobytes()
        check_size(path, len(pixels))
    return labelled(path, np.frombuffer(pixels, np.uint8).reshape(-1, 28, 28, 1), np.array(names))


def _is_title(cells: list[str]) -> bool:
    return len(cells) < 20 and not (len(cells) > 1 and all(map(_is_number, cells)))


def _is_number(text: str) -> bool:
    return text.strip().lstrip("+-").replace(".", "", 1).isdecimal()


def _class_name(place: str, cell: str) -> str:
    name = cell.strip()
    if not 0 < len(name) <= 100 or "\N{REPLACEMENT CHARACTER}" in name:
        raise InputError(f"{place}: the label is empty, very long, or not saved as UTF-8")
    whole, _, decimals = name.replace(",", ".").partition(".")
    return str(int(whole)) if whole.isdecimal() and not decimals.strip("0") else name  # 5.0 is 5

"""Which columns of a table are the pixels, and which is the label."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mnist_cnn.data.checking import NUMBER
from mnist_cnn.errors import InputError

PIXELS = 28 * 28
LABEL = re.compile(r"labels?|class|target|y|digit|category|标签")
ID = re.compile(r"(image|img|row)?[_ ]?id")
ROW_NUMBER = re.compile(rf"|unnamed: ?\d+|index|idx|row|{ID.pattern}")
PIXEL = re.compile(r"[a-z_. ]*(\d+)(?:[x_](\d+))?")  # pixel7, 7, or row and column as in 1x7


class Columns(NamedTuple):
    pixels: list[int]
    texts: list[int]  # the label's; or the first and the last, if only their contents can tell
    width: int


def is_header(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    counts_up = len(set(numbers)) == len(numbers) >= PIXELS  # as pandas writes. Pixels repeat
    return counts_up or len(numbers) < len(cells) / 2


def find_columns(path: Path, first_row: list[str]) -> Columns:
    count, others = len(first_row), list(range(len(first_row)))
    if is_header(first_row):
        others = [at for at in others if not ROW_NUMBER.fullmatch(first_row[at])]
        labels = [at for at in others if LABEL.fullmatch(first_row[at])]
        if len(labels) > 1:
            names = " or ".join(f"'{first_row[at]}'" for at in labels)
            raise InputError(f"{path}: the label could be {names}; delete or rename one")
        places = {at: PIXEL.fullmatch(first_row[at]) for at in others}
        order = {at: (int(place[1]), int(place[2] or 0)) for at, place in places.items() if place}
        if len(order) == PIXELS:
            labels = labels or [at for at in others if at not in order]
            if len(labels) > 1:
                raise InputError(f"{path}: several columns could be the label; name one 'label'")
            return Columns(sorted(order, key=order.__getitem__), labels, count)
        if labels and len(others) == PIXELS + 1:
            return Columns([at for at in others if at not in labels], labels, count)

    if len(others) == PIXELS:
        return Columns(others, [], count)
    if len(others) == PIXELS + 2:
        raise InputError(
            f"{path}: two columns besides the pixels; add a header that names one 'label'"
        )
    if len(others) != PIXELS + 1:  # each line will be found to have the wrong length
        others, count = list(range(PIXELS + 1)), PIXELS + 1
    return Columns(others[1:-1], [others[0], others[-1]], count)


def label_is_last(path: Path, first: np.ndarray, last: np.ndarray) -> bool:
    if _is_like_labels(first) and _is_like_labels(last):
        raise InputError(f"{path}: the first or the last column could be the label; add a header")
    return _is_like_labels(last)


def _is_like_labels(column: np.ndarray) -> bool:
    """A corner's pixel is nearly always the same, or has any grey level."""
    values, counts = np.unique(np.char.strip(column), return_counts=True)
    is_number = np.array([bool(NUMBER.fullmatch(value)) for value in values.tolist()])
    if counts[is_number].sum() < len(column) / 2:
        return True
    numbers = np.char.replace(values[is_number], ",", ".").astype(float)
    return bool(
        counts.max() < 0.8 * len(column) and numbers.max() < 100 and (numbers % 1 == 0).all()
    )

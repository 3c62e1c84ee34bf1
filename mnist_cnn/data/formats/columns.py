"""Which columns of a CSV file are the pixels, and which is the label."""

import re
from collections import Counter
from collections.abc import Callable

from mnist_cnn.data.checking import NUMBER
from mnist_cnn.errors import InputError

PIXELS = 28 * 28
# The headers that a column may have:
LABEL = re.compile(r"labels?|class|target|y|digit|category|标签|类别", re.IGNORECASE)
ID = re.compile(r"(image|img|row)?[_ ]?id", re.IGNORECASE)
ROW_NUMBER = re.compile(rf"|unnamed: ?\d+|index|idx|row|{ID.pattern}", re.IGNORECASE)
PIXEL = re.compile(r"[A-Za-z_. ]*(\d+)(?:[xX_](\d+))?")  # pixel7, 7, or row and column as in 1x7
Column = Callable[[int], list[str]]  # gives the cells of one column


def is_header(cells: list[str]) -> bool:
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    counts_up = len(set(numbers)) == len(numbers) >= PIXELS  # as pandas writes. Pixels repeat
    return counts_up or len(numbers) < len(cells) / 2


def find_columns(first_row: list[str], cells_of: Column) -> tuple[list[int], int | None]:
    """The pixels' columns, and the label's if there is one."""
    columns = list(range(len(first_row)))
    if not is_header(first_row):
        return _by_position(columns, cells_of)
    columns = [at for at in columns if not ROW_NUMBER.fullmatch(first_row[at])]

    places = {}  # for each column with a header such as pixel7 or 1x7, the numbers in that
    for at in columns:
        if match := PIXEL.fullmatch(first_row[at]):
            places[at] = int(match[1]), int(match[2] or 0)
    if len(places) == PIXELS:
        others = [at for at in columns if at not in places]
        pixel_columns = sorted(places, key=places.__getitem__)
        return pixel_columns, label_column(first_row, others) if others else None
    if len(columns) == PIXELS + 1 and any(map(LABEL.fullmatch, first_row)):
        label = label_column(first_row, columns)
        return [at for at in columns if at != label], label
    return _by_position(columns, cells_of)


def label_column(header: list[str], columns: list[int]) -> int:
    """Of these columns, the one that is called something like label, or else the only one."""
    labels = [at for at in columns if LABEL.fullmatch(header[at])] or columns
    if len(labels) != 1:
        names = " or ".join(f"'{header[at]}'" for at in labels[:5]) or "missing"
        raise InputError(f"the label could be {names}; call one column, and only one, 'label'")
    return labels[0]


def _by_position(columns: list[int], cells_of: Column) -> tuple[list[int], int | None]:
    """Where no header helps, the label is the first column or the last."""
    if len(columns) == PIXELS:
        return columns, None
    if len(columns) != PIXELS + 1:
        advice = "; add a header that names the label" if len(columns) > PIXELS else ""
        raise InputError(f"{len(columns)} values, not {PIXELS} pixels and a label{advice}")
    first, last = columns[0], columns[-1]
    if not _is_like_labels(cells_of(last)):
        return columns[1:], first
    if _is_like_labels(cells_of(first)):
        raise InputError("the first or the last column could be the label; add a header")
    return columns[:-1], last


def _is_like_labels(cells: list[str]) -> bool:
    """A corner's pixel is nearly always the same, or has any grey level."""
    numbers = [float(cell.replace(",", ".")) for cell in cells if NUMBER.fullmatch(cell)]
    if len(numbers) < len(cells) / 2:
        return True
    commonest = max(Counter(numbers).values())
    are_small = all(number < 100 and number.is_integer() for number in numbers)
    return commonest < 0.8 * len(cells) and are_small

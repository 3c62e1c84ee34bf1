"""Taking ink apart at its gaps. Digits that touch stay together: parting them needs the finder."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mnist_cnn.errors import InputError

TOUCHING = np.ones((3, 3), bool)  # pixels that meet only at a corner are joined too
MARKED = 0.45  # of a stroke's own darkness
MAX_MARKS = 5000
AT_THE_EDGE = 0.05  # how much a mark counts if it reaches in from outside, as a desk's corner does
# As shares of the main mark's size:
SPECK = 0.2
NARROWEST_GAP = 0.12  # between two digits


@dataclass(eq=False)
class Mark:
    """Some inked pixels: a stroke, or several together."""

    rows: np.ndarray
    columns: np.ndarray

    def __post_init__(self) -> None:
        self.top, self.bottom = int(self.rows.min()), int(self.rows.max()) + 1
        self.left, self.right = int(self.columns.min()), int(self.columns.max()) + 1
        self.height, self.width = self.bottom - self.top, self.right - self.left
        self.size = max(self.height, self.width)

    def gap(self, other: "Mark") -> int:
        """The pixels between the two boxes. Below zero, they overlap."""
        across = max(self.left, other.left) - min(self.right, other.right)
        down = max(self.top, other.top) - min(self.bottom, other.bottom)
        return max(across, down)


def split(ink: np.ndarray) -> tuple[list[Mark], list[Mark]]:
    """The characters from left to right, judged by their gaps alone, and the marks left over."""
    marks = connected_components(ink > MARKED)

    def is_at_the_edge(mark: Mark) -> bool:
        height, width = ink.shape
        return mark.top == 0 or mark.left == 0 or mark.bottom == height or mark.right == width

    def weight(mark: Mark) -> float:
        return mark.height * mark.size * (AT_THE_EDGE if is_at_the_edge(mark) else 1)

    main = max(marks, key=weight)
    characters, left_over = [main], []
    others = [mark for mark in marks if mark is not main]
    nearest_first = sorted(others, key=lambda mark: (mark.gap(main), mark.left, mark.top))
    for mark in nearest_first:
        nearest = min(characters, key=mark.gap)
        is_clutter = is_at_the_edge(mark) and not is_at_the_edge(main)
        if mark.gap(nearest) < NARROWEST_GAP * main.size and not is_clutter:
            characters[characters.index(nearest)] = together([nearest, mark])
        elif mark.size < SPECK * main.size or is_clutter:
            left_over.append(mark)
        else:
            characters.append(mark)
    return sorted(characters, key=lambda mark: mark.left), left_over


def connected_components(inked: np.ndarray) -> list[Mark]:
    """A mark for each group of inked pixels that touch each other."""
    numbers, count = ndimage.label(inked, TOUCHING)
    if not count:
        raise InputError("no ink found")
    if count > MAX_MARKS:
        raise InputError("too many marks to be one digit")
    pixels_by_number = ndimage.value_indices(numbers, ignore_value=0)
    return [Mark(rows, columns) for rows, columns in pixels_by_number.values()]


def together(marks: list[Mark]) -> Mark:
    rows = np.concatenate([mark.rows for mark in marks])
    columns = np.concatenate([mark.columns for mark in marks])
    return Mark(rows, columns)

"""Connected patches of ink, and dropping those that are not writing."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.ink import INKED, TOUCHING

MAX_MARKS = 200  # more than any one line of digits has


@dataclass(eq=False)
class Mark:
    """Some inked pixels: a stroke at first, and a whole digit once its strokes are joined."""

    rows: np.ndarray
    columns: np.ndarray

    def __post_init__(self) -> None:
        self.top, self.bottom = int(self.rows.min()), int(self.rows.max()) + 1
        self.left, self.right = int(self.columns.min()), int(self.columns.max()) + 1
        self.height, self.width = self.bottom - self.top, self.right - self.left
        self.size, self.area = max(self.height, self.width), len(self.rows)

    def __add__(self, other: "Mark") -> "Mark":
        return Mark(np.append(self.rows, other.rows), np.append(self.columns, other.columns))

    def gaps(self, other: "Mark") -> tuple[int, int]:
        """The space between the two boxes, down and across. It is negative where they overlap."""
        down = max(self.top, other.top) - min(self.bottom, other.bottom)
        return down, max(self.left, other.left) - min(self.right, other.right)

    def distance(self, other: "Mark") -> float:
        """The gap at its narrowest, judged from up to 300 pixels of each mark."""
        i, j = (slice(None, None, mark.area // 300 + 1) for mark in (self, other))
        down, across = self.rows[i, None] - other.rows[j], self.columns[i, None] - other.columns[j]
        return float(np.sqrt((down**2 + across**2).min())) - 1

    def encloses(self, other: "Mark") -> bool:
        if self.height <= other.height or self.width <= other.width:
            return False
        beside = self.columns[self.rows == (other.top + other.bottom) // 2]
        in_line = self.rows[self.columns == (other.left + other.right) // 2]
        sides = (
            beside < other.left,
            beside >= other.right,
            in_line < other.top,
            in_line >= other.bottom,
        )
        return all(side.any() for side in sides)


def find_marks(ink: np.ndarray) -> list[Mark]:
    inked = ink > INKED
    bridged = ndimage.maximum_filter(inked, 3) & (ink > INKED / 3)  # a stroke may fade in places
    numbers, count = ndimage.label(bridged, TOUCHING)
    if count > 10:  # pencil and chalk leave crumbs: bridge the tiny gaps between them too
        bridged = ndimage.maximum_filter(bridged, 1 + min(ink.shape) // 100)
        numbers, _ = ndimage.label(bridged, TOUCHING)
    places = ndimage.value_indices(numbers * inked, ignore_value=0).values()
    return [Mark(*place) for place in sorted(places, key=lambda p: -len(p[0]))[: 2 * MAX_MARKS]]


def drop_specks(marks: list[Mark], ink: np.ndarray) -> list[Mark]:
    """Drop what is tiny, or small and faint."""
    largest = max(marks, key=lambda mark: mark.area * mark.size)
    scale = min(largest.size, 2 * largest.height)
    kept = [
        m for m in marks if m.size >= scale * (0.08 if ink[m.rows, m.columns].max() > 0.65 else 0.3)
    ]
    if len(kept) > MAX_MARKS:
        raise InputError("too many marks to be one line of digits")
    return kept


def drop_frames(marks: list[Mark]) -> list[Mark]:
    """Drop a box or a ring drawn round the writing."""

    def frames(a: Mark, b: Mark) -> bool:  # a 0 may have a loose end inside, but close to its ring
        return b.height > 0.2 * a.height and a.encloses(b) and a.distance(b) > 0.06 * a.height

    return [a for a in marks if not any(frames(a, b) for b in marks)]


def drop_intruders(marks: list[Mark], height: int, width: int) -> list[Mark]:
    """Drop what only reaches in from outside: a corner of the table, the end of a line."""

    def edges(mark: Mark) -> tuple[bool, bool]:
        return mark.top == 0 or mark.bottom == height, mark.left == 0 or mark.right == width

    main = max((m for m in marks if not any(edges(m))), key=lambda m: m.area, default=None)
    if not main or (main.size < 0.25 * max(m.size for m in marks) and main.size < 0.1 * height):
        return marks  # the writing itself touches the edge

    def intrudes(mark: Mark) -> bool:
        level, upright = edges(mark)
        has_margin = main.height < 0.7 * height  # in a tight crop, a 1 may well lie on the edge
        is_sliver = (level and mark.height < 0.03 * height) or (
            upright and mark.width < 0.04 * height
        )
        is_corner = level and upright and mark.area > 0.45 * mark.height * mark.width
        is_far = mark.distance(main) > 0.5 * main.size
        return (has_margin and (is_sliver or is_corner)) or (is_far and mark.gaps(main)[0] > 0)

    return [mark for mark in marks if not (any(edges(mark)) and intrudes(mark))]

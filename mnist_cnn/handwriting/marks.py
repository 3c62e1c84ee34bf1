"""Marks: the connected components of the ink. Lengths without a unit are in digit heights."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.filters import TOUCHING, dilate
from mnist_cnn.handwriting.ink import pen_width, stroke_width

MARKED = 0.45  # of a stroke's own darkness
TIGHT_CROP = 0.5  # of the picture's height. Writing this tall may well touch the edges
TALL = 0.55  # marks of this height may be digits by themselves
ALIKE = 0.35  # how much the digits of one writer differ
SAME_PEN = 0.45  # the least darkness of a stroke from the main pen
BRIDGE = 0.05  # marks that are closer than this, and than a pen's width, are one
EDGE = 0.015  # of the picture
MAX_MARKS = 20_000
PALENESS = 3  # the power of its darkness with which a mark has a say
THINNEST = 8  # height over width. A thinner mark may be a fold, and has less say
EDGE_SAY = 0.05


@dataclass(eq=False)
class Mark:
    """Some inked pixels: a stroke, a piece of one, or several together."""

    rows: np.ndarray
    columns: np.ndarray
    darkness: float = 1.0  # 1 is as dark as the main writing
    at_edge: bool = False  # it reaches in from outside the picture

    def __post_init__(self) -> None:
        self.top, self.bottom = int(self.rows.min()), int(self.rows.max()) + 1
        self.left, self.right = int(self.columns.min()), int(self.columns.max()) + 1
        self.height, self.width = self.bottom - self.top, self.right - self.left
        self.x, self.y = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.box = self.left, self.top, self.right, self.bottom
        self.size, self.area = max(self.height, self.width), len(self.rows)

    def part(self, which: np.ndarray) -> "Mark":
        return Mark(self.rows[which], self.columns[which], self.darkness, self.at_edge)

    @cached_property
    def pen(self) -> float:
        """The width of its strokes, in pixels."""
        patch = np.zeros((self.height + 2, self.width + 2))
        patch[self.rows - self.top + 1, self.columns - self.left + 1] = 1
        return stroke_width(patch)

    def gap(self, other: "Mark") -> int:
        """The pixels between the two boxes, sideways. Below zero, they overlap."""
        return max(self.left, other.left) - min(self.right, other.right)


def together(marks: list[Mark]) -> Mark:
    if len(marks) == 1:
        return marks[0]
    largest = max(marks, key=lambda mark: mark.area)
    rows = np.concatenate([mark.rows for mark in marks])
    columns = np.concatenate([mark.columns for mark in marks])
    return Mark(rows, columns, largest.darkness, largest.at_edge)


def find_marks(ink: np.ndarray, darkness: np.ndarray | None = None) -> list[Mark]:
    """`darkness` is the ink from before its contrast was evened."""
    marks = _components(ink > MARKED, ink if darkness is None else darkness)
    if not marks:
        return []
    usual = _weighted_median([mark.darkness for mark in marks], importance(marks))
    for mark in marks:
        mark.darkness /= usual
    if len(marks) > 1:
        marks = _join_crumbs(marks, ink)
    height = writing_height(marks)
    for mark in marks:
        if height > TIGHT_CROP * len(ink) and mark.height > height / 4 and mark.darkness > SAME_PEN:
            mark.at_edge = False
    return marks


def _components(inked: np.ndarray, darkness: np.ndarray) -> list[Mark]:
    numbers, count = ndimage.label(inked, TOUCHING)
    if count > MAX_MARKS:
        raise InputError("too many marks to be a page of digits")
    places = np.flatnonzero(inked)
    places = places[np.argsort(numbers.flat[places], kind="stable")]
    starts = np.flatnonzero(np.diff(numbers.flat[places])) + 1
    (height, width), marks = inked.shape, []
    for own in np.split(places, starts) if count else []:
        rows, columns = np.divmod(own, width)
        mark = Mark(rows, columns, max(float(darkness[rows, columns].mean()), 1e-3))
        margin = min(mark.top, mark.left, height - mark.bottom, width - mark.right)
        mark.at_edge = margin <= 1 + min(EDGE * min(height, width), mark.size / 10)
        marks.append(mark)
    return marks


def _join_crumbs(marks: list[Mark], ink: np.ndarray) -> list[Mark]:
    """Pencil and chalk leave crumbs. Join dark marks that nearly touch, unless two are digits."""
    dark, result = np.zeros(ink.shape, bool), []
    for mark in marks:
        dark[mark.rows, mark.columns] = mark.darkness > SAME_PEN
    widest_gap = min(BRIDGE * writing_height(marks), pen_width(dark))
    reach = round(widest_gap / 2 + 0.2)  # from both sides, and rather more than less
    numbers, _ = ndimage.label(dilate(dark, (2 * reach + 1, 2 * reach + 1)), TOUCHING)
    groups = defaultdict(list)
    for mark in marks:
        if mark.darkness > SAME_PEN:
            groups[numbers[mark.rows[0], mark.columns[0]]].append(mark)
        else:
            result.append(mark)
    for group in groups.values():
        whole = together(group)
        digits = sum(mark.height > TALL * whole.height for mark in group)
        result += group if digits > 1 else [whole]
    return result


def writing_height(marks: list[Mark]) -> float:
    """How tall the digits are, in pixels. Large, dark marks have the most say."""
    return _weighted_median([mark.height for mark in marks], importance(marks))


def importance(marks: list[Mark]) -> np.ndarray:
    """How much each mark looks like the main writing. A corner of the desk does not."""
    sizes = np.array(
        [m.height * min(m.height, THINNEST * m.width) * m.darkness**PALENESS for m in marks]
    )
    return sizes * np.where([mark.at_edge for mark in marks], EDGE_SAY, 1)


def _weighted_median(values: list[float], weights: np.ndarray) -> float:
    order = np.argsort(values)
    running = weights[order].cumsum()
    return values[order[np.searchsorted(running, running[-1] / 2)]]

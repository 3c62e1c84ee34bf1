"""Marks: the connected components of the ink. Lengths without a unit are in digit heights."""

from collections import defaultdict
from dataclasses import dataclass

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
SLIVER, INTRUDER = 4, 2.5  # at the edge: the shape of a sliver, and the size of what is no digit
MAX_MARKS = 20_000
DUST = 0.04  # smaller marks are dropped
PALE, PALE_DUST = 0.2, 0.45  # so are those that are this pale and smaller than that
OFF_CENTRE = 0.25  # of a ring's size
SMALLEST_FRAMED = 0.06  # of a ring's height: what is smaller inside it is a speck in a 0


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

    @property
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
    usual = _weighted_median([mark.darkness for mark in marks], _weights(marks))
    for mark in marks:
        mark.darkness /= usual
    if len(marks) > 1:
        marks = _join_crumbs(marks, ink)
    height = writing_height(marks)
    for mark in marks:
        if height > TIGHT_CROP * len(ink) and mark.height > height / 4:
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
    reach = round(min(BRIDGE * writing_height(marks), pen_width(dark)) / 2 + 0.2)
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
    return _weighted_median([mark.height for mark in marks], _weights(marks))


def drop_dust(marks: list[Mark]) -> list[Mark]:
    height = writing_height(marks)
    return [m for m in marks if m.size >= height * (DUST if m.darkness > PALE else PALE_DUST)]


def drop_surroundings(marks: list[Mark]) -> list[Mark]:
    """Sort out what lies at the picture's edge: writing, the desk, or the end of a frame."""
    if not any(mark.at_edge for mark in marks):
        return marks
    height, pen, kept = writing_height(marks), marks[_weights(marks).argmax()].pen, []
    for mark in marks:
        is_sliver = mark.size > SLIVER * min(mark.height, mark.width)
        is_as_tall = abs(mark.height / height - 1) < ALIKE
        if mark.at_edge and is_as_tall and not is_sliver and mark.darkness > SAME_PEN:
            mark.at_edge = mark.pen > (1 + ALIKE) * pen
        if not mark.at_edge or is_as_tall or not (is_sliver or mark.height > INTRUDER * height):
            kept.append(mark)
    return kept


def drop_rings(marks: list[Mark]) -> list[Mark]:
    """Drop a ring, or a rough box, that is drawn round other marks."""
    top, left, bottom, right = np.array([(m.top, m.left, m.bottom, m.right) for m in marks]).T
    kept = []
    for ring in marks:
        within = (
            (top > ring.top) & (bottom < ring.bottom) & (left > ring.left) & (right < ring.right)
        )
        if not any(_encircles(ring, marks[at]) for at in np.flatnonzero(within)):
            kept.append(ring)
    return kept


def _encircles(ring: Mark, inner: Mark) -> bool:
    """Seen from the inner mark, the ring fills nearly all directions, and keeps its distance."""
    is_long = inner.height**2 > 3 * inner.area or inner.height > ring.height / 4  # unlike a dot
    if inner.height < SMALLEST_FRAMED * ring.height or inner.darkness < PALE or not is_long:
        return False
    if max(abs(inner.x - ring.x) / ring.width, abs(inner.y - ring.y) / ring.height) > OFF_CENTRE:
        return False
    around = (ring.columns - inner.x) + 1j * (ring.rows - inner.y)
    directions = np.unique(np.angle(around, deg=True) // 15)
    return len(directions) >= 20 and abs(around).min() > 0.2 * ring.height


def _weights(marks: list[Mark]) -> np.ndarray:
    """How much each mark looks like the main writing. A corner of the desk does not."""
    lengths = np.array([min(m.height, 6 * m.width + m.height // 2) * m.darkness**3 for m in marks])
    heights = np.array([mark.height for mark in marks])
    at_edge = np.array([mark.at_edge for mark in marks])
    return lengths * heights * np.where(at_edge, 0.05, 1)


def _weighted_median(values: list[float], weights: np.ndarray) -> float:
    order = np.argsort(values)
    running = weights[order].cumsum()
    return values[order[np.searchsorted(running, running[-1] / 2)]]

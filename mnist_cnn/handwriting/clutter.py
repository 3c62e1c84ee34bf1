"""Dropping the marks that are no writing. Lengths without a unit are in digit heights."""

import numpy as np

from mnist_cnn.handwriting.marks import ALIKE, SAME_PEN, Mark, importance, writing_height

DUST = 0.04  # smaller marks are dropped
PALE, PALE_DUST = 0.2, 0.45  # so are those that are this pale and smaller than that
SLIVER = 4  # at the picture's edge: its length over its width, and
INTRUDER = 2.5  # the height of what is too large for a digit

# As shares of a ring's height:
SMALLEST_FRAMED = 0.06  # what is smaller is a speck in a 0
LARGEST_DOT = 0.25
OFF_CENTRE = 0.25
CLEARANCE = 0.2  # from the middle of what it encircles
DIRECTIONS, CLOSED = 24, 20  # a ring lies in this many of so many directions
DOT_SHAPE = 3  # a mark that fills over a third of the square on its height is a dot


def drop_dust(marks: list[Mark]) -> list[Mark]:
    height = writing_height(marks)
    return [m for m in marks if m.size >= height * (DUST if m.darkness > PALE else PALE_DUST)]


def drop_surroundings(marks: list[Mark]) -> list[Mark]:
    """Sort out what lies at the picture's edge: writing, the desk, or the end of a frame."""
    if not any(mark.at_edge for mark in marks):
        return marks
    height, pen, kept = writing_height(marks), marks[importance(marks).argmax()].pen, []
    for mark in marks:
        is_sliver = mark.size > SLIVER * min(mark.height, mark.width)
        is_as_tall = abs(mark.height / height - 1) < ALIKE
        if mark.at_edge and is_as_tall and not is_sliver and mark.darkness > SAME_PEN:
            mark.at_edge = mark.pen > (1 + ALIKE) * pen
        if mark.at_edge and mark.darkness < SAME_PEN and mark.pen > pen:
            continue  # the corner of a shadow
        if not mark.at_edge or is_as_tall or not (is_sliver or mark.height > INTRUDER * height):
            kept.append(mark)
    return kept


def drop_rings(marks: list[Mark]) -> list[Mark]:
    """Drop a ring, or a rough box, that is drawn round other marks."""
    left, top, right, bottom = np.array([mark.box for mark in marks]).T
    kept = []
    for ring in marks:
        is_within = (top > ring.top) & (bottom < ring.bottom)
        is_within &= (left > ring.left) & (right < ring.right)
        if not any(_encircles(ring, marks[at]) for at in np.flatnonzero(is_within)):
            kept.append(ring)
    return kept


def _encircles(ring: Mark, inner: Mark) -> bool:
    """Seen from the inner mark, the ring fills nearly all directions, and keeps its distance."""
    size = inner.height / ring.height
    is_dot = size < LARGEST_DOT and inner.height**2 < DOT_SHAPE * inner.area
    off_centre = max(abs(inner.x - ring.x) / ring.width, abs(inner.y - ring.y) / ring.height)
    if is_dot or size < SMALLEST_FRAMED or inner.darkness < PALE or off_centre > OFF_CENTRE:
        return False
    around = (ring.columns - inner.x) + 1j * (ring.rows - inner.y)
    directions = np.unique(np.angle(around, deg=True) * DIRECTIONS // 360)
    return len(directions) >= CLOSED and abs(around).min() > CLEARANCE * ring.height

"""Ways of seeing a picture's ink: with or without its straight lines, turned level, or as one.

Rules cannot always tell which is right, so they are all offered to the network.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from PIL import Image

from mnist_cnn.handwriting.centring import centre, cut_out, even_stroke
from mnist_cnn.handwriting.clutter import drop_dust, drop_rings, drop_surroundings
from mnist_cnn.handwriting.ink import even_contrast
from mnist_cnn.handwriting.lines import Line, find_lines, find_tilt
from mnist_cnn.handwriting.marks import SAME_PEN, Mark, find_marks, together, writing_height
from mnist_cnn.handwriting.ruling import remove_ruling
from mnist_cnn.pictures import Box

NEEDS_TURNING = np.radians(10)
ERASED, TURNED, ALL_ONE = 0.3, 2.0, 0.5  # the odds of each view, against the ink as it is
AS_DARK = 0.7  # of the pen
FOOT = 4  # pixels
MOST_STROKES = 8  # in one digit
FAR_APART = 0.25  # of their heights: lines with more between them are not one digit
WIDEST = 1.3  # of its height


@dataclass(eq=False)
class View:
    ink: np.ndarray = field(repr=False)
    lines: list[Line]
    strays: list[Mark]
    height: float  # of the digits, in pixels
    tilt: float = 0.0  # of the lines, in radians
    odds: float = 1.0
    has_boxes: bool = False
    is_one_digit: bool = False
    turned_by: float = 0.0
    shape_before: tuple[int, ...] = ()
    hidden: np.ndarray | None = field(default=None, repr=False)  # under lines as dark as the pen

    def image(self, mark: Mark) -> np.ndarray:
        """A mark as the network takes it."""
        return centre(even_stroke(cut_out(self.ink, mark)))

    def may_hide_a_foot(self, mark: Mark) -> bool:
        if self.hidden is None:
            return False
        under = self.hidden[max(mark.bottom - FOOT, 0) : mark.bottom + FOOT, mark.left : mark.right]
        return bool(under.any(axis=0).mean() > 0.5)

    def unturned(self, box: Box) -> tuple[np.ndarray, np.ndarray]:
        """Where a box's four corners were, before the ink was turned: their x and their y."""
        corners = np.add.outer(box[0::2], 1j * np.array(box[1::2])).ravel()
        if self.turned_by:
            now, before = (complex(w, h) / 2 for h, w in (self.ink.shape, self.shape_before))
            corners = (corners - now) * np.exp(1j * self.turned_by) + before
        return corners.real, corners.imag


def find_views(ink: np.ndarray, is_one_digit: bool = False) -> list[View]:
    """The likeliest comes first. A blank picture has none."""
    if is_one_digit:
        return [_as_one_digit(view, odds=1) for view in _view(ink, rings=False)]
    unruled = remove_ruling(ink)
    views = _view(
        unruled.ink, has_boxes=unruled.has_boxes, odds=1 if unruled.is_certain else ERASED
    )
    for view in views[:]:
        if unruled.ink is not ink:
            view.hidden = ink - unruled.ink > AS_DARK * unruled.ink.max()
        if abs(view.tilt) > NEEDS_TURNING:
            views += _turned(unruled.ink, view)
    if not unruled.is_certain:
        views = _view(ink) + views
    return views + [_as_one_digit(v, v.odds * ALL_ONE) for v in views if _might_be_one_digit(v)]


def _view(
    darkness: np.ndarray, odds: float = 1.0, has_boxes: bool = False, rings: bool = True
) -> list[View]:
    ink = even_contrast(darkness)
    if not (marks := find_marks(ink, darkness)):
        return []
    marks = drop_dust(drop_surroundings(drop_rings(marks) if rings else marks))
    tilt = find_tilt(marks)
    return [View(ink, *find_lines(marks, tilt), writing_height(marks), tilt, odds, has_boxes)]


def _turned(darkness: np.ndarray, view: View) -> list[View]:
    angle = float(np.degrees(view.tilt))
    level = Image.fromarray(darkness).rotate(angle, Image.Resampling.BILINEAR, expand=True)
    views = _view(np.asarray(level), view.odds * TURNED, view.has_boxes)
    return [replace(v, turned_by=view.tilt, shape_before=darkness.shape) for v in views]


def _might_be_one_digit(view: View) -> bool:
    """A digit that is broken across the middle looks like two or three short lines."""
    if len(view.lines) < 2 or sum(len(line.tall) for line in view.lines) > MOST_STROKES:
        return False
    everything = together([mark for line in view.lines for mark in line.marks])
    heights = sum(together(line.marks).height for line in view.lines)
    is_close = everything.height < heights * (1 + FAR_APART)
    return is_close and everything.width < WIDEST * everything.height


def _as_one_digit(view: View, odds: float) -> View:
    marks = [mark for line in view.lines for mark in line.marks]
    digit = together([mark for mark in marks if mark.darkness > SAME_PEN] or marks)
    line = Line([digit], [], digit.height)
    return replace(view, lines=[line], height=digit.height, odds=odds, is_one_digit=True)

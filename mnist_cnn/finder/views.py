"""A part of the user's picture, made grey and scaled for the finder."""

import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from mnist_cnn.finder.labels import COARSEST_STRIDE
from mnist_cnn.handwriting.ink import border_level, to_grey
from mnist_cnn.pictures import Source, open_picture

Region = tuple[float, float, float, float]  # left, top, right, bottom, in the picture's pixels
MARGIN = 4  # pixels of paper that are added around a view
NARROWEST = 110  # pixels; the finder has not seen tall scenes that are narrower
NOTICEABLE = 10  # grey levels from a plain background
FAINTEST, FADED = 0.005, 0.5  # shrinking fades a hairline. Between these, it is drawn again
THICKER = 0.7  # pixels
BLURRY = 1.25  # if a shrunken JPEG would be enlarged more than this, it is decoded again


class View(NamedTuple):
    grey: np.ndarray  # [height, width]
    origin: np.ndarray  # where its top left corner is in the picture: x, y
    scale: float  # its pixels for each of the picture's

    def in_picture(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points / self.scale


class Picture:
    """Lengths are in the pixels of the whole upright picture, even if a JPEG was opened smaller."""

    def __init__(self, source: Source) -> None:
        self.source, self.image = source, open_picture(source)
        self.has_more_pages: bool = self.image.info["has_more_pages"]
        self.width, self.height = (round(side * self._shrunk) for side in self.image.size)
        self.contrast = 0.0  # of the darkest ink on a plain background
        self.content, self.is_plain = self._find_content()

    def view(self, region: Region, scale: float) -> View:
        left, top = max(region[0], 0), max(region[1], 0)
        right, bottom = min(region[2], self.width), min(region[3], self.height)
        if self._shrunk > 1 and scale * self._shrunk > BLURRY:
            least = math.ceil(scale * min(self.width, self.height))
            self.image = open_picture(self.source, least)
        width, height = (max(1, round(side * scale)) for side in (right - left, bottom - top))
        box = np.minimum(np.array([left, top, right, bottom]) / self._shrunk, 2 * self.image.size)
        how = Image.Resampling.BICUBIC if scale * self._shrunk > 0.7 else Image.Resampling.HAMMING
        grey = to_grey(self.image.resize((width, height), how, (*box,), reducing_gap=1.5))
        paper = border_level(grey)

        shape = [_padded(height), _padded(max(width, NARROWEST) if height > 56 else width)]
        padded = np.full(shape, paper, np.float32)
        y, x = (len(padded) - height) // 2, (len(padded.T) - width) // 2
        padded[y : y + height, x : x + width] = grey
        if FAINTEST < np.abs(padded - paper).max() < FADED * self.contrast:
            ink = ndimage.gaussian_filter(padded - paper, THICKER)
            padded = (paper + ink * self.contrast / np.abs(ink).max()).clip(0, 1)
        return View(padded, np.array([left - x / scale, top - y / scale]), scale)

    @property
    def _shrunk(self) -> float:
        return self.image.info["shrunk"]

    def _find_content(self) -> tuple[Region | None, bool]:
        """A drawing has a plain background, which need not be searched. A photo has none."""
        image = self.image
        corners: list[Any] = [image.getpixel((x, y)) for x in (0, -1) for y in (0, -1)]
        if np.ptp(corners, axis=0).max() >= NOTICEABLE // 2:
            return (0, 0, self.width, self.height), False
        changes = ImageChops.difference(image, Image.new(image.mode, image.size, corners[0]))
        is_changed = [0] * NOTICEABLE + [255] * (256 - NOTICEABLE)
        box = changes.point(is_changed * len(image.mode)).getbbox()
        if box is None:
            return None, True
        self.contrast = np.max(changes.getextrema()) / 255
        left, top, right, bottom = (side * self._shrunk for side in box)
        return (left, top, right, bottom), True


def _padded(side: int) -> int:
    """A side that the network can halve four times. Each new shape takes it time, so use few."""
    step = COARSEST_STRIDE * (1 if side < 56 else 2)
    return max(math.ceil((side + 2 * MARGIN) / step) * step, 3 * COARSEST_STRIDE)

"""A part of the user's picture, made grey and scaled for the finder."""

import math
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from mnist_cnn.errors import InputError
from mnist_cnn.finder.labels import BEST_SIZE, COARSEST_STRIDE, STRIDE
from mnist_cnn.handwriting.ink import border_level, to_grey
from mnist_cnn.pictures import Source, open_picture

Region = np.ndarray  # left, top, right, bottom, in the picture's pixels
FIRST_PIXELS = 100_000  # at most, in the first view and in the pyramid that follows it
MOST_ENLARGED = 4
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
        self.size: tuple[int, int] = self.image.info["full_size"]
        self.pixels = self.image.width * self.image.height  # that it holds in memory
        self.contrast = 0.0  # of the darkest ink on a plain background
        self.content, self.is_plain = self._find_content()
        # The content at the best size. For a drawing of one line, no other view is needed.
        height = self.content[3] - self.content[1]
        scale = min(BEST_SIZE / height, MOST_ENLARGED, scale_for(FIRST_PIXELS, self.content))
        self.first_view = self.view(self.content, STRIDE / scale, scale)

    def view(self, region: Region, margin: float, scale: float) -> View:
        left, top = np.maximum(region[:2] - margin, 0)
        right, bottom = np.minimum(region[2:] + margin, self.size)
        if self._shrunk > 1 and scale * self._shrunk > BLURRY:
            least = math.ceil(scale * min(self.size))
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

    def _find_content(self) -> tuple[Region, bool]:
        """A drawing has a plain background, which need not be searched. A photo has none."""
        image = self.image
        corners: list[Any] = [image.getpixel((x, y)) for x in (0, -1) for y in (0, -1)]
        if np.ptp(corners, axis=0).max() >= NOTICEABLE // 2:
            return np.array([0, 0, *self.size]), False
        changes = ImageChops.difference(image, Image.new(image.mode, image.size, corners[0]))
        is_changed = [0] * NOTICEABLE + [255] * (256 - NOTICEABLE)
        box = changes.point(is_changed * len(image.mode)).getbbox()
        if box is None:
            raise InputError("no ink found")
        self.contrast = np.max(changes.getextrema()) / 255
        return np.array(box) * self._shrunk, True


def scale_for(pixels: int, region: Region) -> float:
    """The scale at which a region has so many pixels."""
    return math.sqrt(pixels / np.prod(region[2:] - region[:2]))


def _padded(side: int) -> int:
    """A side that the network can halve four times. Each new shape takes it time, so use few."""
    step = COARSEST_STRIDE * (1 if side < 56 else 2)
    return max(math.ceil((side + 2 * MARGIN) / step) * step, 3 * COARSEST_STRIDE)

"""The user's picture, and views of it: a part that is made grey and scaled for the finder."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from mnist_cnn.errors import InputError
from mnist_cnn.finder.labels import BEST_SIZE, COARSEST_STRIDE, STRIDE
from mnist_cnn.handwriting.ink import border_level, to_grey
from mnist_cnn.pictures import Source, open_picture

Region = np.ndarray  # left, top, right and bottom, in the picture's pixels
FIRST_PIXELS = 100_000  # at most, in the first view
MOST_ENLARGED = 4
MARGIN = 4  # pixels of paper that are added around a view
NARROWEST = 110  # pixels; the finder has not seen tall scenes that are narrower
ONE_LINE = 56  # pixels; a view is tall if it is higher than this
NOTICEABLE = 10  # grey levels from a plain background
BATCH_PICTURES, BATCH_PIXELS = 64, 4_000_000  # a batch ends at whichever comes first
BLURRY = 1.25  # if a shrunken JPEG would be enlarged more than this, it is decoded again


@dataclass(frozen=True)
class Picture:
    """Lengths are in the pixels of the whole upright picture, even if `image` is smaller."""

    source: Source
    image: Image.Image
    content: Region  # all of it, less any plain background
    # On a plain background, how much each pixel of the content differs from it. On a photo, None.
    ink: Image.Image | None

    @property
    def size(self) -> tuple[int, int]:
        return self.image.info["full_size"]


class View(NamedTuple):
    grey: np.ndarray  # [height, width], from 0 to 1
    origin: np.ndarray  # where its top left corner is in the picture: x, y
    scale: float  # its pixels for each of the picture's

    def in_picture(self, points: np.ndarray) -> np.ndarray:
        return self.origin + points / self.scale


def load_picture(source: Source) -> Picture:
    """A drawing has a plain background: its four corners are alike. That need not be searched."""
    image = open_picture(source)
    corners = np.array([image.getpixel((x, y)) for x in (0, -1) for y in (0, -1)])
    if np.ptp(corners, axis=0).max() >= NOTICEABLE // 2:
        whole = np.array([0, 0, *image.info["full_size"]])
        return Picture(source, image, whole, ink=None)

    background = Image.new(image.mode, image.size, image.getpixel((0, 0)))
    difference = ImageChops.difference(image, background)
    is_noticeable = [0] * NOTICEABLE + [255] * (256 - NOTICEABLE)  # for each grey level
    box = difference.point(is_noticeable * len(image.mode)).getbbox()
    if box is None:
        raise InputError("no ink found")
    content = np.array(box) * image.info["shrunk"]
    return Picture(source, image, content, ink=difference.crop(box).convert("L"))


def batches_of_pictures(sources: Iterable[Source]) -> Iterator[list[Picture | InputError]]:
    """Each picture in its turn, or the reason why it cannot be opened."""
    batch: list[Picture | InputError] = []
    pixels = 0
    for source in sources:
        try:
            picture = load_picture(source)
            pixels += picture.image.width * picture.image.height
            batch.append(picture)
        except InputError as error:
            batch.append(InputError(str(error)))  # its traceback would hold on to the picture
        if len(batch) == BATCH_PICTURES or pixels > BATCH_PIXELS:
            yield batch
            batch, pixels = [], 0
    yield batch


def first_view(picture: Picture) -> View:
    """The content, as tall as a digit is best. A drawing of one line needs no other view."""
    _, top, _, bottom = picture.content
    largest = min(MOST_ENLARGED, scale_for(FIRST_PIXELS, picture.content))
    return whole_view(picture, scale=min(BEST_SIZE / (bottom - top), largest))


def whole_view(picture: Picture, scale: float) -> View:
    return view_of(picture, widened(picture.content, STRIDE / scale), scale)


def view_of(picture: Picture, region: Region, scale: float) -> View:
    """The region at this scale, in the middle of enough blank paper to suit the network."""
    left, top = np.maximum(region[:2], 0)
    right, bottom = np.minimum(region[2:], picture.size)
    grey = to_grey(_resized(picture, np.array([left, top, right, bottom]), scale))

    height, width = grey.shape
    padded_height = _padded(height)
    padded_width = _padded(max(width, NARROWEST) if height > ONE_LINE else width)
    padded = np.full((padded_height, padded_width), border_level(grey), np.float32)
    x = (padded_width - width) // 2
    y = (padded_height - height) // 2
    padded[y : y + height, x : x + width] = grey
    origin = np.array([left - x / scale, top - y / scale])
    return View(padded, origin, scale)


def scale_for(pixels: int, region: Region) -> float:
    """The scale at which a region has so many pixels."""
    left, top, right, bottom = region
    return math.sqrt(pixels / ((right - left) * (bottom - top)))


def widened(region: Region, margin: float) -> Region:
    return region + np.array([-margin, -margin, margin, margin])


def _resized(picture: Picture, region: Region, scale: float) -> Image.Image:
    image = picture.image
    if image.info["shrunk"] > 1 and scale * image.info["shrunk"] > BLURRY:
        image = open_picture(picture.source, least=math.ceil(scale * min(picture.size)))
    shrunk = image.info["shrunk"]
    left, top, right, bottom = region
    width = max(1, round((right - left) * scale))
    height = max(1, round((bottom - top) * scale))
    box = np.minimum(region / shrunk, [image.width, image.height, image.width, image.height])
    is_shrinking = scale * shrunk <= 0.7
    how = Image.Resampling.HAMMING if is_shrinking else Image.Resampling.BICUBIC
    return image.resize((width, height), how, tuple(box), reducing_gap=1.5)


def _padded(side: int) -> int:
    """A side that the network can halve four times. Each new shape takes it time, so use few."""
    step = COARSEST_STRIDE if side < ONE_LINE else 2 * COARSEST_STRIDE
    steps = math.ceil((side + 2 * MARGIN) / step)
    return max(steps * step, 3 * COARSEST_STRIDE)

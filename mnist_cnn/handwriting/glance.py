"""A short cut for the commonest picture: one mark on a plain background.

If the network then finds it a clear digit, none of the other steps are needed.
"""

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from mnist_cnn.handwriting.centring import centre, even_stroke, trimmed
from mnist_cnn.handwriting.filters import TOUCHING
from mnist_cnn.handwriting.marks import MARKED
from mnist_cnn.pictures import Box

NOTICEABLE = 24  # grey levels from the background
ENOUGH = 50  # pixels; a taller mark is shrunk
SMALLEST = 14  # pixels
WIDEST = 1.1  # of its height
MOST_INK = 0.5  # of its box. With more, it may be a sheet on a desk
SOFT_EDGE = 0.12  # of its height; ink that reaches further out is another, paler mark


def glance(picture: Image.Image) -> tuple[np.ndarray, Box] | None:
    """The mark as the network takes it, and its box."""
    right, bottom = picture.width - 1, picture.height - 1
    corners = {picture.getpixel((x, y)) for x in (0, right) for y in (0, bottom)}
    if len(corners) > 1 or picture.info["shrunk"] > 1 or picture.info["has_more_pages"]:
        return None
    marks = ImageChops.difference(picture, Image.new(picture.mode, picture.size, corners.pop()))
    marks = marks.convert("L", (1 / 3, 1 / 3, 1 / 3, 0)) if marks.mode == "RGB" else marks
    box = marks.point([0] * NOTICEABLE + [255] * (256 - NOTICEABLE)).getbbox()
    if not box or min(box) == 0 or box[2] > right or box[3] > bottom:
        return None
    width, height = box[2] - box[0], box[3] - box[1]
    if height < SMALLEST or width > WIDEST * height:
        return None

    ink = np.asarray(marks.reduce(max(1, height // ENOUGH), box), np.float32)
    ink /= ink.max()
    numbers, count = ndimage.label(ink > MARKED, TOUCHING)
    rows, columns = ndimage.find_objects(numbers)[0]
    beyond = max(rows.start, columns.start, len(ink) - rows.stop, len(ink.T) - columns.stop)
    is_solid = ink.mean() > MOST_INK and width > height / 3  # but a 1 may fill its box
    if count > 1 or beyond > SOFT_EDGE * len(ink) or is_solid:
        return None
    return centre(even_stroke(trimmed(ink))), box

"""Data augmentation: random changes that keep the class, so that no picture is seen twice."""

from typing import Any

import numpy as np
from PIL import Image

from mnist_cnn.by_hand import rotation

# The most that each change to a digit can be, at a strength of 1.
TURN = 0.2  # radians
SLANT = 0.2
ZOOM = 0.1
TALLER, WIDER = 0.05, 0.2
SHIFT = 1.5  # pixels
WOBBLE = 0.9  # pixels
PEN = 0.6  # pixels on each side of a stroke
# The same for a photo. Its shift is a share of its size.
PHOTO_TURN, PHOTO_ZOOM, PHOTO_SHIFT = 0.25, 0.15, 0.1
BRIGHTNESS, CONTRAST, TINT = 0.15, 0.25, 0.06

MIDDLE = 13.5
WOBBLE_KNOTS = 6  # the wobble is chosen at this many places each way, and blended between them
WOBBLE_REACH = 4  # pixels


def distort(images: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Turn, slant, stretch, move, wobble and re-ink pictures of shape [n, 28, 28]."""

    def up_to(limit: float) -> np.ndarray:  # one random amount for each picture: [n, 1, 1]
        amounts = rng.uniform(-limit, limit, (len(images), 1, 1))
        return (strength * amounts).astype(np.float32)

    # For each pixel of the new picture, work out where in the old one to look.
    x = np.arange(28, dtype=np.float32) - MIDDLE  # [28]
    y = x[:, None]  # [28, 1]
    turn, slant, zoom = up_to(TURN), up_to(SLANT), up_to(ZOOM)
    rows = y * (1 + zoom + up_to(TALLER)) + (x * turn + up_to(SHIFT) + MIDDLE)  # [n, 28, 28]
    columns = x * (1 + zoom + up_to(WIDER)) + (y * (slant - turn) + up_to(SHIFT) + MIDDLE)
    down, across = wobble(len(images), WOBBLE * strength, rng)
    moved = sample(images, rows + down, columns + across)
    return change_pen(moved, up_to(PEN))


def wobble(count: int, pixels: float, rng: np.random.Generator) -> np.ndarray:
    """Smooth random shifts down and across, as of an unsteady hand: [2, count, 28, 28]."""
    distances = np.arange(28)[:, None] - np.linspace(0, 27, WOBBLE_KNOTS)  # [28, knots]
    blend = np.exp(-((distances / WOBBLE_REACH) ** 2) / 2).astype(np.float32)
    blend /= np.linalg.norm(blend, axis=1, keepdims=True)
    at_knots = pixels * rng.standard_normal((2, count, WOBBLE_KNOTS, WOBBLE_KNOTS), np.float32)
    return blend @ (at_knots @ blend.T)


def sample(images: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Bilinear interpolation: read pictures between their pixels, by blending the four nearest.

    SciPy's map_coordinates does the same, but takes several times longer for a batch.
    """
    count, height, width = images.shape
    framed = _framed(images)
    rows, columns = (rows + 1).clip(0, height + 1), (columns + 1).clip(0, width + 1)
    top, left = np.floor(rows), np.floor(columns)

    # Number all the pixels in one long row, where the one below is `line` places further on.
    pixels, line = framed.ravel(), framed.shape[2]
    starts = np.arange(count)[:, None, None] * framed[0].size
    at = starts + (top * line + left).astype(np.intp)
    upper = _blend(pixels.take(at), pixels[1:].take(at), columns - left)
    lower = _blend(pixels[line:].take(at), pixels[line + 1 :].take(at), columns - left)
    return _blend(upper, lower, rows - top)


def change_pen(images: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """Widen strokes (amount above 0) or thin them (below 0), by up to a pixel on each side.

    To widen, each pixel moves towards its brightest neighbour. To thin, towards its darkest.
    """
    framed = _framed(np.sign(amount) * images)  # the darkest is the brightest of the negative
    itself = framed[:, 1:29, 1:29]
    above, below = framed[:, :28, 1:29], framed[:, 2:30, 1:29]
    left, right = framed[:, 1:29, :28], framed[:, 1:29, 2:30]
    brightest = np.maximum(np.maximum(above, below), np.maximum(left, right))
    changed = images + amount * np.maximum(brightest - itself, 0)
    return changed / np.maximum(changed.max(axis=(1, 2), keepdims=True), 0.1)  # thin, not faint


def distort_photo(image: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Turn, zoom, move and relight one picture of [height, width, channels], from 0 to 1."""

    def up_to(limit: float, count: int | None = None) -> Any:
        return strength * rng.uniform(-limit, limit, count)

    height, width, channels = image.shape
    margin = max(height, width) // 3  # what comes into view repeats the edge
    padded = np.pad(image, [(margin, margin), (margin, margin), (0, 0)], mode="edge")
    picture = Image.fromarray((255 * padded.squeeze() + 0.5).astype(np.uint8))

    # An affine map says where in the old picture each pixel of the new one lies.
    angle, zoom = up_to(PHOTO_TURN), 1 + up_to(PHOTO_ZOOM)
    turn = zoom * rotation(angle)
    middle = np.array([width, height]) / 2
    shift = 2 * middle * up_to(PHOTO_SHIFT, 2)
    corner = margin + middle + shift - turn @ middle
    affine = np.column_stack([turn, corner]).ravel().tolist()
    how = Image.Transform.AFFINE
    picture = picture.transform((width, height), how, affine, Image.Resampling.BILINEAR)
    moved = np.asarray(picture, np.float32).reshape(image.shape) / 255

    light = 1 + up_to(BRIGHTNESS) + up_to(TINT, channels)
    contrast = 1 + up_to(CONTRAST)
    mean = moved.mean()
    relit = (moved - mean) * contrast + (mean * light).astype(np.float32)
    return relit.clip(0, 1)


def _blend(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    return first + share * (second - first)


def _framed(images: np.ndarray) -> np.ndarray:
    """With black all round: one pixel before, and two after."""
    count, height, width = images.shape
    framed = np.zeros((count, height + 3, width + 3), np.float32)
    framed[:, 1:-2, 1:-2] = images
    return framed

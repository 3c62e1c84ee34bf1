"""Making one digit look like MNIST's: their pen, their size, their position."""

import numpy as np
from PIL import Image
from scipy import ndimage

from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.handwriting.splitting import TOUCHING, Mark

# Stroke width as a share of the digit's size. Nearly all of MNIST lies between the outer two.
THINNEST, USUAL, THICKEST = 0.075, 0.12, 0.24
THINNED_TO = 0.18
INKED = 0.4  # a pixel above this counts as part of a stroke
CANVAS = 80  # pixels, on which a stroke is redrawn


def cut_out(ink: np.ndarray, mark: Mark) -> np.ndarray:
    """One digit's ink with its soft edges, and none of its neighbours'."""
    top, left = max(mark.top - 1, 0), max(mark.left - 1, 0)
    patch = ink[top : mark.bottom + 1, left : mark.right + 1]
    own = np.zeros(patch.shape, bool)
    own[mark.rows - top, mark.columns - left] = True
    return trimmed(patch * ndimage.binary_dilation(own, TOUCHING))


def even_stroke(digit: np.ndarray) -> np.ndarray:
    """Redraw a hairline or a very fat stroke with MNIST's usual pen, by a distance transform."""
    width = stroke_width(digit) / max(digit.shape)
    if THINNEST <= width <= THICKEST:
        return digit
    large = np.pad(scaled(digit, CANVAS), CANVAS // 12)
    inked = large > min(INKED, width * CANVAS / 2) * large.max()  # scaling down fades a hairline
    if width < THINNEST:
        inked = ndimage.binary_closing(inked, TOUCHING)  # a ragged line measures too thin
        grow = max(0, USUAL * CANVAS - stroke_width(inked)) / 2
        return trimmed(np.clip(grow + 1 - ndimage.distance_transform_edt(~inked), 0, 1))
    depth = ndimage.distance_transform_edt(inked)
    shrink = min((width - THINNED_TO) * CANVAS / 2, depth.max() / 2)
    return trimmed(np.clip(depth - shrink, 0, 1))


def stroke_width(ink: np.ndarray) -> float:
    """A long stroke's area is its width times half its outline."""
    padded = np.pad(ink.astype(np.float32), 1)
    down, across = padded[1:, :-1] - padded[:-1, :-1], padded[:-1, 1:] - padded[:-1, :-1]
    return float(2 * ink.sum() / (np.hypot(down, across).sum() + 1e-6))


def centre(digit: np.ndarray) -> np.ndarray:
    """Fit into 20x20, then place in 28x28 by centre of mass. Returns grey levels [28, 28, 1]."""
    small = scaled(digit, 20)
    height, width = small.shape
    row, column = centre_of_mass(small)
    top = min(max(round(14 - row), 0), 28 - height)
    left = min(max(round(14 - column), 0), 28 - width)
    canvas = np.zeros((28, 28, 1), np.uint8)
    canvas[top : top + height, left : left + width, 0] = np.round(255 * small / small.max())
    return canvas


def scaled(digit: np.ndarray, longest: int) -> np.ndarray:
    height, width = (max(1, round(side * longest / max(digit.shape))) for side in digit.shape)
    how = Image.Resampling.BICUBIC if max(digit.shape) < 2 * longest else Image.Resampling.BOX
    resized = Image.fromarray(digit.astype(np.float32)).resize((width, height), how)
    return np.maximum(np.asarray(resized), 0)


def trimmed(digit: np.ndarray) -> np.ndarray:
    rows, columns = (np.flatnonzero(digit.max(axis=axis) > 0.1) for axis in (1, 0))
    return digit[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

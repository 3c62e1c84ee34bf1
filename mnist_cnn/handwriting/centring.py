"""Making one digit look like MNIST's: their pen, their size, their position.

Ink is an array of [height, width], from 0 for paper to 1 for the middle of a stroke.
"""

import numpy as np
from PIL import Image
from scipy import ndimage

from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.handwriting.splitting import TOUCHING, Mark

# Stroke width as a share of the digit's size. Nearly all of MNIST lies between the outer two.
THINNEST, USUAL, THICKEST = 0.075, 0.12, 0.24
THINNED_TO = 0.18
INKED = 0.4  # a pixel above this counts as part of a stroke
BLANK = 0.1  # and one below this counts as paper
CANVAS = 80  # pixels, on which a stroke is redrawn


def cut_out(ink: np.ndarray, mark: Mark) -> np.ndarray:
    """One digit's ink with its soft edges, and none of its neighbours'."""
    is_its_own = np.zeros(ink.shape, bool)
    is_its_own[mark.rows, mark.columns] = True
    with_soft_edges = ndimage.binary_dilation(is_its_own, TOUCHING)
    return trimmed(ink * with_soft_edges)


def even_stroke(digit: np.ndarray) -> np.ndarray:
    """Redraw a hairline or a very fat stroke with MNIST's usual pen, by a distance transform."""
    width = stroke_width(digit) / max(digit.shape)
    if THINNEST <= width <= THICKEST:
        return digit
    large = np.pad(scaled(digit, CANVAS), CANVAS // 12)
    threshold = min(INKED, width * CANVAS / 2)  # lower for a hairline, which scaling has faded
    is_inked = large > threshold * large.max()
    if width < THINNEST:
        return trimmed(_thickened(is_inked))
    return trimmed(_thinned(is_inked, by=(width - THINNED_TO) * CANVAS / 2))


def _thickened(is_inked: np.ndarray) -> np.ndarray:
    """Ink all the paper that is near to a stroke."""
    is_inked = ndimage.binary_closing(is_inked, TOUCHING)  # a ragged line measures too thin
    missing_width = max(0, USUAL * CANVAS - stroke_width(is_inked))
    distance_to_ink = ndimage.distance_transform_edt(~is_inked)
    return np.clip(missing_width / 2 + 1 - distance_to_ink, 0, 1)


def _thinned(is_inked: np.ndarray, by: float) -> np.ndarray:
    """Rub out the ink that is within `by` pixels of the paper, but never a stroke's core."""
    distance_to_paper = ndimage.distance_transform_edt(is_inked)
    by = min(by, distance_to_paper.max() / 2)
    return np.clip(distance_to_paper - by, 0, 1)


def stroke_width(ink: np.ndarray) -> float:
    """In pixels. A long stroke's area is its width times half its outline."""
    padded = np.pad(ink.astype(np.float32), 1)
    change_down = padded[1:, :-1] - padded[:-1, :-1]
    change_across = padded[:-1, 1:] - padded[:-1, :-1]
    outline = np.hypot(change_down, change_across).sum()
    area = ink.sum()
    return float(2 * area / (outline + 1e-6))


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
    """Resized, so that its longer side has this many pixels."""
    side = max(digit.shape)
    height = max(1, round(digit.shape[0] * longest / side))
    width = max(1, round(digit.shape[1] * longest / side))
    shrinks_much = side >= 2 * longest
    method = Image.Resampling.BOX if shrinks_much else Image.Resampling.BICUBIC
    resized = Image.fromarray(digit.astype(np.float32)).resize((width, height), method)
    return np.maximum(np.asarray(resized), 0)  # bicubic can dip below zero


def trimmed(digit: np.ndarray) -> np.ndarray:
    """Without the blank rows and columns around it."""
    rows = np.flatnonzero(digit.max(axis=1) > BLANK)
    columns = np.flatnonzero(digit.max(axis=0) > BLANK)
    return digit[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]

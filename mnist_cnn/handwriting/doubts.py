"""Signs that a picture is no handwriting. The network would still name a digit, often firmly."""

import numpy as np
from scipy import ndimage

from mnist_cnn.handwriting.ink import INKED, TOUCHING, stroke_width
from mnist_cnn.handwriting.marks import Mark


def is_noise(ink: np.ndarray) -> bool:
    """Going down a column, one line of writing is crossed only a few times, and crisply."""
    strong = ink > ink.max() / 2
    crossings = np.sum(strong[1:] & ~strong[:-1]) / ink.shape[1]
    return crossings > 3.3 or np.mean((ink > 0.2 * ink.max()) & (ink < 0.7 * ink.max())) > 0.3


def misses_something(digits: list[Mark], left_over: list[Mark]) -> bool:
    """Whether marks that may matter were too small or too flat to be read as digits."""
    line = max(digit.height for digit in digits)
    is_littered = sum(m.area for m in left_over) > 0.3 * sum(digit.area for digit in digits)
    return is_littered or any(mark.size > 0.25 * line for mark in left_over)


def looks_written(mark: Mark, evened: np.ndarray) -> bool:
    """False for a dot, a blob, a scribble, crumbs, or digits that have run together."""
    if mark.height < 10 or mark.width > 1.5 * mark.height:
        return False
    inked, pen = evened > INKED, stroke_width(evened)
    is_blob = mark.area > 0.66 * mark.height * mark.width and mark.width > 0.42 * mark.height
    length = evened.sum() / pen / len(evened)  # of all strokes, in heights: an 8 has about 3
    _, pieces = ndimage.label(inked, TOUCHING)
    _, spaces = ndimage.label(np.pad(~inked, 1, constant_values=True))  # the outside, and holes
    return not (is_blob or pen > 0.3 * len(evened) or length > 4.3 or pieces > 4 or spaces > 5)

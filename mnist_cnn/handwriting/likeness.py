"""Whether a prepared character looks like one of a few remembered ones.

A network names a class for anything, often firmly. So a model keeps thumbnails of the drawings
that it was taught, and is sure of a new shape only if that looks like one of them.
"""

import numpy as np
from scipy import ndimage

MOST_REMEMBERED = 40  # of each class
BLUR = 1.3  # pixels, so that strokes need not coincide
ALIKE = 0.85  # the correlation of two thumbnails


def thumbnail(image: np.ndarray) -> str:
    """From [28, 28, 1] to 14x14 grey levels, with a hexadecimal digit for each."""
    return "".join(f"{level:x}" for level in _blurred(image).astype(int) // 16)


def looks_like(image: np.ndarray, thumbnails: list[str]) -> bool:
    if not thumbnails:
        return False
    remembered = [[int(level, 16) for level in one] for one in thumbnails]
    return bool(np.corrcoef(_blurred(image), remembered)[0, 1:].max() > ALIKE)


def _blurred(image: np.ndarray) -> np.ndarray:
    return ndimage.gaussian_filter(image[..., 0].astype(float), BLUR)[::2, ::2].ravel()

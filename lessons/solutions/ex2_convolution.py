"""One solution for lesson 2."""

import numpy as np


def convolve(picture: np.ndarray, kernel: np.ndarray, stride: int) -> np.ndarray:
    size = len(kernel)
    places = range(0, len(picture) - size + 1, stride)
    return np.array(
        [[(picture[r : r + size, c : c + size] * kernel).sum() for c in places] for r in places]
    )

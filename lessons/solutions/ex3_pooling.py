"""One solution for lesson 3."""

import numpy as np


def max_pool(picture: np.ndarray) -> np.ndarray:
    places = range(0, len(picture), 2)
    return np.array([[picture[r : r + 2, c : c + 2].max() for c in places] for r in places])

"""Lesson 3. Fill in the function, then run this file to check it."""

import numpy as np
from checks import check


def max_pool(picture: np.ndarray) -> np.ndarray:
    """2x2 max pooling of a square picture, with SAME padding: 5x5 gives 3x3."""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(max_pool)

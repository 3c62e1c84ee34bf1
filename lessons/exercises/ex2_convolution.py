"""Lesson 2. Fill in the function, then run this file to check it."""

import numpy as np
from checks import check


def convolve(picture: np.ndarray, kernel: np.ndarray, stride: int) -> np.ndarray:
    """Slide a square kernel over a square picture, `stride` cells at a time, without padding."""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(convolve)

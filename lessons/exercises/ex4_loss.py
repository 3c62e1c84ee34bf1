"""Lesson 4. Fill in the function, then run this file to check it."""

import numpy as np
from checks import check


def cross_entropy(scores: np.ndarray, label: int) -> float:
    """The loss when `label` is the right class. It must work for huge scores too."""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(cross_entropy)

"""Lesson 6. Fill in the function, then run this file to check it."""

import numpy as np
from checks import check


def dropout(activations: np.ndarray, keep_prob: float) -> np.ndarray:
    """Keep each activation with probability `keep_prob`, so that their mean stays the same."""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(dropout)

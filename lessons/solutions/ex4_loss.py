"""One solution for lesson 4."""

import numpy as np


def cross_entropy(scores: np.ndarray, label: int) -> float:
    shifted = scores - scores.max()
    return np.log(np.exp(shifted).sum()) - shifted[label]

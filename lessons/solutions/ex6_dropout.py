"""One solution for lesson 6."""

import numpy as np


def dropout(activations: np.ndarray, keep_prob: float) -> np.ndarray:
    kept = np.random.default_rng().random(activations.shape) < keep_prob
    return activations * kept / keep_prob

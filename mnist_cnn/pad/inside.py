"""What happens inside the network for one digit, in a form that the page can draw."""

import base64
from typing import Any

import numpy as np

from mnist_cnn.reading.answers import Digit, percent
from mnist_cnn.reading.inside import first_convolution
from mnist_cnn.reading.predictor import Predictor


def look_inside(predictor: Predictor, digit: Digit) -> dict[str, Any]:
    layers = predictor.feature_maps(digit.image)
    first = first_convolution(predictor, digit.image)
    return {
        "image": packed(digit.image),
        "probabilities": digit.probabilities.tolist(),
        "percents": [percent(chance) for chance in digit.probabilities],
        "layers": [
            {"name": k, **packed(maps)}
            for k, maps in layers.items()
            if maps.ndim == 3 and maps[..., 0].size > 1
        ],
        "first": {name: packed(array) for name, array in first.items()} if first else None,
    }


def packed(array: np.ndarray) -> dict[str, Any]:
    """Raw float32 bytes: far quicker to write and to read than a JSON list of numbers."""
    return {"shape": array.shape, "bytes": base64.b64encode(array.astype("<f4").tobytes()).decode()}

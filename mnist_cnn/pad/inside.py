"""What happens inside the network for one digit, in a form that the page can draw."""

import base64
from typing import Any

import numpy as np

from mnist_cnn.by_hand import same_padding
from mnist_cnn.networks.describing import Convolution, first_convolution, has_maps
from mnist_cnn.reading.answers import Digit, percent
from mnist_cnn.reading.predictor import Predictor


def look_inside(predictor: Predictor, digit: Digit) -> dict[str, Any]:
    layers = predictor.feature_maps(digit.image)
    inside = {
        "image": packed(digit.image),
        "probabilities": digit.probabilities.tolist(),
        "percents": [percent(chance) for chance in digit.probabilities],
        "layers": [
            {"name": name, **packed(maps)} for name, maps in layers.items() if has_maps(maps.shape)
        ],
    }
    if first := first_convolution(predictor.model):
        parts = predictor.model.run(predictor.session, first.tensors, digit.image[None])
        parts["input"] = parts["input"][0]
        inside["first"] = {name: packed(array) for name, array in parts.items()} | layout_of(first)
    return inside


def layout_of(first: Convolution) -> dict[str, Any]:
    """Where each cell's patch lies: the stride, and the zeros above and on the left."""
    sides, size = first.tensors["input"].shape[1:3], first.tensors["kernels"].shape[0]
    padding = [same_padding(side, size, first.stride)[0] * first.is_padded for side in sides]
    return {"stride": first.stride, "padding": padding}


def packed(array: np.ndarray) -> dict[str, Any]:
    """Raw float32 bytes: far quicker to write and to read than a JSON list of numbers."""
    return {"shape": array.shape, "bytes": base64.b64encode(array.astype("<f4").tobytes()).decode()}

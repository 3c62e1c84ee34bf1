"""What happens inside the network for one digit, in a form that the page can draw."""

import base64
from typing import Any

import numpy as np

from mnist_cnn.networks.describing import first_convolution, has_maps
from mnist_cnn.reading.answers import Digit, percent
from mnist_cnn.reading.predictor import Predictor


def look_inside(predictor: Predictor, digit: Digit, with_maps: bool) -> dict[str, Any]:
    inside: dict[str, Any] = {
        "image": packed(digit.image),
        "probabilities": digit.probabilities.tolist(),
        "percents": [percent(chance) for chance in digit.probabilities],
    }
    if not with_maps:
        return inside
    inside["layers"] = []
    for name, maps in predictor.feature_maps(digit.image).items():
        if has_maps(maps.shape):
            inside["layers"].append({"name": name, **packed(maps)})
    if first := first_convolution(predictor.model):
        parts = predictor.model.run(predictor.session, first.tensors, digit.image[None])
        for name in parts.keys() & {"input", "normalised"}:  # these have a row for each picture
            parts[name] = parts[name][0]
        inside["first"] = {name: packed(array) for name, array in parts.items()} | first.layout
    return inside


def packed(array: np.ndarray) -> dict[str, Any]:
    """Raw float32 bytes: far quicker to write and to read than a JSON list of numbers."""
    return {"shape": array.shape, "bytes": base64.b64encode(array.astype("<f4").tobytes()).decode()}

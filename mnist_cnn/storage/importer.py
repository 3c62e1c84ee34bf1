"""Other people's checkpoints of the lecture's network, whose variables may be called anything.

They are told apart by their shapes. A .meta file is a program, so it is never read.
"""

import re

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.storage.weights import Weights

LAYERS = {
    "conv1": (5, 5, 1, 32),
    "conv2": (5, 5, 32, 64),
    "hidden": (7 * 7 * 64, 1024),
    "output": (1024, 10),
}
SOFTMAX_MODEL = (784, 10)  # the tutorial builds this one first, and leaves it in the graph
# An optimiser keeps its own variables, called slots, in the very shapes of the weights.
SLOT = re.compile(
    r"/(Adam|Momentum|RMSProp|Adagrad|Adadelta|ExponentialMovingAverage)"
    r"|\.OPTIMIZER_SLOT|/_(variables|momentums|velocities)/\d"
)


def import_weights(stored: Weights) -> Weights:
    """The eight tensors, under our names."""
    if {"output/biases", "F6/biases"} & set(stored) and _has_our_names(stored):
        raise InputError("its record, the .json file, is missing")
    names = sorted((name for name in stored if _is_weights(name, stored)), key=_order_of_creation)
    _check_shapes([stored[name].shape for name in names])
    if "_CHECKPOINTABLE_OBJECT_GRAPH" in stored and len(names) > 2 * len(LAYERS):
        raise InputError("it holds several copies of the weights; save the model on its own")

    result = {}
    for layer, shape in LAYERS.items():
        weights = [name for name in names if stored[name].shape == shape][-1]  # built last
        biases = [name for name in names if stored[name].shape == shape[-1:]]
        later = names[names.index(weights) :]
        own = [name for name in biases if name in later and _scope(name) == _scope(weights)]
        result[f"{layer}/weights"] = stored[weights]
        result[f"{layer}/biases"] = stored[own[0] if own else biases[-1]]
    return result


def _has_our_names(stored: Weights) -> bool:
    """Shapes cannot tell our variants apart, so one of ours must not be guessed at."""
    return "hidden/biases" in stored or "conv1/biases" not in stored


def _is_weights(name: str, stored: Weights) -> bool:
    is_slot = SLOT.search(name) or _scope(name) in stored
    return not is_slot and np.ndim(stored[name]) > 0 and stored[name].dtype.kind == "f"


def _check_shapes(shapes: list[tuple[int, ...]]) -> None:
    """A cell that was run twice repeats whole layers. Anything else is a layer that we lack."""
    others, missing = list(shapes), []
    for layer in (*LAYERS.values(), SOFTMAX_MODEL):
        if layer not in others and layer != SOFTMAX_MODEL:
            missing.append(layer)
        while layer in others:
            others.remove(layer)
            if layer[-1:] in others:
                others.remove(layer[-1:])
            else:
                missing.append(layer[-1:])
    if others or missing:
        has, lacks = ([list(shape) for shape in group[:8]] for group in (others, missing))
        raise InputError(f"not the lecture's network: it also has {has}, and lacks {lacks}")


def _scope(name: str) -> str:
    return name.rpartition("/")[0]


def _order_of_creation(name: str) -> list[int]:
    """conv1_1/Variable_10 gives [1, 10]: the suffixes that TensorFlow adds to repeated names."""
    suffixes = (re.search(r"_(\d+)$", part) for part in name.split("/"))
    return [int(suffix[1]) if suffix else 0 for suffix in suffixes]

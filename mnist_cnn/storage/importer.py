"""Other people's checkpoints of the lecture's network, whose variables may be called anything.

They are told apart by their shapes. A .meta file is a program, so it is never read.
"""

import re
from collections import Counter

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import Weights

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
    has_our_names = "hidden/biases" in stored or "conv1/biases" not in stored
    if has_our_names and {"output/biases", "F6/biases"} & set(stored):
        raise InputError("its record, the .json file, is missing")  # shapes cannot tell which it is
    shapes = {}
    for name in sorted(stored, key=_order_of_creation):
        is_slot = SLOT.search(name) or _scope(name) in stored
        if not is_slot and np.ndim(stored[name]) and stored[name].dtype.kind == "f":
            shapes[name] = stored[name].shape
    _check_shapes(Counter(shapes.values()))
    if "_CHECKPOINTABLE_OBJECT_GRAPH" in stored and len(shapes) > 2 * len(LAYERS):
        raise InputError("it holds several copies of the weights; save the model on its own")

    result, names = {}, list(shapes)
    for layer, shape in LAYERS.items():
        weights = [name for name in names if shapes[name] == shape][-1]  # the one built last
        biases = [name for name in names if shapes[name] == shape[-1:]]
        later = names[names.index(weights) :]
        own = [name for name in biases if name in later and _scope(name) == _scope(weights)]
        result[f"{layer}/weights"] = stored[weights]
        result[f"{layer}/biases"] = stored[own[0] if own else biases[-1]]
    return result


def _check_shapes(found: Counter[tuple[int, ...]]) -> None:
    """A cell that was run twice repeats whole layers. Anything else is a layer that we lack."""
    layers = [shape for shape in LAYERS.values() for _ in range(max(found[shape], 1))]
    layers += [SOFTMAX_MODEL] * found[SOFTMAX_MODEL]
    expected = Counter(layers + [shape[-1:] for shape in layers])  # each with its biases
    if found != expected:
        has, lacks = ([*map(list, shapes)][:8] for shapes in (found - expected, expected - found))
        raise InputError(f"not the lecture's network: it also has {has}, and lacks {lacks}")


def _scope(name: str) -> str:
    return name.rpartition("/")[0]


def _order_of_creation(name: str) -> list[int]:
    """conv1_1/Variable_10 gives [1, 10]: the suffixes that TensorFlow adds to repeated names."""
    suffixes = (re.search(r"_(\d+)$", part) for part in name.split("/"))
    return [int(suffix[1]) if suffix else 0 for suffix in suffixes]

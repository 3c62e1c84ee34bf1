"""Reading a network from its graph, so that any network can be drawn, checked and compared."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.by_hand import same_padding
from mnist_cnn.networks.model import Layer, Model

Node = TypeVar("Node")
NO_ARITHMETIC = (
    "Identity IdentityN ReadVariableOp Placeholder PlaceholderWithDefault Reshape Shape".split()
)
ATTRIBUTES = ("alpha", "beta", "bias", "depth_radius", "dilations", "ksize", "padding", "strides")


class Convolution(NamedTuple):
    tensors: dict[str, tf.Tensor]  # its input, kernels and biases
    layout: dict[str, Any]  # its stride, and the zeros that pad it above and on the left


def ancestors(ends: Iterable[Node], inputs_of: Callable[[Node], Iterable[Node]]) -> set[Node]:
    """Follow a graph back from some results to all that they are computed from."""
    found, waiting = set(), list(ends)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += inputs_of(node)
    return found


def operations_for(end: tf.Operation) -> list[tf.Operation]:
    """The same for one operation, in the order in which they were made."""
    needed = ancestors([end], lambda one: [tensor.op for tensor in one.inputs] + one.control_inputs)
    return [operation for operation in end.graph.get_operations() if operation in needed]


def activations(model: Model) -> list[tf.Tensor]:
    """Every tensor on the way to the scores that has a row for each picture."""
    tensors = [tensor for one in operations_for(model.logits.op) for tensor in one.outputs]
    return [t for t in tensors if t.dtype == tf.float32 and t.shape.rank and t.shape[0] is None]


def first_convolution(model: Model) -> Convolution | None:
    """The first named layer's, if that is one convolution with biases."""
    operations = operations_for(model.layers[0].output.op) if model.layers else []
    found = [operation for operation in operations if operation.type in ("Conv2D", "BiasAdd")]
    if [operation.type for operation in found] != ["Conv2D", "BiasAdd"]:
        return None
    (image, kernels), (_, biases) = found[0].inputs, found[1].inputs
    stride, is_padded = found[0].get_attr("strides")[1], found[0].get_attr("padding") == b"SAME"
    zeros = [same_padding(side, kernels.shape[0], stride)[0] for side in image.shape[1:3]]
    layout = {"stride": stride, "padding": zeros if is_padded else [0, 0]}
    return Convolution({"input": image, "kernels": kernels, "biases": biases}, layout)


def first_weights(model: Model, session: tf.Session, most: int = 32) -> np.ndarray | None:
    """The first layer's kernels, or its dense units' weights, as pictures: [h, w, count]."""
    weights = session.run(next(one for one in model.variables.values() if one.trainable))
    if weights.ndim == 2 and len(weights) == model.x.shape[1]:
        weights = weights[:, :most].reshape(*model.image.shape[1:], -1)
    return weights.sum(axis=2) if weights.ndim == 4 else None  # colours are added up


def layers_of(model: Model) -> list[Layer]:
    """The input and the named layers or, if none has a name, each result with a new shape."""
    layers = [Layer("input", model.image, 0), *model.layers]
    if model.layers:
        return layers
    for tensor in activations(model):
        if tensor.shape[1:] != layers[-1].output.shape[1:] and tensor is not model.x:
            layers.append(Layer(tensor.op.type, tensor, 0))
    return layers


def steps_of_each_layer(model: Model) -> dict[str, list[str]]:
    """Such as conv1: weights 5x5x1x32, Conv2D, padding SAME, strides 1x1x1x1, … Relu."""
    done, result = set(operations_for(model.image.op)), {}
    ends = {layer.name: layer.output for layer in model.layers}
    for name, end in {**ends, "scores": model.logits}.items():
        own = [operation for operation in operations_for(end.op) if operation not in done]
        done.update(own)
        if steps := [step for operation in own for step in _in_words(operation)]:
            result[name] = steps
    return result


def fingerprint_of(model: Model) -> str:
    """This also covers what a stored graph leaves out, such as initialisers and regularisers."""
    steps = [step for operation in model.graph.get_operations() for step in _in_words(operation)]
    return hashlib.sha256(repr(steps).encode()).hexdigest()[:16]


def has_maps(shape: Sequence[int]) -> bool:
    return len(shape) == 3 and shape[0] * shape[1] > 1


def _in_words(operation: tf.Operation) -> list[str]:
    is_dropout = "dropout/" in operation.name
    if operation.type == "VarHandleOp":
        shape = [side.size for side in operation.get_attr("shape").dim]
        return [f"{operation.name.rpartition('/')[2]} {_as_text(shape)}"]
    if operation.type == "Const":
        value = tf.make_ndarray(operation.get_attr("value"))
        is_a_shape = all(user.type in NO_ARITHMETIC for user in operation.outputs[0].consumers())
        if is_a_shape or (is_dropout and value.size == 1 and value in (0, 1)):
            return []
        return [_as_text(value) if value.size <= 8 else f"constants that add up to {value.sum():g}"]
    if is_dropout or operation.type in NO_ARITHMETIC:
        return ["dropout"] if operation.type == "RandomUniform" else []
    names = [name for name in ATTRIBUTES if name in operation.node_def.attr]
    return [operation.type, *(f"{name} {_as_text(operation.get_attr(name))}" for name in names)]


def _as_text(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else "x".join(map(str, np.ravel(value)))

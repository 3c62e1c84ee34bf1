"""A network's layers in words, from its graph, so that any two networks can be compared."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.networks.model import Layer, Model
from mnist_cnn.networks.walking import has_a_row_per_picture, operations_for

PLUMBING = (
    "Identity",
    "IdentityN",
    "ReadVariableOp",
    "Placeholder",
    "PlaceholderWithDefault",
    "Reshape",
    "Shape",
)
TELLING = ("strides", "ksize", "padding", "alpha", "dilations", "depth_radius", "bias", "beta")


class Convolution(NamedTuple):
    tensors: dict[str, tf.Tensor]  # its input, kernels and biases
    stride: int
    is_padded: bool


def first_convolution(model: Model) -> Convolution | None:
    """The first named layer's, if that is one convolution with biases."""
    operations = operations_for(model.layers[0].output.op) if model.layers else []
    convolutions = [operation for operation in operations if operation.type == "Conv2D"]
    additions = [operation for operation in operations if operation.type == "BiasAdd"]
    if len(convolutions) != 1 or len(additions) != 1:
        return None
    (sums,), (addition,) = convolutions, additions
    tensors = {"input": sums.inputs[0], "kernels": sums.inputs[1], "biases": addition.inputs[1]}
    return Convolution(tensors, sums.get_attr("strides")[1], sums.get_attr("padding") == b"SAME")


def first_weights(model: Model, session: tf.Session, most: int = 32) -> np.ndarray | None:
    """The first layer's kernels, or its dense units' weights, as pictures: [h, w, count]."""
    weights = session.run(next(one for one in model.variables.values() if one.trainable))
    if weights.ndim == 2 and len(weights) == model.x.shape[1]:
        weights = weights[:, :most].reshape(*model.image.shape[1:], -1)
    return weights.sum(axis=2) if weights.ndim == 4 else None  # colours are added up


def layers_of(model: Model) -> list[Layer]:
    """Its named layers or, if it has none, each result that has a new shape."""
    if model.layers:
        return model.layers
    layers, shape = [], model.image.shape[1:]
    for operation in operations_for(model.logits.op):
        for tensor in filter(has_a_row_per_picture, operation.outputs):
            if tensor.shape[1:] != shape and operation.type != "Placeholder":
                layers.append(Layer(operation.type, tensor, 0))
                shape = tensor.shape[1:]
    return layers


def steps_of_each_layer(model: Model) -> dict[str, list[str]]:
    """Such as conv1: weights 5x5x1x32, Conv2D, strides 1x1x1x1, padding SAME, … Relu."""
    done, result = set(operations_for(model.image.op)), {}
    ends = {layer.name: layer.output for layer in model.layers}
    for name, end in {**ends, "scores": model.logits}.items():
        own = [operation for operation in operations_for(end.op) if operation not in done]
        done.update(own)
        if steps := [step for operation in own for step in _steps(operation)]:
            result[name] = steps
    return result


def fingerprint_of(model: Model) -> str:
    """This also covers what a stored graph leaves out, such as initialisers and regularisers."""
    steps = [step for operation in model.graph.get_operations() for step in _steps(operation)]
    return hashlib.sha256(repr(steps).encode()).hexdigest()[:16]


def has_maps(shape: Sequence[int]) -> bool:
    return len(shape) == 3 and shape[0] * shape[1] > 1


def as_size(shape: Any) -> str:
    return "x".join(map(str, np.ravel(shape)))


def _steps(operation: tf.Operation) -> list[str]:
    if operation.type == "VarHandleOp":
        shape = [side.size for side in operation.get_attr("shape").dim]
        return [f"{operation.name.rpartition('/')[2]} {as_size(shape)}"]
    if operation.type == "Const":
        value = tf.make_ndarray(operation.get_attr("value"))
        is_for_plumbing = all(user.type in PLUMBING for user in operation.outputs[0].consumers())
        if is_for_plumbing or (
            "dropout/" in operation.name and value.size == 1 and value in (0, 1)
        ):
            return []
        return [as_size(value) if value.size <= 8 else f"constants that add up to {value.sum():g}"]
    if "dropout/" in operation.name:
        return ["dropout"] if operation.type == "RandomUniform" else []
    if operation.type in PLUMBING:
        return []
    steps = [operation.type]
    for name in sorted(set(TELLING) & set(operation.node_def.attr)):
        value = operation.get_attr(name)
        steps.append(f"{name} {value.decode() if isinstance(value, bytes) else as_size(value)}")
    return steps

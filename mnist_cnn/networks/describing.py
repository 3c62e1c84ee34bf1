"""Reading a network from its graph, so that any network can be drawn, checked and compared."""

import hashlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.by_hand import same_padding
from mnist_cnn.graphs.walking import needed_for, operations_for
from mnist_cnn.networks.model import Layer, Model

NO_ARITHMETIC = (
    "Identity IdentityN ReadVariableOp Placeholder PlaceholderWithDefault Reshape Shape".split()
)
ATTRIBUTES = ("alpha", "beta", "bias", "depth_radius", "dilations", "ksize", "padding", "strides")
ACTIVATIONS = "Relu Relu6 LeakyRelu Elu Selu Sigmoid Tanh Softplus Softsign".split()
POOLINGS = {"MaxPool": "max pooling", "AvgPool": "average pooling"}


class Convolution(NamedTuple):
    tensors: dict[str, tf.Tensor]  # its input, kernels and biases
    # Its stride, the zeros that pad it above and on the left, and what is done to its sums.
    layout: dict[str, Any]


def activations(model: Model) -> list[tf.Tensor]:
    """Every tensor on the way to the scores that has a row for each picture."""
    tensors = []
    for operation in operations_for(model.logits.op):
        for tensor in operation.outputs:
            if tensor.dtype == tf.float32 and tensor.shape.rank and tensor.shape[0] is None:
                tensors.append(tensor)
    return tensors


def first_convolution(model: Model) -> Convolution | None:
    """The first named layer's, if that is one convolution with biases."""
    operations = operations_for(model.layers[0].output.op) if model.layers else []
    found = [operation for operation in operations if operation.type in ("Conv2D", "BiasAdd")]
    if [operation.type for operation in found] != ["Conv2D", "BiasAdd"]:
        return None
    convolution, adding = found
    image, kernels = convolution.inputs
    _, biases = adding.inputs
    stride = convolution.get_attr("strides")[1]
    zeros = [0, 0]
    if convolution.get_attr("padding") == b"SAME":
        zeros = [same_padding(side, kernels.shape[0], stride)[0] for side in image.shape[1:3]]

    tensors = {"input": image, "kernels": kernels, "biases": biases}
    last = operations[-1]
    if "batch normalisation" in map(_plain_words, operations):
        tensors["normalised"] = last.inputs[0] if last.type in ACTIVATIONS else last.outputs[0]
    return Convolution(tensors, {"stride": stride, "padding": zeros})


def first_weights(model: Model, session: tf.Session, most: int = 32) -> np.ndarray | None:
    """The first layer's kernels, or its dense units' weights, as pictures: [h, w, count]."""
    first_variable = next(iter(model.variables.values()))
    weights = session.run(first_variable)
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


def summary_of_each_layer(model: Model) -> dict[str, str]:
    """For people to read, such as conv1: 32 kernels of 5x5 + relu."""
    summaries = {}
    for name, operations in _operations_of_each_layer(model).items():
        words = dict.fromkeys(filter(None, map(_plain_words, operations)))
        summaries[name] = " + ".join(words)
    return summaries


def steps_of_each_layer(model: Model) -> dict[str, list[str]]:
    """Every detail, to tell two layers apart: weights 5x5x1x32, Conv2D, padding SAME, and so on."""
    result = {}
    for name, operations in _operations_of_each_layer(model).items():
        steps = [step for operation in operations for step in _details(operation)]
        if steps:
            result[name] = steps
    return result


def fingerprint_of(model: Model) -> str:
    """This also covers what a stored graph leaves out, such as initialisers and regularisers."""
    steps = [step for operation in model.graph.get_operations() for step in _details(operation)]
    return hashlib.sha256(repr(steps).encode()).hexdigest()[:16]


def has_maps(shape: Sequence[int]) -> bool:
    return len(shape) == 3 and shape[0] * shape[1] > 1


def _operations_of_each_layer(model: Model) -> dict[str, list[tf.Operation]]:
    """What comes after the last named layer is called scores."""
    ends = {layer.name: layer.output for layer in model.layers} | {"scores": model.logits}
    done = needed_for(model.image.op)
    result = {}
    for name, end in ends.items():
        result[name] = [operation for operation in operations_for(end.op) if operation not in done]
        done.update(result[name])
    return result


def _plain_words(operation: tf.Operation) -> str:
    """What a student would call it. For most operations, that is nothing."""
    if operation.type == "Conv2D":
        height, width, _, filters = operation.inputs[1].shape
        stride = operation.get_attr("strides")[1]
        return f"{filters} kernels of {height}x{width}" + (f" at stride {stride}" * (stride > 1))
    if operation.type == "MatMul":
        return f"{operation.outputs[0].shape[1]} units"
    if operation.type == "VarHandleOp" and operation.name.endswith("/variance"):
        return "batch normalisation"
    if operation.type == "RandomUniform" and "dropout/" in operation.name:
        return "dropout"
    if operation.type in ACTIVATIONS:
        return operation.type.lower()
    return POOLINGS.get(operation.type, "")


def _details(operation: tf.Operation) -> list[str]:
    """Its name is left out, and so is all that only moves numbers about."""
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
    attributes = operation.node_def.attr
    names = [name for name in ATTRIBUTES if name in attributes]
    return [operation.type, *(f"{name} {_as_text(operation.get_attr(name))}" for name in names)]


def _as_text(value: Any) -> str:
    return value.decode() if isinstance(value, bytes) else "x".join(map(str, np.ravel(value)))

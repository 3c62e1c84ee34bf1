"""The layers that networks are made of. A layer's name is also its name in a checkpoint."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import tensorflow.compat.v1 as tf

Activation = Callable[[tf.Tensor], tf.Tensor]
# Lists that we keep in the graph. Their keys are no strings, or TensorFlow would export them.
LAYERS, PRETRAINED = ("layers",), ("pretrained",)


def convolution(
    name: str,
    x: tf.Tensor,  # [n, height, width, channels]
    size: int,
    filters: int,
    activation: Activation = tf.nn.relu,
    padding: str = "SAME",
    stride: int = 1,
) -> tf.Tensor:
    with tf.variable_scope(name):
        kernels = tf.get_variable("weights", [size, size, x.shape[3], filters])
        sums = tf.nn.conv2d(x, kernels, strides=stride, padding=padding)
        return remember(name, activation(add_biases(sums)))


def max_pool(name: str, x: tf.Tensor) -> tf.Tensor:
    return remember(name, tf.nn.max_pool(x, ksize=2, strides=2, padding="SAME", name=name))


def average_pool(name: str, x: tf.Tensor) -> tf.Tensor:
    return remember(name, tf.nn.avg_pool(x, ksize=2, strides=2, padding="SAME", name=name))


def dense(name: str, x: tf.Tensor, units: int, activation: Activation = tf.nn.relu) -> tf.Tensor:
    with tf.variable_scope(name):
        flat = tf.reshape(x, [-1, x.shape[1:].num_elements()])  # [n, inputs]
        weights = tf.get_variable("weights", [flat.shape[1], units])
        return remember(name, activation(add_biases(tf.matmul(flat, weights))))


def dropout(x: tf.Tensor, keep_prob: tf.Tensor) -> tf.Tensor:
    with tf.name_scope("dropout"):
        return tf.nn.dropout(x, rate=1 - keep_prob)


def is_training() -> tf.Tensor:
    """True in a training step, and False in prediction. Choose by it with `tf.where`."""
    return tf.get_default_graph().get_tensor_by_name("training:0")


def normalise(x: tf.Tensor) -> tf.Tensor:
    """Batch normalisation: subtract each channel's mean and divide by its standard deviation."""
    if tf.global_variables(f"{tf.get_variable_scope().name}/scale:".removeprefix("/")):
        with tf.variable_scope(None, default_name="normalise"):  # that name is taken here
            return normalise(x)
    channels = [x.shape[-1]]
    scale = tf.get_variable("scale", channels, initializer=tf.ones_initializer())
    shift = tf.get_variable("shift", channels, initializer=tf.zeros_initializer())
    mean, variance = tf.nn.moments(x, axes=list(range(x.shape.rank - 1)))
    # An answer must not depend on the rest of its batch, so prediction uses training's averages.
    mean = tf.where_v2(is_training(), mean, moving_average("mean", mean))
    variance = tf.where_v2(is_training(), variance, moving_average("variance", variance))
    return (x - mean) * (scale / tf.sqrt(variance + 1e-5)) + shift


def moving_average(name: str, value: tf.Tensor) -> tf.Tensor:
    zeros = tf.zeros_initializer()
    average = tf.get_variable(name, value.shape, initializer=zeros, trainable=False)
    count = tf.get_variable(f"{name}_count", [], initializer=zeros, trainable=False)
    share = tf.maximum(0.1, 1 / count.assign_add(1))  # the first batch replaces the zeros outright
    tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, average.assign_add(share * (value - average)))
    return average


@contextmanager
def frozen() -> Iterator[None]:
    """Training does not change the layers that are made inside `with frozen():`."""

    def untrainable(getter: Callable, *arguments: Any, **options: Any) -> tf.Variable:
        return getter(*arguments, **options | {"trainable": False})

    scope = tf.get_variable_scope()
    with tf.variable_scope(scope, custom_getter=untrainable, auxiliary_name_scope=False):
        yield


@contextmanager
def pretrained() -> Iterator[None]:
    """The same, but these layers also start from the weights of MobileNetV2's of the same names."""
    made_before = len(tf.global_variables())
    with frozen():
        yield
    for variable in tf.global_variables()[made_before:]:
        tf.add_to_collection(PRETRAINED, variable.op.name)


def add_biases(x: tf.Tensor) -> tf.Tensor:
    biases = tf.get_variable("biases", [x.shape[-1]])
    return tf.nn.bias_add(x, biases)  # x + biases, in a form that TensorFlow runs faster


def remember(name: str, output: tf.Tensor) -> tf.Tensor:
    """List a layer in the graph, for the table of layers and the pictures of feature maps."""
    tf.add_to_collection(LAYERS, (name, output))
    return output

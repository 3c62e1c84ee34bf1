"""The layers that networks are made of. A layer's name is also its name in a checkpoint."""

from collections.abc import Callable

import tensorflow.compat.v1 as tf

Activation = Callable[[tf.Tensor], tf.Tensor]
LAYERS = ("layers",)  # not a string, so that TensorFlow does not try to export this collection


def convolution(
    name: str,
    x: tf.Tensor,  # [n, height, width, channels]
    size: int,
    filters: int,
    activation: Activation = tf.nn.relu,
    padding: str = "SAME",
) -> tf.Tensor:
    with tf.variable_scope(name):
        kernels = tf.get_variable("weights", [size, size, x.shape[3], filters])
        sums = tf.nn.conv2d(x, kernels, strides=1, padding=padding)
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


def add_biases(x: tf.Tensor) -> tf.Tensor:
    biases = tf.get_variable("biases", [x.shape[-1]])
    return tf.nn.bias_add(x, biases)  # x + biases, in a form that TensorFlow runs faster


def remember(name: str, output: tf.Tensor) -> tf.Tensor:
    """List a layer in the graph, for the table of layers and the pictures of feature maps."""
    tf.add_to_collection(LAYERS, (name, output))
    return output

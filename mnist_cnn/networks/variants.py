"""The lecture's network with its choices left open, for "what if" experiments."""

from collections.abc import Sequence

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import average_pool, convolution, dense, dropout, max_pool

ACTIVATIONS = {"relu": tf.nn.relu, "sigmoid": tf.sigmoid, "tanh": tf.tanh, "none": tf.identity}
POOLINGS = {"max": max_pool, "average": average_pool}


def network(
    image: tf.Tensor,
    classes: int,
    keep_prob: tf.Tensor,
    training: tf.Tensor,
    kernel_size: int = 5,
    filters: Sequence[int] = (32, 64),
    hidden: int = 1024,
    activation: str = "relu",
    pooling: str = "max",
    batch_norm: bool = False,
) -> tf.Tensor:
    def activate(x: tf.Tensor) -> tf.Tensor:
        return ACTIVATIONS[activation](normalise(x, training) if batch_norm else x)

    x = image
    for number, count in enumerate(filters, start=1):
        x = convolution(f"conv{number}", x, kernel_size, count, activate)
        x = POOLINGS[pooling](f"pool{number}", x)
    x = dropout(dense("hidden", x, hidden, activate), keep_prob)
    return dense("output", x, classes, tf.identity)


def normalise(x: tf.Tensor, training: tf.Tensor) -> tf.Tensor:
    """Batch normalisation: subtract each channel's mean and divide by its standard deviation."""
    channels = [x.shape[-1]]
    scale = tf.get_variable("scale", channels, initializer=tf.ones_initializer())
    shift = tf.get_variable("shift", channels, initializer=tf.zeros_initializer())
    mean, variance = tf.nn.moments(x, axes=list(range(x.shape.rank - 1)))
    # An answer must not depend on the rest of its batch, so prediction uses training's averages.
    mean = tf.where_v2(training, mean, moving_average("mean", mean))
    variance = tf.where_v2(training, variance, moving_average("variance", variance))
    return (x - mean) * (scale / tf.sqrt(variance + 1e-5)) + shift


def moving_average(name: str, value: tf.Tensor) -> tf.Tensor:
    zeros = tf.zeros_initializer()
    average = tf.get_variable(name, value.shape, initializer=zeros, trainable=False)
    count = tf.get_variable(f"{name}_count", [], initializer=zeros, trainable=False)
    share = tf.maximum(0.1, 1 / count.assign_add(1))  # the first batch replaces the zeros outright
    tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, average.assign_add(share * (value - average)))
    return average

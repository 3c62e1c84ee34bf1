"""The lecture's network with its choices left open, for "what if" experiments."""

from collections.abc import Sequence

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import average_pool, convolution, dense, dropout, max_pool, normalise

ACTIVATIONS = {"relu": tf.nn.relu, "sigmoid": tf.sigmoid, "tanh": tf.tanh, "none": tf.identity}
POOLINGS = {"max": max_pool, "average": average_pool}


def network(
    image: tf.Tensor,
    classes: int,
    keep_prob: tf.Tensor,
    kernel_size: int,
    filters: Sequence[int],
    hidden: int,
    activation: str,
    pooling: str,
    batch_norm: bool,
) -> tf.Tensor:
    def activate(x: tf.Tensor) -> tf.Tensor:
        return ACTIVATIONS[activation](normalise(x) if batch_norm else x)

    x = image
    for number, count in enumerate(filters, start=1):
        x = convolution(f"conv{number}", x, kernel_size, count, activate)
        x = POOLINGS[pooling](f"pool{number}", x)
    x = dropout(dense("hidden", x, hidden, activate), keep_prob)
    return dense("output", x, classes, tf.identity)

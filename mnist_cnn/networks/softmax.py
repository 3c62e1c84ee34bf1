"""One linear layer: the floor that every other network should beat."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import dense


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    return dense("output", image, units=classes, activation=tf.identity)  # [n, 10]

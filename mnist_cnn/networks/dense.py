"""No convolution: the picture is flattened, and every pixel gets weights of its own."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import dense


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    hidden1 = dense("hidden1", image, units=1028)  # [n, 1028]
    hidden2 = dense("hidden2", hidden1, units=256)  # [n, 256]
    hidden3 = dense("hidden3", hidden2, units=64)  # [n, 64]
    return dense("output", hidden3, units=classes, activation=tf.identity)  # [n, 10]

"""The lecture's network: 3,274,634 parameters in eight tensors."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import convolution, dense, dropout, max_pool


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    conv1 = convolution("conv1", image, size=5, filters=32)  # [n, 28, 28, 32]
    pool1 = max_pool("pool1", conv1)  # [n, 14, 14, 32]
    conv2 = convolution("conv2", pool1, size=5, filters=64)  # [n, 14, 14, 64]
    pool2 = max_pool("pool2", conv2)  # [n, 7, 7, 64]
    hidden = dense("hidden", pool2, units=1024)  # [n, 1024]
    dropped = dropout(hidden, keep_prob)
    return dense("output", dropped, units=classes, activation=tf.identity)  # [n, 10]

"""LeNet-5 as courses draw it today, with ReLU and max pooling: 61,706 parameters."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import convolution, dense, max_pool


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    height, width = (max(side, 32) for side in image.shape[1:3])
    padded = tf.image.resize_with_crop_or_pad(image, height, width)  # [n, 32, 32, 1]
    conv1 = convolution("conv1", padded, size=5, filters=6, padding="VALID")  # [n, 28, 28, 6]
    pool1 = max_pool("pool1", conv1)  # [n, 14, 14, 6]
    conv2 = convolution("conv2", pool1, size=5, filters=16, padding="VALID")  # [n, 10, 10, 16]
    pool2 = max_pool("pool2", conv2)  # [n, 5, 5, 16]
    hidden1 = dense("hidden1", pool2, units=120)  # [n, 120]
    hidden2 = dense("hidden2", hidden1, units=84)  # [n, 84]
    return dense("output", hidden2, units=classes, activation=tf.identity)  # [n, 10]

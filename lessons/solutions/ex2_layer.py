"""One solution for lesson 2."""

import tensorflow.compat.v1 as tf


def convolution_layer(x: tf.Tensor, size: int, filters: int) -> tf.Tensor:
    kernels = tf.Variable(tf.truncated_normal([size, size, x.shape[3], filters], stddev=0.1))
    biases = tf.Variable(tf.constant(0.1, shape=[filters]))
    return tf.nn.relu(tf.nn.conv2d(x, kernels, strides=1, padding="SAME") + biases)

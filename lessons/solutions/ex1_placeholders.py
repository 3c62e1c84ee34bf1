"""One solution for lesson 1."""

import tensorflow.compat.v1 as tf


def row_sums() -> tuple[tf.Tensor, tf.Tensor]:
    x = tf.placeholder(tf.float32, [None, 3])
    return x, tf.reduce_sum(x, axis=1)

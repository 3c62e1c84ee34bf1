"""One solution for lesson 8."""

import numpy as np
import tensorflow.compat.v1 as tf


def brightness(picture: np.ndarray) -> float:
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, [None, 784], name="x")
        keep_prob = tf.placeholder(tf.float32, name="keep_prob")
        total = tf.nn.dropout(x, rate=1 - keep_prob) @ tf.Variable(tf.ones([784, 1]))
        session.run(tf.global_variables_initializer())
        return session.run(total, {x: picture.reshape(1, 784), keep_prob: 1.0}).item()

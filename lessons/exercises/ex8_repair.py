"""Lesson 8. Repair the function, then run this file to check it."""

import numpy as np
import tensorflow.compat.v1 as tf
from checks import check


def brightness(picture: np.ndarray) -> float:
    """This should return the sum of a 28x28 picture's pixels. Repair it, one error at a time."""
    with tf.Graph().as_default(), tf.Session() as session:
        x = tf.placeholder(tf.float32, [None, 784], name="x")
        keep_prob = tf.placeholder(tf.float32, name="keep_prob")
        total = tf.nn.dropout(x, rate=1 - keep_prob) @ tf.Variable(tf.ones([784, 1]))
        return session.run(total, {x: picture}).item()


if __name__ == "__main__":
    check(brightness)

"""Lesson 4. Fill in the function, then run this file to check it."""

import numpy as np
import tensorflow.compat.v1 as tf
from checks import check


def fit_line(xs: np.ndarray, ys: np.ndarray, steps: int) -> list[float]:
    """The graph is ready. Write the session loop: take `steps` steps, then return [w, b]."""
    with tf.Graph().as_default():
        x, y = tf.placeholder(tf.float32, [None]), tf.placeholder(tf.float32, [None])
        w, b = tf.Variable(0.0), tf.Variable(0.0)
        loss = tf.reduce_mean((w * x + b - y) ** 2)
        train = tf.train.GradientDescentOptimizer(0.1).minimize(loss)
        raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(fit_line)

"""Lesson 1. Fill in the function, then run this file to check it."""

import tensorflow.compat.v1 as tf
from checks import check


def row_sums() -> tuple[tf.Tensor, tf.Tensor]:
    """Build a placeholder for any number of rows of 3 floats, and the sum of each row.

    Return both. Hint: tf.reduce_sum has an `axis`.
    """
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(row_sums)

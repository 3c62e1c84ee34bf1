"""Lesson 2. Fill in the function, then run this file to check it."""

import tensorflow.compat.v1 as tf
from checks import check


def convolution_layer(x: tf.Tensor, size: int, filters: int) -> tf.Tensor:
    """One layer of the lecture's network, for pictures of [count, height, width, channels].

    Make one tf.Variable for the kernels, with a random start such as tf.truncated_normal(shape),
    and one with a bias for each filter. Convolve so that the maps keep their size, add the biases,
    and pass the result through tf.nn.relu.
    """
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(convolution_layer)

"""LeNet-5 (LeCun, Bottou, Bengio and Haffner, 1998): exactly 60,000 trainable parameters.

It follows secondary descriptions of the paper. What they leave open is marked as a guess.
"""

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks.layers import add_biases, convolution, dense, remember

# The S2 maps that each of C3's sixteen maps sees.
C3_TABLE = "012 123 234 345 045 015 0123 1234 2345 0345 0145 0125 0134 1245 0235 012345".split()

# Guess: our own drawing of the ten 7x12 pictures that F6 learns to imitate.
BITMAPS = """
..###.. ...##.. .#####. ######. ....##. ####### ..####. ####### .#####. .#####.
.##.##. ..###.. ##...## .....## ...###. ##..... .##.... .....## ##...## ##...##
##...## .####.. .....## .....## ..####. ##..... ##..... .....## ##...## ##...##
##...## ...##.. .....## ....##. .##.##. ##..... ##..... ....##. ##...## ##...##
##...## ...##.. ....##. ..###.. ##..##. ######. ##..... ....##. .##.##. ##...##
##...## ...##.. ...##.. ....##. ##..##. .....## ######. ...##.. ..###.. .######
##...## ...##.. ..##... .....## ####### .....## ###..## ...##.. .##.##. .....##
##...## ...##.. .##.... .....## ####### .....## ##...## ..##... ##...## .....##
##...## ...##.. ##..... .....## ....##. .....## ##...## ..##... ##...## .....##
##...## ...##.. ##..... .....## ....##. ##...## ##...## ..##... ##...## ....##.
.##.##. ...##.. ####### ##..##. ....##. ##..##. .##.##. ..##... ##...## ...##..
..###.. .###### ####### .####.. ....##. .####.. ..###.. ..##... .#####. .###...
"""


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    if image.shape[1:] != [28, 28, 1] or classes != 10:
        raise InputError("it needs grey 28x28 pictures in ten classes; try lenet5_modern")
    padded = tf.pad(image, [[0, 0], [2, 2], [2, 2], [0, 0]])  # [n, 32, 32, 1]
    scaled = padded * 1.275 - 0.1  # background -0.1, ink 1.175
    c1 = convolution("C1", scaled, 5, 6, squash, padding="VALID")  # [n, 28, 28, 6]
    s2 = subsample("S2", c1)  # [n, 14, 14, 6]
    c3 = partial_convolution("C3", s2)  # [n, 10, 10, 16]
    s4 = subsample("S4", c3)  # [n, 5, 5, 16]
    c5 = convolution("C5", s4, 5, 120, squash, padding="VALID")  # [n, 1, 1, 120]
    f6 = dense("F6", c5, 84, squash)  # [n, 84]
    with tf.name_scope("output"):
        distances = tf.reduce_sum(tf.square(f6[:, None] - bitmaps()), axis=2)  # [n, 10]
        # The smallest distance must score highest. Guess: the scale, which keeps softmax gentle.
        return -remember("output", distances) / 16


def squash(x: tf.Tensor) -> tf.Tensor:
    return 1.7159 * tf.tanh(2 * x / 3)


def subsample(name: str, x: tf.Tensor) -> tf.Tensor:
    with tf.variable_scope(name):
        start = tf.constant_initializer(0.25)  # guess: begin as a plain average
        coefficients = tf.get_variable("weights", [x.shape[3]], initializer=start)
        sums = 4 * tf.nn.avg_pool(x, ksize=2, strides=2, padding="VALID")
        return remember(name, squash(add_biases(sums * coefficients)))


def partial_convolution(name: str, x: tf.Tensor) -> tf.Tensor:
    pairs = [(int(source), target) for target, seen in enumerate(C3_TABLE) for source in seen]
    with tf.variable_scope(name):
        # Only the 60 kernels in the table are variables, so the other 36 stay zero.
        learned = tf.get_variable("weights", [5, 5, len(pairs)])
        placed = tf.scatter_nd(pairs, tf.transpose(learned, [2, 0, 1]), [6, 16, 5, 5])
        sums = tf.nn.conv2d(x, tf.transpose(placed, [2, 3, 0, 1]), strides=1, padding="VALID")
        return remember(name, squash(add_biases(sums)))


def bitmaps() -> np.ndarray:
    cells = np.array([list(row) for row in BITMAPS.split()]).reshape(12, 10, 7)
    return np.where(cells == "#", 1, -1).transpose(1, 0, 2).reshape(10, 84).astype(np.float32)

"""A small network for photos: about 99,000 parameters, whatever the size of the pictures."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import convolution, dense, dropout, max_pool, normalise, remember


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    x = image  # [n, 64, 64, 3]
    for number, filters in enumerate([16, 32, 64, 128], start=1):
        x = convolution(f"conv{number}", x, size=3, filters=filters, activation=normalised_relu)
        x = max_pool(f"pool{number}", x)  # [n, 32, 32, 16] at first, and [n, 4, 4, 128] at last
    # A dense layer over all these cells would learn a few photos by heart. Their average cannot.
    whole_map = x.shape[1:3].as_list()
    average = remember("average", tf.nn.avg_pool(x, whole_map, 1, "VALID"))  # [n, 1, 1, 128]
    return dense("output", dropout(average, keep_prob), units=classes, activation=tf.identity)


def normalised_relu(x: tf.Tensor) -> tf.Tensor:
    return tf.nn.relu(normalise(x))

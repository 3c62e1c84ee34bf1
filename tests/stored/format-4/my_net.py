import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import convolution, dense, max_pool, normalise


def network(image, classes, keep_prob):
    conv = convolution("conv", image, 3, 2, lambda sums: tf.nn.relu(normalise(sums)))
    pooled = max_pool("pool2", max_pool("pool1", conv))
    return dense("output", pooled, classes, tf.identity)

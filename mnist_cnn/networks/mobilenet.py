"""MobileNetV2 (Sandler and others, 2018), with one new layer: transfer learning.

Its 2.2 million weights were learned from ImageNet's million photos, and stay frozen here. Only
the last layer learns from yours. Each batch normalisation is folded into the convolution before it.
"""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.layers import add_biases, convolution, dense, dropout, pretrained, remember

SIDE = 224  # pixels, as in ImageNet's photos
MEAN, DEVIATION = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]  # of their red, green and blue
STAGES = [  # expansion, filters, blocks, the first block's stride
    (1, 16, 1, 1),  # [n, 112, 112, 16]
    (6, 24, 2, 2),  # [n, 56, 56, 24]
    (6, 32, 3, 2),  # [n, 28, 28, 32]
    (6, 64, 4, 2),  # [n, 14, 14, 64]
    (6, 96, 3, 1),  # [n, 14, 14, 96]
    (6, 160, 3, 2),  # [n, 7, 7, 160]
    (6, 320, 1, 1),  # [n, 7, 7, 320]
]


def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    with pretrained():
        x = like_imagenet(image)  # [n, 224, 224, 3]
        x = convolution("stem", padded(x), 3, 32, tf.nn.relu6, "VALID", stride=2)
        for stage, (expansion, filters, blocks, stride) in enumerate(STAGES, start=1):
            for block in range(1, blocks + 1):
                x = residual_block(f"block{stage}_{block}", x, expansion, filters, stride)
                stride = 1
        x = convolution("head", x, 1, 1280, tf.nn.relu6)  # [n, 7, 7, 1280]
        features = remember("average", tf.reduce_mean(x, axis=[1, 2]))  # [n, 1280]
    # So few photos could not train a random start away. One layer alone can start from zeros.
    with tf.variable_scope("", initializer=tf.zeros_initializer()):
        return dense("output", dropout(features, keep_prob), classes, activation=tf.identity)


def residual_block(name: str, x: tf.Tensor, expansion: int, filters: int, stride: int) -> tf.Tensor:
    """Three layers work out a change, which is added to the block's own input.

    So a block need only learn what to improve. And the gradient flows back through the addition
    unharmed, which is why a network of fifty layers can be trained at all.
    """
    with tf.variable_scope(name):
        wide = x
        if expansion > 1:
            wide = tf.nn.relu6(pointwise("expand", x, expansion * x.shape[3]))
        wide = tf.nn.relu6(depthwise("depthwise", wide, stride))
        change = pointwise("project", wide, filters)
        if change.shape[1:] != x.shape[1:]:  # a stage's first block has nothing to add it to
            return remember(name, change)
        return remember(name, x + change)


def pointwise(name: str, x: tf.Tensor, filters: int) -> tf.Tensor:
    """A 1x1 convolution. It mixes the channels, and looks at no neighbours."""
    with tf.variable_scope(name):
        kernels = tf.get_variable("weights", [1, 1, x.shape[3], filters])
        return add_biases(tf.nn.conv2d(x, kernels, strides=1, padding="VALID"))


def depthwise(name: str, x: tf.Tensor, stride: int) -> tf.Tensor:
    """A 3x3 convolution of each channel by itself. It looks at neighbours, and mixes nothing."""
    with tf.variable_scope(name):
        kernels = tf.get_variable("weights", [3, 3, x.shape[3], 1])
        sums = tf.nn.depthwise_conv2d(padded(x), kernels, [1, stride, stride, 1], "VALID")
        return add_biases(sums)


def padded(x: tf.Tensor) -> tf.Tensor:
    """The weights were learned with a zero on each side. With a stride, SAME pads only one."""
    return tf.pad(x, [[0, 0], [1, 1], [1, 1], [0, 0]])


def like_imagenet(image: tf.Tensor) -> tf.Tensor:
    resized = tf.raw_ops.ResizeBilinear(images=image, size=[SIDE, SIDE], half_pixel_centers=True)
    return (resized - MEAN) / DEVIATION  # this also spreads a grey picture over three channels

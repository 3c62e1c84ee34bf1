"""The finder: a U-Net with CenterNet's outputs, and about a million parameters.

The lecture's network ends in dense layers, and gives one answer for a whole picture. This one has
only convolutions. So it takes a picture of any size, and gives an answer for every place in it.
"""

from typing import Any, NamedTuple

import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import LABELS

FAINTEST = 0.018  # contrast below this is not amplified, because it is only grain
RARE = -4.0  # the outputs start at this logit, because most of a picture is empty
AVERAGE_DECAY = 0.98
YES_OR_NO = ("centres", "writing", "dividers", "rules", "ink")  # these maps hold logits


class Maps(NamedTuple):
    """The finder's outputs. The first six are for cells of 4x4 pixels."""

    centres: Any  # [n, h/4, w/4, 2]: is a character's centre here? Is a sign's?
    labels: Any  # [n, h/4, w/4, 18]: which character is it?
    writing: Any  # [n, h/4, w/4]: is there writing here, even if it is too small to read?
    size: Any  # [n, h/4, w/4]: the logarithm of its size, relative to the best size
    dividers: Any  # [n, h/4, w/4]: does the side of a box or of a table's cell pass here?
    rules: Any  # [n, h/4, w/4]: does a ruled line run across here?
    offsets: Any  # [n, h/2, w/2, 2]: the way from this ink to its character's centre, in cells
    ink: Any  # [n, h, w]: the writing alone, without the paper, and never as a hairline


def network(picture: tf.Tensor, training: bool) -> Maps:
    """From grey pictures of [n, h, w] to maps."""

    def layer(name: str, x: tf.Tensor, filters: int, size: int = 3, stride: int = 1) -> tf.Tensor:
        with tf.variable_scope(name):
            return tf.nn.relu(batch_norm(convolve(x, filters, size, stride), training))

    # On the way down, each level sees more of the picture, in less detail.
    x = layer("down2a", local_contrast(picture[..., None]), 24, stride=2)
    down2 = layer("down2b", x, 24)  # [n, h/2, w/2, 24]
    x = layer("down4a", down2, 48, stride=2)
    down4 = layer("down4b", x, 48)  # [n, h/4, w/4, 48]
    x = layer("down8a", down4, 96, stride=2)
    x = layer("down8b", x, 96)
    down8 = layer("down8c", x, 96)  # [n, h/8, w/8, 96]
    x = layer("down16a", down8, 160, stride=2)
    x = layer("down16b", x, 160)
    down16 = layer("down16c", x, 160)  # [n, h/16, w/16, 160]

    # On the way up, each level's detail is added to what the coarser one has understood.
    up8 = layer("up8b", down8 + enlarge(layer("up8a", down16, 96, size=1)), 96)
    up4 = layer("up4b", down4 + enlarge(layer("up4a", up8, 48, size=1)), 64)
    up2 = layer("up2b", down2 + enlarge(layer("up2a", up4, 24, size=1)), 24)

    cells = output("cells", up4, 5 + len(LABELS))
    rules = output("rules", up4, 1)
    pixels = output("pixels", up2, 6)
    ink = tf.depth_to_space(pixels[..., 2:], 2)  # four channels make 2x2 pixels
    return Maps(
        centres=cells[..., :2] + RARE,
        writing=cells[..., 2] + RARE,
        dividers=cells[..., 3] + RARE,
        rules=rules[..., 0] + RARE,
        size=cells[..., 4],
        labels=cells[..., 5:],
        offsets=pixels[..., :2],
        ink=ink[..., 0] + RARE,
    )


def local_contrast(grey: tf.Tensor) -> tf.Tensor:
    """Take shadows away. In the second channel, pencil is also made as strong as marker."""

    def local_mean(x: tf.Tensor) -> tf.Tensor:  # over 40x40 pixels
        blocks = tf.nn.avg_pool(tf.nn.avg_pool(x, 8, 8, "VALID"), 5, 1, "SAME")
        size = tf.shape(x)[1:3]
        return tf.raw_ops.ResizeBilinear(images=blocks, size=size, half_pixel_centers=True)

    difference = grey - local_mean(grey)
    deviation = tf.sqrt(local_mean(tf.square(difference)))
    return tf.concat([4 * difference, difference / (deviation + FAINTEST)], axis=3)


def convolve(x: tf.Tensor, filters: int, size: int, stride: int = 1) -> tf.Tensor:
    shape = [size, size, x.shape[3], filters]
    kernels = tf.get_variable("weights", shape, initializer=tf.variance_scaling_initializer())
    return tf.nn.conv2d(x, kernels, strides=stride, padding="SAME")


def batch_norm(x: tf.Tensor, training: bool) -> tf.Tensor:
    """Training uses each batch's own mean and variance. Afterwards, their averages stand in."""
    channels, ones, zeros = [x.shape[3]], tf.ones_initializer(), tf.zeros_initializer()
    scale = tf.get_variable("scale", channels, initializer=ones)
    shift = tf.get_variable("shift", channels, initializer=zeros)
    mean = tf.get_variable("mean", channels, initializer=zeros, trainable=False)
    variance = tf.get_variable("variance", channels, initializer=ones, trainable=False)
    if not training:
        return tf.nn.fused_batch_norm(x, scale, shift, mean, variance, is_training=False)[0]
    x, batch_mean, batch_variance = tf.nn.fused_batch_norm(x, scale, shift)
    for average, value in ((mean, batch_mean), (variance, batch_variance)):
        update = average.assign(AVERAGE_DECAY * average + (1 - AVERAGE_DECAY) * value)
        tf.add_to_collection(tf.GraphKeys.UPDATE_OPS, update)
    return x


def enlarge(x: tf.Tensor) -> tf.Tensor:
    return tf.raw_ops.ResizeNearestNeighbor(images=x, size=2 * tf.shape(x)[1:3])


def output(name: str, x: tf.Tensor, channels: int) -> tf.Tensor:
    with tf.variable_scope(name):
        biases = tf.get_variable("biases", [channels], initializer=tf.zeros_initializer())
        return tf.nn.bias_add(convolve(x, channels, size=1), biases)

"""How far the finder's maps are from their targets, as one number to make smaller."""

import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import STRIDE
from mnist_cnn.finder.network import Maps


def loss_of(maps: Maps, wanted: dict[str, tf.Tensor]) -> tf.Tensor:
    """The loss for each cell of the batch. `wanted` holds a placeholder for each target."""
    yes_or_no = tf.nn.sigmoid_cross_entropy_with_logits
    which = tf.nn.sparse_softmax_cross_entropy_with_logits
    labels = which(labels=tf.cast(wanted["labels"], tf.int32), logits=maps.labels)
    weight = wanted["weight"]  # [n, h/4, w/4]
    pixel_weight = tf.repeat(tf.repeat(weight, STRIDE, axis=1), STRIDE, axis=2)
    parts = [  # each is summed over its map, and the factors make them about equally important
        1.0 * yes_or_no(labels=wanted["centres"], logits=maps.centres) * weight[..., None],
        0.5 * labels * wanted["labels_weight"] * weight,
        0.04 * yes_or_no(labels=wanted["writing"], logits=maps.writing) * wanted["writing_weight"],
        0.03 * tf.abs(maps.size - wanted["size"]) * wanted["writing"],
        0.05 * yes_or_no(labels=wanted["dividers"], logits=maps.dividers),
        0.015 * tf.abs(maps.offsets - wanted["offsets"]) * wanted["offsets_weight"][..., None],
        0.012 * yes_or_no(labels=wanted["ink"], logits=maps.ink) * pixel_weight,
    ]
    return 100 * sum(map(tf.reduce_sum, parts)) / tf.cast(tf.size(weight), tf.float32)

"""How far the finder's maps are from their targets, as one number to make smaller."""

import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import STRIDE
from mnist_cnn.finder.network import Maps

# These make the parts of the loss about equally important.
FACTORS = {
    "centres": 100,
    "labels": 50,
    "writing": 4,
    "size": 3,
    "dividers": 5,
    "rules": 5,
    "offsets": 1.5,
    "ink": 1.2,
}


def loss_of(maps: Maps, wanted: dict[str, tf.Tensor]) -> tf.Tensor:
    """The loss for each cell of the batch. `wanted` holds a placeholder for each target."""
    weight = wanted["weight"]  # [n, h/4, w/4]
    pixel_weight = tf.repeat(tf.repeat(weight, STRIDE, axis=1), STRIDE, axis=2)  # [n, h, w]
    labels = tf.cast(wanted["labels"], tf.int32)
    label_errors = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=maps.labels)
    errors = {
        "centres": yes_or_no(maps.centres, wanted["centres"]) * weight[..., None],
        "labels": label_errors * wanted["labels_weight"] * weight,
        "writing": yes_or_no(maps.writing, wanted["writing"]) * wanted["writing_weight"],
        "size": tf.abs(maps.size - wanted["size"]) * wanted["writing"],
        "dividers": yes_or_no(maps.dividers, wanted["dividers"]),
        "rules": yes_or_no(maps.rules, wanted["rules"]),
        "offsets": tf.abs(maps.offsets - wanted["offsets"]) * wanted["offsets_weight"][..., None],
        "ink": yes_or_no(maps.ink, wanted["ink"]) * pixel_weight,
    }
    total = sum(FACTORS[name] * tf.reduce_sum(error) for name, error in errors.items())
    return total / tf.cast(tf.size(weight), tf.float32)


def yes_or_no(logits: tf.Tensor, wanted: tf.Tensor) -> tf.Tensor:
    """Cross-entropy, for a question with only two answers."""
    return tf.nn.sigmoid_cross_entropy_with_logits(labels=wanted, logits=logits)

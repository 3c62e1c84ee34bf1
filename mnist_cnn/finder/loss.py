"""How far the finder's maps are from their targets, as one number to make smaller."""

import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import STRIDE
from mnist_cnn.finder.network import Maps

# Each part is a sum over its map. These weights make the parts about equally important.
WEIGHTS = {
    "centres": 1.0,
    "labels": 0.5,
    "writing": 0.04,
    "size": 0.03,
    "dividers": 0.05,
    "offsets": 0.015,
    "ink": 0.012,
}


def loss_of(maps: Maps, wanted: dict[str, tf.Tensor]) -> tf.Tensor:
    """The loss for each cell of the batch. `wanted` holds a placeholder for each target."""

    def yes_or_no(name: str) -> tf.Tensor:
        return tf.nn.sigmoid_cross_entropy_with_logits(
            labels=wanted[name], logits=getattr(maps, name)
        )

    weight = wanted["weight"]  # [n, h/4, w/4]
    pixel_weight = tf.repeat(tf.repeat(weight, STRIDE, axis=1), STRIDE, axis=2)
    labels = tf.nn.sparse_softmax_cross_entropy_with_logits(
        labels=tf.cast(wanted["labels"], tf.int32), logits=maps.labels
    )
    parts = {
        "centres": yes_or_no("centres") * weight[..., None],
        "labels": labels * wanted["labels_weight"] * weight,
        "writing": yes_or_no("writing") * wanted["writing_weight"],
        "size": tf.abs(maps.size - wanted["size"]) * wanted["writing"],
        "dividers": yes_or_no("dividers"),
        "offsets": tf.abs(maps.offsets - wanted["offsets"]) * wanted["offsets_weight"][..., None],
        "ink": yes_or_no("ink") * pixel_weight,
    }
    total = sum(WEIGHTS[name] * tf.reduce_sum(part) for name, part in parts.items())
    return 100 * total / tf.cast(tf.size(weight), tf.float32)

"""tf.contrib.losses. It took the predictions first, where tf.losses takes the labels first."""

from typing import Any

import tensorflow.compat.v1 as tf


def absolute_difference(
    predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None
) -> Any:
    return _weighted(tf.abs(predictions - tf.cast(labels, tf.float32)), weights, scope)


def mean_squared_error(
    predictions: Any, labels: Any = None, weights: Any = 1.0, scope: Any = None
) -> Any:
    return _weighted(tf.square(predictions - tf.cast(labels, tf.float32)), weights, scope)


def softmax_cross_entropy(
    logits: Any,
    onehot_labels: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
) -> Any:
    return tf.losses.softmax_cross_entropy(onehot_labels, logits, weights, label_smoothing, scope)


def sparse_softmax_cross_entropy(
    logits: Any, labels: Any, weights: Any = 1.0, scope: Any = None
) -> Any:
    return tf.losses.sparse_softmax_cross_entropy(labels, logits, weights, scope)


def sigmoid_cross_entropy(
    logits: Any,
    multi_class_labels: Any,
    weights: Any = 1.0,
    label_smoothing: float = 0,
    scope: Any = None,
) -> Any:
    losses = tf.losses.sigmoid_cross_entropy(
        multi_class_labels, logits, 1.0, label_smoothing, **_EACH
    )
    return _weighted(losses, weights, scope)


def log_loss(
    predictions: Any,
    labels: Any = None,
    weights: Any = 1.0,
    epsilon: float = 1e-7,
    scope: Any = None,
) -> Any:
    return _weighted(tf.losses.log_loss(labels, predictions, 1.0, epsilon, **_EACH), weights, scope)


def hinge_loss(logits: Any, labels: Any = None, scope: Any = None) -> Any:
    """This one gave a loss for each logit, and not their mean."""
    return tf.losses.hinge_loss(labels, logits, scope=scope, **_EACH)


add_loss, get_losses = tf.losses.add_loss, tf.losses.get_losses
get_regularization_losses = tf.losses.get_regularization_losses


def get_total_loss(add_regularization_losses: bool = True, name: str = "total_loss") -> Any:
    return tf.losses.get_total_loss(add_regularization_losses, name)


_EACH = {"reduction": tf.losses.Reduction.NONE, "loss_collection": None}


def _weighted(losses: Any, weights: Any, scope: Any) -> Any:
    """A list of weights had one for each example."""
    weights = tf.convert_to_tensor(weights)
    while 0 < weights.shape.rank < losses.shape.rank:
        weights = weights[..., None]
    return tf.losses.compute_weighted_loss(losses, weights, scope)

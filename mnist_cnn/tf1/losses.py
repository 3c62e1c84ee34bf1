"""tf.contrib.losses. It took the predictions first, where tf.losses takes the labels first."""

import inspect
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf


def _predictions_first(loss: Callable[..., Any], is_elementwise: bool = True) -> Callable[..., Any]:
    labels, predictions, *others = inspect.signature(loss).parameters

    def old_form(*in_order: Any, **named: Any) -> Any:
        arguments = dict(zip([predictions, labels, *others], in_order, strict=False)) | named
        weights = tf.convert_to_tensor(arguments.get("weights", 1.0))
        rank = tf.convert_to_tensor(arguments[predictions]).shape.rank
        while is_elementwise and 0 < weights.shape.rank < rank:  # it had one for each example
            weights = weights[..., None]
        return loss(**arguments | {"weights": weights})

    return old_form


absolute_difference = _predictions_first(tf.losses.absolute_difference)
mean_squared_error = _predictions_first(tf.losses.mean_squared_error)
log_loss = _predictions_first(tf.losses.log_loss)
sigmoid_cross_entropy = _predictions_first(tf.losses.sigmoid_cross_entropy)
softmax_cross_entropy = _predictions_first(tf.losses.softmax_cross_entropy, False)
sparse_softmax_cross_entropy = _predictions_first(tf.losses.sparse_softmax_cross_entropy, False)
add_loss, get_losses = tf.losses.add_loss, tf.losses.get_losses
get_regularization_losses = tf.losses.get_regularization_losses
get_total_loss = tf.losses.get_total_loss


def hinge_loss(logits: Any, labels: Any = None, scope: Any = None) -> Any:
    """This one gave a loss for each logit, and not their mean."""
    return tf.losses.hinge_loss(labels, logits, 1.0, scope, None, tf.losses.Reduction.NONE)

"""The small parts of tf.contrib.layers that most handouts use, for those who lack tf-slim."""

from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

Regularizer = Callable[[tf.Tensor], tf.Tensor]


def variance_scaling_initializer(
    factor: float = 2.0, mode: str = "FAN_IN", uniform: bool = False, *more: Any, **named: Any
) -> Any:
    distribution = "uniform" if uniform else "truncated_normal"
    return tf.variance_scaling_initializer(factor, mode.lower(), distribution, *more, **named)


def xavier_initializer(uniform: bool = True, *more: Any, **named: Any) -> Any:
    return variance_scaling_initializer(1.0, "FAN_AVG", uniform, *more, **named)


xavier_initializer_conv2d = xavier_initializer


def l1_regularizer(scale: float, scope: str | None = None) -> Regularizer:
    return lambda weights: scale * tf.reduce_sum(tf.abs(weights))


def l2_regularizer(scale: float, scope: str | None = None) -> Regularizer:
    return lambda weights: scale * tf.nn.l2_loss(weights)  # half the sum of the squares


def l1_l2_regularizer(
    scale_l1: float = 1.0, scale_l2: float = 1.0, scope: str | None = None
) -> Regularizer:
    return lambda weights: l1_regularizer(scale_l1)(weights) + l2_regularizer(scale_l2)(weights)


def apply_regularization(regularizer: Regularizer, weights_list: Any = None) -> tf.Tensor:
    weights = weights_list or tf.get_collection(tf.GraphKeys.WEIGHTS)
    penalty = tf.add_n([regularizer(tensor) for tensor in weights])
    tf.add_to_collection(tf.GraphKeys.REGULARIZATION_LOSSES, penalty)
    return penalty


def flatten(inputs: Any, outputs_collections: Any = None, scope: str | None = None) -> tf.Tensor:
    x = tf.convert_to_tensor(inputs)
    size = x.shape[1:].num_elements()
    return tf.reshape(x, [-1, size] if size else [tf.shape(x)[0], -1])

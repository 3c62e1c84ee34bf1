"""Muon (Jordan and others, 2024): gradient descent with momentum, made orthogonal.

A kernel's gradient is mostly a few strong directions, in which many filters would move alike.
Muon gives every direction the same length, so the filters learn different things sooner.
It is used for the kernels of convolutions. Dense layers would take too long, and keep Adam.
"""

import tensorflow.compat.v1 as tf

NEWTON_SCHULZ = 3.4445, -4.7750, 2.0315  # the authors' polynomial
ROUNDS = 5


def muon_step(
    kernels: tf.Variable, gradient: tf.Tensor, rate: tf.Tensor, momentum: float
) -> tf.Operation:
    with tf.init_scope():
        name = f"{kernels.op.name}/Momentum"
        velocity = tf.Variable(tf.zeros(kernels.shape), trainable=False, name=name)
    faster = velocity.assign(momentum * velocity + gradient)
    direction = gradient + momentum * faster  # Nesterov's look ahead
    matrix = tf.reshape(direction, [-1, kernels.shape[-1]])  # [inputs, filters]
    return tf.group(kernels.assign_sub(rate * tf.reshape(orthogonal(matrix), kernels.shape)))


def orthogonal(matrix: tf.Tensor) -> tf.Tensor:
    """Newton-Schulz iteration: push every singular value towards 1, by multiplying alone."""
    a, b, c = NEWTON_SCHULZ
    x = matrix / (tf.norm(matrix) + 1e-7)
    for _ in range(ROUNDS):
        square = tf.matmul(x, x, transpose_a=True)  # [filters, filters]
        x = a * x + x @ (b * square + c * square @ square)
    return x

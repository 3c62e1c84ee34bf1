"""The training step: from the loss to an update of every variable.

The lecture writes this as one line, `AdamOptimizer(rate).minimize(loss)`. That line does two
things, which are written out here: find each variable's gradient, then apply it.
"""

import math

import tensorflow.compat.v1 as tf

from mnist_cnn.training.muon import muon_step
from mnist_cnn.training.recipes import PLAIN_RATES, Recipe

MOMENTUM = 0.9
USUAL_INPUTS = 1000  # a unit with this many inputs learns at the recipe's own rate
ADAMS_RATE = 1e-3  # its usual one
DECAY_EVERY = 10  # steps; shrinking ten times as much every tenth step does as well, and is cheaper


def minimize(loss: tf.Tensor, rate: tf.Tensor, recipe: Recipe) -> tf.Operation:
    variables = tf.trainable_variables()
    pairs = zip(tf.gradients(loss, variables), variables, strict=True)
    pairs_in_use = [(gradient, variable) for gradient, variable in pairs if gradient is not None]

    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)  # batch normalisation's averages
    # Change no variable while a gradient still needs it.
    with tf.control_dependencies([gradient for gradient, _ in pairs_in_use]):
        for gradient, variable in pairs_in_use:
            if recipe.optimizer == "muon" and variable.shape.rank == 4:  # a convolution's kernels
                muon_rate = rate * recipe.muon_factor
                updates.append(muon_step(variable, gradient, muon_rate, recipe.muon_momentum))
            else:
                optimizer = optimizer_for(variable, rate, recipe)
                updates.append(optimizer.apply_gradients([(gradient, variable)]))

    with tf.control_dependencies(updates):  # count the step once they are all done
        steps_done = tf.train.get_global_step().assign_add(1)
        if not recipe.weight_decay:
            return tf.group(steps_done)
        return decay_weights(steps_done, rate * recipe.weight_decay * as_adams_rate(recipe))


def optimizer_for(variable: tf.Variable, rate: tf.Tensor, recipe: Recipe) -> tf.train.Optimizer:
    if recipe.optimizer == "sgd":
        return tf.train.GradientDescentOptimizer(rate)
    if recipe.optimizer == "momentum":
        return tf.train.MomentumOptimizer(rate, MOMENTUM)
    if recipe.paced and is_weights(variable):
        # Adam moves every weight equally far. Units with few inputs have larger weights: go faster.
        inputs = variable.shape[:-1].num_elements()
        rate = rate * math.sqrt(USUAL_INPUTS / inputs)
    return tf.train.AdamOptimizer(rate, recipe.beta1, recipe.beta2)


def as_adams_rate(recipe: Recipe) -> float:
    """A factor for the rate. At SGD's high rate, Adam's weight decay would wipe the weights out."""
    return ADAMS_RATE / PLAIN_RATES.get(recipe.optimizer, ADAMS_RATE)


def decay_weights(steps_done: tf.Tensor, share: tf.Tensor) -> tf.Operation:
    """Weight decay: a weight fades away unless the examples keep asking for it."""

    def shrink() -> tf.Operation:
        factor = tf.exp(-DECAY_EVERY * share)
        all_weights = filter(is_weights, tf.trainable_variables())
        return tf.group([weights.assign(weights * factor) for weights in all_weights])

    is_due = tf.equal(steps_done % DECAY_EVERY, 0)
    return tf.group(tf.cond(is_due, shrink, tf.no_op))


def is_weights(variable: tf.Variable) -> bool:
    """Kernels and matrices are weights. Biases have only one axis."""
    return variable.shape.rank > 1

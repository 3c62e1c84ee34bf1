"""The training step: from the loss to an update of every variable."""

import tensorflow.compat.v1 as tf

from mnist_cnn.training.recipes import Recipe


def minimize(loss: tf.Tensor, rate: tf.Tensor, recipe: Recipe) -> tf.Operation:
    """Like the lecture's `AdamOptimizer(rate).minimize(loss)`, with a rate for each variable."""
    variables = tf.trainable_variables()
    gradients = tf.gradients(loss, variables)
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)  # batch normalisation's averages
    with tf.control_dependencies(gradients):  # update only when the old values are done with
        for gradient, variable in zip(gradients, variables, strict=True):
            own_rate = rate * pace(variable) if recipe.paced else rate
            optimizer = {
                "adam": tf.train.AdamOptimizer(own_rate, beta2=recipe.beta2),
                "sgd": tf.train.GradientDescentOptimizer(own_rate),
                "momentum": tf.train.MomentumOptimizer(own_rate, momentum=0.9),
            }[recipe.optimizer]
            updates.append(optimizer.apply_gradients([(gradient, variable)]))
    with tf.control_dependencies(updates):
        step = tf.train.get_global_step().assign_add(1)
        if not recipe.weight_decay:
            return tf.group(step)
        amount = 10 * rate * recipe.weight_decay  # every tenth step does as well, and is cheaper
        return tf.group(tf.cond(tf.equal(step % 10, 0), lambda: shrink(amount), tf.no_op))


def shrink(amount: tf.Tensor) -> tf.Operation:
    """Weight decay: a weight fades away unless the examples keep asking for it."""
    weights = [variable for variable in tf.trainable_variables() if variable.shape.rank > 1]
    return tf.group([w.assign(w * tf.exp(-amount)) for w in weights])


def pace(variable: tf.Variable) -> float:
    """Adam moves every weight equally far. Units with few inputs have larger weights: go faster."""
    if variable.shape.rank == 1:
        return 1.0
    return (1000 / variable.shape[:-1].num_elements()) ** 0.5

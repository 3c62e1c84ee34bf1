"""Opening a session, and giving its variables values."""

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.graphs.speed import tuned_config

Weights = dict[str, np.ndarray]  # the values of variables, by their names


def open_session(graph: tf.Graph, precision: str = "float32", optimise: bool = True) -> tf.Session:
    """TensorFlow saves time by joining operations, unless `optimise` is False."""
    config = tuned_config(precision)
    if not optimise:
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    return tf.Session(graph=graph, config=config)


def fill(session: tf.Session, variables: dict[str, tf.Variable], weights: Weights) -> None:
    """Feed each value to its variable's initialiser, in place of a random start."""
    feed_dict = {}
    for name, variable in variables.items():
        _, start = variable.initializer.inputs
        feed_dict[start] = weights[name]
    session.run([variable.initializer for variable in variables.values()], feed_dict)

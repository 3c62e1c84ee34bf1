"""Sessions, set up to suit this computer."""

import os
import timeit

import numpy as np
import tensorflow.compat.v1 as tf


def open_session(graph: tf.Graph, precision: str = "float32") -> tf.Session:
    config = tf.ConfigProto()
    config.gpu_options.allow_growth = True  # otherwise TensorFlow takes all of a GPU's memory
    if os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1":
        # oneDNN spreads each operation over all cores, so two at once only get in each other's way.
        config.inter_op_parallelism_threads = 1
        config.use_per_session_threads = True
    if precision == "bfloat16":  # only the arithmetic: variables and checkpoints stay float32
        rewrites = config.graph_options.rewrite_options
        rewrites.auto_mixed_precision_onednn_bfloat16 = rewrites.ON
    graph.finalize()  # from here on, growing the graph by accident is an error
    return tf.Session(graph=graph, config=config)


def fill(
    session: tf.Session, variables: dict[str, tf.Variable], values: dict[str, np.ndarray]
) -> None:
    """Feed each value to its variable's initialiser, in place of a random start."""
    feed_dict = {
        variable.initializer.inputs[1]: values[name] for name, variable in variables.items()
    }
    session.run([variable.initializer for variable in variables.values()], feed_dict)


def faster_precision() -> str:
    """Time a convolution both ways. bfloat16 wins clearly only on a CPU that has it built in."""
    if tf.config.list_physical_devices("GPU"):
        return "float32"
    try:
        return "bfloat16" if 1.2 * _seconds("bfloat16") < _seconds("float32") else "float32"
    except tf.errors.OpError:  # this build or this CPU cannot do it at all
        return "float32"


def _seconds(precision: str) -> float:
    with tf.Graph().as_default() as graph:
        maps, kernels = tf.Variable(tf.ones([8, 14, 14, 32])), tf.Variable(tf.ones([5, 5, 32, 64]))
        sums = tf.nn.conv2d(maps, kernels, strides=1, padding="SAME")
        # Backwards too: there, imitating bfloat16 costs far more than noise could ever hide.
        result = [tf.reduce_sum(g) for g in tf.gradients(tf.square(sums), [maps, kernels])]
        initializer = tf.global_variables_initializer()
    with open_session(graph, precision) as session:
        session.run(initializer)
        session.run(result)  # the first run sets things up
        once = timeit.timeit(lambda: session.run(result), number=1)
        repeats = timeit.repeat(lambda: session.run(result), number=1, repeat=int(0.05 / once))
        return min([once, *repeats])

"""Sessions, set up to suit this computer."""

import os
import sys

import numpy as np
import tensorflow.compat.v1 as tf
from archspec.cpu.detect import detected_info

Weights = dict[str, np.ndarray]  # the values of variables, by their names


def open_session(graph: tf.Graph, precision: str = "float32", optimise: bool = True) -> tf.Session:
    """TensorFlow saves time by joining operations, unless `optimise` is False."""
    config = tf.ConfigProto()
    config.gpu_options.allow_growth = True  # otherwise TensorFlow takes all of a GPU's memory
    rewrites = config.graph_options.rewrite_options
    if os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1":
        # oneDNN spreads each operation over all cores, so two at once only get in each other's way.
        # But with bfloat16, there are conversions to do on the side.
        config.inter_op_parallelism_threads = 2 if precision == "bfloat16" else 1
        config.use_per_session_threads = True
    if precision == "bfloat16":  # only the arithmetic: variables and checkpoints stay float32
        rewrites.auto_mixed_precision_onednn_bfloat16 = rewrites.ON
    if not optimise:
        rewrites.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = tf.OptimizerOptions.L0
    return tf.Session(graph=graph, config=config)


def fill(session: tf.Session, variables: dict[str, tf.Variable], weights: Weights) -> None:
    """Feed each value to its variable's initialiser, in place of a random start."""
    starts = {variable.initializer.inputs[1]: weights[name] for name, variable in variables.items()}
    session.run([variable.initializer for variable in variables.values()], feed_dict=starts)


def faster_precision() -> str:
    """bfloat16 is faster on a CPU that has it built in, and far slower on one that imitates it."""
    if "ONEDNN_MAX_CPU_ISA" in os.environ or os.environ.get("TF_ENABLE_ONEDNN_OPTS") != "1":
        return "float32"
    # On Windows TensorFlow has no GPU support, and warns at length if it is asked.
    has_gpu = sys.platform != "win32" and tf.config.list_physical_devices("GPU")
    return "bfloat16" if "avx512_bf16" in detected_info().features and not has_gpu else "float32"

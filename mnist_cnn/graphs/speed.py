"""Tricks that make TensorFlow faster on a laptop. None changes what is computed: skip this file."""

import os
import sys

import numpy as np
import tensorflow.compat.v1 as tf
from archspec.cpu.detect import detected_info

QUICK_GRADIENTS = {"MatMul": "QuickMatMul"}  # for a graph's `gradient_override_map`


def tuned_config(precision: str) -> tf.ConfigProto:
    config = tf.ConfigProto()
    config.gpu_options.allow_growth = True  # otherwise TensorFlow takes all of a GPU's memory
    if _uses_onednn():
        # oneDNN spreads each operation over all cores, so two at once only get in each other's way.
        # But with bfloat16, there are conversions to do on the side.
        config.inter_op_parallelism_threads = 2 if precision == "bfloat16" else 1
        config.use_per_session_threads = True
    if precision == "bfloat16":  # only the arithmetic: variables and checkpoints stay float32
        rewrites = config.graph_options.rewrite_options
        rewrites.auto_mixed_precision_onednn_bfloat16 = rewrites.ON
    return config


def faster_precision() -> str:
    """bfloat16 is faster on a CPU that has it built in, and far slower on one that imitates it."""
    if "ONEDNN_MAX_CPU_ISA" in os.environ or not _uses_onednn():
        return "float32"
    # On Windows TensorFlow has no GPU support, and warns at length if it is asked.
    has_gpu = sys.platform != "win32" and tf.config.list_physical_devices("GPU")
    return "bfloat16" if "avx512_bf16" in detected_info().features and not has_gpu else "float32"


def at_least_two(batch: np.ndarray) -> np.ndarray:
    """oneDNN can take fifty times longer for one picture than for two."""
    return np.repeat(batch, 2, axis=0) if len(batch) == 1 else batch


@tf.RegisterGradient("QuickMatMul")
def _matmul_gradients(matmul: tf.Operation, gradient: tf.Tensor) -> list[tf.Tensor]:
    """The usual formula transposes the weights. Transposing the batch takes a third of the time."""
    x, weights = matmul.inputs
    flip_x, flip_weights = matmul.get_attr("transpose_a"), matmul.get_attr("transpose_b")
    for_x = tf.matmul(weights, gradient, flip_weights, transpose_b=True)  # [inputs, n]
    for_weights = tf.matmul(x, gradient, not flip_x)  # [inputs, units]
    if not flip_x:
        for_x = tf.transpose(for_x)
    if flip_weights:
        for_weights = tf.transpose(for_weights)
    return [for_x, for_weights]


def _uses_onednn() -> bool:
    return os.environ.get("TF_ENABLE_ONEDNN_OPTS") == "1"

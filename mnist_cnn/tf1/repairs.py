"""Putting back, in this process only, what old scripts and old libraries expect to find."""

import importlib
import sys
from functools import cache
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np
from PIL import Image

NUMPY_NAMES = {"float": float, "int": int, "object": object, "str": str, "Inf": np.inf}
# tf-slim looks for these among TensorFlow's inner modules, which they have since left.
MOVED = {
    "framework.ops": ["Tensor", "IndexedSlices"],
    "ops.array_ops": ["stack", "unstack"],
    "ops.control_flow_ops": ["Assert", "case", "cond", "while_loop"],
}
# The estimator library imports these, but needs them only on a cluster or a TPU.
REMOVED = """
    distribute.estimator_training tpu.session_support tpu.tpu_embedding tpu.tpu_embedding_gradient
""".split()


def repair_libraries() -> None:
    tf = importlib.import_module("tensorflow.compat.v1")
    _repair_numpy()
    _allow_soft_placement(tf)
    vars(Image).setdefault("ANTIALIAS", Image.Resampling.LANCZOS)
    for name in dir(tf.graph_util):
        _inner("framework.graph_util").setdefault(name, getattr(tf.graph_util, name))


def _allow_soft_placement(tf: ModuleType) -> None:
    """What a handout puts on a GPU that is not there runs on the CPU, in every kind of session."""
    base = _inner("client.session")["BaseSession"]
    start = base.__init__

    def start_softly(self: Any, target: str = "", graph: Any = None, config: Any = None) -> None:
        ours = tf.ConfigProto(allow_soft_placement=True)
        if config:
            ours.MergeFrom(config)
        start(self, target, graph, ours)

    base.__init__ = start_softly


def _repair_numpy() -> None:
    for name, value in NUMPY_NAMES.items():
        vars(np).setdefault(name, value)
    todays_reshape = np.reshape

    def reshape(a: Any, *shape: Any, **options: Any) -> Any:
        if "newshape" in options:
            shape = (options.pop("newshape"),)
        return todays_reshape(a, *shape, **options)

    vars(np)["reshape"] = reshape


@cache
def repair_for(library: str) -> None:
    tf = importlib.import_module("tensorflow.compat.v1")
    if library == "tf_slim":
        for module, names in MOVED.items():
            for name in names:
                _inner(module).setdefault(name, getattr(tf, name))
        _inner("layers.normalization")["BatchNormalization"] = tf.layers.BatchNormalization
    if library == "tensorflow_estimator":
        _inner("util.tf_export").setdefault("ESTIMATOR_API_NAME", "tensorflow")
        for name in (f"tensorflow.python.{module}" for module in REMOVED):
            if not find_spec(name):
                sys.modules[name] = _EmptyModule(name)


class _EmptyModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return lambda *_: False


def _inner(module: str) -> dict[str, Any]:
    return vars(importlib.import_module(f"tensorflow.python.{module}"))

"""The classic TensorFlow 1.x digit-recognition lecture, on today's TensorFlow."""

import importlib
import logging
import os
import platform
import sys
from typing import Any

from mnist_cnn.errors import InputError

# oneDNN makes training faster, yet is off on many CPUs. TensorFlow reads this as it is imported.
_HAS_ONEDNN = platform.machine() in ("x86_64", "AMD64") and sys.platform != "darwin"
if _HAS_ONEDNN and "tensorflow" not in sys.modules:
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")

# On Windows, TensorFlow calls each name in tf.compat.v1 deprecated, and advises tf.compat.v1.
logging.getLogger("tensorflow").addFilter(
    lambda line: "The name %s is deprecated" not in str(line.msg)
)

# These are imported on first use, because TensorFlow takes seconds to load.
_HOMES = {
    "train": "training.run",
    "start_run": "training.run",
    "predict": "reading.predictor",
    "Predictor": "reading.predictor",
}
__all__ = ["InputError", "Predictor", "predict", "start_run", "train"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mnist_cnn' has no attribute '{name}'")
    return getattr(importlib.import_module(f"mnist_cnn.{_HOMES[name]}"), name)

"""The classic TensorFlow 1.x digit-recognition lecture, on today's TensorFlow."""

import importlib
from typing import Any

from mnist_cnn.errors import InputError

# These are imported on first use, because TensorFlow takes seconds to load.
_HOMES = {"train": "training.notebook", "predict": "predictor", "Predictor": "predictor"}
__all__ = ["InputError", "Predictor", "predict", "train"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mnist_cnn' has no attribute '{name}'")
    return getattr(importlib.import_module(f"mnist_cnn.{_HOMES[name]}"), name)

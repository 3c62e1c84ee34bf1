"""What the lessons share: your model, a drawing of a 3, and a way to show pictures."""

import sys
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(PROJECT))

import matplotlib.pyplot as plt
import numpy as np

from mnist_cnn.cli.startup import import_tensorflow

import_tensorflow()  # the same as the next line, without the log messages
import tensorflow.compat.v1 as tf

from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.storage.finding import choose_checkpoint

__all__ = ["THREE", "np", "plt", "show", "tf", "your_model"]

THREE = PROJECT / "lessons" / "three.png"


def your_model() -> Predictor:
    """The model that you trained into checkpoints/ or, until then, the one that is shipped."""
    return Predictor(choose_checkpoint(None, PROJECT / "checkpoints"))


def show(pictures: dict[str, np.ndarray]) -> None:
    """Pictures in a row, under their names. With negative numbers, red is plus and blue minus."""
    size = 2 * len(pictures), 2.3
    _, (row,) = plt.subplots(1, len(pictures), figsize=size, squeeze=False, layout="constrained")
    for axes, (name, picture) in zip(row, pictures.items(), strict=True):
        most = float(picture.max() if picture.min() >= 0 else np.abs(picture).max())
        colours, least = ("gray", 0.0) if picture.min() >= 0 else ("RdBu_r", -most)
        axes.imshow(picture, cmap=colours, vmin=least, vmax=most)
        axes.set(title=name, xticks=[], yticks=[])
    plt.show()

"""What the lessons share: your model, a drawing of a 3, and a way to show pictures."""

import sys
from pathlib import Path

LESSONS = Path(__file__).resolve().parent
IS_IN_THE_PROJECT = (LESSONS.parent / "mnist_cnn").is_dir()  # or else it has been installed
if IS_IN_THE_PROJECT:
    sys.path.insert(0, str(LESSONS.parent))

import matplotlib.pyplot as plt
import numpy as np

from mnist_cnn.cli.startup import import_tensorflow

import_tensorflow()  # the same as the next line, without the log messages
import tensorflow.compat.v1 as tf

tf.logging.set_verbosity(tf.logging.ERROR)

from mnist_cnn.networks.describing import steps_of_each_layer
from mnist_cnn.reading.predictor import Predictor, shipped
from mnist_cnn.storage.finding import choose_checkpoint

__all__ = ["THREE", "np", "plt", "show", "tf", "your_model"]

THREE = LESSONS / "three.png"


def your_model() -> Predictor:
    """The model that you trained, if it is the lecture's network, and else the included one."""
    home = LESSONS.parent if IS_IN_THE_PROJECT else Path()
    yours = Predictor(choose_checkpoint(None, home / "checkpoints"))
    is_the_lectures = steps_of_each_layer(yours.model) == steps_of_each_layer(shipped().model)
    if is_the_lectures and yours.design.digits:
        return yours
    print("Your model is not the lecture's, so this lesson uses the included one.")
    return shipped()


def show(pictures: dict[str, np.ndarray], width: float = 2) -> None:
    """Pictures in a row, under their names. With negative numbers, red is plus and blue minus."""
    size = width * len(pictures), 2.3
    _, (row,) = plt.subplots(1, len(pictures), figsize=size, squeeze=False, layout="constrained")
    for axes, (name, picture) in zip(row, pictures.items(), strict=True):
        most = float(picture.max() if picture.min() >= 0 else np.abs(picture).max())
        colours, least = ("gray", 0.0) if picture.min() >= 0 else ("RdBu_r", -most)
        axes.imshow(picture, cmap=colours, vmin=least, vmax=most)
        axes.set(title=name, xticks=[], yticks=[])
    plt.show()

"""Frozen layers never change, so each picture has to go through them only once.

We keep what comes out. `feed_dict` can feed any tensor, and not only a placeholder. So each step
feeds those features, and TensorFlow runs only the layers that come after them.
"""

from dataclasses import replace

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Dataset, Examples
from mnist_cnn.networks.model import Model
from mnist_cnn.training.recipes import Recipe


def can_keep_features(model: Model, recipe: Recipe) -> bool:
    """Not if the pictures are changed anew each time that they are shown."""
    return model.frozen is not None and not recipe.distortion and not recipe.styles


def with_features(data: Dataset, model: Model, session: tf.Session, mirror: bool) -> Dataset:
    """If `mirror`, each training picture's mirror image becomes one more example."""

    def converted(examples: Examples | None, mirror: bool = False) -> Examples | None:
        if not examples:
            return examples
        versions = [examples.images, examples.images[:, :, ::-1]] if mirror else [examples.images]
        features = [model.compute(session, model.frozen, images) for images in versions]
        labels = np.tile(examples.labels, len(versions))
        no_pixels = np.empty((len(labels), 0))  # a batch would only waste time in copying them
        return Examples(no_pixels, labels, examples.classes, features=np.concatenate(features))

    learned = {name: converted(getattr(data, name), mirror) for name in ("train", "own")}
    tested = {name: converted(getattr(data, name)) for name in ("validation", "test", "own_test")}
    return replace(data, **learned, **tested)  # type: ignore[arg-type]

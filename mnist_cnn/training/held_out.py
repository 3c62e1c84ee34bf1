"""Watching a run on pictures that it does not learn from."""

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Examples, one_hot
from mnist_cnn.networks.model import Model
from mnist_cnn.storage.curves import Point
from mnist_cnn.training.calibration import cross_entropy
from mnist_cnn.training.recipes import Recipe

CURVE_POINTS = 100
HELD_OUT_EVERY = 10  # points
FEWEST, MOST = 200, 2000  # pictures in the sample


def is_due(step: int, steps: int, every: int) -> bool:
    """Whether a step ends every so many points of the curves. The last step always does."""
    return (steps - step) % (every * max(1, steps // CURVE_POINTS)) == 0


def sample(held_out: Examples, recipe: Recipe) -> Examples:
    """Few enough pictures that checking them adds only about 2% to the run's time."""
    count = np.clip(recipe.steps * recipe.batch_size // 200, FEWEST, MOST)
    return held_out.take(np.random.default_rng(0).permutation(len(held_out))[:count])


def with_held_out(
    point: Point, model: Model, session: tf.Session, examples: Examples, recipe: Recipe
) -> Point:
    scores = model.scores(session, examples.images)  # [n, classes]
    classes, smoothing = len(examples.classes), recipe.label_smoothing
    targets = one_hot(examples.labels, classes) * (1 - smoothing) + smoothing / classes
    accuracy = np.mean(scores.argmax(axis=1) == examples.labels)
    return point._replace(
        held_out_loss=cross_entropy(scores, targets), held_out_accuracy=float(accuracy)
    )

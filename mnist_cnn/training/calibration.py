"""Making confidence mean what it says.

Training leaves a network too sure of itself or, with label smoothing, too modest. Dividing its
scores by one number, the temperature, corrects that and changes no answer.
"""

from dataclasses import replace

import numpy as np
import tensorflow.compat.v1 as tf
from scipy.optimize import minimize_scalar

from mnist_cnn.by_hand import softmax
from mnist_cnn.data.dataset import Examples
from mnist_cnn.networks.model import Model
from mnist_cnn.training.batches import Batches
from mnist_cnn.training.recipes import Recipe

TEMPERATURES = 0.2, 5.0  # the lowest and the highest
PHOTO_BATCHES = 10


def fit_temperature(
    model: Model, session: tf.Session, examples: Examples, recipe: Recipe, seed: int
) -> float:
    """The temperature that best explains held-out digits, made hard by distortions."""
    if not recipe.label_smoothing:
        return 1.0
    hard = replace(recipe, batch_size=100, styles=True, distortion=1.0, steps=1000)
    count = int(np.clip(recipe.steps // 100, 15, 100))  # better models make fewer mistakes to go by
    return _best(*_scores(model, session, Batches(examples, hard, seed + 1), count))


def fit_on_held_out(
    model: Model, session: tf.Session, held_out: Examples, recipe: Recipe, seed: int
) -> float:
    """The same for other pictures, on some that were kept out of training."""
    count = max(PHOTO_BATCHES * recipe.photo_distortion, -(-len(held_out) // recipe.batch_size))
    scores, truth = _scores(model, session, Batches(held_out, recipe, seed + 1), count)
    # Platt's correction: with n pictures all right, the next may still be wrong one time in n.
    slip = 1 / (len(held_out) + 2)
    return _best(scores, truth * (1 - slip) + (1 - truth) * slip / (truth.shape[1] - 1))


def cross_entropy(scores: np.ndarray, truth: np.ndarray) -> float:
    return float(-(truth * np.log(softmax(scores.astype(float)) + 1e-300)).sum(axis=1).mean())


def _scores(
    model: Model, session: tf.Session, batches: Batches, count: int
) -> tuple[np.ndarray, np.ndarray]:
    scores, truths = [], []
    for images, truth in map(batches.at, range(count)):
        scores.append(session.run(model.logits, {model.x: images, model.keep_prob: 1.0}))
        truths.append(truth)
    return np.concatenate(scores), np.concatenate(truths)  # each [n, classes]


def _best(scores: np.ndarray, truth: np.ndarray) -> float:
    best = minimize_scalar(lambda t: cross_entropy(scores / t, truth), bounds=TEMPERATURES)
    return round(float(best.x), 2)

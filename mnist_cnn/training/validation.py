"""Using the pictures that a run does not learn from: to watch it, and to calibrate it."""

import math
from dataclasses import replace

import numpy as np
import tensorflow.compat.v1 as tf
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from mnist_cnn.data.dataset import Dataset, Examples, one_hot
from mnist_cnn.networks.model import Model
from mnist_cnn.training.batches import make_batch
from mnist_cnn.training.recipes import Recipe

WATCHED = 200, 2000  # the fewest and the most pictures that the curves are measured on
TEMPERATURES = 0.2, 5.0  # the lowest and the highest
BATCH = 100


def loss_and_accuracy(
    model: Model, session: tf.Session, validation: Examples, recipe: Recipe
) -> tuple[float, float]:
    """On a sample, which is small enough to add only about 2% to the run's time."""
    count = np.clip(recipe.steps * recipe.batch_size // 200, *WATCHED)
    sample = validation.take(np.random.default_rng(0).permutation(len(validation))[:count])
    scores = model.scores(session, sample.images)
    truth = one_hot(sample.labels, len(sample.classes))
    accuracy = float(np.mean(scores.argmax(axis=1) == sample.labels))
    return cross_entropy(scores, truth, recipe.label_smoothing), accuracy


def fit_temperature(model: Model, session: tf.Session, data: Dataset, recipe: Recipe) -> float:
    """Training leaves a network too sure of itself or, with label smoothing, too modest.

    Dividing its scores by one number, the temperature, corrects that and changes no answer.
    """
    examples, harder = data.validation or data.train, replace(recipe, batch_size=BATCH)
    count = max(3, math.ceil(len(examples) / BATCH))
    if data.digits:  # strangers' digits are harder than these, so distort them
        harder = replace(harder, styles=True, distortion=1.0, eased_to=1.0)
        count = int(np.clip(recipe.steps // 100, 10, 100))  # better models make fewer mistakes
    batches = (make_batch(examples, harder, seed=1, step=step) for step in range(count))
    results = [(model.scores(session, 255 * rows), labels) for rows, labels in batches]
    scores, truth = map(np.concatenate, zip(*results, strict=True))  # each [n, classes]
    # Platt's correction: with n pictures all right, the next may still be wrong one time in n.
    doubt = len(examples.classes) / (len(examples.classes) - 1) / (len(examples) + 2)
    best = minimize_scalar(lambda t: cross_entropy(scores / t, truth, doubt), bounds=TEMPERATURES)
    return round(float(best.x), 2)


def cross_entropy(scores: np.ndarray, truth: np.ndarray, smoothing: float) -> float:
    targets = truth * (1 - smoothing) + smoothing / truth.shape[1]  # [n, classes]
    return float(-(targets * log_softmax(scores.astype(float), axis=1)).sum(axis=1).mean())

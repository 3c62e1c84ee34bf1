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

CHECKS = 2, 10  # the fewest and the most times that a run is scored on its validation pictures
SHOWN_FOR_EACH_CHECKED = 3  # training pictures. Checks then add about a tenth to a run's time
TEMPERATURES = 0.2, 5.0  # the lowest and the highest
BATCH = 100
BENEFIT_OF_THE_DOUBT = 6  # see fit_temperature


def count_checks(validation: Examples, recipe: Recipe) -> int:
    shown = recipe.steps * recipe.batch_size
    return int(np.clip(shown // (SHOWN_FOR_EACH_CHECKED * len(validation)), *CHECKS))


def loss_and_accuracy(
    model: Model, session: tf.Session, validation: Examples, recipe: Recipe
) -> tuple[float, float]:
    scores = model.compute_for(session, model.logits, validation)
    truth = one_hot(validation.labels, len(validation.classes))
    accuracy = float(np.mean(scores.argmax(axis=1) == validation.labels))
    return cross_entropy(scores, truth, recipe.label_smoothing), accuracy


def fit_temperature(model: Model, session: tf.Session, data: Dataset, recipe: Recipe) -> float:
    """Training leaves a network too sure of itself or, with label smoothing, too modest.

    Dividing its scores by one number, the temperature, corrects that and changes no answer.
    """
    examples = data.validation or data.train
    showing = replace(recipe, batch_size=BATCH)
    batches = max(3, math.ceil(len(examples) / BATCH))
    if data.digits:  # strangers' digits are harder than these, so distort them
        batches = int(np.clip(recipe.steps // 100, 10, 100))  # better models make fewer mistakes
        if examples.features is None:
            showing = replace(showing, styles=True, distortion=1.0, eased_to=1.0)

    all_scores, all_labels = [], []
    for step in range(batches):
        inputs, labels = make_batch(examples, showing, seed=1, step=step)
        feed_dict = {model.input_for(examples): inputs, model.keep_prob: 1.0}
        all_scores.append(session.run(model.logits, feed_dict))
        all_labels.append(labels)
    scores, truth = np.concatenate(all_scores), np.concatenate(all_labels)  # each [n, classes]

    # Platt's correction: with n pictures all right, the next may still be wrong one time in n.
    # With only ten, no answer could ever be sure, so each of them counts several times.
    chance_of_mistake = 1 / (BENEFIT_OF_THE_DOUBT * len(examples) + 2)
    classes = len(examples.classes)
    smoothing = chance_of_mistake * classes / (classes - 1)

    def loss_at(temperature: float) -> float:
        return cross_entropy(scores / temperature, truth, smoothing)

    best = minimize_scalar(loss_at, bounds=TEMPERATURES)
    return round(float(best.x), 2)


def cross_entropy(scores: np.ndarray, truth: np.ndarray, smoothing: float) -> float:
    targets = truth * (1 - smoothing) + smoothing / truth.shape[1]  # [n, classes]
    log_probabilities = log_softmax(scores.astype(float), axis=1)
    losses = -np.sum(targets * log_probabilities, axis=1)
    return float(losses.mean())

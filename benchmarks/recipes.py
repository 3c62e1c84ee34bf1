"""Choosing recipes: train on 50,000 training digits and score the other 10,000, never the test set.

With no arguments, the ladder from the lecture's settings to the quick recipe. Otherwise, one run
for each argument, such as '{"recipe": "full", "steps": 2500, "keep_prob": 0.8}'.
"""

import json
import sys
from dataclasses import replace

import numpy as np
from scipy.special import log_softmax, softmax

from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.dataset import Dataset, Examples
from mnist_cnn.data.harder import harder_part
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.training.batches import make_batch
from mnist_cnn.training.recipes import RECIPES, Recipe, make_recipe

LADDER = {
    "the lecture's settings, cut short": ["steps", "batch_size"],
    "He initialisation, and zero biases": ["he_init"],
    "warm-up and decay, to a higher rate": ["learning_rate", "warm_up", "beta2"],
    "label smoothing": ["label_smoothing"],
    "no dropout": ["keep_prob"],
    "a rate for each layer": ["paced"],
    "styles and mild distortions": ["styles", "distortion"],
    "Muon, and weight decay": [
        "optimizer",
        "muon_factor",
        "muon_momentum",
        "beta1",
        "weight_decay",
    ],
    "the harder half of each class": ["hardest"],
}


def validate(name: str, recipe: Recipe, network: str = "lecture", seed: int = 0) -> None:
    import_tensorflow()
    from mnist_cnn.graphs.sessions import open_session
    from mnist_cnn.networks.design import Design
    from mnist_cnn.networks.model import Model
    from mnist_cnn.training.loop import Trainer
    from mnist_cnn.training.validation import fit_temperature

    digits = load_mnist().train
    train, validation = digits.split(digits.held_out(1 / 6, seed=0))
    train = harder_part(train, recipe.hardest)
    model = Model(Design(network), recipe.he_init, seed)
    trainer = Trainer(model, recipe)
    with open_session(model.graph) as session:
        session.run(trainer.initializer)
        for _ in trainer.steps(session, train, seed):
            pass
        _print_result(name, model.scores(session, validation.images), validation.labels)
        if recipe.distortion >= 1:
            hard = _distorted(validation)
            scores = model.scores(session, hard.images)
            temperature = fit_temperature(model, session, Dataset(train, validation, True), recipe)
            _print_thresholds(softmax(scores / temperature, axis=1), hard.labels)


def _print_result(name: str, scores: np.ndarray, labels: np.ndarray) -> None:
    """The loss is taken at its best temperature, so that label smoothing does not count."""
    truth = np.arange(len(labels)), labels
    loss = min(-log_softmax(scores / t, axis=1)[truth].mean() for t in np.arange(0.25, 5, 0.02))
    print(f"{name}: {np.mean(scores.argmax(axis=1) == labels):.2%}, loss {loss:.4f}", flush=True)


def _distorted(examples: Examples) -> Examples:
    """A stand-in for strangers' handwriting."""
    everything = replace(RECIPES["digits"]["full"], batch_size=len(examples))
    images, labels = make_batch(examples, everything, seed=0, step=0)
    return replace(examples, images=255 * images, labels=labels.argmax(axis=1))


def _print_thresholds(probabilities: np.ndarray, labels: np.ndarray) -> None:
    right = probabilities.argmax(axis=1) == labels
    for threshold in (0.5, 0.7, 0.8, 0.9, 0.95, 0.99):
        sure = probabilities.max(axis=1) >= threshold
        print(
            f"  distorted, sure from {threshold}: {sure.mean():.1%}, {right[sure].mean():.2%} right"
        )


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        choices = json.loads(argument)
        model_and_seed = choices.get("model", "lecture"), choices.get("seed", 0)
        validate(
            argument, make_recipe(choices.get("recipe", "full"), "digits", choices), *model_and_seed
        )
    if not sys.argv[1:]:
        rung = RECIPES["digits"]["lecture"]
        for change, fields in LADDER.items():
            rung = replace(
                rung, **{field: getattr(RECIPES["digits"]["quick"], field) for field in fields}
            )
            validate(change, rung)

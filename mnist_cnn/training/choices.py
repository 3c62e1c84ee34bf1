"""From the user's choices (train's flags, by name) to a recipe and a folder. No TensorFlow."""

import math
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from mnist_cnn.errors import InputError
from mnist_cnn.networks.design import ACTIVATIONS, NETWORKS, OPTIONS, POOLINGS
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import FOR_NETWORK, FOR_OPTIMIZER, FOR_OTHER_DATA, RECIPES, Recipe

Choices = dict[str, Any]
Rule = tuple[Callable[[Any], bool], str]


def _one_of(*allowed: object) -> Rule:
    return (lambda value: value in allowed), "one of " + ", ".join(map(str, allowed))


def _whole(low: int, high: int) -> Rule:
    return (lambda n: isinstance(n, int) and low <= n <= high), f"from {low} to {high:,}"


RULES: dict[str, Rule] = {
    "recipe": _one_of(*RECIPES),
    "steps": _whole(1, 100_000_000),
    "batch_size": _whole(1, 10_000),
    "learning_rate": (
        lambda rate: isinstance(rate, int | float) and 0 < rate < math.inf,
        "above 0",
    ),
    "seed": _whole(0, 2**31 - 1),
    "precision": _one_of("float32", "bfloat16"),
    "model": _one_of(*NETWORKS),
    "data": (lambda path: path != "", "a file or a folder"),
    "digits": _one_of(True, False),
    "image_size": _whole(4, 512),
    "optimizer": _one_of(*FOR_OPTIMIZER),
    "keep_prob": (
        lambda share: isinstance(share, int | float) and 0 < share <= 1,
        "above 0 and at most 1",
    ),
    "kernel_size": _whole(1, 31),
    "filters": (
        lambda counts: 1 <= len(counts) <= 6 and all(map(_whole(1, 1024)[0], counts)),
        "one to six numbers from 1 to 1,024, such as 16,32",
    ),
    "hidden": _whole(1, 65_536),
    "activation": _one_of(*ACTIVATIONS),
    "pooling": _one_of(*POOLINGS),
    "batch_norm": _one_of(True, False),
}


def check(choices: Choices) -> None:
    for name, value in choices.items():
        if name not in RULES:
            raise InputError(f"unknown setting: {name}")
        allows, wording = RULES[name]
        if not allows(value):
            raise InputError(f"--{name} must be {wording}")
        if name in (*OPTIONS, "keep_prob") and choices.get("model", "lecture") != "lecture":
            raise InputError(f"--{name} does not apply to --model={choices['model']}")
    if choices.get("digits") is False and "data" not in choices:
        raise InputError("--nodigits does not apply to MNIST")
    if "image_size" in choices and (choices.get("digits") or "data" not in choices):
        raise InputError("--image_size applies only to a --data folder of pictures, not to digits")


def make_recipe(choices: Choices, digits: bool) -> Recipe:
    """Later settings win: the recipe's, the network's, the optimiser's, then the user's own."""
    settings = {
        **FOR_NETWORK.get(choices.get("model", "lecture"), {}),
        **FOR_OPTIMIZER[choices.get("optimizer", "adam")],
        **({} if digits else FOR_OTHER_DATA),
        **{f.name: choices[f.name] for f in fields(Recipe) if f.name in choices},
    }
    return replace(RECIPES[choices.get("recipe", "full")], **settings)


def default_folder(choices: Choices, root: Path) -> Path:
    """Experiments get a subfolder, so that the model in `root` stays the one that reads digits."""
    parts = [choices["model"]] if choices.get("model", "lecture") != "lecture" else []
    if "data" in choices:
        parts.append("data-" + Path(choices["data"]).resolve().stem)
    for name in sorted({*OPTIONS, "optimizer", "keep_prob"} & set(choices)):
        values = choices[name] if name == "filters" else [choices[name]]
        parts.append(
            "-".join([name, *(str(value).lower() for value in values if value is not True)])
        )
    return root / "_".join(parts)


def check_same(choices: Choices, record: Record) -> None:
    """A saved run already knows its settings, so other ones would have to be ignored."""
    design = record.design
    saved = {**vars(record), **record.settings, **design.options}
    saved.update(model=design.network, digits=design.digits)
    for name, value in choices.items():
        if name != "data" and saved.get(name) != value:  # the data may have moved
            raise InputError(f"--{name} differs from the saved run; leave it out")

"""Going on from a finished model, the parent, with or without examples of the user's own."""

from dataclasses import asdict, replace
from pathlib import Path

from mnist_cnn.data.dataset import DIGITS, Dataset
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.settings import LAYER_DEFAULTS, Choices
from mnist_cnn.storage.finding import PRETRAINED, Checkpoint, find_checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import Recipe, make_recipe

INHERITED = (
    "label_smoothing",
    "non_digits",
    "photo_distortion",
    "mirror",
    "validation",
    "keep_prob",
)


def find_parent(choices: Choices, folder: Path, root: Path) -> Checkpoint:
    name = choices["start_from"]
    is_in_root = not Path(name).exists() and (root / name).exists()
    parent = find_checkpoint(
        PRETRAINED if name == "shipped" else root / name if is_in_root else Path(name)
    )
    if parent.record.recipe and parent.record.test_accuracy is None:
        raise InputError(f"{name}: that run is unfinished; finish it first with `resume`")
    if parent.prefix.parent.resolve() == folder.resolve():
        raise InputError(f"{folder}: that would replace the `start_from` model; see `checkpoint`")
    for setting in ("model", "image_size", *LAYER_DEFAULTS):
        if setting in choices:
            raise InputError(f"`{setting}` comes from the `start_from` model; leave it out")
    if choices.get("digits", parent.record.design.digits) != parent.record.design.digits:
        raise InputError("`digits` comes from the `start_from` model; leave it out")
    return parent


def child_of(parent: Checkpoint, choices: Choices) -> tuple[Record, Recipe, Dataset]:
    """The child keeps its parent's usual data. The user's examples are mixed into that."""
    old, design = parent.record, parent.record.design
    usual, held_out = old.data, old.held_out
    own = [source for source in old.own_data if Path(source).expanduser().exists()]
    given = [without_home(choices["data"])] if "data" in choices else []
    if usual and not Path(usual).expanduser().exists():  # as when a model has been handed in
        if design.digits and design.classes == DIGITS:
            usual, held_out = None, ""
        elif given:
            usual, held_out = given.pop(), None
    own = [source for source in dict.fromkeys(own + given) if source != usual]

    settings = {"recipe": "tune", "model": design.network} | choices
    inherited = {name: old.settings.get(name, getattr(Recipe, name)) for name in INHERITED}
    recipe = make_recipe(settings, design.digits, overrides=inherited)
    record = Record(
        design=design,
        recipe=settings["recipe"],
        settings=asdict(recipe),
        data=usual,
        own_data=own,
        held_out=held_out,
        image_size=old.image_size,
        seed=choices.get("seed", old.seed),
        temperature=old.temperature,
        parent="shipped" if parent.prefix.parent == PRETRAINED else without_home(parent.prefix),
        parent_can_doubt=old.can_doubt,
    )
    data = replace(record, seed=old.seed).load_data()
    return replace(record, held_out=data.held_out), recipe, data

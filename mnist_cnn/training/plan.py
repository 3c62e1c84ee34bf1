"""All that can be settled before TensorFlow starts: the folder, the data and the recipe."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from mnist_cnn.data.dataset import Dataset
from mnist_cnn.data.sources import load_data
from mnist_cnn.errors import InputError
from mnist_cnn.networks.design import OPTIONS, Design
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint, saves
from mnist_cnn.storage.record import Record
from mnist_cnn.storage.saving import claim
from mnist_cnn.training.choices import RULES, Choices, check, check_same, make_recipe
from mnist_cnn.training.recipes import Recipe


@dataclass(frozen=True)
class Plan:
    folder: Path
    data: Dataset
    recipe: Recipe
    record: Record
    resumed: Checkpoint | None = None


@contextmanager
def plan_run(choices: Choices, folder: Path, resume: bool = False) -> Iterator[Plan]:
    """The folder is ours until the `with` block ends."""
    check(choices)
    if resume and not saves(folder):
        raise InputError(f"{folder}: no unfinished run to resume")
    fresh = None if resume else _new_plan(choices, folder)  # bad data should leave no folder behind
    with claim(folder):
        yield fresh or _resumed_plan(choices, folder)


def data_of(record: Record, moved_to: str | None = None) -> Dataset:
    """The data that a model was trained on, split as it was then."""
    design, source = record.design, moved_to or record.data
    if source and not moved_to and not Path(source).exists():
        raise InputError(f"{source}: this model's data is gone; give its new place with --data")
    data = load_data(source, design.digits, record.image_size, record.seed)
    if (data.train.shape, data.train.classes) != (design.shape, design.classes):
        raise InputError(f"{source}: its picture size or classes differ from the saved model's")
    return data


def _new_plan(choices: Choices, folder: Path) -> Plan:
    source, seed, size = choices.get("data"), choices.get("seed", 0), choices.get("image_size")
    data = load_data(source, choices.get("digits", False), size, seed)
    options = {name: choices[name] for name in OPTIONS if name in choices}
    network = choices.get("model", "lecture")
    recipe = make_recipe(choices, data.digits)
    record = Record(
        design=Design(network, options, data.train.shape, data.train.classes, data.digits),
        recipe=choices.get("recipe", "full"),
        settings=asdict(recipe),
        data=_absolute(source),
        image_size=size,
        seed=seed,
        precision=choices.get("precision", "auto"),
    )
    return Plan(folder, data, recipe, record)


def _resumed_plan(choices: Choices, folder: Path) -> Plan:
    if not saves(folder):  # it was cut short while finishing, and claim() has completed that
        raise InputError(f"{folder}: no unfinished run to resume")
    saved = find_checkpoint(saves(folder)[-1])
    check({name: value for name, value in saved.record.settings.items() if name in RULES})
    check_same(choices, saved.record)
    data = data_of(saved.record, choices.get("data"))
    record = replace(saved.record, data=_absolute(choices.get("data")) or saved.record.data)
    return Plan(folder, data, Recipe(**record.settings), record, saved)


def _absolute(source: str | None) -> str | None:
    return None if source is None else str(Path(source).resolve())

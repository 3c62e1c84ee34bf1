"""All that can be settled before TensorFlow starts: the folder, the data and the recipe."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from mnist_cnn.data.dataset import Dataset
from mnist_cnn.data.sources import load_data, with_validation
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.networks.design import Design
from mnist_cnn.settings import DEFAULTS, LAYER_DEFAULTS, NETWORKS, Choices, as_text, checked
from mnist_cnn.storage import finding
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.folders import new_folder, saved_folder
from mnist_cnn.training.parents import child_of, choose_parent
from mnist_cnn.training.recipes import Recipe, make_recipe


@dataclass(frozen=True)
class Plan:
    folder: Path
    data: Dataset
    recipe: Recipe
    record: Record
    settings: Choices  # the user's choices, and the defaults for the rest
    resumed: Checkpoint | None = None
    parent: Checkpoint | None = None


def make_plan(choices: Choices, root: Path = Path("checkpoints")) -> Plan:
    """Check everything, and write nothing. `root` is where runs go unless a folder is named."""
    choices = checked(choices)
    if choices.get("checkpoint") == finding.SHIPPED:
        raise InputError("the included model is never replaced; to go on from it, use `start_from`")
    default = saved_folder(choices, root) if choices.get("resume") else new_folder(choices, root)
    folder = finding.folder_of(Path(choices.get("checkpoint", default)))
    plan = (
        _resumed_plan(choices, folder)
        if choices.get("resume")
        else _new_plan(choices, folder, root)
    )
    if plan.recipe.mirror and plan.record.design.digits:
        raise InputError("`mirror` would turn digits into other things; leave it out")
    if plan.recipe.distortion and not plan.record.design.digits:
        raise InputError("`distortion` applies only to handwritten digits")
    return replace(plan, data=with_validation(plan.data, plan.recipe.validation, plan.record.seed))


def check_same(choices: Choices, record: Record) -> None:
    """A saved run already knows its settings, so other ones would have to be ignored."""
    for name, saved in record.choices().items():
        may_have_moved = name == "data" or (name == "model" and _both_files(saved, choices))
        if choices.get(name, saved) != saved and not may_have_moved:
            raise InputError(
                f"`{name}` differs from the saved run's {as_text(saved)}; leave it out"
            )


def _new_plan(choices: Choices, folder: Path, root: Path) -> Plan:
    parent = choose_parent(choices, folder, root) if "start_from" in choices else None
    record, data = child_of(parent, choices) if parent else _from_scratch(choices)
    name = choices.get("recipe", "tune" if parent else "full")
    is_mirrored = {"mirror": True} if parent and parent.record.settings.get("mirror") else {}
    recipe = make_recipe(name, _kind_of(data), is_mirrored | choices, len(data.train))
    record = replace(
        record,
        recipe=name,
        settings=asdict(recipe),
        held_out=data.held_out,
        known_by=data.known_by,
        taught=_with_thumbnails(record.taught, data),
    )
    return Plan(folder, data, recipe, record, DEFAULTS | choices, parent=parent)


def _from_scratch(choices: Choices) -> tuple[Record, Dataset]:
    settings = DEFAULTS | choices
    source, network, size = settings["data"], settings["model"], choices.get("image_size")
    if settings["recipe"] == "tune":
        raise InputError("the tune recipe improves a finished model; name one with `start_from`")
    if choices.get("digits") is False and not source:
        raise InputError("`digits` cannot be switched off for MNIST")
    if size and (settings["digits"] or not source):
        raise InputError("`image_size` applies only to a `data` folder of pictures, not to digits")
    if network not in NETWORKS and not Path(network).is_file():
        raise InputError(f"{network}: no such file")

    data = load_data(source, settings["digits"], size, settings["seed"])
    if _kind_of(data) == "photos" and not {"model", *LAYER_DEFAULTS} & set(choices):
        network = "photos"
    design = Design(
        network=network if network in NETWORKS else without_home(network),
        options={name: choices[name] for name in LAYER_DEFAULTS if name in choices},
        shape=data.train.shape,
        classes=data.train.classes,
        digits=data.digits,
    )
    source = source and without_home(source)
    return Record(design, data=source, image_size=size, seed=settings["seed"]), data


def _kind_of(data: Dataset) -> str:
    return "digits" if data.digits else "other" if data.train.files is None else "photos"


def _with_thumbnails(taught: dict[str, list[str]], data: Dataset) -> dict[str, list[str]]:
    """The user's own drawings, the newest first. Data sets that came as arrays are not theirs."""
    taught = dict(taught)
    for drawings in (data.train, data.own):
        if data.digits and drawings and drawings.files is not None:
            from mnist_cnn.handwriting.likeness import MOST_REMEMBERED, thumbnail  # needs SciPy

            for label in np.unique(drawings.labels):
                images, name = drawings.images[drawings.labels == label], drawings.classes[label]
                new = [thumbnail(image) for image in images[-MOST_REMEMBERED:]]
                taught[name] = list(dict.fromkeys(new + taught.get(name, [])))[:MOST_REMEMBERED]
    return taught


def _resumed_plan(choices: Choices, folder: Path) -> Plan:
    """The folder's unfinished run or, if it has none, the last one that was set aside."""
    saves = [] if finding.finishing(folder) else finding.saves(folder)
    if not saves and finding.stopped_runs(folder):
        saves = finding.saves(finding.stopped_runs(folder)[-1])
    if not saves:
        raise InputError(f"{folder}: no unfinished run to resume")
    saved = finding.find_checkpoint(saves[-1])
    record = saved.record
    try:
        recipe = msgspec.convert(record.settings, Recipe)
        checked({name: value for name, value in record.settings.items() if name in DEFAULTS})
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{saved.prefix}.json: cannot read this record: {error}") from error
    check_same(choices, record)

    if "data" in choices:
        record = record.with_data_at(choices["data"])
    data = record.load_data()
    is_other_data = record.known_by and not set(record.known_by.split()) & set(
        data.known_by.split()
    )
    if is_other_data or data.train.classes != record.design.classes:
        raise InputError("these are not the pictures that this run was trained on; see `data`")
    record = replace(record, held_out=data.held_out)
    if _both_files(record.design.network, choices):
        design = replace(record.design, network=without_home(choices["model"]))
        record = replace(record, design=design)
    settings = DEFAULTS | record.choices() | choices
    return Plan(folder, data, recipe, record, settings, saved)


def _both_files(saved: str, choices: Choices) -> bool:
    return saved not in NETWORKS and choices.get("model", "lecture") not in NETWORKS

"""Going on from a finished model, the parent, with or without examples of the user's own."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data import fingerprints
from mnist_cnn.data.dataset import DIGITS, Dataset
from mnist_cnn.data.sources import load_data, read_parts
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.settings import LAYER_DEFAULTS, Choices
from mnist_cnn.storage.finding import PRETRAINED, SHIPPED, Checkpoint, find_run
from mnist_cnn.storage.record import Record


def choose_parent(choices: Choices, folder: Path, root: Path) -> Checkpoint:
    name = choices["start_from"]
    parent = find_run(name, root)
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


def child_of(parent: Checkpoint, choices: Choices) -> tuple[Record, Dataset]:
    """The child keeps its parent's usual data. The user's examples are mixed into that."""
    old, is_shipped = parent.record, parent.prefix.parent == PRETRAINED
    given = [without_home(choices["data"])] if "data" in choices else []
    own = [] if is_shipped else old.own_data  # the included model's are not included
    notes = [f"{path} is missing, so what it taught may fade." for path in own if _is_gone(path)]
    record = Record(
        design=old.design,
        data=old.data,
        held_out=old.held_out,
        image_size=old.image_size,
        seed=old.seed,
        temperature=old.temperature,
        taught=old.taught,
        lost_data=old.lost_data,
        parent=SHIPPED if is_shipped else without_home(parent.prefix),
        parent_fingerprint=parent.fingerprint,
    )
    if old.data and given and given != [old.data] and _is_usual_data(given[0], old):  # it has moved
        record = replace(record, data=given[0])
    elif old.data and _is_gone(old.data):  # as when a model has been handed in
        record = _without_usual_data(record, given)
        instead = "your pictures" if record.data else "MNIST"
        notes.append(
            f"{old.data}, which this model was trained on, is missing. With {instead} in its place,"
            " the model may forget what it knew, and that cannot be measured."
        )
    own = [
        path for path in dict.fromkeys(own + given) if path != record.data and not _is_gone(path)
    ]
    if given and _is_gone(given[0]):
        raise InputError(f"{choices['data']}: no such file or folder")

    data = replace(record, own_data=own).load_data()
    record = replace(
        record,
        design=replace(record.design, classes=data.train.classes),
        own_data=own,
        seed=choices.get("seed", old.seed),
    )
    return record, replace(data, notes=(*notes, *data.notes))


def _without_usual_data(record: Record, given: list[str]) -> Record:
    design = record.design
    if design.digits and set(DIGITS) <= set(design.classes):
        return replace(record, data=None, held_out="")
    if not given:
        return record  # loading it will say that it is gone
    data = load_data(given[0], design.digits, None, record.seed, design.shape)
    classes = design.classes + tuple(
        name for name in data.train.classes if name not in design.classes
    )
    design = replace(design, classes=classes)
    return replace(
        record,
        design=design,
        data=given[0],
        held_out=data.held_out,
        image_size=None,
        lost_data=True,
    )


def _is_usual_data(source: str, old: Record) -> bool:
    design = old.design
    parts = read_parts(
        Path(source).expanduser(), design.digits, None, design.shape, design.classes, []
    )
    return old.is_own_data(np.concatenate([fingerprints.of(part) for part in parts]))


def _is_gone(path: str) -> bool:
    return not Path(path).expanduser().exists()

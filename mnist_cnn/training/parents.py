"""Going on from a finished model, the parent, with or without examples of the user's own."""

from dataclasses import replace
from pathlib import Path

from mnist_cnn.data.dataset import DIGITS, Dataset
from mnist_cnn.data.sources import fingerprints_at, load_data
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.settings import LAYER_DEFAULTS, Choices
from mnist_cnn.storage.finding import SHIPPED, Checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.storage.training_data import all_data, is_its_data

INHERITED = "design data held_out image_size seed temperature taught lost_data credit".split()


def check_parent(parent: Checkpoint, choices: Choices, folder: Path) -> None:
    if parent.record.recipe and parent.record.test_accuracy is None:
        raise InputError(f"{parent.named}: that run is unfinished; finish it first with `resume`")
    if parent.prefix.parent.resolve() == folder.resolve():
        raise InputError(f"{folder}: that would replace the `start_from` model; see `checkpoint`")
    fixed = {"model", "weights", "image_size", *LAYER_DEFAULTS}
    if choices.get("digits") != parent.record.design.digits:
        fixed.add("digits")
    if given := fixed & set(choices):
        raise InputError(f"`{min(given)}` comes from the `start_from` model; leave it out")


def child_of(parent: Checkpoint, choices: Choices) -> tuple[Record, Dataset]:
    """The child keeps its parent's usual data. The user's examples are mixed into that."""
    old = parent.record
    record = Record(
        parent=SHIPPED if parent.is_shipped else without_home(parent.prefix),
        parent_fingerprint=parent.fingerprint,
        **{name: getattr(old, name) for name in INHERITED},
    )
    earlier = [] if parent.is_shipped else old.own_data  # the included model's are not included
    notes = [f"{path} is missing, so what it taught may fade." for path in earlier if _gone(path)]
    own = [path for path in earlier if not _gone(path)]
    if given := choices.get("data"):
        own.append(without_home(given))

    if given and _has_only_moved(old, given):
        record = replace(record, data=without_home(given))
    elif old.data and _gone(old.data):  # as when a model has been handed in
        record = _with_other_data(record, given)
        notes.append(
            f"{old.data}, which this model was trained on, is missing."
            f" With {'your pictures' if record.data else 'MNIST'} in its place,"
            " the model may forget what it knew, and that cannot be measured."
        )
    record = replace(record, own_data=[path for path in dict.fromkeys(own) if path != record.data])
    data = all_data(record, with_new_classes=True)
    design = replace(record.design, classes=data.train.classes)
    record = replace(record, design=design, seed=choices.get("seed", old.seed))
    return record, replace(data, notes=(*notes, *data.notes))


def _has_only_moved(old: Record, given: str) -> bool:
    if not old.data or old.data == without_home(given):
        return False
    return is_its_data(old, fingerprints_at(Path(given), old.design.classes))


def _with_other_data(record: Record, given: str | None) -> Record:
    design = record.design
    if design.digits and set(DIGITS) <= set(design.classes):
        return replace(record, data=None, held_out="")
    if not given:
        return record  # loading it will say that it is gone
    data = load_data(given, design.digits, None, record.seed, design.shape)
    classes = tuple(dict.fromkeys(design.classes + data.train.classes))
    record = replace(record, design=replace(design, classes=classes), lost_data=True)
    return replace(record, data=without_home(given), held_out=data.held_out, image_size=None)


def _gone(path: str) -> bool:
    return not Path(path).expanduser().exists()

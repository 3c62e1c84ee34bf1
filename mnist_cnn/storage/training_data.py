"""Finding the data that a saved model was trained on, split as it was then."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Dataset
from mnist_cnn.data.sources import load_data, with_own
from mnist_cnn.errors import InputError
from mnist_cnn.storage.record import Record


def usual_data(record: Record, with_new_classes: bool = False) -> Dataset:
    """Without the user's own examples. The data may have gained a class since then."""
    source, design = record.data, record.design
    if source and not Path(source).expanduser().exists():
        raise InputError(f"{source}: this model's data is gone; give its new place as `data`")
    data = load_data(
        source,
        design.digits,
        record.image_size,
        record.seed,
        design.shape,
        record.held_out,
        design.classes,
    )
    added = tuple(name for name in data.train.classes if name not in design.classes)
    if data.train.shape != design.shape or added == data.train.classes:
        raise InputError(f"{source}: its picture size or classes differ from the saved model's")
    if with_new_classes or not added:
        return data.relabelled(design.classes + added)
    train, test = data.train.only(design.classes), data.test.only(design.classes)
    return replace(data, train=train, test=test, notes=(*data.notes, left_out(added)))


def all_data(record: Record, with_new_classes: bool = False) -> Dataset:
    data = usual_data(record, with_new_classes)
    return with_own(data, record.own_data) if record.own_data else data


def is_its_data(record: Record, fingerprints: np.ndarray) -> bool:
    """Whether pictures with these fingerprints are the model's data, wherever that now is."""
    remembered = (record.held_out or record.known_by).split()
    return np.isin(remembered, fingerprints).sum() > len(remembered) / 2


def left_out(classes: tuple[str, ...]) -> str:
    return f"Left out, because the model has not learned them: {', '.join(classes)}."

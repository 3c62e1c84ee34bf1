"""From a checkpoint of any kind to a model and its weights."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import tensorflow.compat.v1 as tf

from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import Weights
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import ORIGINAL, lecture_is_edited
from mnist_cnn.storage import known_photos
from mnist_cnn.storage.finding import Checkpoint, between_saves, find_checkpoint
from mnist_cnn.storage.graph import stored_network
from mnist_cnn.storage.importer import import_weights
from mnist_cnn.storage.record import Record
from mnist_cnn.storage.weights import read_weights

OPTIMISER_STATE = re.compile(r"^train/|^global_step$|/(Adam|Momentum)(_1)?$")


class SavedModel(NamedTuple):
    checkpoint: Checkpoint  # a newer one, if a run has saved since it was found
    record: Record
    model: Model
    weights: Weights
    known: known_photos.KnownPhotos | None  # only a model of photos has them


def load(checkpoint: Checkpoint) -> SavedModel:
    def read() -> tuple[Checkpoint, Weights, bytes, bytes]:
        latest = find_checkpoint(checkpoint.named)
        graph = _checked_file(latest.prefix, "graph", latest.record.graph)
        features = _checked_file(latest.prefix, "features.npz", latest.record.features)
        return latest, read_weights(latest.prefix), graph, features

    try:
        checkpoint, weights, graph, features = between_saves(checkpoint.named, read)
        record = checkpoint.record
        if not record.recipe:  # another program saved it
            model, weights = Model(record.design, network=ORIGINAL), import_weights(weights)
        elif not record.graph:
            model = _model_of_format_1(record.design, weights)
        else:
            model = Model(record.design, network=stored_network(graph))
        check_fit(model.variables, weights)
        known = known_photos.from_bytes(features) if features else None
    except ValueError as error:  # ours, or TensorFlow's about a graph that makes no sense
        cause = str(error).partition("\n")[0]
        raise InputError(f"{checkpoint.prefix}: {cause}") from error
    return SavedModel(checkpoint, record, model, weights, known)


def _checked_file(prefix: Path, ending: str, sha256: str | None) -> bytes:
    """Nothing, if the record names no such file."""
    if not sha256:
        return b""
    file = Path(f"{prefix}.{ending}")
    content = file.read_bytes() if file.is_file() else b""
    if hashlib.sha256(content).hexdigest() != sha256:
        raise InputError(f"damaged checkpoint: its .{ending} file is missing, cut off or changed")
    return content


def check_fit(variables: dict[str, tf.Variable], weights: Weights) -> None:
    if problems := misfits(variables, weights):
        raise InputError(f"saved from another network: {'; '.join(problems[:4])}")


def misfits(variables: dict[str, tf.Variable], weights: Weights) -> list[str]:
    problems = []
    for name, variable in variables.items():
        if name not in weights:
            problems.append(f"it has no {name}")
        elif variable.shape != weights[name].shape:
            problems.append(f"its {name} is {[*weights[name].shape]}, not {[*variable.shape]}")
    for name in sorted(weights):
        if name not in variables and not OPTIMISER_STATE.search(name):
            problems.append(f"it holds {name}, which the network lacks")
    return problems


def _model_of_format_1(design: Design, weights: Weights) -> Model:
    """It has no graph. It may be from lecture.py as that is now, or as it was given."""
    if design.network != "lecture" or design.options or not lecture_is_edited():
        return Model(design)
    original = Model(design, network=ORIGINAL)
    try:
        edited = Model(design)
    except InputError:  # the edit is only half typed
        return original
    fitting = [model for model in (edited, original) if not misfits(model.variables, weights)]
    if len(fitting) < 2 or design != Design():
        return fitting[0] if fitting else edited

    sample = load_mnist().train.take(slice(2000))

    def accuracy(model: Model) -> float:
        with model.open_session(weights) as session:
            return model.accuracy(session, sample)

    return max(fitting, key=accuracy)  # weights do best in the network that they were trained in

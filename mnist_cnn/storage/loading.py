"""From a checkpoint of any kind to a model and its weights."""

import hashlib
import re
from pathlib import Path
from typing import NamedTuple

import tensorflow.compat.v1 as tf

from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import fill, open_session
from mnist_cnn.networks.source import ORIGINAL, lecture_is_edited
from mnist_cnn.storage.finding import Checkpoint, between_saves, find_checkpoint, folder_of
from mnist_cnn.storage.graph import stored_network
from mnist_cnn.storage.importer import import_weights
from mnist_cnn.storage.weights import Weights, read_weights

TRAINING_STATE = re.compile(r"^train/|^global_step$|/(Adam|Momentum)(_1)?$")


class Loaded(NamedTuple):
    checkpoint: Checkpoint  # a newer one, if a run has saved since it was found
    model: Model
    weights: Weights

    def open_session(self) -> tf.Session:
        session = open_session(self.model.graph)
        fill(session, self.model.variables, self.weights)
        return session


def load(checkpoint: Checkpoint) -> Loaded:
    named = checkpoint.named
    try:
        checkpoint, graph, weights = between_saves(folder_of(named), lambda: _read(named))
        design = checkpoint.record.design
        if not checkpoint.record.recipe:
            return Loaded(checkpoint, Model(design, network=ORIGINAL), import_weights(weights))
        if not graph:
            return _rebuilt(checkpoint, weights)
        model = Model(design, network=stored_network(graph))
        check_fit(model.variables, weights)
        return Loaded(checkpoint, model, weights)
    except ValueError as error:  # ours, or TensorFlow's about a graph that makes no sense
        cause = str(error).partition("\n")[0]
        raise InputError(f"{checkpoint.prefix}: {cause}") from error


def check_fit(variables: dict[str, tf.Variable], weights: Weights) -> None:
    problems = []
    for name, variable in variables.items():
        if name not in weights:
            problems.append(f"it has no {name}")
        elif variable.shape != weights[name].shape:
            problems.append(f"its {name} is {[*weights[name].shape]}, not {[*variable.shape]}")
    for name in sorted(weights):
        if name not in variables and not TRAINING_STATE.search(name):
            problems.append(f"it holds {name}, which the network lacks")
    if problems:
        raise InputError(f"saved from another network: {'; '.join(problems[:4])}")


def _read(named: Path) -> tuple[Checkpoint, bytes | None, Weights]:
    checkpoint, graph = find_checkpoint(named), None
    if checkpoint.record.graph:
        file = Path(f"{checkpoint.prefix}.graph")
        graph = file.read_bytes() if file.is_file() else b""
        if hashlib.sha256(graph).hexdigest() != checkpoint.record.graph:
            raise InputError(f"damaged checkpoint: {file.name} is missing, cut off or changed")
    return checkpoint, graph, read_weights(checkpoint.prefix)


def _rebuilt(checkpoint: Checkpoint, weights: Weights) -> Loaded:
    """Format 1 has no graph. It may be from lecture.py as that is now, or as it was given."""
    design = checkpoint.record.design
    from_lecture = design.network == "lecture" and not design.options
    fitting, problems = [], []
    for network in [None, ORIGINAL] if from_lecture and lecture_is_edited() else [None]:
        try:
            model = Model(design, network=network)
            check_fit(model.variables, weights)
            fitting.append(Loaded(checkpoint, model, weights))
        except InputError as error:
            problems.append(error)
    if not fitting:
        raise problems[0]
    if len(fitting) > 1 and design == Design():  # an edit such as tanh leaves the shapes alone
        return max(fitting, key=_accuracy_on_mnist)
    return fitting[0]


def _accuracy_on_mnist(loaded: Loaded) -> float:
    """Weights do best in the network that they were trained in."""
    with loaded.open_session() as session:
        return loaded.model.accuracy(session, load_mnist().train.take(slice(2000)))

"""Filling a graph's variables from a checkpoint: ours, or one from the lecture's original code."""

import re
import shutil
import tempfile
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.storage.finding import Checkpoint, files_of

Shapes = dict[str, list[int]]
OPTIMISER_SLOT = re.compile(r"/(Adam|Momentum|RMSProp|Adagrad|Adadelta|ExponentialMovingAverage)")


def restore(session: tf.Session, checkpoint: Checkpoint, variables: dict[str, tf.Variable]) -> None:
    # TensorFlow reads a path as a pattern, so it cannot open "run [1]". A copy has a plain name.
    with tempfile.TemporaryDirectory() as folder:
        copy = str(Path(folder, "model"))
        for file in files_of(checkpoint.prefix):
            shutil.copyfile(file, copy + file.name.removeprefix(checkpoint.prefix.name))
        try:
            reader = tf.train.load_checkpoint(copy)
            wanted = {name: variable.shape.as_list() for name, variable in variables.items()}
            names = _match(checkpoint, reader.get_variable_to_shape_map(), wanted)
            values = [reader.get_tensor(name) for name in names]
        except InputError:
            raise
        except (tf.errors.OpError, RuntimeError, ValueError, IndexError) as error:
            problem = "damaged checkpoint: a file is missing, cut off or changed"
            raise InputError(f"{checkpoint.prefix}: {problem}") from error
    fill(session, variables, values)


def fill(session: tf.Session, variables: dict[str, tf.Variable], values: list[np.ndarray]) -> None:
    """Feed each value to its variable's initialiser, in place of a random start."""
    assignments = [variable.initializer for variable in variables.values()]
    session.run(assignments, {op.inputs[1]: v for op, v in zip(assignments, values, strict=True)})


def _match(checkpoint: Checkpoint, stored: Shapes, wanted: Shapes) -> list[str]:
    """The stored name of each wanted variable."""
    if checkpoint.record.recipe:
        if differences := [
            f"{name} is {stored.get(name, 'absent')}, not {shape}"
            for name, shape in wanted.items()
            if stored.get(name) != shape
        ]:
            raise InputError(f"{checkpoint.prefix}: another network: {'; '.join(differences)}")
        return list(wanted)

    if {"output/biases", "F6/biases"} & set(stored):  # ours: shapes cannot tell variants apart
        raise InputError(
            f"{checkpoint.prefix}: its record {checkpoint.prefix.name}.json is missing"
        )
    return _match_by_shape(checkpoint, stored, list(wanted.values()))


def _match_by_shape(checkpoint: Checkpoint, stored: Shapes, wanted: list[list[int]]) -> list[str]:
    """The lecture leaves its variables unnamed, so TensorFlow numbers them in order of creation."""
    names = sorted((n for n in stored if stored[n] and not OPTIMISER_SLOT.search(n)), key=_numbers)
    missing = [shape for shape in wanted if shape not in stored.values()]
    # A leftover softmax model is harmless. Any other variable means a layer that we would skip.
    others = [stored[name] for name in names if stored[name] not in [*wanted, [784, 10]]]
    if missing or others:
        raise InputError(f"{checkpoint.prefix}: another network: it has {others}, lacks {missing}")

    chosen = []
    for weights_shape, biases_shape in zip(wanted[::2], wanted[1::2], strict=True):
        weights = [name for name in names if stored[name] == weights_shape][-1]  # built last
        biases = [name for name in names if stored[name] == biases_shape]
        scope, later = weights.rpartition("/")[0], names[names.index(weights) :]
        own = [name for name in biases if name in later and name.rpartition("/")[0] == scope]
        chosen += [weights, own[0] if own else biases[-1]]
    return chosen


def _numbers(name: str) -> list[int]:
    """conv1_1/Variable_10 gives [1, 10]: the suffixes that TensorFlow adds to repeated names."""
    suffixes = (re.search(r"_(\d+)$", part) for part in name.split("/"))
    return [int(suffix[1]) if suffix else 0 for suffix in suffixes]

"""Trying a network on a few pictures before it trains, so that it does what its code says."""

import ast
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks.describing import activations, operations_for
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import open_session
from mnist_cnn.networks.source import students_line
from mnist_cnn.storage.graph import ARITHMETIC

Faults = Iterator[tuple[tf.Operation, str]]  # the operation that is to blame, and the cure
RANDOM = ("RandomUniform", "RandomStandardNormal", "TruncatedNormal")
DROPOUT = "use dropout(x, keep_prob) from mnist_cnn.networks.layers"
NORMALISE = "use normalise(x) from mnist_cnn.networks.layers"
IN_TRAINING = "use tf.where(is_training(), changed, x)"
# Keras switches these on inside its own `fit`, which we never call.
KERAS_ONLY_IN_FIT = {
    r"\w*Dropout\w*": DROPOUT,
    r"BatchNormalization": NORMALISE,
    r"GaussianNoise|Random(Flip|Rotation|Zoom|Translation|Crop|Contrast|Brightness)": IN_TRAINING,
    r"\w+_regularizer": "give regularizer= to tf.get_variable",
}


def try_out(model: Model, file: Path) -> None:
    """Raises InputError with the student's own line, and the cure."""
    _check_keras(file, seen=set())
    with open_session(model.graph, optimise=False) as session:
        for operation, cure in chain(_faults_in_graph(model), _faults_in_use(model, session)):
            raise InputError(f"{students_line(file, operation.traceback)}: {cure}")


def _faults_in_graph(model: Model) -> Faults:
    operations = operations_for(model.logits.op)
    for one in operations:
        if one.type in ("If", "StatelessIf", "Switch"):
            yield one, "tf.cond cannot be saved with a model; use tf.where"
        if one.type not in (*ARITHMETIC, "VarHandleOp", "ReadVariableOp"):
            yield one, f"{one.type} cannot be saved: a model may hold only arithmetic"
        if one.type == "Placeholder" and one not in (model.x.op, model.keep_prob.op):
            yield one, "nothing will feed this placeholder; use keep_prob, or is_training()"
    if not any(one.trainable and one.op in operations for one in model.variables.values()):
        yield model.logits.op, "no variable leads to these scores; add a dense layer"


def _faults_in_use(model: Model, session: tf.Session) -> Faults:
    """Change one thing at a time, and see whether the scores change when they should not."""
    session.run([variable.initializer for variable in model.variables.values()])
    pictures = np.random.default_rng(0).random((5, model.x.shape[1]), np.float32)
    for count in (2, 3):
        feed = {model.x: pictures[:count], model.keep_prob: 1.0}
        try:
            if len(session.run(model.logits, feed)) != count:
                yield model.logits.op, "there must be one row of scores for each picture"
        except tf.errors.InvalidArgumentError as error:
            cure = "this works for only one batch size; write -1 for the number of pictures"
            yield error.op or model.logits.op, cure

    operations = operations_for(model.logits.op)
    random = [one.outputs[0] for one in operations if one.type in RANDOM]
    feed |= dict(zip(random, session.run(random, feed), strict=True))  # from now on, they are fixed
    scores = session.run(model.logits, feed)
    for tensor in random:
        drawn_anew = {other: value for other, value in feed.items() if other is not tensor}
        if _differ(scores, session.run(model.logits, drawn_anew)):
            yield tensor.op, f"this stays random in prediction; {DROPOUT}, or {IN_TRAINING}"

    at_half = session.run(model.logits, feed | {model.keep_prob: 0.5})
    if not _differ(scores[0], scores[1]) and _differ(at_half[0], at_half[1]):
        user = next(one for one in operations if one in model.keep_prob.consumers())
        yield user, "with keep_prob at 1 this drops everything; write rate=1 - keep_prob"

    other_feed = feed | {model.x: pictures[[0, 3, 4]]}  # the same first picture, in another batch
    if _differ(scores[0], session.run(model.logits, other_feed)[0]):
        for tensor in [*activations(model), model.logits]:
            if _differ(session.run(tensor, feed)[0], session.run(tensor, other_feed)[0]):
                yield tensor.op, f"this depends on the other pictures in its batch; {NORMALISE}"


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(np.abs(first - second).max() > 1e-4 * np.abs(first).max())


def _check_keras(file: Path, seen: set[Path]) -> None:
    """A layer that is switched off leaves no trace in the graph, so this reads the code."""
    seen.add(file)
    source = file.read_bytes()
    for node in ast.walk(ast.parse(source)):
        fields = (getattr(node, field, "") for field in ("attr", "id", "arg", "name", "module"))
        name = next(filter(None, fields), "")
        is_import = isinstance(node, ast.alias | ast.ImportFrom)
        if is_import and (beside := file.with_name(f"{name}.py")).is_file() and beside not in seen:
            _check_keras(beside, seen)
        is_in_use = b"keras" in source and (not is_import or getattr(node, "asname", None))
        for pattern, cure in KERAS_ONLY_IN_FIT.items():
            if is_in_use and re.fullmatch(pattern, name):
                place = f"{file}, line {getattr(node, 'lineno', 1)}"
                raise InputError(f"{place}: Keras's {name} would never switch on here; {cure}")

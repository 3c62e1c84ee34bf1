"""Trying a network on a few pictures before it trains, so that it does what its code says."""

import ast
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import Weights, fill, open_session
from mnist_cnn.graphs.walking import operations_for, producer
from mnist_cnn.networks.describing import ACTIVATIONS, activations
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import students_line
from mnist_cnn.storage.graph import ARITHMETIC

Faults = Iterator[tuple[tf.Operation, str]]  # the operation that is to blame, and the cure
RANDOM = ("RandomUniform", "RandomStandardNormal", "TruncatedNormal")
DROPOUT = "use dropout(x, keep_prob) from mnist_cnn.networks.layers"
NORMALISE = "use normalise(x) from mnist_cnn.networks.layers"
IN_TRAINING = "use tf.where(is_training(), changed, x)"
# Keras switches these on inside its own `fit`, which we never call. Each is a part of a name.
KERAS_ONLY_IN_FIT = {
    "Dropout": DROPOUT,
    "BatchNormalization": NORMALISE,
    "GaussianNoise": IN_TRAINING,
    **{
        f"Random{change}": IN_TRAINING
        for change in "Flip Rotation Zoom Translation Crop Contrast Brightness".split()
    },
    "_regularizer": "give regularizer= to tf.get_variable",
}


def try_out(model: Model, file: Path, pretrained: Weights) -> None:
    """Raises InputError with the student's own line, and the cure."""
    for source in _with_its_imports(file):
        _check_keras(source)
    with open_session(model.graph, optimise=False) as session:
        faults = chain(_faults_in_graph(model), _faults_in_use(model, session, pretrained))
        for operation, cure in faults:
            raise InputError(f"{students_line(file, operation.traceback)}: {cure}")


def _faults_in_graph(model: Model) -> Faults:
    operations = operations_for(model.logits.op)
    for operation in operations:
        if operation.type in ("If", "StatelessIf", "Switch"):
            yield operation, "tf.cond cannot be saved with a model; use tf.where"
        if operation.type not in (*ARITHMETIC, "VarHandleOp", "ReadVariableOp"):
            yield operation, f"{operation.type} cannot be saved: a model may hold only arithmetic"
        if operation.type == "Placeholder" and operation not in (model.x.op, model.keep_prob.op):
            yield operation, "nothing will feed this placeholder; use keep_prob, or is_training()"
    learning = {variable.op for variable in model.variables.values() if variable.trainable}
    if learning.isdisjoint(operations):
        yield model.logits.op, "no variable leads to these scores; add a dense layer"
    last = producer(model.logits)
    if last.type in ACTIVATIONS:
        yield last, f"{last.type} on the scores holds learning back; use activation=tf.identity"


def _faults_in_use(model: Model, session: tf.Session, pretrained: Weights) -> Faults:
    fill(session, {name: model.variables[name] for name in pretrained}, pretrained)
    own = {name: variable for name, variable in model.variables.items() if name not in pretrained}
    session.run([variable.initializer for variable in own.values()])
    rng = np.random.default_rng(0)
    pictures = rng.random((5, model.x.shape[1]), np.float32)
    yield from _faults_of_shape(model, session, pictures)
    yield from _faults_at_the_start(model, session, pictures)

    # A layer of zeros would hide every fault before it, so give those weights other values.
    starts = session.run({name: variable for name, variable in own.items() if variable.trainable})
    zeros = {name: own[name] for name, start in starts.items() if not start.any()}
    fill(session, zeros, {name: rng.normal(0, 0.1, starts[name].shape) for name in zeros})
    yield from _faults_in_prediction(model, session, pictures)


def _faults_of_shape(model: Model, session: tf.Session, pictures: np.ndarray) -> Faults:
    for count in (2, 3):
        try:
            scores = session.run(model.logits, {model.x: pictures[:count], model.keep_prob: 1.0})
        except tf.errors.InvalidArgumentError as error:
            cure = "this works for only one batch size; write -1 for the number of pictures"
            yield error.op or model.logits.op, cure
        else:
            if len(scores) != count:
                yield model.logits.op, "there must be one row of scores for each picture"


def _faults_at_the_start(model: Model, session: tf.Session, pictures: np.ndarray) -> Faults:
    """One layer of zeros can learn, if it is the last. With two, no gradient reaches either."""
    all_weights = [variable for variable in model.variables.values() if variable.shape.rank > 1]
    weights = [variable for variable in all_weights if variable.trainable]
    zeros = [variable for variable in weights if not session.run(variable).any()]
    if not zeros or zeros == weights[-1:]:
        return
    with model.graph.as_default():
        gradients = tf.gradients(model.logits[:, 0], weights, unconnected_gradients="zero")
    feed_dict = {model.x: pictures, model.keep_prob: 0.9, model.training: True}
    if not any(gradient.any() for gradient in session.run(gradients, feed_dict)):
        yield zeros[0].op, "these weights start at zero, so they never learn; start them at random"


def _faults_in_prediction(model: Model, session: tf.Session, pictures: np.ndarray) -> Faults:
    """Change one thing at a time, and see whether the scores change when they should not."""
    operations = operations_for(model.logits.op)
    random = [operation.outputs[0] for operation in operations if operation.type in RANDOM]
    feed = {model.x: pictures[:3], model.keep_prob: 1.0}
    feed |= dict(zip(random, session.run(random, feed), strict=True))  # from now on, they are fixed
    scores = session.run(model.logits, feed)
    for tensor in random:
        drawn_anew = {other: value for other, value in feed.items() if other is not tensor}
        if _differ(scores, session.run(model.logits, drawn_anew)):
            yield tensor.op, f"this stays random in prediction; {DROPOUT}, or {IN_TRAINING}"

    if not _differ(scores[0], scores[1]):
        at_half = session.run(model.logits, feed | {model.keep_prob: 0.5})
        if _differ(at_half[0], at_half[1]):
            user = next(step for step in operations if step in model.keep_prob.consumers())
            yield user, "with keep_prob at 1 this drops everything; write rate=1 - keep_prob"

    other_feed = feed | {model.x: pictures[[0, 3, 4]]}  # the same first picture, in another batch
    if _differ(scores[0], session.run(model.logits, other_feed)[0]):
        for tensor in [*activations(model), model.logits]:
            if _differ(session.run(tensor, feed)[0], session.run(tensor, other_feed)[0]):
                yield tensor.op, f"this depends on the other pictures in its batch; {NORMALISE}"


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    """By more than rounding would explain, even on a GPU."""
    return bool(np.abs(first - second).max() > 1e-4 * np.abs(first).max())


def _with_its_imports(file: Path) -> list[Path]:
    """A source file, the files beside it that it imports, and those that they import."""
    files = [file]
    for source in files:  # the list grows as we go through it
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.alias | ast.ImportFrom):
                module = node.name if isinstance(node, ast.alias) else node.module
                beside = file.with_name(f"{module}.py")
                if beside.is_file() and beside not in files:
                    files.append(beside)
    return files


def _check_keras(file: Path) -> None:
    """A layer that is switched off leaves no trace in the graph, so this reads the code."""
    source = file.read_bytes()
    if b"keras" not in source:
        return
    for node in ast.walk(ast.parse(source)):
        name = _name_in_use(node)
        for part, cure in KERAS_ONLY_IN_FIT.items():
            if part in name:
                place = f"{file}, line {getattr(node, 'lineno', 1)}"
                raise InputError(f"{place}: Keras's {name} would never switch on here; {cure}")


def _name_in_use(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):  # layers.Dropout
        return node.attr
    if isinstance(node, ast.Name):  # Dropout
        return node.id
    if isinstance(node, ast.keyword):  # kernel_regularizer=
        return node.arg or ""
    if isinstance(node, ast.alias) and node.asname:  # import Dropout as Drop
        return node.name
    return ""

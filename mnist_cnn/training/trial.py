"""Trying a network on a few pictures before it trains, so that it does what its code says."""

import ast
import re
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import students_line
from mnist_cnn.networks.walking import has_a_row_per_picture, operations_for
from mnist_cnn.storage.graph import ARITHMETIC

Operations = list[tf.Operation]
Feed = dict[tf.Tensor, Any]
RANDOM = ("RandomUniform", "RandomStandardNormal", "TruncatedNormal")
VARIABLES = ("VarHandleOp", "ReadVariableOp")
# Keras switches these on inside its own `fit`, which we never call.
KERAS_ONLY_IN_FIT = {
    r"\w*Dropout\w*": "use dropout(x, keep_prob) from mnist_cnn.networks.layers",
    r"BatchNormalization": "use normalise(x) from mnist_cnn.networks.layers",
    r"GaussianNoise|Random(Flip|Rotation|Zoom|Translation|Crop|Contrast|Brightness)": (
        "use tf.where(is_training(), changed, x)"
    ),
    r"\w+_regularizer": "give regularizer= to tf.get_variable",
}


class Fault(Exception):
    """Something wrong with a network, and the operation that is to blame."""

    def __init__(self, operation: tf.Operation, problem: str) -> None:
        self.operation, self.problem = operation, problem


def try_out(model: Model, file: Path) -> None:
    """Raises InputError with the student's own line, and the cure."""
    _check_keras(file)
    operations = operations_for(model.logits.op)
    config = tf.ConfigProto(gpu_options={"allow_growth": True})
    config.graph_options.rewrite_options.disable_meta_optimizer = True  # not worth it for so little
    try:
        _check_operations(model, operations)
        with tf.Session(graph=model.graph, config=config) as session:
            session.run([variable.initializer for variable in model.variables.values()])
            # The pictures are noise, so that no two are alike.
            pictures = np.random.default_rng(0).random((5, model.x.shape[1]), np.float32)
            feed = {model.x: pictures[:3], model.keep_prob: 1.0}
            _check_batch_sizes(model, session, feed)
            feed |= _check_randomness(model, session, feed, operations)
            _check_keep_prob(model, session, feed, operations)
            _check_company(model, session, feed, operations, pictures[[0, 3, 4]])
    except Fault as fault:
        place = students_line(file, fault.operation.traceback)
        raise InputError(f"{place}: {fault.problem}") from None


def _check_operations(model: Model, operations: Operations) -> None:
    for one in operations:
        if one.type in ("If", "StatelessIf", "Switch"):
            raise Fault(one, "tf.cond cannot be saved with a model; use tf.where")
        if one.type not in (*ARITHMETIC, *VARIABLES):
            raise Fault(one, f"{one.type} cannot be saved: a model may hold only arithmetic")
        if one.type == "Placeholder" and one not in (model.x.op, model.keep_prob.op):
            raise Fault(one, "nothing will feed this placeholder; use keep_prob, or is_training()")
    if not any(one.trainable and one.op in operations for one in model.variables.values()):
        raise Fault(model.logits.op, "no variable leads to these scores; add a dense layer")


def _check_batch_sizes(model: Model, session: tf.Session, feed: Feed) -> None:
    problem = "this works for only one batch size; write -1 for the number of pictures"
    for count in (2, 3):
        try:
            scores = session.run(model.logits, feed | {model.x: feed[model.x][:count]})
        except tf.errors.InvalidArgumentError as error:
            raise Fault(error.op or model.logits.op, problem) from error
        if len(scores) != count:
            raise Fault(model.logits.op, "there must be one row of scores for each picture")


def _check_randomness(
    model: Model, session: tf.Session, feed: Feed, operations: Operations
) -> Feed:
    """Fix all the random numbers, and draw each anew in turn. Returns the fixed ones."""
    tensors = [one.outputs[0] for one in operations if one.type in RANDOM]
    fixed = dict(zip(tensors, session.run(tensors, feed), strict=True))
    scores = session.run(model.logits, feed | fixed)
    for tensor in tensors:
        others = {other: value for other, value in fixed.items() if other is not tensor}
        if _differ(scores, session.run(model.logits, feed | others)):
            cure = "use dropout(x, keep_prob), or tf.where(is_training(), noisy, x)"
            raise Fault(tensor.op, f"this stays random in prediction; {cure}")
    return fixed


def _check_keep_prob(model: Model, session: tf.Session, feed: Feed, operations: Operations) -> None:
    """With rate=keep_prob, keeping everything drops everything, and all pictures score alike."""
    users = [one for one in operations if one in model.keep_prob.consumers()]
    at_one, at_half = (session.run(model.logits, feed | {model.keep_prob: p}) for p in (1, 0.5))
    if users and not _differ(at_one[0], at_one[1]) and _differ(at_half[0], at_half[1]):
        raise Fault(users[0], "with keep_prob at 1 this drops everything; write rate=1 - keep_prob")


def _check_company(
    model: Model, session: tf.Session, feed: Feed, operations: Operations, others: np.ndarray
) -> None:
    """`others` is another batch with the same first picture, whose results must not change."""
    other_feed = feed | {model.x: others}
    if not _differ(*(session.run(model.logits, one)[0] for one in (feed, other_feed))):
        return
    tensors = [
        tensor for one in operations for tensor in one.outputs if has_a_row_per_picture(tensor)
    ]
    results = zip(
        tensors, session.run(tensors, feed), session.run(tensors, other_feed), strict=True
    )
    culprit = next((tensor for tensor, a, b in results if _differ(a[0], b[0])), model.logits)
    problem = "an answer here depends on the other pictures in its batch"
    raise Fault(culprit.op, f"{problem}; use normalise(x) from mnist_cnn.networks.layers")


def _differ(first: np.ndarray, second: np.ndarray) -> bool:
    return bool(np.abs(first - second).max() > 1e-4 * np.abs(first).max())


def _check_keras(file: Path, seen: tuple[Path, ...] = ()) -> None:
    """A layer that is switched off leaves no trace in the graph, so this reads the code."""
    source = file.read_bytes()
    for node in ast.walk(ast.parse(source)):
        names = [
            getattr(node, field, None) or "" for field in ("attr", "id", "arg", "name", "module")
        ]
        for name in names:
            is_import = isinstance(node, ast.alias | ast.ImportFrom)
            beside = file.with_name(f"{name}.py")
            if is_import and beside.is_file() and beside not in (file, *seen):
                _check_keras(beside, (file, *seen))
            for pattern, cure in KERAS_ONLY_IN_FIT.items() if b"keras" in source else ():
                if re.fullmatch(pattern, name) and (not is_import or getattr(node, "asname", None)):
                    raise InputError(
                        f"{file}, line {getattr(node, 'lineno', 1)}:"
                        f" Keras's {name} would never switch on here; {cure}"
                    )

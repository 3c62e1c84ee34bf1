"""From a design to the Python function that builds its network."""

import importlib
import runpy
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks import variants
from mnist_cnn.networks.design import Design
from mnist_cnn.settings import LAYER_DEFAULTS, NETWORKS

Network = Callable[[tf.Tensor, int, tf.Tensor], tf.Tensor]  # image, classes, keep_prob → scores

# The lecture's network as it was given, whatever has been done to lecture.py since.
ORIGINAL: Network = partial(variants.network, **LAYER_DEFAULTS)


def network_of(design: Design) -> Network:
    if design.options:
        return partial(ORIGINAL, **design.options)
    if not file_of(design).is_file():
        raise InputError(f"{design.network}: no such network file")
    return partial(_from_file, file_of(design))


def file_of(design: Design) -> Path:
    if design.network in NETWORKS:
        return Path(__file__).with_name(f"{design.network}.py")
    return Path(design.network).expanduser()


def students_line(file: Path, frames: Iterable[traceback.FrameSummary]) -> str:
    """The innermost line that is in the network's file, or in one of the student's beside it."""
    place, is_inside = str(file), False
    for frame in frames:
        other = Path(frame.filename)
        is_inside |= other == file
        is_beside = other.parent == file.resolve().parent != Path(__file__).resolve().parent
        if other == file or (is_inside and is_beside):
            place = f"{other}, line {frame.lineno}"
    return place


@contextmanager
def _importing_from(folder: Path) -> Iterator[None]:
    """Let a network import the files beside it. They are read afresh each time, as it is."""
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path.pop()
        sys.dont_write_bytecode = wrote_bytecode
        for name in set(sys.modules) - before:
            file = vars(sys.modules[name] or sys).get("__file__")
            if file and Path(file).parent == folder and not name.startswith("mnist_cnn."):
                del sys.modules[name]


def lecture_is_edited() -> bool:
    def graph_of(network: Network) -> tf.GraphDef:
        with tf.Graph().as_default() as graph:
            tf.placeholder(tf.bool, [], name="training")
            network(tf.placeholder(tf.float32, [None, 28, 28, 1]), 10, tf.placeholder(tf.float32))
        return graph.as_graph_def()

    try:
        return graph_of(network_of(Design())) != graph_of(ORIGINAL)
    except InputError:  # edited so that it no longer builds
        return True


def _from_file(file: Path, image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    """Students edit these files, so a mistake in one is reported with its line."""
    try:
        with _importing_from(file.resolve().parent):
            names = runpy.run_path(str(file))
            if "network" not in names:
                raise InputError("it must define network(image, classes, keep_prob)")
            scores = names["network"](image, classes, keep_prob)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        place = students_line(file, traceback.extract_tb(error.__traceback__))
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{place}: {type(error).__name__}: {cause}") from error

    if not tf.is_tensor(scores) or scores.shape[1:] != [classes]:
        found = scores.shape if tf.is_tensor(scores) else scores
        raise InputError(f"{file}: network() must return scores of [n, {classes}], not {found}")
    if scores.op.type == "Softmax":
        raise InputError(f"{file}: return the scores from before softmax; the loss applies it")
    return scores

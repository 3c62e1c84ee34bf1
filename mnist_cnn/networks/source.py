"""From a design to the Python function that builds its network."""

import runpy
import traceback
from collections.abc import Callable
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
    if design.network in NETWORKS:
        return partial(_from_file, Path(__file__).with_name(f"{design.network}.py"))
    if not Path(design.network).expanduser().is_file():
        raise InputError(f"{design.network}: no such network file")
    return partial(_from_file, Path(design.network).expanduser())


def lecture_is_edited() -> bool:
    def graph_of(network: Network) -> tf.GraphDef:
        with tf.Graph().as_default() as graph:
            network(tf.placeholder(tf.float32, [None, 28, 28, 1]), 10, tf.placeholder(tf.float32))
        return graph.as_graph_def()

    try:
        return graph_of(network_of(Design())) != graph_of(ORIGINAL)
    except InputError:  # edited so that it no longer builds
        return True


def _from_file(file: Path, image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
    """Students edit these files, so a mistake in one is reported with its line."""
    try:
        names = runpy.run_path(str(file))
        if "network" not in names:
            raise InputError("it must define network(image, classes, keep_prob)")
        scores = names["network"](image, classes, keep_prob)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    except SyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.msg}") from error
    except Exception as error:
        place = str(file)
        for frame in traceback.extract_tb(error.__traceback__):
            if frame.filename == str(file):
                place = f"{file}, line {frame.lineno}"
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"{place}: {type(error).__name__}: {cause}") from error

    if not tf.is_tensor(scores) or scores.shape[1:] != [classes]:
        found = scores.shape if tf.is_tensor(scores) else scores
        raise InputError(f"{file}: network() must return scores of [n, {classes}], not {found}")
    if scores.op.type == "Softmax":
        raise InputError(f"{file}: return the scores from before softmax; the loss applies it")
    return scores

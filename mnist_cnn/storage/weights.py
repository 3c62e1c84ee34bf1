"""TensorFlow's own checkpoint files. It handles them only in a plain folder, and Python copies."""

import shutil
from pathlib import Path

import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.files import plain_folder, with_retries
from mnist_cnn.graphs.sessions import Weights
from mnist_cnn.storage.finding import files_of


def write_weights(prefix: Path, saver: tf.train.Saver, session: tf.Session) -> None:
    with plain_folder() as folder, session.graph.as_default():
        try:
            saver.save(session, f"{folder}/model", write_meta_graph=False, write_state=False)
        except tf.errors.OpError as error:
            cause = error.message.split("\n\t")[0].rpartition("; ")[2].strip().splitlines()[-1]
            raise InputError(f"cannot save in {Path(folder).parent}: {cause}") from error
        _copy(Path(folder, "model"), prefix)


def read_weights(prefix: Path) -> Weights:
    with plain_folder() as folder:
        _copy(prefix, Path(folder, "model"))
        weights = _read(f"{folder}/model")
    if weights is None:
        raise InputError("damaged checkpoint: a file is missing, cut off or changed")
    return weights


def _read(prefix: str) -> Weights | None:
    """The reader keeps its files open while it exists. Not even an error may carry it out."""
    try:
        reader = tf.train.load_checkpoint(prefix)
        return {name: reader.get_tensor(name) for name in reader.get_variable_to_shape_map()}
    except tf.errors.ResourceExhaustedError as error:
        raise MemoryError from error
    except (tf.errors.OpError, RuntimeError, ValueError, IndexError):
        return None


def _copy(source: Path, target: Path) -> None:
    for file in files_of(source):
        with_retries(shutil.copyfile)(file, f"{target}{file.name.removeprefix(source.name)}")

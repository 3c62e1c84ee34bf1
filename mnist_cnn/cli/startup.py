"""Importing TensorFlow quietly, once the arguments have been checked."""

import gc
import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from mnist_cnn.cli.console import note
from mnist_cnn.networks.design import Design
from mnist_cnn.storage.finding import Checkpoint

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

# TensorFlow tries to load this, and with it all of Keras. Marked as missing for that moment, it is
# passed over. Keras still loads when something asks for it.
KERAS = "keras.src.optimizers"


def import_tensorflow() -> None:
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if "tensorflow" in sys.modules:
        return
    sys.modules[KERAS] = None  # type: ignore[assignment]
    gc.disable()  # the import makes millions of objects, none of them garbage
    try:
        with silenced(show_on_failure=True):
            importlib.import_module("tensorflow.compat.v1")
    except Exception as error:
        raise ImportError(f"TensorFlow: {' '.join(str(error).split())}") from error
    finally:
        del sys.modules[KERAS]
        gc.freeze()
        gc.enable()


@contextmanager
def silenced(show_on_failure: bool = False) -> Iterator[None]:
    """Some native log lines obey no log level, so catch them where they are written."""
    with tempfile.TemporaryFile() as log:
        terminal = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            yield
        except Exception:
            log.seek(0)
            os.write(terminal, log.read() if show_on_failure else b"")
            raise
        finally:
            os.dup2(terminal, 2)
            os.close(terminal)


def load_predictor(checkpoint: Checkpoint) -> "Predictor":
    import_tensorflow()
    from mnist_cnn.reading.predictor import Predictor

    predictor = Predictor(checkpoint)
    note(f"Using {predictor.checkpoint}.")
    if checkpoint.record.data:
        note(preparation(predictor.design))
    return predictor


def preparation(design: Design) -> str:
    if design.digits:
        return "Pictures are prepared as handwritten digits: ink found, split and centred."
    height, width, channels = design.shape
    size = f"{width}x{height} {'grey' if channels == 1 else 'colour'}"
    return f"Pictures are only resized, to {size}. (For handwritten digits, train with --digits.)"

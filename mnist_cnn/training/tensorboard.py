"""A run's graph and curves, in the form that TensorBoard shows."""

import time
from pathlib import Path

import tensorflow.compat.v1 as tf

from mnist_cnn.files import patiently, plain_folder
from mnist_cnn.storage.curves import Point


class Board:
    """TensorFlow writes the events in a plain folder, and Python passes on whatever is new."""

    def __init__(self, folder: Path, graph: tf.Graph) -> None:
        self.folder = folder / "tensorboard" / time.strftime("%Y-%m-%d_%H-%M-%S")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file = self.folder / f"events.out.tfevents.{time.time_ns()}"
        self._plain = plain_folder()
        self._rows = self._bytes = 0
        with graph.as_default():
            self._writer = tf.summary.FileWriter(self._plain.name, graph)

    def catch_up(self, curves: list[Point]) -> None:
        for row in curves[self._rows :]:
            summary = tf.Summary()
            for name, value in row._asdict().items():
                if name != "step" and value is not None:
                    summary.value.add(tag=name, simple_value=value)
            self._writer.add_summary(summary, row.step)
        self._rows = len(curves)
        self._writer.flush()
        self._pass_on()

    def close(self) -> None:
        self._writer.close()
        self._pass_on()
        self._plain.cleanup()

    @patiently
    def _pass_on(self) -> None:
        (events,) = Path(self._plain.name).iterdir()
        with self._file.open("ab") as file:
            self._bytes += file.write(events.read_bytes()[self._bytes :])

"""A run's graph and curves, in the form that TensorBoard shows."""

import time
from pathlib import Path

import tensorflow.compat.v1 as tf

from mnist_cnn.files import plain_folder, with_retries
from mnist_cnn.storage.curves import Point


class EventWriter:
    """TensorFlow writes the events in a plain folder, and Python passes on whatever is new."""

    def __init__(self, folder: Path, graph: tf.Graph, earlier: list[Point]) -> None:
        self.folder = folder / "tensorboard" / time.strftime("%Y-%m-%d_%H-%M-%S")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._file = self.folder / f"events.out.tfevents.{time.time_ns()}"
        self._plain = plain_folder()
        with graph.as_default():
            self._writer = tf.summary.FileWriter(self._plain.name, graph)
        for point in earlier:
            self.add(point)

    def add(self, point: Point) -> None:
        summary = tf.Summary()
        for name, value in point._asdict().items():
            if name != "step" and value is not None:
                summary.value.add(tag=name, simple_value=value)
        self._writer.add_summary(summary, point.step)
        self._writer.flush()
        (events,) = Path(self._plain.name).iterdir()
        with with_retries(lambda: self._file.open("ab"))() as file:
            file.write(events.read_bytes()[file.tell() :])

    def close(self) -> None:
        self._writer.close()
        self._plain.cleanup()

"""A run's graph and curves, in the form that TensorBoard shows."""

import time
from pathlib import Path

import tensorflow.compat.v1 as tf

from mnist_cnn.storage.curves import Step


class Board:
    def __init__(self, folder: Path, graph: tf.Graph) -> None:
        self.folder = folder / "tensorboard" / time.strftime("%Y-%m-%d_%H-%M-%S")
        self._written = 0
        with graph.as_default():
            self._writer = tf.summary.FileWriter(str(self.folder), graph)

    def catch_up(self, curves: list[Step]) -> None:
        for row in curves[self._written :]:
            values = [
                tf.Summary.Value(tag=k, simple_value=getattr(row, k)) for k in row._fields[1:]
            ]
            self._writer.add_summary(tf.Summary(value=values), row.step)
            self._writer.flush()
        self._written = len(curves)

    def close(self) -> None:
        self._writer.close()

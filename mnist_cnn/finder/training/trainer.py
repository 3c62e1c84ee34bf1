"""Training the finder. It is the lecture's loop, with generated scenes in place of MNIST."""

import io
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import prefetched
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.network import network
from mnist_cnn.finder.training.loss import loss_of
from mnist_cnn.finder.training.targets import make_batch
from mnist_cnn.finder.weights import WEIGHTS, read_weights
from mnist_cnn.graphs.sessions import Weights, fill, open_session
from mnist_cnn.graphs.speed import faster_precision
from mnist_cnn.schedule import rate_at
from mnist_cnn.storage.curves import Point

BATCH = 200_000  # pixels: about eight scenes
WARM_UP = 0.03  # share of the steps
LONGEST_GRADIENT = 20.0
STATE = "training.npz"  # all that it needs to go on


class FinderTrainer:
    """A finder that `is_trained` already is only mended: its batch normalisation stays fixed."""

    def __init__(self, glyphs: Glyphs, seed: int, folder: Path, is_trained: bool) -> None:
        self.glyphs, self.seed, self.folder = glyphs, seed, folder
        example = make_batch(glyphs, 0, seed, 0)
        with tf.Graph().as_default() as graph:
            tf.set_random_seed(seed)
            self.inputs = {}  # the pictures, and each map that the network should give for them
            for name, values in example.items():
                channels = values.shape[3:]
                self.inputs[name] = tf.placeholder(tf.float32, [None, None, None, *channels])
            self.rate = tf.placeholder(tf.float32, [])
            maps = network(self.inputs["picture"], training=not is_trained)
            self.loss = loss_of(maps, self.inputs)
            self.weights = _variables_so_far()

            self.global_step = tf.train.create_global_step()
            optimizer = tf.train.AdamOptimizer(self.rate, beta2=0.99)
            variables = tf.trainable_variables()
            gradients = tf.gradients(self.loss, variables)
            gradients, _ = tf.clip_by_global_norm(gradients, LONGEST_GRADIENT)
            pairs = zip(gradients, variables, strict=True)
            update = optimizer.apply_gradients(pairs, self.global_step)
            self.train_step = tf.group(update, *tf.get_collection(tf.GraphKeys.UPDATE_OPS))
            self.state = _variables_so_far()  # the weights, the step, and Adam's memory
            initializer = tf.global_variables_initializer()
        self.session = open_session(graph, faster_precision())
        self.session.run(initializer)

    @property
    def step(self) -> int:
        return int(self.session.run(self.global_step))

    def steps(self, total: int, top_rate: float, save_every: float) -> Iterator[Point]:
        """Train until `total` steps are done, and save after every so many seconds."""
        first, saved_at = self.step, time.monotonic()
        batches = (make_batch(self.glyphs, BATCH, self.seed, step) for step in range(first, total))
        for step, batch in enumerate(prefetched(batches), start=first):
            rate = rate_at(step, total, top_rate, WARM_UP)
            feed_dict = {self.inputs[name]: values for name, values in batch.items()}
            _, loss = self.session.run([self.train_step, self.loss], feed_dict | {self.rate: rate})
            if time.monotonic() - saved_at >= save_every:
                self.save()
                saved_at = time.monotonic()
            yield Point(step + 1, float(loss), np.nan, rate)  # it has no single accuracy

    def save(self) -> None:
        state = self.session.run(self.state)
        weights = {name: state[name] for name in self.weights}
        for name, values in weights.items():
            if values.ndim == 4:  # kernels are most of the file, and need few digits
                weights[name] = values.astype(np.float16)
        _write(self.folder / STATE, state)
        _write(self.folder / WEIGHTS.name, weights)

    def start_from(self, file: Path) -> None:
        self._fill(self.weights, file)

    def restore(self) -> None:
        self._fill(self.state, self.folder / STATE)

    def _fill(self, variables: dict[str, tf.Variable], file: Path) -> None:
        stored = read_weights(file)
        try:
            fill(self.session, variables, stored)
        except (ValueError, KeyError) as error:
            raise InputError(f"{file}: saved from another network") from error


def _variables_so_far() -> dict[str, tf.Variable]:
    return {variable.op.name: variable for variable in tf.global_variables()}


def _write(file: Path, arrays: Weights) -> None:
    content = io.BytesIO()
    np.savez(content, **arrays)  # type: ignore[arg-type]
    write_whole(file, content.getvalue())

"""Training the finder. It is the lecture's loop, with generated scenes in place of MNIST."""

import io
import time
from collections.abc import Iterator
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import prefetched
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.loss import loss_of
from mnist_cnn.finder.network import network
from mnist_cnn.finder.running import WEIGHTS
from mnist_cnn.finder.targets import make_batch
from mnist_cnn.networks.sessions import faster_precision, fill, open_session
from mnist_cnn.storage.curves import Point

BATCH = 200_000  # pixels: about eight scenes
LEARNING_RATE = 0.003  # at its highest
WARM_UP = 0.03  # share of the steps
LONGEST_GRADIENT = 20.0
STATE = "training.npz"  # all that it needs to go on


class FinderTrainer:
    def __init__(self, glyphs: Glyphs, steps: int, seed: int, folder: Path) -> None:
        self.glyphs, self.total, self.seed, self.folder = glyphs, steps, seed, folder
        example = make_batch(glyphs, 0, seed, 0)
        with tf.Graph().as_default() as graph:
            tf.set_random_seed(seed)
            self.inputs = {  # the pictures, and each map that the network should give for them
                name: tf.placeholder(tf.float32, [None, None, None, *values.shape[3:]])
                for name, values in example.items()
            }
            self.rate = tf.placeholder(tf.float32, [])
            self.loss = loss_of(network(self.inputs["picture"], training=True), self.inputs)
            self.weights = {variable.op.name: variable for variable in tf.global_variables()}

            self.global_step = tf.train.create_global_step()
            optimizer = tf.train.AdamOptimizer(self.rate, beta2=0.99)
            gradients, variables = zip(*optimizer.compute_gradients(self.loss), strict=True)
            gradients, _ = tf.clip_by_global_norm(gradients, LONGEST_GRADIENT)
            pairs = zip(gradients, variables, strict=True)
            update = optimizer.apply_gradients(pairs, self.global_step)
            self.train_step = tf.group(update, *tf.get_collection(tf.GraphKeys.UPDATE_OPS))
            self.state = {variable.op.name: variable for variable in tf.global_variables()}
            initializer = tf.global_variables_initializer()
        self.session = open_session(graph, faster_precision())
        self.session.run(initializer)

    @property
    def step(self) -> int:
        return int(self.session.run(self.global_step))

    def steps(self, save_every: float) -> Iterator[Point]:
        first, total, saved_at = self.step, self.total, time.monotonic()
        batches = (make_batch(self.glyphs, BATCH, self.seed, step) for step in range(first, total))
        for step, batch in enumerate(prefetched(batches), start=first):
            feed_dict = {self.inputs[name]: values for name, values in batch.items()}
            rate = np.interp((step + 0.5) / total, [0, WARM_UP, 1], [0, LEARNING_RATE, 0])
            _, loss = self.session.run([self.train_step, self.loss], feed_dict | {self.rate: rate})
            if time.monotonic() - saved_at >= save_every:
                self.save()
                saved_at = time.monotonic()
            yield Point(step + 1, float(loss), np.nan, float(rate))  # it has no single accuracy

    def save(self) -> None:
        state = self.session.run(self.state)
        weights = {name: state[name] for name in self.weights}
        kernels = {name: one.astype(np.float16) for name, one in weights.items() if one.ndim == 4}
        for name, arrays in ((STATE, state), (WEIGHTS.name, weights | kernels)):
            np.savez(content := io.BytesIO(), **arrays)
            write_whole(self.folder / name, content.getvalue())

    def restore(self) -> None:
        try:
            with np.load(self.folder / STATE) as stored:
                fill(self.session, self.state, dict(stored))
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{self.folder}: damaged, or saved from another network") from error

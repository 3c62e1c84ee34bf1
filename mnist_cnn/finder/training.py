"""Training the finder. It is the lecture's loop, with generated scenes in place of MNIST."""

import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.loss import loss_of
from mnist_cnn.finder.network import network
from mnist_cnn.finder.targets import make_batch
from mnist_cnn.networks.sessions import faster_precision, fill, open_session
from mnist_cnn.networks.steps import prefetched, share_of_the_rate

BATCH = 200_000  # pixels: about eight scenes
LEARNING_RATE = 0.003  # at its highest
WARM_UP = 0.03  # share of the steps
LONGEST_GRADIENT = 20.0
STATE = "training.npz"  # all that it needs to go on
WEIGHTS = "weights.npz"  # all that it needs to find characters


class FinderTrainer:
    def __init__(self, glyphs: Glyphs, steps: int, seed: int) -> None:
        self.glyphs, self.total, self.seed = glyphs, steps, seed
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
            update = optimizer.apply_gradients(
                zip(gradients, variables, strict=True), self.global_step
            )
            self.train_step = tf.group(update, *tf.get_collection(tf.GraphKeys.UPDATE_OPS))
            self.state = {variable.op.name: variable for variable in tf.global_variables()}
            initializer = tf.global_variables_initializer()
        self.session = open_session(graph, faster_precision())
        self.session.run(initializer)

    @property
    def step(self) -> int:
        return int(self.session.run(self.global_step))

    def steps(self) -> Iterator[float]:
        """Yields each step's loss."""
        batch_at = partial(make_batch, self.glyphs, BATCH, self.seed)
        for step, batch in prefetched(batch_at, range(self.step, self.total)):
            feed_dict = {self.inputs[name]: values for name, values in batch.items()}
            rate = LEARNING_RATE * share_of_the_rate(step, self.total, WARM_UP)
            _, loss = self.session.run([self.train_step, self.loss], feed_dict | {self.rate: rate})
            yield float(loss)

    def save(self, folder: Path) -> None:
        state = self.session.run(self.state)
        weights = {name: state[name] for name in self.weights}
        kernels = {name: one.astype(np.float16) for name, one in weights.items() if one.ndim == 4}
        for name, arrays in ((STATE, state), (WEIGHTS, weights | kernels)):
            np.savez(content := io.BytesIO(), **arrays)
            write_whole(folder / name, content.getvalue())

    def restore(self, folder: Path) -> None:
        try:
            with np.load(folder / STATE) as stored:
                fill(self.session, self.state, dict(stored))
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise InputError(f"{folder / STATE}: damaged, or saved from another network") from error

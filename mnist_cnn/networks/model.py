"""A network in a graph of its own, between the placeholders that feed it and its scores."""

import math
from typing import Any, NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Examples, as_rows
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.layers import LAYERS
from mnist_cnn.networks.sessions import Weights, fill, open_session
from mnist_cnn.networks.source import Network, network_of


class Layer(NamedTuple):
    name: str
    output: tf.Tensor
    parameters: int


def lecture_initializer(shape: list[int], **_: object) -> tf.Tensor:
    return tf.fill(shape, 0.1) if len(shape) == 1 else tf.truncated_normal(shape, stddev=0.1)


def he_initializer(shape: list[int], **_: object) -> tf.Tensor:
    """He initialisation: the more inputs a unit has, the smaller its weights. Biases are 0."""
    return tf.zeros(shape) if len(shape) == 1 else tf.variance_scaling_initializer(2.0)(shape)


@tf.RegisterGradient("QuickMatMul")
def matmul_gradients(matmul: tf.Operation, gradient: tf.Tensor) -> list[tf.Tensor]:
    """The usual formula transposes the weights. Transposing the batch takes a third of the time."""
    x, weights = matmul.inputs
    flip_x, flip_weights = matmul.get_attr("transpose_a"), matmul.get_attr("transpose_b")
    for_x = tf.matmul(weights, gradient, flip_weights, transpose_b=True)  # [inputs, n]
    for_weights = tf.matmul(x, gradient, not flip_x)  # [inputs, units]
    for_weights = tf.transpose(for_weights) if flip_weights else for_weights
    return [for_x if flip_x else tf.transpose(for_x), for_weights]


class Model:
    def __init__(
        self, design: Design, he_init: bool = True, seed: int = 0, network: Network | None = None
    ) -> None:
        """The network comes from the design's source file, unless another is given."""
        network = network or network_of(design)
        initializer = he_initializer if he_init else lecture_initializer
        self.graph = tf.Graph()
        with self.graph.as_default(), tf.variable_scope("", initializer=initializer):
            tf.set_random_seed(seed)
            self.x = tf.placeholder(tf.float32, [None, math.prod(design.shape)], name="x")
            self.keep_prob = tf.placeholder(tf.float32, [], name="keep_prob")
            self.training = tf.placeholder_with_default(False, [], name="training")
            self.image = tf.reshape(self.x, [-1, *design.shape], name="image")
            with self.graph.gradient_override_map({"MatMul": "QuickMatMul"}):
                self.logits = network(self.image, len(design.classes), self.keep_prob)

            self.variables = {v.op.name: v for v in tf.global_variables()}
            self.layers = [
                Layer(name, output, _count(tf.trainable_variables(f"{name}/")))
                for name, output in tf.get_collection(LAYERS)
            ]
            self.parameters = _count(tf.trainable_variables())

    def open_session(self, weights: Weights) -> tf.Session:
        """A session for predicting, in float32."""
        session = open_session(self.graph)
        fill(session, self.variables, weights)
        return session

    def run(self, session: tf.Session, fetches: Any, images: np.ndarray) -> Any:
        """Feed some pictures, with dropout off. One picture gives two rows of results."""
        if len(images) == 1:  # oneDNN can take fifty times longer for one picture than for two
            images = np.repeat(images, 2, axis=0)
        return session.run(fetches, feed_dict={self.x: as_rows(images), self.keep_prob: 1.0})

    def scores(self, session: tf.Session, images: np.ndarray) -> np.ndarray:
        """The logits of any number of pictures, fed a few at a time to spare memory."""
        size = max(2, 100_000 // images[0].size)
        parts = (images[start : start + size] for start in range(0, len(images), size))
        return np.concatenate([self.run(session, self.logits, p)[: len(p)] for p in parts])

    def accuracy(self, session: tf.Session, examples: Examples) -> float:
        return float(np.mean(self.scores(session, examples.images).argmax(1) == examples.labels))


def _count(variables: list[tf.Variable]) -> int:
    return sum(variable.shape.num_elements() for variable in variables)

"""A network in a graph of its own, between the placeholders that feed it and its scores."""

import math
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Examples, as_rows
from mnist_cnn.graphs.sessions import Weights, fill, open_session
from mnist_cnn.graphs.speed import QUICK_GRADIENTS, at_least_two
from mnist_cnn.graphs.walking import needed_for, operations_for
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.layers import LAYERS
from mnist_cnn.networks.source import Network, network_of

VALUES_AT_A_TIME = 100_000  # of the input. More would only take more memory


class Layer(NamedTuple):
    name: str
    output: tf.Tensor
    parameters: int


def lecture_initializer(shape: list[int], **_: object) -> tf.Tensor:
    return tf.fill(shape, 0.1) if len(shape) == 1 else tf.truncated_normal(shape, stddev=0.1)


def he_initializer(shape: list[int], **_: object) -> tf.Tensor:
    """He initialisation: the more inputs a unit has, the smaller its weights. Biases are 0."""
    return tf.zeros(shape) if len(shape) == 1 else tf.variance_scaling_initializer(2.0)(shape)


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
            with self.graph.gradient_override_map(QUICK_GRADIENTS):
                self.logits = network(self.image, len(design.classes), self.keep_prob)
            self.variables = {variable.op.name: variable for variable in tf.global_variables()}
            self._outputs: list[tuple[str, tf.Tensor]] = tf.get_collection(LAYERS)

    @cached_property
    def layers(self) -> list[Layer]:
        return [Layer(name, output, self._count(f"{name}/")) for name, output in self._outputs]

    @property
    def parameters(self) -> int:
        return self._count("")

    @cached_property
    def frozen(self) -> tf.Tensor | None:
        """The last output of the frozen layers, if the network begins with some.

        For one picture it is always the same, so training computes it once, and then feeds it.
        """
        if all(variable.trainable for variable in self.variables.values()):
            return None
        changing = {variable.op for variable in self.variables.values() if variable.trainable}
        changing |= {self.keep_prob.op, self.training.op}
        weights = {variable.op for variable in self.variables.values()}
        for _, output in reversed(self._outputs):
            needed = needed_for(output.op)
            is_frozen = needed.isdisjoint(changing) and not needed.isdisjoint(weights)
            if is_frozen and self.x.op not in needed_for(self.logits.op, fed=output):
                return output
        return None

    @cached_property
    def features(self) -> tf.Tensor:
        """What the last layer with weights is given: all that the network has made of a picture."""
        for operation in reversed(operations_for(self.logits.op)):
            if operation.type in ("MatMul", "Conv2D"):
                features = operation.inputs[0]
                if features.shape.rank and features.shape[1:].is_fully_defined():
                    return features
        return self.logits

    def open_session(self, weights: Weights) -> tf.Session:
        """A session for predicting, in float32."""
        session = open_session(self.graph)
        fill(session, self.variables, weights)
        return session

    def input_for(self, examples: Examples) -> tf.Tensor:
        """The tensor that these examples are fed to."""
        return self.x if examples.features is None else self.frozen

    def run(self, session: tf.Session, fetches: Any, images: np.ndarray) -> Any:
        """Feed some pictures, with dropout off. One picture gives two rows of results."""
        rows = as_rows(at_least_two(images))
        return session.run(fetches, feed_dict={self.x: rows, self.keep_prob: 1.0})

    def compute(self, session: tf.Session, tensor: tf.Tensor, images: np.ndarray) -> np.ndarray:
        """A row of this tensor for each of any number of pictures. They are fed a few at a time."""
        count = max(4, VALUES_AT_A_TIME // images[0].size)
        results = []
        for start in range(0, len(images), count):
            some = images[start : start + count]
            results.append(self.run(session, tensor, some)[: len(some)])
        return np.concatenate(results)

    def compute_for(self, session: tf.Session, tensor: tf.Tensor, examples: Examples) -> np.ndarray:
        """The same for examples, which may have been through the frozen layers already."""
        if examples.features is None:
            return self.compute(session, tensor, examples.images)
        return session.run(tensor, {self.frozen: examples.features, self.keep_prob: 1.0})

    def scores(self, session: tf.Session, images: np.ndarray) -> np.ndarray:
        return self.compute(session, self.logits, images)

    def accuracy(self, session: tf.Session, examples: Examples) -> float:
        answers = self.compute_for(session, self.logits, examples).argmax(axis=1)
        return float(np.mean(answers == examples.labels))

    def _count(self, prefix: str) -> int:
        """The parameters whose names begin so, frozen or not. Moving averages are none."""
        frozen = needed_for(self.frozen.op) if self.frozen is not None else set()
        count = 0
        for name, variable in self.variables.items():
            if name.startswith(prefix) and (variable.trainable or variable.op in frozen):
                count += variable.shape.num_elements()
        return count

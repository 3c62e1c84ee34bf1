"""The lecture's session loop: feed a batch, take a step, and again."""

from collections.abc import Iterator

import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Examples, prefetched
from mnist_cnn.networks.model import Model
from mnist_cnn.storage.curves import Point
from mnist_cnn.training.batches import make_batch
from mnist_cnn.training.optimizers import minimize
from mnist_cnn.training.recipes import Recipe


class Trainer:
    """Adds to a model's graph what learning needs: labels, a loss and an optimiser."""

    def __init__(self, model: Model, recipe: Recipe) -> None:
        self.model, self.recipe = model, recipe
        with model.graph.as_default():
            self.y = tf.placeholder(tf.float32, model.logits.shape, name="y")  # one-hot labels
            self.rate = tf.placeholder(tf.float32, [], name="learning_rate")
            self.global_step = tf.train.create_global_step()

            with tf.name_scope("loss"):
                tf.losses.softmax_cross_entropy(
                    self.y, model.logits, label_smoothing=recipe.label_smoothing
                )
                self.loss = tf.losses.get_total_loss()  # that, and any regularisers
            with tf.name_scope("accuracy"):
                right = tf.equal(tf.argmax(model.logits, 1), tf.argmax(self.y, 1))
                self.accuracy = tf.reduce_mean(tf.cast(right, tf.float32))
            with tf.name_scope("train"):
                self.train_step = minimize(self.loss, self.rate, recipe)
            self.initializer = tf.global_variables_initializer()

    def steps(
        self, session: tf.Session, examples: Examples, seed: int, own: Examples | None = None
    ) -> Iterator[Point]:
        """Train to the end of the recipe. The caller can save or print after each step."""
        model, recipe = self.model, self.recipe
        first = int(session.run(self.global_step))
        x = model.input_for(examples)  # model.x, unless the network begins with frozen layers
        batches = (make_batch(examples, recipe, seed, s, own) for s in range(first, recipe.steps))
        for step, (images, labels) in enumerate(prefetched(batches), start=first):
            rate = recipe.rate_at(step)
            _, loss, accuracy = session.run(
                [self.train_step, self.loss, self.accuracy],
                feed_dict={
                    x: images,  # [batch, 784]
                    self.y: labels,  # [batch, 10]
                    model.keep_prob: recipe.keep_prob,
                    model.training: True,
                    self.rate: rate,
                },
            )
            yield Point(step + 1, float(loss), float(accuracy), rate)

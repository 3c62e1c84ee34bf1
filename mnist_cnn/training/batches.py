"""What the network is shown at each step."""

import numpy as np

from mnist_cnn.data.dataset import NO_DIGIT, Examples, one_hot
from mnist_cnn.data.distortions import distort
from mnist_cnn.data.non_digits import extra_examples
from mnist_cnn.data.styles import add_styles
from mnist_cnn.training.recipes import Recipe

EXTRAS_REPEAT = 4000  # steps; non-digits are slow to make, and are distorted afresh anyway


class Batches:
    """The same step and seed always give the same batch, so a run can be resumed."""

    def __init__(self, examples: Examples, recipe: Recipe, seed: int) -> None:
        self.examples, self.recipe, self.seed = examples, recipe, seed
        self._extras: dict[int, tuple[np.ndarray, np.ndarray]] = {}

    def at(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        """Rows of pixels, and the probabilities that the network should answer with."""
        recipe = self.recipe
        if not recipe.styles:
            return self.examples.batch(step, recipe.batch_size, self.seed)
        images, labels, rng = self._styled(step)
        if recipe.non_digits:
            extra_images, extra_labels = self._extras_at(step % EXTRAS_REPEAT)
            images = np.concatenate([images, extra_images / np.float32(255)])
            labels = np.concatenate([labels, extra_labels])
        if recipe.distortion:
            images = distort(images, recipe.distortion_at(step), rng)

        targets = one_hot(labels, len(self.examples.classes))
        targets[labels == NO_DIGIT] = 1 / len(self.examples.classes)  # "I have no idea"
        return images.reshape(len(images), -1), targets

    def _styled(self, step: int) -> tuple[np.ndarray, np.ndarray, np.random.Generator]:
        rng = np.random.default_rng([self.seed, step, 1])
        chosen = self.examples.shuffled(step, self.recipe.batch_size, self.seed)
        return *add_styles(chosen, rng), rng

    def _extras_at(self, step: int) -> tuple[np.ndarray, np.ndarray]:
        if step not in self._extras:
            images, labels, rng = self._styled(step)
            count = max(1, round(self.recipe.non_digits * len(images)))
            self._extras[step] = extra_examples(images, labels, count, rng)
        return self._extras[step]

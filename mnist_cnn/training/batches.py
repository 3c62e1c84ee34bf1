"""What the network is shown at each step."""

import numpy as np

from mnist_cnn.data.dataset import NO_DIGIT, Examples, one_hot
from mnist_cnn.data.distortions import distort
from mnist_cnn.data.photo_distortions import distort_photos
from mnist_cnn.data.styles import add_styles
from mnist_cnn.training.recipes import Recipe

EXTRAS_REPEAT = 4000  # steps; non-digits are slow to make, and are distorted afresh anyway
OWN_SHARE = 0.2  # of the user's own examples, for each usual one
Batch = tuple[np.ndarray, np.ndarray]  # pictures and their labels


class Batches:
    """The same step and seed always give the same batch, so a run can be resumed."""

    def __init__(
        self, examples: Examples, recipe: Recipe, seed: int, own: Examples | None = None
    ) -> None:
        self.examples, self.recipe, self.seed, self.own = examples, recipe, seed, own
        self._extras: dict[int, Batch] = {}

    def at(self, step: int) -> Batch:
        """Rows of pixels, and the probabilities that the network should answer with."""
        recipe, rng = self.recipe, self._random(step)
        parts = [self._usual(step, rng)]
        if recipe.non_digits:
            parts.append(self._non_digits(step % EXTRAS_REPEAT))
        if self.own:
            own = self.own.shuffled(step, max(1, round(OWN_SHARE * recipe.batch_size)), self.seed)
            parts.append((own.images / np.float32(255), own.labels))
        images, labels = map(np.concatenate, zip(*parts, strict=True))

        if recipe.distortion:
            images = distort(images[..., 0], recipe.distortion_at(step), rng)
        if recipe.photo_distortion:
            images = distort_photos(images, rng)
        if recipe.mirror:
            is_mirrored = rng.random(len(images)) < 0.5
            images[is_mirrored] = images[is_mirrored, :, ::-1]
        targets = one_hot(labels, len(self.examples.classes))
        targets[labels == NO_DIGIT] = 1 / len(self.examples.classes)  # "I have no idea"
        return images.reshape(len(images), -1), targets

    def _usual(self, step: int, rng: np.random.Generator) -> Batch:
        chosen = self.examples.shuffled(step, self.recipe.batch_size, self.seed)
        if not self.recipe.styles:
            return chosen.images / np.float32(255), chosen.labels
        images, labels = add_styles(chosen, rng)
        return images[..., None], labels

    def _non_digits(self, step: int) -> Batch:
        from mnist_cnn.data.non_digits import extra_examples  # imports much of SciPy

        if step not in self._extras:
            images, labels = self._usual(step, rng := self._random(step))
            count = max(1, round(self.recipe.non_digits * len(images)))
            self._extras[step] = extra_examples(images[..., 0], labels, count, rng)
        levels, labels = self._extras[step]
        return levels[..., None] / np.float32(255), labels

    def _random(self, step: int) -> np.random.Generator:
        return np.random.default_rng([self.seed, step, 1])

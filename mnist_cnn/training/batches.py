"""What the network is shown at each step."""

from collections.abc import Iterator

import numpy as np

from mnist_cnn.data.dataset import Examples, one_hot
from mnist_cnn.data.distortions import distort
from mnist_cnn.data.photo_distortions import distort_photos
from mnist_cnn.data.styles import add_styles
from mnist_cnn.networks.steps import prefetched
from mnist_cnn.training.recipes import Recipe

OWN_SHARE = 0.2, 1.0  # the fewest and the most of the user's own examples, for each usual one
Batch = tuple[np.ndarray, np.ndarray]  # pictures and their labels


class Batches:
    """The same step and seed always give the same batch, so a run can be resumed."""

    def __init__(
        self, examples: Examples, recipe: Recipe, seed: int, own: Examples | None = None
    ) -> None:
        self.examples, self.recipe, self.seed, self.own = examples, recipe, seed, own

    def starting_at(self, first: int) -> Iterator[tuple[int, Batch]]:
        return prefetched(self.at, range(first, self.recipe.steps))

    def at(self, step: int) -> Batch:
        """Rows of pixels, and one-hot labels."""
        recipe, rng = self.recipe, np.random.default_rng([self.seed, step, 1])
        parts = [self._usual(step, rng)]
        if self.own:
            share = np.clip(len(self.own) / len(self.examples), *OWN_SHARE)
            own = self.own.shuffled(step, max(1, round(share * recipe.batch_size)), self.seed)
            parts.append((own.images / np.float32(255), own.labels))
        images, labels = map(np.concatenate, zip(*parts, strict=True))

        if recipe.distortion:
            images = distort(images[..., 0], recipe.distortion_at(step), rng)
        if recipe.photo_distortion:
            images = distort_photos(images, rng)
        if recipe.mirror:
            is_mirrored = rng.random(len(images)) < 0.5
            images[is_mirrored] = images[is_mirrored, :, ::-1]
        return images.reshape(len(images), -1), one_hot(labels, len(self.examples.classes))

    def _usual(self, step: int, rng: np.random.Generator) -> Batch:
        chosen = self.examples.shuffled(step, self.recipe.batch_size, self.seed)
        if not self.recipe.styles:
            return chosen.images / np.float32(255), chosen.labels
        images, labels = add_styles(chosen, rng)
        return images[..., None], labels

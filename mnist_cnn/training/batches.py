"""What the network is shown at each step."""

import numpy as np

from mnist_cnn.data.dataset import Examples, one_hot
from mnist_cnn.data.distortions import distort
from mnist_cnn.data.styles import add_styles
from mnist_cnn.training.recipes import Recipe


def make_batch(
    examples: Examples, recipe: Recipe, step: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of pixels and one-hot labels. The same step and seed give the same batch."""
    if not recipe.styles:
        return examples.batch(step, recipe.batch_size, seed)
    rng = np.random.default_rng([seed, step, 1])
    images, labels = add_styles(examples.shuffled(step, recipe.batch_size, seed), rng)
    if recipe.distortion:
        images = distort(images, recipe.distortion_at(step), rng)
    return images.reshape(len(images), -1), one_hot(labels, len(examples.classes))

"""What the network is shown at each step."""

import math

import numpy as np

from mnist_cnn.data.dataset import Examples, as_rows, one_hot
from mnist_cnn.data.distortions import distort, distort_photo
from mnist_cnn.data.styles import add_styles
from mnist_cnn.training.recipes import Recipe

OWN_SHARE = 0.2, 1.0  # the fewest and the most of the user's own examples, for each usual one


def worth_showing(examples: Examples, recipe: Recipe) -> Examples:
    """A run that is too short to see every picture learns the most from the hard ones.

    A picture is hard if it is nearly as close to another class's average as to its own.
    """
    share = max(recipe.hardest, recipe.steps * recipe.batch_size / len(examples))
    if share >= 1:
        return examples
    classes = [np.flatnonzero(examples.labels == label) for label in np.unique(examples.labels)]
    averages = as_rows(np.array([examples.images[members].mean(axis=0) for members in classes]))
    kept = []
    for own, members in enumerate(classes):
        closeness = as_rows(examples.images[members]) @ averages.T - (averages**2).sum(axis=1) / 2
        margins = closeness[:, own] - np.delete(closeness, own, axis=1).max(axis=1, initial=-np.inf)
        kept.append(members[margins.argsort()[: math.ceil(share * len(members))]])
    return examples.take(np.concatenate(kept))


def make_batch(
    examples: Examples, recipe: Recipe, seed: int, step: int, own: Examples | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of pixels, and one-hot labels. The same seed and step always give the same batch."""
    rng = np.random.default_rng([seed, step, 1])
    chosen = examples.shuffled(step, recipe.batch_size, seed)
    images, labels = chosen.images / np.float32(255), chosen.labels  # [n, height, width, channels]
    if recipe.styles:
        images[..., 0], labels = add_styles(chosen, rng)
    if own:
        share = np.clip(len(own) / len(examples), *OWN_SHARE)
        extra = own.shuffled(step, max(1, round(share * recipe.batch_size)), seed)
        images = np.concatenate([images, extra.images / np.float32(255)])
        labels = np.concatenate([labels, extra.labels])

    if recipe.distortion:
        images = distort(images[..., 0], recipe.distortion_at(step), rng)
    if recipe.photo_distortion:
        images = np.array([distort_photo(image, rng) for image in images])
    if recipe.mirror:
        is_mirrored = rng.random(len(images)) < 0.5
        images[is_mirrored] = images[is_mirrored, :, ::-1]
    return images.reshape(len(images), -1), one_hot(labels, len(examples.classes))

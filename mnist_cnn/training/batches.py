"""What the network is shown at each step."""

import numpy as np

from mnist_cnn.data.dataset import Examples, one_hot
from mnist_cnn.data.distortions import distort, distort_photo
from mnist_cnn.data.styles import add_styles
from mnist_cnn.training.recipes import Recipe

OWN_SHARE = 0.2, 1.0  # the fewest and the most of the user's own examples, for each usual one


def make_batch(
    examples: Examples, recipe: Recipe, seed: int, step: int, own: Examples | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """What to feed, and one-hot labels. The same seed and step always give the same batch."""
    rng = np.random.default_rng([seed, step, 1])
    chosen = examples.shuffled(step, recipe.batch_size, seed)
    inputs, labels = _inputs_of(chosen), chosen.labels
    if recipe.styles:
        inputs[..., 0], labels = add_styles(chosen, rng)
    if own:
        share = np.clip(len(own) / len(examples), *OWN_SHARE)
        count = max(1, round(share * recipe.batch_size))
        extra = own.shuffled(step, count, seed)
        inputs = np.concatenate([inputs, _inputs_of(extra)])
        labels = np.concatenate([labels, extra.labels])

    if examples.features is None:
        inputs = _distorted(inputs, recipe, step, rng).reshape(len(inputs), -1)  # [n, pixels]
    return inputs, one_hot(labels, len(examples.classes))


def _inputs_of(examples: Examples) -> np.ndarray:
    """Pictures from 0 to 1, unless they have been through the frozen layers already."""
    if examples.features is not None:
        return examples.features
    return examples.images / np.float32(255)  # [n, height, width, channels]


def _distorted(
    images: np.ndarray, recipe: Recipe, step: int, rng: np.random.Generator
) -> np.ndarray:
    strength = recipe.distortion_at(step)
    if strength and recipe.photo_distortion:
        images = np.array([distort_photo(image, strength, rng) for image in images])
    elif strength:
        images = distort(images[..., 0], strength, rng)
    if recipe.mirror:
        is_mirrored = rng.random((len(images), 1, 1, 1)) < 0.5
        images = np.where(is_mirrored, images[:, :, ::-1], images)
    return images

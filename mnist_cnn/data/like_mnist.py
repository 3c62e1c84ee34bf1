"""Making arrays of digits look like MNIST's, because that is how pictures will be prepared."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE, Examples
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError

TURNS: dict[str, Callable[[np.ndarray], np.ndarray]] = {  # each undoes what its name says
    "upright": lambda x: x,
    "transposed": lambda x: x.swapaxes(1, 2),
    "mirrored": lambda x: x[:, :, ::-1],
    "upside down": lambda x: x[:, ::-1],
    "turned half round": lambda x: x[:, ::-1, ::-1],
    "turned left": lambda x: np.rot90(x, -1, (1, 2)),
    "turned right": lambda x: np.rot90(x, 1, (1, 2)),
}
SAMPLE = 2000
ENOUGH_EXAMPLES, ENOUGH_CLASSES = 30, 5  # to judge by their average pictures
LEAST_LIKENESS = 0.25  # the correlation of those with MNIST's
CLEARLY_BETTER = 0.08
BLACK = 20  # grey level
FEW_LEVELS = 32  # some data sets count from 0 to 15 or 16
USUAL_SIZE, OFF_CENTRE = (18, 22), 1.5  # pixels


def like_mnist(examples: Examples, notes: list[str]) -> Examples:
    """Whatever had to be changed is added to `notes`."""
    examples = replace(examples, images=light_and_centred(examples.images, notes))
    sample = examples.take(slice(None, None, len(examples) // SAMPLE + 1))
    names = sorted({sample.classes[label] for label in sample.labels} & set(DIGITS))
    if len(names) < ENOUGH_CLASSES or len(sample) < ENOUGH_EXAMPLES:
        return examples

    theirs = _averages(sample, names)
    mnists = _averages(load_mnist().train.take(slice(SAMPLE)), names).ravel()
    likeness = {how: np.corrcoef(turn(theirs).ravel(), mnists)[0, 1] for how, turn in TURNS.items()}
    how = max(likeness, key=lambda how: likeness[how] + CLEARLY_BETTER * (how == "upright"))
    if not likeness[how] > LEAST_LIKENESS:
        raise InputError("these do not look like the digits of their labels; see `digits`")
    if how != "upright":
        notes.append(f"The digits were {how}, and have been put upright.")
    return replace(examples, images=TURNS[how](examples.images))


def light_and_centred(images: np.ndarray, notes: list[str]) -> np.ndarray:
    """From [n, height, width, channels] to [n, 28, 28, 1]."""
    if images.shape[3] > 1:
        images = images.mean(axis=3, keepdims=True).astype(np.uint8)
    if 0 < (brightest := int(images.max())) <= FEW_LEVELS:
        notes.append(f"The pixels went from 0 to {brightest}, and have been scaled up.")
        images = (images * np.float32(255 / brightest)).round().astype(np.uint8)
    edges = np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    papers = np.median(edges, axis=(1, 2))
    if (is_inverted := papers > 127).any():
        notes.append("The digits were dark on light, and have been inverted.")
        images = np.where(is_inverted[:, None, None, None], 255 - images, images)
        papers = np.where(is_inverted, 255 - papers, papers)
    if images.shape[1:] == MNIST_SHAPE and _are_centred(images) and np.median(papers) < BLACK:
        return images

    from mnist_cnn.handwriting.centring import centre, even_stroke, trimmed  # SciPy loads slowly

    notes.append("The digits have been scaled and centred as MNIST's are.")
    result = np.zeros((len(images), *MNIST_SHAPE), np.uint8)
    for at, paper in enumerate(papers):
        ink = (images[at, ..., 0] - paper).clip(0)
        if ink.max() > BLACK:
            result[at] = centre(even_stroke(trimmed(ink / ink.max())))
    return result


def _are_centred(images: np.ndarray) -> bool:
    inked = images[:: len(images) // SAMPLE + 1, ..., 0] > 50  # [n, 28, 28]
    size = np.median(np.maximum(inked.any(axis=1).sum(axis=1), inked.any(axis=2).sum(axis=1)))
    middle = np.array([centre_of_mass(one)[0] for one in inked[:200]])
    return USUAL_SIZE[0] <= size <= USUAL_SIZE[1] and np.median(abs(middle - 14)) < OFF_CENTRE


def _averages(examples: Examples, names: list[str]) -> np.ndarray:
    members = [examples.labels == examples.classes.index(name) for name in names]
    averages = np.array([examples.images[which].mean(axis=0) for which in members])
    return averages - averages.mean(axis=0)  # only what tells the classes apart

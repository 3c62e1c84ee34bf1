"""Making arrays of digits look like MNIST's, because that is how pictures will be prepared.

Images are [n, height, width, channels]. Each function also returns notes on what it changed.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE, Examples, as_rows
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
ENOUGH_EXAMPLES, ENOUGH_CLASSES = 30, 5  # to judge them together
CLEARLY_CLOSER = 0.02  # of the cosine between a digit and the nearest of MNIST's
LEAST_LIKENESS = 0.25  # the correlation of their average pictures with MNIST's
BLACK = 20  # grey level
FEW_LEVELS = 32  # some data sets count from 0 to 15 or 16
USUAL_SIZE, OFF_CENTRE = (18, 22), 1.5  # pixels


def like_mnist(examples: Examples) -> tuple[Examples, list[str]]:
    """Digits that do not look like their labels are refused."""
    images, notes = light_and_centred(examples.images)
    examples = replace(examples, images=images)
    sample = examples.sample(SAMPLE)
    is_digit = np.isin(sample.classes, DIGITS)[sample.labels]
    sample = sample.take(is_digit)
    names = sorted({sample.classes[label] for label in sample.labels})
    if len(names) < ENOUGH_CLASSES or len(sample) < ENOUGH_EXAMPLES:
        return examples, notes

    how = which_way_up(sample.images)
    if how != "upright":
        notes.append(f"The digits were {how}, and have been put upright.")
    theirs = TURNS[how](_averages(sample, names))
    mnists = _averages(load_mnist().train.take(slice(SAMPLE)), names)
    if not np.corrcoef(theirs.ravel(), mnists.ravel())[0, 1] > LEAST_LIKENESS:
        raise InputError("these do not look like the digits of their labels; see `digits`")
    return replace(examples, images=TURNS[how](images)), notes


def which_way_up(images: np.ndarray) -> str:
    """The key in TURNS that brings these 28x28 digits closest to some of MNIST's."""
    sample = images[:: len(images) // 300 + 1]
    mnists = _of_length_1(load_mnist().train.images[:SAMPLE])
    closeness = {}
    for how, turn in TURNS.items():
        cosines = _of_length_1(turn(sample)) @ mnists.T  # [theirs, MNIST's]
        closeness[how] = cosines.max(axis=1).mean()
    closeness["upright"] += CLEARLY_CLOSER
    return max(closeness, key=closeness.__getitem__)


def light_and_centred(images: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """From any size to [n, 28, 28, 1]."""
    notes = []
    if images.shape[3] > 1:
        images = images.mean(axis=3, keepdims=True).astype(np.uint8)
    brightest = int(images.max())
    if 0 < brightest <= FEW_LEVELS:
        notes.append(f"The pixels went from 0 to {brightest}, and have been scaled up.")
        images = np.round(images * np.float32(255 / brightest)).astype(np.uint8)

    edges = np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    papers = np.median(edges, axis=(1, 2))  # each picture's background
    is_inverted = papers > 127
    if is_inverted.any():
        notes.append("The digits were dark on light, and have been inverted.")
        images = np.where(is_inverted[:, None, None, None], 255 - images, images)
        papers = np.where(is_inverted, 255 - papers, papers)
    if images.shape[1:] == MNIST_SHAPE and _are_centred(images) and np.median(papers) < BLACK:
        return images, notes

    from mnist_cnn.handwriting.centring import centre, even_stroke, trimmed  # SciPy loads slowly

    notes.append("The digits have been scaled and centred as MNIST's are.")
    result = np.zeros((len(images), *MNIST_SHAPE), np.uint8)
    for at, paper in enumerate(papers):
        ink = np.maximum(images[at, ..., 0] - paper, 0)
        if ink.max() > BLACK:
            digit = trimmed(ink / ink.max())
            result[at] = centre(even_stroke(digit))
    return result, notes


def _are_centred(images: np.ndarray) -> bool:
    inked = images[:: len(images) // SAMPLE + 1, ..., 0] > 50  # [n, 28, 28]
    widths = inked.any(axis=1).sum(axis=1)
    heights = inked.any(axis=2).sum(axis=1)
    size = np.median(np.maximum(widths, heights))
    rows = np.array([centre_of_mass(image)[0] for image in inked[:200]])
    return USUAL_SIZE[0] <= size <= USUAL_SIZE[1] and np.median(abs(rows - 14)) < OFF_CENTRE


def _averages(examples: Examples, names: list[str]) -> np.ndarray:
    """Each class's average picture, less what all of them share."""
    averages = []
    for name in names:
        is_member = examples.labels == examples.classes.index(name)
        averages.append(examples.images[is_member].mean(axis=0))
    return np.array(averages) - np.mean(averages, axis=0)


def _of_length_1(images: np.ndarray) -> np.ndarray:
    rows = as_rows(images)
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6)

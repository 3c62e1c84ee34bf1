"""Labelled pictures in memory, and the batches cut from them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mnist_cnn.errors import InputError

DIGITS = tuple("0123456789")
NO_DIGIT = -1  # the label of a picture that is not one digit
MNIST_SHAPE = (28, 28, 1)
MAX_CLASSES = 5000
MAX_BYTES = 4 * 2**30  # of pixels in one data set: about ninety times MNIST


@dataclass(frozen=True)
class Examples:
    images: np.ndarray  # [n, height, width, channels], grey levels 0 to 255
    labels: np.ndarray  # [n], positions in `classes`
    classes: tuple[str, ...]
    files: np.ndarray | None = None  # [n] paths, if each picture has a file of its own

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]

    def relabelled(self, classes: tuple[str, ...], source: object) -> "Examples":
        """The same examples, numbered by another list of classes."""
        if unknown := set(self.classes) - set(classes):
            raise InputError(f"{source}: class '{min(unknown)}' is not among those of training")
        numbers = np.array([classes.index(name) for name in self.classes])
        return replace(self, labels=numbers[self.labels], classes=classes)

    def take(self, which: np.ndarray | slice) -> "Examples":
        files = None if self.files is None else self.files[which]
        return Examples(self.images[which], self.labels[which], self.classes, files)

    def shuffled(self, step: int, size: int, seed: int) -> "Examples":
        """The examples of one training step. Each epoch shows every example once, in a new order.

        They depend on the step and the seed alone, so a resumed run gets the same ones.
        """
        places = (divmod(number, len(self)) for number in range(step * size, (step + 1) * size))
        return self.take(np.array([_order(len(self), seed, epoch)[i] for epoch, i in places]))

    def batch(self, step: int, size: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The same, ready to feed: rows of pixels from 0 to 1, and one-hot labels."""
        chosen = self.shuffled(step, size, seed)
        return as_rows(chosen.images), one_hot(chosen.labels, len(self.classes))


@dataclass(frozen=True)
class Dataset:
    train: Examples
    test: Examples
    digits: bool = False  # handwritten digits, prepared as MNIST's were
    held_out: str = ""  # if the test part was cut from the training part, which pictures it got
    skipped: tuple[str, ...] = ()  # a line for each file that could not be read


def as_rows(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), -1).astype(np.float32) / 255  # [n, pixels]


def one_hot(labels: np.ndarray, classes: int) -> np.ndarray:
    return (labels[:, None] == np.arange(classes)).astype(np.float32)  # [n, classes]


def hold_out(examples: Examples, share: float, seed: int) -> tuple[Examples, Examples]:
    """Split off the same share of every class. A class's only example stays in the first part."""
    rng = np.random.default_rng(seed)
    held = np.zeros(len(examples), bool)
    for label in range(len(examples.classes)):
        members = rng.permutation(np.flatnonzero(examples.labels == label))
        held[members[1:][: max(1, round(share * len(members)))]] = True
    return examples.take(~held), examples.take(held)


def labelled(source: object, images: np.ndarray, names: np.ndarray) -> Examples:
    """Check pictures and labels that were read from a user's file, and number the classes."""
    if images.ndim == 3:
        images = images[..., None]
    if images.ndim != 4 or images.shape[3] not in (1, 3) or names.shape[1:] not in ((), (1,)):
        raise InputError(f"{source}: {images.shape} and {names.shape} are not pictures and labels")
    if len(images) != names.size or not images.size:
        raise InputError(f"{source}: {len(images):,} pictures but {names.size:,} labels")
    if names.dtype.kind == "f" and (names % 1 == 0).all():
        names = names.astype(int)
    classes, labels = np.unique(names.ravel(), return_inverse=True)
    if len(classes) > MAX_CLASSES:
        raise InputError(f"{source}: {len(classes):,} classes is over the limit of {MAX_CLASSES:,}")
    return Examples(as_pixels(source, images), labels, tuple(map(str, classes)))


def as_pixels(source: object, values: np.ndarray) -> np.ndarray:
    if values.dtype == np.uint8:
        return values
    if values.dtype.kind not in "iuf":
        raise InputError(f"{source}: pixels must be numbers, not {values.dtype}")
    wrong = (values < 0) | (values > 255) | (values != np.round(values))
    if wrong.any():
        raise InputError(
            f"{source}: pixel {values[wrong][0]:g} is not a whole number from 0 to 255"
        )
    return values.astype(np.uint8)


def check_size(name: object, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{name}: {size / 2**30:,.1f} GB of data is over the limit of 4 GB")


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)

"""Labelled pictures in memory, and the batches cut from them."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from mnist_cnn.errors import InputError

DIGITS = tuple("0123456789")
MNIST_SHAPE = (28, 28, 1)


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
    known_by: str = ""  # a sample of the training pictures' fingerprints
    notes: tuple[str, ...] = ()  # what was skipped or changed in reading it
    validation: Examples | None = None  # kept out of training, to watch and calibrate it
    own: Examples | None = None  # the user's examples, to mix into the training part
    own_test: Examples | None = None

    def relabelled(self, classes: tuple[str, ...]) -> "Dataset":
        train, test = (part.relabelled(classes, "the data") for part in (self.train, self.test))
        return replace(self, train=train, test=test)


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


def joined(parts: list[Examples]) -> Examples:
    images, labels = zip(*((part.images, part.labels) for part in parts), strict=True)
    files = [part.files for part in parts if part.files is not None]
    all_files = np.concatenate(files) if len(files) == len(parts) else None
    return Examples(np.concatenate(images), np.concatenate(labels), parts[0].classes, all_files)


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)

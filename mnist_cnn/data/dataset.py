"""Labelled pictures in memory, and the batches cut from them."""

import hashlib
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

import numpy as np

from mnist_cnn.errors import InputError

DIGITS = tuple("0123456789")
MNIST_SHAPE = (28, 28, 1)
Batch = TypeVar("Batch")


@dataclass(frozen=True)
class Examples:
    images: np.ndarray  # [n, height, width, channels], grey levels 0 to 255
    labels: np.ndarray  # [n], positions in `classes`
    classes: tuple[str, ...]
    files: np.ndarray | None = None  # [n] paths, if each picture has a file of its own
    features: np.ndarray | None = None  # what a network's frozen layers made of each picture
    origin: str = ""  # where the labels came from, in words
    skipped: tuple[str, ...] = ()  # the files that had to be left out, and why

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.images.shape[1:]

    @property
    def first_label(self) -> str:
        return self.classes[self.labels[0]]

    def fingerprints(self) -> np.ndarray:
        """From each picture's file if it has one, and else from its pixels."""
        if self.files is None:
            return fingerprints_of(image.tobytes() for image in self.images)
        return fingerprints_of(file.read_bytes() for file in self.files)

    def relabelled(self, classes: tuple[str, ...]) -> "Examples":
        """The same examples, numbered by another list of classes."""
        if unknown := set(self.classes) - set(classes):
            raise InputError(f"class '{min(unknown)}' is not among those of training")
        return self.only(classes)

    def take(self, which: np.ndarray | slice) -> "Examples":
        files = None if self.files is None else self.files[which]
        features = None if self.features is None else self.features[which]
        images, labels = self.images[which], self.labels[which]
        return replace(self, images=images, labels=labels, files=files, features=features)

    def sample(self, most: int) -> "Examples":
        """All of them or, if there are more, so many at even intervals."""
        if len(self) <= most:
            return self
        return self.take(np.linspace(0, len(self) - 1, most).astype(int))

    def only(self, classes: tuple[str, ...]) -> "Examples":
        """The examples of these classes, numbered by this list."""
        numbers = np.array(
            [classes.index(name) if name in classes else -1 for name in self.classes]
        )
        renumbered = replace(self, labels=numbers[self.labels], classes=classes)
        is_kept = renumbered.labels >= 0
        return renumbered if is_kept.all() else renumbered.take(is_kept)

    def held_out(self, share: float, seed: int) -> np.ndarray:
        """True for the same share of every class. A class's only example is never held out."""
        rng = np.random.default_rng(seed)
        is_held = np.zeros(len(self), bool)
        for label in range(len(self.classes)):
            members = rng.permutation(np.flatnonzero(self.labels == label))
            count = max(1, round(share * len(members)))
            is_held[members[1 : 1 + count]] = True
        return is_held

    def split(self, is_held: np.ndarray) -> tuple["Examples", "Examples"]:
        return self.take(~is_held), self.take(is_held)

    def shuffled(self, step: int, size: int, seed: int) -> "Examples":
        """The examples of one training step. Each epoch shows every example once, in a new order.

        They depend on the step and the seed alone, so a resumed run gets the same ones.
        """
        chosen = []
        for number in range(step * size, (step + 1) * size):  # counting all that have been shown
            epoch, place = divmod(number, len(self))
            chosen.append(_order(len(self), seed, epoch)[place])
        return self.take(np.array(chosen))

    def batch(self, step: int, size: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The same, ready to feed: rows of pixels from 0 to 1, and one-hot labels."""
        chosen = self.shuffled(step, size, seed)
        return as_rows(chosen.images), one_hot(chosen.labels, len(self.classes))


@dataclass(frozen=True)
class Dataset:
    train: Examples
    test: Examples
    digits: bool = False  # handwritten digits, prepared as MNIST's were
    held_out: str = ""  # if the test part was cut from the training part, its fingerprints
    known_by: str = ""  # a sample of the training pictures' fingerprints
    notes: tuple[str, ...] = ()  # what was skipped or changed in reading it
    validation: Examples | None = None  # kept out of training, to watch and calibrate it
    own: Examples | None = None  # the user's examples, to mix into the training part
    own_test: Examples | None = None

    def relabelled(self, classes: tuple[str, ...]) -> "Dataset":
        train, test = self.train.relabelled(classes), self.test.relabelled(classes)
        return replace(self, train=train, test=test)


def as_rows(images: np.ndarray) -> np.ndarray:
    return images.reshape(len(images), -1).astype(np.float32) / 255  # [n, pixels]


def one_hot(labels: np.ndarray, classes: int) -> np.ndarray:
    return (labels[:, None] == np.arange(classes)).astype(np.float32)  # [n, classes]


def fingerprints_of(contents: Iterable[bytes]) -> np.ndarray:
    """Short texts by which pictures are known, wherever they lie and whatever they are called."""
    return np.array([hashlib.sha256(content).hexdigest()[:12] for content in contents], str)


def joined(parts: list[Examples], classes: tuple[str, ...]) -> Examples:
    images = np.concatenate([part.images for part in parts])
    labels = np.concatenate([part.relabelled(classes).labels for part in parts])
    files = [part.files for part in parts if part.files is not None]
    all_files = np.concatenate(files) if len(files) == len(parts) else None
    return Examples(images, labels, classes, all_files, origin=parts[-1].origin)


def prefetched(batches: Iterator[Batch]) -> Iterator[Batch]:
    """The same batches, but a second thread makes the next one while this one is in use."""
    with ThreadPoolExecutor(max_workers=1) as helper:
        coming = helper.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = helper.submit(next, batches, None)
            yield batch


@lru_cache(maxsize=2)
def _order(count: int, seed: int, epoch: int) -> np.ndarray:
    return np.random.default_rng([seed, epoch]).permutation(count)

"""Which pictures a run learns from, and which it keeps back for validation and for the test.

A fingerprint is a short text that is computed from a picture's contents. By it, a picture is
known wherever it lies and whatever it is called.
"""

from dataclasses import replace

import numpy as np

from mnist_cnn.data.dataset import Dataset, Examples
from mnist_cnn.errors import InputError

TEST_SHARE = 0.2
FEWEST_TO_SPARE = 5  # examples of a class, before any are held out
MOST_VALIDATION = 2000
REMEMBERED = 300  # fingerprints of training pictures


def choose_test_part(
    examples: Examples,
    fingerprints: np.ndarray,
    seed: int,
    held_out: str | None,
    known_classes: tuple[str, ...],
) -> tuple[np.ndarray, str]:
    """Whether each example is for testing, and those examples' fingerprints with spaces between.

    An earlier run's `held_out` is kept, so no training picture can slip into its test part when
    files are added, deleted, renamed or copied. Only a class that it did not know is drawn anew.
    """
    is_drawn = examples.held_out(TEST_SHARE, seed)
    if held_out is not None:
        is_new_class = ~np.isin(examples.classes, known_classes)
        is_drawn &= is_new_class[examples.labels]
    drawn = np.setdiff1d(fingerprints[is_drawn], fingerprints[~is_drawn])  # twins stay in training
    chosen = [*(held_out or "").split(), *drawn]

    is_held = np.isin(fingerprints, chosen)
    if is_held.any():
        return is_held, " ".join(chosen)
    if held_out is None:
        raise InputError("too few different examples to keep any back for testing")
    raise InputError("the pictures that this model was tested on are no longer there")


def held_by_lot(examples: Examples, fingerprints: np.ndarray) -> np.ndarray:
    """Whether each example is for testing. Its own fingerprint is its lot."""
    lots = np.array([int(fingerprint, 16) % 1000 for fingerprint in fingerprints])
    is_held = lots < 1000 * TEST_SHARE
    kept_of_each_class = np.bincount(examples.labels[~is_held], minlength=len(examples.classes))
    can_be_spared = kept_of_each_class[examples.labels] >= FEWEST_TO_SPARE - 1
    return is_held & can_be_spared


def with_validation(data: Dataset, share: float, seed: int) -> Dataset:
    if not share or len(data.train) < FEWEST_TO_SPARE * len(data.train.classes):
        return data
    share = min(share, MOST_VALIDATION / len(data.train))
    train, validation = data.train.split(data.train.held_out(share, seed))
    return replace(data, train=train, validation=validation)


def with_only(count: int, data: Dataset, seed: int) -> Dataset:
    """Keep so many training pictures. Every class keeps its share of them, and at least one."""
    labels = data.train.labels
    classes = np.unique(labels)
    if not len(classes) <= count <= len(labels):
        raise InputError(
            f"for this data, `examples` must be from {len(classes)} to {len(labels):,}"
        )
    rng = np.random.default_rng(seed)
    turns = np.zeros(len(labels))  # from 0 to 1: how far back each stands in its class's queue
    for label in classes:
        members = rng.permutation(np.flatnonzero(labels == label))
        turns[members] = np.arange(len(members)) / len(members)
    return replace(data, train=data.train.take(np.argsort(turns, kind="stable")[:count]))


def sample_of(fingerprints: np.ndarray) -> str:
    """The first few in alphabetical order. That is a random sample, but always the same one."""
    return " ".join(np.unique(fingerprints)[:REMEMBERED])

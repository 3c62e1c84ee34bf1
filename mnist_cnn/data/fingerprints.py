"""Knowing a picture by its contents, wherever it lies and whatever it is called."""

import hashlib
from collections.abc import Iterable

import numpy as np

from mnist_cnn.data.dataset import Examples

SAMPLE = 300


def of(examples: Examples) -> np.ndarray:
    """A short text for each picture: from its file if it has one, and else from its pixels."""
    if examples.files is None:
        return of_contents(image.tobytes() for image in examples.images)
    return of_contents(file.read_bytes() for file in examples.files)


def of_contents(contents: Iterable[bytes]) -> np.ndarray:
    return np.array([hashlib.sha256(content).hexdigest()[:12] for content in contents], str)


def sample(prints: np.ndarray) -> str:
    """The first few in alphabetical order. That is a random sample, but always the same one."""
    return " ".join(np.unique(prints)[:SAMPLE])


def share_found(remembered: str | None, prints: np.ndarray) -> float:
    """How many of the remembered pictures are among these."""
    wanted = (remembered or "").split()
    return float(np.isin(wanted, prints).mean()) if wanted else 0.0

"""Turning the arrays from a user's file into pictures and classes, or saying what is wrong."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError

MAX_CLASSES = 5000
MAX_BYTES = 4 * 2**30  # of pixels in one data set: about ninety times MNIST
LONGEST_LABEL = 100
NEARLY_ALL = 0.95  # if this share of the labels are numbers, a stray word is a typing slip
NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?([eE][+-]?\d+)?")
# What programs write in place of a missing value:
SPOILT = re.compile(r"|nan|n/?a|<na>|null|[+-]?inf|[?-]+|#.+|err:\d+|.*\ufffd.*", re.IGNORECASE)
Place = Callable[[int], str]  # from an example's number to where it is in its file


def labelled(
    images: np.ndarray, labels: np.ndarray, place: Place = lambda at: f"example {at + 1:,}"
) -> Examples:
    """Pictures and their labels, from two arrays. `place` words a fault's place in the file."""
    if labels.ndim == 2 and labels.shape[1] > 1:
        labels = _from_one_hot(labels, place)
    if images.ndim < 2 or len(images) != labels.size or not images.size:
        raise InputError(f"{len(np.atleast_1d(images)):,} pictures but {labels.size:,} labels")
    pictures = as_pixels(_as_pictures(images), place)
    names, numbers = np.unique(class_names(labels.ravel(), place), return_inverse=True)
    classes = tuple(map(str, names))
    check_classes(classes)
    return Examples(pictures, numbers, classes)


def as_pixels(values: np.ndarray, place: Place) -> np.ndarray:
    """Grey levels from 0 to 255. Values that go only from 0 to 1 are scaled up."""
    if values.dtype.kind not in "biuf":
        raise InputError(f"pixels must be numbers, not {values.dtype}")
    if values.min() >= 0 and values.max() <= 1:
        return np.multiply(values, 255, dtype=np.float32).round().astype(np.uint8)
    with np.errstate(invalid="ignore"):
        pixels = values.astype(np.uint8, copy=False)
    if values.dtype != np.uint8 and not np.array_equal(pixels, values):
        at = np.unravel_index(np.argmax(pixels != values), values.shape)  # the first wrong one
        allowed = "a whole number from 0 to 255, nor do all lie between 0 and 1"
        raise InputError(f"{place(int(at[0]))}: pixel {values[at]:g} is not {allowed}")
    return pixels


def class_names(labels: np.ndarray, place: Place) -> np.ndarray:
    """Each label in its plainest form, so that 5, 5.0 and " 5" are one class."""
    if labels.dtype.kind in "biu":  # booleans or whole numbers
        return labels
    if labels.dtype.kind == "f" and np.isfinite(labels).all() and (labels % 1 == 0).all():
        return labels.astype(int)
    if labels.dtype.kind == "S":  # bytes
        labels = np.char.decode(labels, "utf-8", "replace")

    texts = labels.astype(str).tolist()
    counts = Counter(texts)  # in the order of their first appearance
    numbers = sum(count for text, count in counts.items() if NUMBER.fullmatch(text.strip()))
    longest = 1 if numbers > NEARLY_ALL * len(texts) else LONGEST_LABEL
    names = {}
    for text in counts:
        name = text.strip()
        if NUMBER.fullmatch(name):
            number = float(name.replace(",", "."))
            name = f"{number:.15g}"
        elif SPOILT.fullmatch(name) or len(name) > longest:
            problem = f"'{name[:20]}' is missing or spoilt" if name else "is empty"
            raise InputError(f"{place(texts.index(text))}: the label {problem}")
        names[text] = name
    return np.array([names[text] for text in texts])


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{size / 2**30:,.1f} GB of data is over the limit of 4 GB")


def check_classes(classes: Sequence[str]) -> None:
    """Cat, cat and cat. are most likely one class. But a and A may well be two."""
    if len(classes) > MAX_CLASSES:
        raise InputError(f"{len(classes):,} classes is over the limit of {MAX_CLASSES:,}")
    seen: dict[str, str] = {}
    for name in classes:
        plain = name.strip(". 。") or name
        if len(plain) > 1:
            plain = plain.casefold()
        other = seen.setdefault(plain, name)
        if other != name:
            raise InputError(f"'{other}' and '{name}' look like one class; spell them alike")


def _from_one_hot(labels: np.ndarray, place: Place) -> np.ndarray:
    ones = np.sum(labels == 1, axis=1)
    not_zeros = np.count_nonzero(labels, axis=1)
    wrong_rows = np.flatnonzero((ones != 1) | (not_zeros != 1))
    if len(wrong_rows):
        raise InputError(f"{place(int(wrong_rows[0]))}: its label is not one 1 among zeros")
    return labels.argmax(axis=1)


def _as_pictures(images: np.ndarray) -> np.ndarray:
    """As [n, height, width, channels]."""
    shape, side = images.shape, math.isqrt(images.shape[1])
    if shape[1:] in ((side * side,), (side * side, 1)):  # square pictures, each in one row
        return images.reshape(-1, side, side, 1)
    if images.ndim == 3:
        return images[..., None]
    if images.ndim == 4 and shape[3] in (1, 3):
        return images
    if images.ndim == 4 and shape[1] in (1, 3):  # channels first, as PyTorch has them
        return images.transpose(0, 2, 3, 1)
    raise InputError(f"reshape the pictures from {shape} to (n, height, width, 1 or 3)")

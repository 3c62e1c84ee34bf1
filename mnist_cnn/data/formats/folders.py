"""Reading labelled picture files into memory. listing.py says which they are."""

import math
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size
from mnist_cnn.data.dataset import DIGITS, Examples
from mnist_cnn.data.formats.listing import Listing, list_parts
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.pictures import open_picture, resized
from mnist_cnn.settings import DEFAULTS

SIZES_SAMPLED = 15
THREADS = 4  # Pillow decodes several large photos at once
MOST_NOTES = 10  # about skipped files


def read_folder(
    folder: Path,
    digits: bool,
    shape: tuple[int, ...] | None,
    classes: tuple[str, ...],
    notes: list[str],
    image_size: int | None = None,
) -> list[Examples]:
    """One part, or the training part and the test part. Without a `shape`, one is chosen."""
    skipped: list[str] = []
    first, *others = list_parts(folder, skipped, classes)
    with errors_in(folder):
        tried = shape or _median_shape(first, image_size or DEFAULTS["image_size"])
        train = _read_pictures(first, tried, digits, skipped)
        if not shape and all((image == image[..., :1]).all() for image in train.images):  # grey
            train = replace(train, images=train.images[..., :1].copy())
        tests = [_read_pictures(part, train.shape, digits, skipped) for part in others]
    notes += [f"Skipped {problem}" for problem in skipped[:MOST_NOTES]]
    if len(skipped) > MOST_NOTES:
        notes.append(f"Skipped {len(skipped) - MOST_NOTES:,} more.")
    return [train, *tests]


def _median_shape(files: Listing, longest: int) -> tuple[int, ...]:
    """The median height and width of a sample of the pictures, scaled down to `longest`."""
    sizes = []
    for _, file in random.Random(0).sample(files, min(len(files), SIZES_SAMPLED)):
        with suppress(InputError):  # it will be named when it is read
            sizes.append(open_picture(file, least=longest).info["full_size"])
    width, height = np.median(sizes or [(longest, longest)], axis=0)
    scale = min(1, longest / max(height, width))
    return max(1, round(height * scale)), max(1, round(width * scale)), 3


def _read_pictures(
    files: Listing, shape: tuple[int, ...], digits: bool, skipped: list[str]
) -> Examples:
    """Prepare the pictures as prediction will. Unreadable files are added to `skipped`."""
    check_size(len(files) * math.prod(shape))
    images = np.empty((len(files), *shape), np.uint8)
    if digits:
        from mnist_cnn.handwriting.prepare import one_character  # imports SciPy, which is slow

    def read(at: int) -> str:
        name, file = files[at]
        try:
            images[at] = one_character(file, name in DIGITS) if digits else resized(file, shape)[0]
        except InputError as error:
            return f"{file}: {error}"
        return ""

    is_large = files[0][1].stat().st_size > 50_000  # for small files, threads only cost time
    with ThreadPoolExecutor(THREADS) as threads:
        problems = list((threads.map if is_large else map)(read, range(len(files))))
    skipped += filter(None, problems)

    is_read = np.array([not problem for problem in problems])
    classes, labels = np.unique([name for name, _ in files], return_inverse=True)
    if lost := set(labels) - set(labels[is_read]):
        raise InputError(f"the class {classes[min(lost)]} has no readable pictures")
    examples = Examples(images, labels, tuple(classes.tolist()), np.array([f for _, f in files]))
    return examples if is_read.all() else examples.take(is_read)

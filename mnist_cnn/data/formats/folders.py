"""Reading labelled picture files into memory. listing.py says which they are."""

import math
import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE, Examples
from mnist_cnn.data.formats.label_files import Labels
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import open_picture, resized

Shape = tuple[int, ...]  # height, width, channels
SIZES_SAMPLED = 15
THREADS = 4  # Pillow decodes several large photos at once
LARGE_FILE = 50_000  # bytes. For smaller files, threads only cost time


def read_pictures(labels: Labels, shape: Shape, digits: bool) -> Examples:
    """Prepare the pictures as prediction will. Any that cannot be read is noted and left out."""
    check_size(len(labels.of) * math.prod(shape))
    if digits:
        from mnist_cnn.finder.preparing import prepare_characters  # it needs TensorFlow

        must_be_digits = [name in DIGITS for name in labels.of.values()]
        results = prepare_characters(list(labels.of), must_be_digits)
    else:
        results = _resize_all(list(labels.of), shape)

    images = np.empty((len(labels.of), *(MNIST_SHAPE if digits else shape)), np.uint8)
    files: list[Path] = []
    skipped = list(labels.skipped)
    for file, result in zip(labels.of, results, strict=True):
        if isinstance(result, InputError):
            skipped.append(f"{file}: {result}")
        else:
            images[len(files)] = result
            files.append(file)

    names = [labels.of[file] for file in files]
    if lost := set(labels.of.values()) - set(names):
        raise InputError(f"the class {min(lost)} has no readable pictures")
    classes, numbers = np.unique(names, return_inverse=True)
    return Examples(
        images[: len(files)],
        numbers,
        tuple(classes.tolist()),
        files=np.fromiter(files, object),
        origin=f"{labels.origin}. For example, {files[0]} is '{names[0]}'",
        skipped=tuple(skipped),
    )


def median_shape(files: list[Path], longest: int) -> Shape:
    """The median height and width of a sample of the pictures, scaled down to `longest`."""
    sizes = []
    for file in random.Random(0).sample(files, min(len(files), SIZES_SAMPLED)):
        with suppress(InputError):  # it will be named when it is read
            sizes.append(open_picture(file, least=longest).info["full_size"])
    width, height = np.median(sizes or [(longest, longest)], axis=0)
    scale = min(1, longest / max(height, width))
    return max(1, round(height * scale)), max(1, round(width * scale)), 3


def grey_if_possible(examples: Examples) -> Examples:
    """One channel will do, if red, green and blue are the same in every picture."""
    for some in np.array_split(examples.images, len(examples) // 100 + 1):
        red, green, blue = np.moveaxis(some, 3, 0)
        if not (np.array_equal(red, green) and np.array_equal(red, blue)):
            return examples
    return replace(examples, images=examples.images[..., :1].copy())


def _resize_all(files: list[Path], shape: Shape) -> Iterator[np.ndarray | InputError]:
    def resize(file: Path) -> np.ndarray | InputError:
        try:
            image, _ = resized(file, shape)
        except InputError as error:
            return InputError(str(error))  # its traceback would hold on to the picture
        return image

    if files[0].stat().st_size < LARGE_FILE:
        yield from map(resize, files)
    else:
        with ThreadPoolExecutor(THREADS) as threads:
            yield from threads.map(resize, files)

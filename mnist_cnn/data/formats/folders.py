"""A folder with a subfolder of pictures for each class."""

import random
import re
import unicodedata
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_classes, check_size
from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES, open_picture, resized

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
TRAIN = re.compile(r"(^|[\W_])train(ing)?([\W_]|set|data|$)|训练", re.IGNORECASE)
TEST = re.compile(r"(^|[\W_])test(ing)?([\W_]|set|data|$)|测试", re.IGNORECASE)
VALIDATION = re.compile(r"(^|[\W_])(e?val(id(ation)?)?|dev)([\W_]|set|data|$)|验证", re.IGNORECASE)
SIZES_SAMPLED = 15
THREADS = 4  # Pillow decodes several large photos at once


def find_parts(folder: Path, skipped: list[str] | None = None) -> list[Path]:
    """The training and test subfolders that exist, or else the folder itself."""
    inside = _subfolders(folder)
    with_classes = [path for path in inside if _subfolders(path)]  # a class may be called train
    train, test, validation = (
        [path for path in with_classes if pattern.search(path.name)]
        for pattern in (TRAIN, TEST, VALIDATION)
    )
    for twins in (train, test or validation):
        if len(twins) > 1:
            raise InputError(f"{folder}: it has both {twins[0].name} and {twins[1].name}; keep one")
    if not train and len(inside) > 1:
        return [folder]
    parts = list(dict.fromkeys(train + (test or validation)))
    if not parts:  # unpacking a ZIP often gives one folder too many
        return find_parts(inside[0], skipped) if with_classes else [folder]
    if skipped is not None:
        unused = [path for path in inside if path not in parts]
        skipped += [
            f"{path}: only {' and '.join(p.name for p in parts)} are used" for path in unused
        ]
    return parts


def check_levels(folder: Path) -> None:
    """In alice/cat and bob/cat, the classes could be the people or the animals."""
    upper = _subfolders(folder)
    lower = Counter(path.name for one in upper for path in _subfolders(one))
    shared = [name for name, count in lower.items() if count > 1]
    if len(shared) > 1:
        first, second = ", ".join(path.name for path in upper[:3]), ", ".join(shared[:3])
        raise InputError(
            f"{folder}: ambiguous: the classes could be {first} or, a level down, {second};"
            " make one folder for each class, with the pictures directly in it"
        )


def list_pictures(folder: Path) -> list[tuple[str, Path]]:
    """Every file with the name of its class."""
    found, classes = [], _subfolders(folder)
    check_classes(folder, len(classes))
    for subfolder in classes:
        if not (files := _files_below(subfolder)):
            raise InputError(f"{subfolder}: this class has no pictures")
        name = unicodedata.normalize("NFC", subfolder.name)  # macOS stores accents differently
        found += [(name, file) for file in files]
    if not found:
        raise InputError(f"{folder}: no IDX files, and no subfolder of pictures for each class")
    return found


def typical_shape(folder: Path, longest: int) -> tuple[int, ...]:
    """The middle height and width of a sample of the pictures, scaled down to `longest`."""
    files, sizes = list_pictures(folder), []
    for _, file in random.Random(0).sample(files, min(len(files), SIZES_SAMPLED)):
        try:
            picture = open_picture(file, least=longest)
            sizes.append(np.multiply(picture.size, picture.info["shrunk"]))
        except InputError:
            continue  # read_pictures names it
    width, height = np.median(sizes or [(longest, longest)], axis=0)
    scale = min(1, longest / max(height, width))
    return max(1, round(height * scale)), max(1, round(width * scale)), 3


def read_pictures(
    folder: Path, shape: tuple[int, ...], digits: bool, skipped: list[str]
) -> Examples:
    """Prepare the pictures as prediction will. Unreadable files are added to `skipped`."""
    files = list_pictures(folder)
    check_size(folder, len(files) * int(np.prod(shape)))
    images = np.empty((len(files), *shape), np.uint8)
    if digits:
        from mnist_cnn.handwriting.prepare import one_digit  # imports SciPy, which is slow

    def read(at: int) -> str:
        try:
            images[at] = one_digit(files[at][1]) if digits else resized(files[at][1], shape)[0]
        except InputError as error:
            return f"{files[at][1]}: {error}"
        return ""

    is_large = files[0][1].stat().st_size > 50_000  # for small files, threads only cost time
    with ThreadPoolExecutor(THREADS) as threads:
        problems = list((threads.map if is_large else map)(read, range(len(files))))
    loose = [file for file in visible(folder) if file.suffix.lower() in SUFFIXES]
    skipped += [*filter(None, problems), *(f"{file}: not in a class's folder" for file in loose)]

    is_read = np.array([not problem for problem in problems])
    classes, labels = np.unique([name for name, _ in files], return_inverse=True)
    for label in np.setdiff1d(labels, labels[is_read]):
        raise InputError(f"{folder / classes[label]}: this class has no readable pictures")
    examples = Examples(images, labels, tuple(classes.tolist()), np.array([f for _, f in files]))
    return examples if is_read.all() else examples.take(is_read)


def visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name.lower() not in CLUTTER)


def _subfolders(folder: Path) -> list[Path]:
    return list(filter(Path.is_dir, visible(folder)))


def _files_below(path: Path) -> list[Path]:
    return [f for inner in visible(path) for f in _files_below(inner)] if path.is_dir() else [path]

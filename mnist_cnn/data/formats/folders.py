"""A folder with a subfolder of pictures for each class."""

import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Examples, check_size, labelled
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import open_picture, resize

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def find_parts(folder: Path) -> list[Path]:
    """The train/ and test/ subfolders that exist, or else the folder itself."""
    inside = {path.name.lower(): path for path in visible(folder) if path.is_dir()}
    parts = [
        next((inside[name] for name in names if name in inside), None)
        for names in (("train", "training"), ("test", "testing", "val", "validation"))
    ]
    if not parts[0] and (len(inside) > 1 or not parts[1]):
        return [folder]  # beside cats/ and dogs/, a test/ without a train/ is one more class
    return [part for part in parts if part]


def list_pictures(folder: Path) -> list[tuple[str, Path]]:
    """Every file with the name of its class."""
    found = []
    for subfolder in filter(Path.is_dir, visible(folder)):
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
    for _, file in files[:: len(files) // 100 + 1]:
        try:
            sizes.append(open_picture(file).size)
        except InputError:
            continue  # read_pictures names it
    width, height = np.median(sizes or [(longest, longest)], axis=0)
    scale = min(1, longest / max(height, width))
    return max(1, round(height * scale)), max(1, round(width * scale)), 3


def read_pictures(
    folder: Path, shape: tuple[int, ...], digits: bool, skipped: list[str]
) -> Examples:
    """Prepare the pictures as prediction will. Unreadable files are added to `skipped`."""
    from mnist_cnn.handwriting.prepare import one_digit  # imports SciPy, which is slow

    files = list_pictures(folder)
    check_size(folder, len(files) * int(np.prod(shape)))
    images = np.empty((len(files), *shape), np.uint8)
    names: list[str] = []
    read = []
    for name, file in files:
        try:
            images[len(names)] = one_digit(file) if digits else resize(open_picture(file), shape)
            names.append(name)
            read.append(file)
        except InputError as error:
            skipped.append(f"{file}: {error}")
    if empty := {name for name, _ in files} - set(names):
        raise InputError(f"{folder / min(empty)}: this class has no readable pictures")
    return replace(labelled(folder, images[: len(names)], np.array(names)), files=np.array(read))


def visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name.lower() not in CLUTTER)


def _files_below(path: Path) -> list[Path]:
    return [f for inner in visible(path) for f in _files_below(inner)] if path.is_dir() else [path]

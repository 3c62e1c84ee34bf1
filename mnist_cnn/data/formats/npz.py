"""A ZIP of NumPy arrays, like Keras's mnist.npz: x_train, y_train, x_test and y_test."""

import math
import re
import zipfile
import zlib
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size, labelled
from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError

KINDS = {"x": "x|images?|imgs|data|features", "y": "y|labels?|targets?"}
PARTS = {"train": "train(ing)?", "test": "test(ing)?", "validation": "val(id(ation)?)?"}


def read_npz(path: Path) -> list[Examples]:
    try:
        with zipfile.ZipFile(path) as archive:
            names = _in_order(path, archive) or _sort_out(path, archive.namelist())
            wanted = ["train", "test" if ("x", "test") in names else "validation"]
            parts = [
                (_read_array(archive, names["x", part]), _read_array(archive, names["y", part]))
                for part in wanted
                if ("x", part) in names
            ]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError(f"{path}: not a whole file like Keras's mnist.npz ({error})") from error
    return [labelled(path, images, labels) for images, labels in parts]


def _in_order(path: Path, archive: zipfile.ZipFile) -> dict[tuple[str, str], str]:
    """Arrays that were saved without names: pictures and labels, and then the test part's."""
    files = archive.namelist()
    if not all(re.fullmatch(r"arr_\d\.npy", file) for file in files):
        return {}
    if len(files) not in (2, 4):
        raise InputError(f"{path}: its arrays have no names; call them x_train, y_train and so on")
    by_width = sorted(files, key=lambda file: -math.prod(_header(archive, file)[0][1:]))
    pictures, labels = sorted(by_width[: len(files) // 2]), sorted(by_width[len(files) // 2 :])
    names = {("x", part): file for part, file in zip(PARTS, pictures, strict=False)}
    return names | {("y", part): file for part, file in zip(PARTS, labels, strict=False)}


def _sort_out(path: Path, files: list[str]) -> dict[tuple[str, str], str]:
    """X_test, test_images and testX are all ("x", "test")."""
    names: dict[tuple[str, str], str] = {}
    for file in files:
        name = re.sub(r"[_ -]|set|\.npy$", "", file.lower())
        part = next((part for part, word in PARTS.items() if re.search(word, name)), "train")
        for kind, word in KINDS.items():
            is_this_kind = re.fullmatch(word, re.sub(PARTS[part], "", name))
            if is_this_kind and names.setdefault((kind, part), file) != file:
                raise InputError(f"{path}: it has both {names[kind, part]} and {file}; keep one")
    for part in {"train", *(part for _, part in names)}:
        for kind in KINDS:
            if (kind, part) not in names:
                has = ", ".join(file.removesuffix(".npy") for file in files[:8])
                raise InputError(f"{path}: it needs an array {kind}_{part}, but has only {has}")
    return names


def _header(archive: zipfile.ZipFile, name: str) -> tuple[tuple[int, ...], np.dtype]:
    with archive.open(name) as file:
        np.lib.format.read_magic(file)
        shape, _, kind = np.lib.format.read_array_header_1_0(file)
    return shape, kind


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    shape, kind = _header(archive, name)
    check_size(archive.filename, math.prod(shape) * kind.itemsize)
    with archive.open(name) as file:
        return np.lib.format.read_array(file, allow_pickle=False)

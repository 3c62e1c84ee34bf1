"""A ZIP of NumPy arrays, like Keras's mnist.npz: x_train, y_train, x_test and y_test."""

import math
import re
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size, labelled
from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError

# The words that an array's name may use, as regular expressions:
KINDS = {"x": "x|images?|imgs|data|features", "y": "y|labels?|targets?"}
PARTS = {"train": "train(ing)?", "test": "test(ing)?", "validation": "val(id(ation)?)?"}


def read_npz(path: Path) -> list[Examples]:
    """The training part and then, if there is one, the test part or else the validation part."""
    try:
        with zipfile.ZipFile(path) as archive:
            shapes = {name: _shape_of(archive, name) for name in archive.namelist()}
        is_unnamed = all(re.fullmatch(r"arr_\d\.npy", name) for name in shapes)
        names = _by_order(shapes) if is_unnamed else _by_name(list(shapes))
        parts = [part for part in PARTS if f"x_{part}" in names][:2]
        with np.load(path, allow_pickle=False) as arrays:
            images = [arrays[names[f"x_{part}"]] for part in parts]
            labels = [arrays[names[f"y_{part}"]] for part in parts]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
        raise InputError(f"not a whole file like Keras's mnist.npz ({error})") from error
    first, *others = map(labelled, images, labels)
    array = names[f"y_{parts[0]}"].removesuffix(".npy")
    origin = f"the array {array} of {path}. For example, the first is '{first.first_label}'"
    return [replace(first, origin=origin), *others]


def _shape_of(archive: zipfile.ZipFile, name: str) -> tuple[int, ...]:
    """From its header, so that an array that is too large is never unpacked."""
    with archive.open(name) as file:
        np.lib.format.read_magic(file)
        shape, _, kind = np.lib.format.read_array_header_1_0(file)
    check_size(math.prod(shape) * kind.itemsize)
    return shape


def _by_order(shapes: dict[str, tuple[int, ...]]) -> dict[str, str]:
    """The array for each role. Pictures are wider than labels, and training comes first."""
    if len(shapes) not in (2, 4):
        raise InputError("its arrays have no names; call them x_train, y_train and so on")
    widest_first = sorted(sorted(shapes), key=lambda name: -math.prod(shapes[name][1:]))
    has_a_test_part = len(shapes) == 4
    roles = (
        ["x_train", "x_test", "y_train", "y_test"] if has_a_test_part else ["x_train", "y_train"]
    )
    return dict(zip(roles, widest_first, strict=True))


def _by_name(files: list[str]) -> dict[str, str]:
    """The array for each role, such as x_train."""
    names: dict[str, str] = {}
    for file in files:
        role = _role_of(file)
        if role in names:
            raise InputError(f"it has both {names[role]} and {file}; keep one")
        if role:
            names[role] = file

    parts = {"train", *(role.partition("_")[2] for role in names)}
    needed = {f"{kind}_{part}" for part in parts for kind in KINDS}
    if missing := needed - set(names):
        has = ", ".join(file.removesuffix(".npy") for file in files[:8])
        raise InputError(f"it needs an array {min(missing)}, but has only {has}")
    return names


def _role_of(file: str) -> str | None:
    """X_test, test_images and testX are all x_test. A name without a part is for training."""
    name = re.sub(r"[_ -]|set|\.npy$", "", file.lower())
    named_parts = [part for part, words in PARTS.items() if re.search(words, name)]
    part = named_parts[0] if named_parts else "train"
    rest = re.sub(PARTS[part], "", name)
    for kind, words in KINDS.items():
        if re.fullmatch(words, rest):
            return f"{kind}_{part}"
    return None

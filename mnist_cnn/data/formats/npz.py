"""Keras's mnist.npz: a ZIP of the arrays x_train, y_train, x_test and y_test."""

import math
import zipfile
import zlib
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Examples, check_size, labelled
from mnist_cnn.errors import InputError


def read_npz(path: Path) -> list[Examples]:
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [
                (_read_array(archive, f"x_{part}.npy"), _read_array(archive, f"y_{part}.npy"))
                for part in ("train", "test")
                if part == "train" or "x_test.npy" in archive.namelist()
            ]
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise InputError(f"{path}: not a whole file like Keras's mnist.npz ({error})") from error
    return [labelled(path, images, labels) for images, labels in parts]


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(name) as file:
        np.lib.format.read_magic(file)
        shape, _, kind = np.lib.format.read_array_header_1_0(file)
        check_size(archive.filename, math.prod(shape) * kind.itemsize)
        file.seek(0)
        return np.lib.format.read_array(file, allow_pickle=False)

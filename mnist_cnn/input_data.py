"""MNIST as TensorFlow 1.x's tutorials load it, with `read_data_sets` and `next_batch`.

Write `from mnist_cnn import input_data` in place of the handout's import. Nothing is downloaded.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.mnist import FOLDER
from mnist_cnn.errors import InputError

CLASSES = 10


class DataSet:
    """Pictures and their labels, dealt out in batches."""

    def __init__(
        self,
        images: np.ndarray,  # [n, 28, 28, 1], from 0 to 255
        labels: np.ndarray,
        fake_data: bool = False,
        one_hot: bool = False,
        dtype: Any = np.float32,
        reshape: bool = True,
        seed: int | None = None,
    ) -> None:
        kind = np.dtype(getattr(dtype, "as_numpy_dtype", dtype))  # tf.float32 is welcome too
        if kind not in (np.uint8, np.float32):
            raise TypeError(f"dtype must be uint8 or float32, not {kind}")
        if len(images) != len(labels):
            raise ValueError(f"{len(images):,} pictures but {len(labels):,} labels")
        if reshape:
            images = images.reshape(len(images), np.prod(images.shape[1:]))  # [n, 784]
        self._images = images.astype(kind)
        if kind == np.float32:
            self._images /= 255
        self._labels = labels
        # Handouts use these three by their names in 1.x.
        self._num_examples = len(images)
        self._index_in_epoch = 0
        self._epochs_completed = 0
        self._random = np.random if seed is None else np.random.RandomState(seed)

    @property
    def images(self) -> np.ndarray:
        return self._images

    @property
    def labels(self) -> np.ndarray:
        return self._labels

    @property
    def num_examples(self) -> int:
        return len(self._images)

    @property
    def epochs_completed(self) -> int:
        return self._epochs_completed

    def next_batch(
        self, batch_size: int, fake_data: bool = False, shuffle: bool = True
    ) -> tuple[np.ndarray, np.ndarray]:
        """The next few examples. When all have been dealt, the next epoch begins."""
        if batch_size < 1 or not self.num_examples:
            raise ValueError(f"cannot take {batch_size} of {self.num_examples} examples")
        images, labels = [], []
        while batch_size:
            if self._index_in_epoch == self.num_examples:
                self._epochs_completed += 1
                self._index_in_epoch = 0
            if self._index_in_epoch == 0 and shuffle:
                order = self._random.permutation(self.num_examples)
                self._images, self._labels = self._images[order], self._labels[order]
            end = min(self._index_in_epoch + batch_size, self.num_examples)
            images.append(self._images[self._index_in_epoch : end])
            labels.append(self._labels[self._index_in_epoch : end])
            batch_size -= end - self._index_in_epoch
            self._index_in_epoch = end
        return np.concatenate(images), np.concatenate(labels)


class Datasets(NamedTuple):
    train: DataSet
    validation: DataSet
    test: DataSet


def read_data_sets(
    train_dir: str | Path | None = None,
    fake_data: bool = False,
    one_hot: bool = False,
    dtype: Any = np.float32,
    reshape: bool = True,
    validation_size: int = 5000,
    seed: int | None = None,
    source_url: str | None = None,
) -> Datasets:
    """The IDX files in `train_dir` if it has any, and otherwise the MNIST that is included."""
    folder = Path(train_dir or FOLDER).expanduser()
    with suppress(OSError):  # as in 1.x. A handout may go on to save its model there
        folder.mkdir(parents=True, exist_ok=True)
    if not find_idx(folder, "train") and not find_idx(folder, "t10k"):
        if source_url and "fashion" in source_url.lower():
            raise InputError(f"{folder}: nothing is downloaded, so put the four IDX files here")
        folder = FOLDER
    images, labels = _read(folder, "train")
    if not 0 <= validation_size <= len(images):
        raise ValueError(f"validation_size must be from 0 to {len(images)}, not {validation_size}")
    classes = max(CLASSES, labels.max() + 1)

    def data_set(images: np.ndarray, labels: np.ndarray) -> DataSet:
        if fake_data:  # for trying a program out: white pictures, all labelled 0
            images, labels = np.full_like(images, 255), np.zeros_like(labels)
        if one_hot:
            labels = dense_to_one_hot(labels, classes)
        return DataSet(images, labels, dtype=dtype, reshape=reshape, seed=seed)

    return Datasets(
        train=data_set(images[validation_size:], labels[validation_size:]),
        validation=data_set(images[:validation_size], labels[:validation_size]),
        test=data_set(*_read(folder, "t10k")),
    )


def dense_to_one_hot(labels_dense: np.ndarray, num_classes: int = CLASSES) -> np.ndarray:
    return np.eye(num_classes)[np.ravel(labels_dense)]


def extract_images(f: Any) -> np.ndarray:
    """[n, 28, 28, 1] from an IDX file: an open one, or its name."""
    return read_idx(_path_of(f), dimensions=3)[..., None]


def extract_labels(f: Any, one_hot: bool = False, num_classes: int = CLASSES) -> np.ndarray:
    # As uint8, labels would break arithmetic that worked before NumPy 2.
    labels = read_idx(_path_of(f), dimensions=1).astype(int)
    return dense_to_one_hot(labels, num_classes) if one_hot else labels


def _path_of(file: Any) -> Path:
    return Path(file if isinstance(file, str | Path) else file.name)


def _read(folder: Path, part: str) -> tuple[np.ndarray, np.ndarray]:
    files = find_idx(folder, part)
    if not files:
        raise InputError(f"{folder}: it has IDX files, but the two {part} ones are missing")
    return extract_images(files[0]), extract_labels(files[1])

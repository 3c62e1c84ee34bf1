"""What the `data` setting names, in whichever format, as a training part and a test part."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import MNIST_SHAPE, Dataset, Examples, hold_out, labelled
from mnist_cnn.data.formats import folders
from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.formats.npz import read_npz
from mnist_cnn.data.formats.spreadsheet import read_csv
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.settings import DEFAULTS

TEST_SHARE = 0.2


def load_data(
    source: str | None,
    digits: bool = False,
    image_size: int | None = None,
    seed: int = 0,
    shape: tuple[int, ...] | None = None,
    held_out: str | None = None,
) -> Dataset:
    """An earlier run's `shape` and `held_out` repeat its size and split, even if files changed."""
    if source is None:
        return load_mnist()
    path = Path(source).expanduser()
    skipped: list[str] = []
    if holds_pictures(path):
        parts = _read_folders(path, digits, image_size or DEFAULTS["image_size"], shape, skipped)
    elif image_size:
        raise InputError("`image_size` applies only to a folder of pictures")
    else:
        parts = read_arrays(path)

    if len(parts) == 1:
        train, test, held_out = _split(path, parts[0], seed, held_out)
    else:
        (train, test), held_out = parts, ""
    if len(train.classes) < 2:
        raise InputError(f"{path}: needs at least two classes, but has only '{train.classes[0]}'")
    if train.shape != test.shape:
        raise InputError(f"{path}: training pictures are {train.shape}, test pictures {test.shape}")
    if digits and train.shape != MNIST_SHAPE:
        raise InputError(f"{path}: `digits` needs grey 28x28 pictures, not {train.shape}")
    return Dataset(train, test.relabelled(train.classes, path), digits, held_out, tuple(skipped))


def holds_pictures(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return path.is_dir() and not find_idx(path, "train") and not find_idx(path, "t10k")


def read_arrays(path: Path) -> list[Examples]:
    """One part, or the training part and the test part, of anything but a folder of pictures."""
    if path.is_dir():
        pairs = filter(None, (find_idx(path, "train"), find_idx(path, "t10k")))
        return [labelled(x, read_idx(x, dimensions=3), read_idx(y, dimensions=1)) for x, y in pairs]
    if path.suffix.lower() == ".npz":
        return read_npz(path)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return [read_csv(path)]
    raise InputError(f"{path}: expected a .csv or .npz file, or a folder of pictures or IDX files")


def _split(
    path: Path, examples: Examples, seed: int, held_out: str | None
) -> tuple[Examples, Examples, str]:
    """The test part is remembered by its pictures' fingerprints, with spaces between them.

    So no training picture can slip into it when files are added, deleted, renamed or copied.
    """
    prints = np.array([_fingerprint(examples, at) for at in range(len(examples))])
    if held_out is None:
        numbered = Examples(prints, examples.labels, examples.classes)
        kept, drawn = hold_out(numbered, TEST_SHARE, seed)
        held_out = " ".join(np.setdiff1d(drawn.images, kept.images))  # twins stay in training
        if not held_out:
            raise InputError(f"{path}: too few different examples to keep any back for testing")
    held = np.isin(prints, held_out.split())
    if not held.any():
        raise InputError(f"{path}: the pictures that this model was tested on are no longer there")
    return examples.take(~held), examples.take(held), held_out


def _fingerprint(examples: Examples, at: int) -> str:
    if examples.files is None:
        content = examples.images[at].tobytes()
    else:
        content = examples.files[at].read_bytes()
    return hashlib.sha256(content).hexdigest()[:12]


def _read_folders(
    path: Path, digits: bool, longest: int, shape: tuple[int, ...] | None, skipped: list[str]
) -> list[Examples]:
    first, *others = folders.find_parts(path)
    tried = MNIST_SHAPE if digits else shape or folders.typical_shape(first, longest)
    train = folders.read_pictures(first, tried, digits, skipped)
    if not shape and all((image == image[..., :1]).all() for image in train.images):  # no colour
        train = replace(train, images=train.images[..., :1].copy())
    return [train, *(folders.read_pictures(part, train.shape, digits, skipped) for part in others)]

"""What the `data` setting names, in whichever format, as a training part and a test part."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import labelled
from mnist_cnn.data.dataset import MNIST_SHAPE, Dataset, Examples, hold_out, joined
from mnist_cnn.data.formats import folders
from mnist_cnn.data.formats.emnist import if_emnist
from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.formats.npz import read_npz
from mnist_cnn.data.formats.spreadsheet import read_csv
from mnist_cnn.data.like_mnist import like_mnist
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.settings import DEFAULTS

TEST_SHARE = 0.2
FEWEST_TO_SPARE = 5  # examples of a class, before any are held out
MOST_VALIDATION = 2000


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
    notes: list[str] = []
    parts = _read(path, digits, image_size, shape, notes)
    if len(parts) == 1:
        train, test, held_out = _split(path, parts[0], seed, held_out)
    else:
        (train, test), held_out = parts, ""
    if len(train.classes) < 2:
        raise InputError(f"{path}: needs at least two classes, but has only '{train.classes[0]}'")
    if train.shape != test.shape:
        raise InputError(f"{path}: training pictures are {train.shape}, test pictures {test.shape}")
    test = test.relabelled(train.classes, path)
    if digits and train.files is None:  # after the split, which goes by the pixels as they came
        both = like_mnist(path, joined([train, test]), notes)
        train, test = both.take(slice(len(train))), both.take(slice(len(train), None))
    return Dataset(train, test, digits, held_out, tuple(notes))


def with_own(data: Dataset, sources: list[str]) -> Dataset:
    """Add the user's own examples. Which are held out follows from their contents alone.

    So when a folder grows, and a model is taught again, it is not tested on what it was taught.
    """
    own, own_test, notes = [], [], list(data.notes)
    for path in (Path(source).expanduser() for source in sources):
        for number, part in enumerate(
            parts := _read(path, data.digits, None, data.train.shape, notes)
        ):
            if part.shape != data.train.shape:
                raise InputError(f"{path}: pictures are {part.shape}, not {data.train.shape}")
            is_held = np.full(len(part), number > 0) if len(parts) > 1 else _by_contents(part)
            if data.digits and part.files is None:
                part = like_mnist(path, part, notes)
            part = part.relabelled(data.train.classes, path)
            own.append(part.take(~is_held))
            own_test.append(part.take(is_held))
    return replace(data, own=joined(own), own_test=joined(own_test), notes=tuple(notes))


def with_validation(data: Dataset, share: float, seed: int) -> Dataset:
    if not share or len(data.train) < FEWEST_TO_SPARE * len(data.train.classes):
        return data
    train, validation = hold_out(data.train, min(share, MOST_VALIDATION / len(data.train)), seed)
    return replace(data, train=train, validation=validation)


def _read(
    path: Path, digits: bool, size: int | None, shape: tuple[int, ...] | None, notes: list[str]
) -> list[Examples]:
    if holds_pictures(path):
        skipped: list[str] = []
        parts = _read_folders(path, digits, size or DEFAULTS["image_size"], shape, skipped)
        notes += [f"Skipped {problem}" for problem in skipped]
        return parts
    if size:
        raise InputError("`image_size` applies only to a folder of pictures")
    return read_arrays(path)


def _by_contents(examples: Examples) -> np.ndarray:
    draws = np.array([int(_fingerprint(examples, at), 16) % 1000 for at in range(len(examples))])
    is_held = draws < 1000 * TEST_SHARE
    kept = np.bincount(examples.labels[~is_held], minlength=len(examples.classes))
    return is_held & (kept[examples.labels] >= FEWEST_TO_SPARE - 1)


def holds_pictures(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return path.is_dir() and not find_idx(path, "train") and not find_idx(path, "t10k")


def read_arrays(path: Path) -> list[Examples]:
    """One part, or the training part and the test part, of anything but a folder of pictures."""
    if path.is_dir():
        pairs = filter(None, (find_idx(path, "train"), find_idx(path, "t10k")))
        return [
            if_emnist(x, labelled(x, read_idx(x, dimensions=3), read_idx(y, dimensions=1)))
            for x, y in pairs
        ]
    if path.suffix.lower() == ".npz":
        return read_npz(path)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return [if_emnist(path, read_csv(path))]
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
    first, *others = folders.find_parts(path, skipped)
    if not shape:
        folders.check_levels(first)
    tried = MNIST_SHAPE if digits else shape or folders.typical_shape(first, longest)
    train = folders.read_pictures(first, tried, digits, skipped)
    if not shape and all((image == image[..., :1]).all() for image in train.images):  # no colour
        train = replace(train, images=train.images[..., :1].copy())
    return [train, *(folders.read_pictures(part, train.shape, digits, skipped) for part in others)]

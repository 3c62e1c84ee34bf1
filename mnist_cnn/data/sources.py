"""What the `data` setting names, in whichever format, as a training part and a test part."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from mnist_cnn.data import fingerprints
from mnist_cnn.data.checking import check_spellings, labelled
from mnist_cnn.data.dataset import MNIST_SHAPE, Dataset, Examples, hold_out, joined
from mnist_cnn.data.formats import folders
from mnist_cnn.data.formats.emnist import if_emnist
from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.formats.listing import list_parts
from mnist_cnn.data.formats.npz import read_npz
from mnist_cnn.data.formats.spreadsheet import read_csv
from mnist_cnn.data.like_mnist import FEW_LEVELS, like_mnist
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES
from mnist_cnn.settings import DEFAULTS

TEST_SHARE = 0.2
FEWEST_TO_SPARE = 5  # examples of a class, before any are held out
MOST_VALIDATION = 2000
MOST_NOTES = 10  # about skipped files


def load_data(
    source: str | None,
    digits: bool = False,
    image_size: int | None = None,
    seed: int = 0,
    shape: tuple[int, ...] | None = None,
    held_out: str | None = None,
    classes: tuple[str, ...] = (),
) -> Dataset:
    """An earlier run's `shape`, `held_out` and `classes` repeat it, even if files have changed."""
    if source is None:
        return load_mnist()
    path = Path(source).expanduser()
    notes: list[str] = []
    train, *others = read_parts(path, digits, image_size, shape, classes, notes)
    prints = fingerprints.of(train)
    if others:
        test, held_out = others[0], ""
    else:
        is_held, held_out = _split(path, train, prints, seed, held_out)
        train, test, prints = train.take(~is_held), train.take(is_held), prints[~is_held]
    if len(train.classes) < 2:
        raise InputError(f"{path}: needs at least two classes, but has only '{train.classes[0]}'")
    if train.shape != test.shape:
        raise InputError(f"{path}: training pictures are {train.shape}, test pictures {test.shape}")
    test = test.relabelled(train.classes, path)
    known_by = fingerprints.sample(prints)
    if digits and train.files is None:  # last, because fingerprints go by the pixels as they came
        both = like_mnist(path, joined([train, test]), notes)
        train, test = both.take(slice(len(train))), both.take(slice(len(train), None))
    elif train.files is None and train.images.max() <= FEW_LEVELS:
        notes.append(
            f"{path}: its pixels go only up to {train.images.max()},"
            " not to 255 as a picture file's do."
        )
    return Dataset(train, test, digits, held_out, known_by, tuple(notes))


def with_own(data: Dataset, sources: list[str]) -> Dataset:
    """Add the user's own examples. Which are held out follows from their contents alone.

    So when a folder grows, and a model is taught again, it is not tested on what it was taught.
    """
    own, own_test, notes, known_by = [], [], list(data.notes), [data.known_by]
    classes = data.train.classes
    for path in (Path(source).expanduser() for source in sources):
        parts = read_parts(path, data.digits, None, data.train.shape, classes, notes)
        for number, part in enumerate(parts):
            prints = fingerprints.of(part)
            is_held = np.full(len(part), number > 0) if len(parts) > 1 else _by_lot(part, prints)
            known_by.append(fingerprints.sample(prints[~is_held]))
            if data.digits and part.files is None:
                part = like_mnist(path, part, notes)
            if part.shape != data.train.shape:
                raise InputError(f"{path}: pictures are {part.shape}, not {data.train.shape}")
            classes += tuple(name for name in part.classes if name not in classes)
            own.append(part.take(~is_held))
            own_test.append(part.take(is_held))
    check_spellings(sources[-1], classes if classes != data.train.classes else [])
    return replace(
        data.relabelled(classes),
        own=joined([part.relabelled(classes, "") for part in own]),
        own_test=joined([part.relabelled(classes, "") for part in own_test]),
        known_by=" ".join(filter(None, known_by)),
        notes=tuple(notes),
    )


def with_validation(data: Dataset, share: float, seed: int) -> Dataset:
    if not share or len(data.train) < FEWEST_TO_SPARE * len(data.train.classes):
        return data
    train, validation = hold_out(data.train, min(share, MOST_VALIDATION / len(data.train)), seed)
    return replace(data, train=train, validation=validation)


def read_parts(
    path: Path,
    digits: bool,
    size: int | None,
    shape: tuple[int, ...] | None,
    classes: tuple[str, ...],
    notes: list[str],
) -> list[Examples]:
    """One part, or the training part and the test part."""
    if not (folder := picture_folder(path)):
        if size:
            raise InputError("`image_size` applies only to a folder of pictures")
        return read_arrays(path)

    skipped: list[str] = []
    first, *others = list_parts(folder, skipped, classes)
    size = size or DEFAULTS["image_size"]
    tried = MNIST_SHAPE if digits else shape or folders.typical_shape(first, size)
    train = folders.read_pictures(folder, first, tried, digits, skipped)
    if not shape and all((image == image[..., :1]).all() for image in train.images):  # no colour
        train = replace(train, images=train.images[..., :1].copy())
    tests = [folders.read_pictures(folder, part, train.shape, digits, skipped) for part in others]
    notes += [f"Skipped {problem}" for problem in skipped[:MOST_NOTES]]
    if len(skipped) > MOST_NOTES:
        notes.append(f"Skipped {len(skipped) - MOST_NOTES:,} more.")
    return [train, *tests]


def picture_folder(path: Path) -> Path | None:
    """The folder of picture files that a path means, or None if it holds arrays."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir():
        return None if find_idx(path, "train") or find_idx(path, "t10k") else path
    if path.suffix.lower() == ".csv":
        with path.open("rb") as file:
            start = file.read(2000).lower()
        if any(suffix.encode() in start for suffix in SUFFIXES) and start.count(b"\n") > 2:
            return path.parent  # it names pictures, and gives their labels
    return None


def read_arrays(path: Path) -> list[Examples]:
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
    path: Path, examples: Examples, prints: np.ndarray, seed: int, held_out: str | None
) -> tuple[np.ndarray, str]:
    """Which examples are for testing, and their fingerprints, with spaces between them.

    The run remembers those, so no training picture can slip into its test part
    when files are added, deleted, renamed or copied.
    """
    if held_out is None:
        kept, drawn = hold_out(replace(examples, images=prints), TEST_SHARE, seed)
        held_out = " ".join(np.setdiff1d(drawn.images, kept.images))  # twins stay in training
        if not held_out:
            raise InputError(f"{path}: too few different examples to keep any back for testing")
    is_held = np.isin(prints, held_out.split())
    if not is_held.any():
        raise InputError(f"{path}: the pictures that this model was tested on are no longer there")
    return is_held, held_out


def _by_lot(examples: Examples, prints: np.ndarray) -> np.ndarray:
    is_held = np.array([int(one, 16) % 1000 for one in prints]) < 1000 * TEST_SHARE
    kept = np.bincount(examples.labels[~is_held], minlength=len(examples.classes))
    return is_held & (kept[examples.labels] >= FEWEST_TO_SPARE - 1)

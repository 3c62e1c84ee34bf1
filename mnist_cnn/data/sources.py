"""What the `data` setting names, in whichever format, as a training part and a test part."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from mnist_cnn.data.checking import check_classes, labelled
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE, Dataset, Examples, fingerprints_of, joined
from mnist_cnn.data.formats.folders import read_folder
from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.formats.listing import list_parts
from mnist_cnn.data.formats.npz import read_npz
from mnist_cnn.data.formats.spreadsheet import read_csv
from mnist_cnn.data.like_mnist import FEW_LEVELS, like_mnist
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.pictures import SUFFIXES

TEST_SHARE = 0.2
FEWEST_TO_SPARE = 5  # examples of a class, before any are held out
MOST_VALIDATION = 2000
REMEMBERED = 300  # fingerprints of training pictures
EMNIST_CLASSES = {  # for each of its sets, what the numbers stand for
    "letters": " " + ascii_uppercase,
    "balanced|bymerge": (*DIGITS, *ascii_uppercase, *"abdefghnqrt"),
    "byclass|digits|mnist": (*DIGITS, *ascii_uppercase, *ascii_lowercase),
}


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
    if folder := picture_folder(path):
        shape = MNIST_SHAPE if digits else shape
        train, *tests = read_folder(folder, digits, shape, classes, notes, image_size)
    elif image_size:
        raise InputError("`image_size` applies only to a folder of pictures")
    else:
        train, *tests = read_arrays(path)

    with errors_in(path):
        fingerprints = train.fingerprints()  # of the pixels as they came
        if len(train.classes) < 2:
            raise InputError(f"needs at least two classes, but has only '{train.classes[0]}'")
        if tests:
            if train.shape != tests[0].shape:
                raise InputError(f"training pictures are {train.shape}, but not the test pictures")
            test, held_out = tests[0].relabelled(train.classes), ""
        else:
            is_held, held_out = _cut_test_part(train, fingerprints, seed, held_out)
            (train, test), fingerprints = train.split(is_held), fingerprints[~is_held]
        if digits and not folder:
            both = like_mnist(joined([train, test], train.classes), notes)
            train, test = both.take(slice(len(train))), both.take(slice(len(train), None))
        elif not folder and (brightest := train.images.max()) <= FEW_LEVELS:
            notes.append(f"The pixels go only up to {brightest}, but a picture file's go to 255.")
    return Dataset(train, test, digits, held_out, _sample(fingerprints), tuple(notes))


def with_own(data: Dataset, sources: list[str]) -> Dataset:
    """Add the user's own examples. Which are held out follows from their contents alone.

    So when a folder grows, and a model is taught again, it is not tested on what it was taught.
    """
    kept, held, notes, known_by = [], [], list(data.notes), data.known_by
    shape, classes = data.train.shape, data.train.classes
    for path in (Path(source).expanduser() for source in sources):
        if folder := picture_folder(path):
            parts = read_folder(folder, data.digits, shape, classes, notes)
        else:
            parts = read_arrays(path)
        for part in parts:
            fingerprints = part.fingerprints()
            is_held = np.full(len(part), part is not parts[0])
            if len(parts) == 1:
                is_held = _held_by_lot(part, fingerprints)
            known_by = f"{known_by} {_sample(fingerprints[~is_held])}".strip()
            with errors_in(path):
                part = like_mnist(part, notes) if data.digits and not folder else part
                if part.shape != shape:
                    raise InputError(f"pictures are {part.shape}, not {shape}")
                if added := tuple(name for name in part.classes if name not in classes):
                    check_classes(classes := classes + added)
            kept.append(part.take(~is_held))
            held.append(part.take(is_held))
    data = replace(data.relabelled(classes), known_by=known_by, notes=tuple(notes))
    return replace(data, own=joined(kept, classes), own_test=joined(held, classes))


def with_validation(data: Dataset, share: float, seed: int) -> Dataset:
    if not share or len(data.train) < FEWEST_TO_SPARE * len(data.train.classes):
        return data
    share = min(share, MOST_VALIDATION / len(data.train))
    train, validation = data.train.split(data.train.held_out(share, seed))
    return replace(data, train=train, validation=validation)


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
    """One part, or the training part and the test part."""
    if path.is_dir():
        pairs = filter(None, (find_idx(path, "train"), find_idx(path, "t10k")))
        return [_read_idx_pair(images, labels) for images, labels in pairs]
    with errors_in(path):
        if path.suffix.lower() == ".npz":
            return read_npz(path)
        if path.suffix.lower() in (".csv", ".tsv", ".txt"):
            return [_if_emnist(path, read_csv(path))]
        raise InputError("expected a .csv or .npz file, or a folder of pictures or IDX files")


def fingerprints_at(path: Path, classes: tuple[str, ...]) -> np.ndarray:
    """Of all the data that a path names, without decoding any picture."""
    if not (folder := picture_folder(path)):
        return np.concatenate([part.fingerprints() for part in read_arrays(path)])
    parts = list_parts(folder, [], classes)
    return fingerprints_of(file.read_bytes() for part in parts for _, file in part)


def _read_idx_pair(images: Path, labels: Path) -> Examples:
    arrays = read_idx(images, dimensions=3), read_idx(labels, dimensions=1)
    with errors_in(images):
        return _if_emnist(images, labelled(*arrays))


def _if_emnist(file: Path, examples: Examples) -> Examples:
    """EMNIST's files hold their pictures transposed, and numbers in place of their letters."""
    for sets, characters in EMNIST_CLASSES.items():
        if re.match(f"emnist[-_]({sets})", file.name.lower()):
            names = {str(number): character for number, character in enumerate(characters)}
            classes = tuple(names.get(number, number) for number in examples.classes)
            return Examples(examples.images.swapaxes(1, 2), examples.labels, classes)
    return examples


def _cut_test_part(
    examples: Examples, fingerprints: np.ndarray, seed: int, held_out: str | None
) -> tuple[np.ndarray, str]:
    """Which examples are for testing, and their fingerprints, with spaces between them.

    The run remembers those, so no training picture can slip into its test part
    when files are added, deleted, renamed or copied.
    """
    problem = "the pictures that this model was tested on are no longer there"
    if held_out is None:
        is_drawn = examples.held_out(TEST_SHARE, seed)
        drawn, kept = fingerprints[is_drawn], fingerprints[~is_drawn]
        held_out = " ".join(np.setdiff1d(drawn, kept))  # twins stay in training
        problem = "too few different examples to keep any back for testing"
    if not (is_held := np.isin(fingerprints, held_out.split())).any():
        raise InputError(problem)
    return is_held, held_out


def _held_by_lot(examples: Examples, fingerprints: np.ndarray) -> np.ndarray:
    is_held = np.array([int(one, 16) % 1000 for one in fingerprints]) < 1000 * TEST_SHARE
    kept = np.bincount(examples.labels[~is_held], minlength=len(examples.classes))
    return is_held & (kept[examples.labels] >= FEWEST_TO_SPARE - 1)


def _sample(fingerprints: np.ndarray) -> str:
    """The first few in alphabetical order. That is a random sample, but always the same one."""
    return " ".join(np.unique(fingerprints)[:REMEMBERED])

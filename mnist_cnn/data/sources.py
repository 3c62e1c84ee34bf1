"""What the `data` setting names, in whichever format, as a training part and a test part."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from mnist_cnn.data.checking import check_classes, labelled
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE, Dataset, Examples, fingerprints_of, joined
from mnist_cnn.data.formats.folders import Shape, grey_if_possible, median_shape, read_pictures
from mnist_cnn.data.formats.idx import find_idx, read_idx
from mnist_cnn.data.formats.label_files import is_label_file
from mnist_cnn.data.formats.listing import LAYOUTS, list_parts
from mnist_cnn.data.formats.npz import read_npz
from mnist_cnn.data.formats.spreadsheet import read_csv
from mnist_cnn.data.like_mnist import FEW_LEVELS, like_mnist
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.data.splitting import choose_test_part, held_by_lot, sample_of
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.settings import DEFAULTS

MOST_NOTES = 10  # about skipped files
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
    shape: Shape | None = None,
    held_out: str | None = None,
    classes: tuple[str, ...] = (),
) -> Dataset:
    """An earlier run's `shape`, `held_out` and `classes` repeat it, even if files have changed."""
    if source is None:
        return load_mnist()
    path = Path(source).expanduser()
    train, *tests = read_parts(path, digits, shape, classes, image_size)
    notes = notes_on_skipped([problem for part in (train, *tests) for problem in part.skipped])

    with errors_in(path):
        if len(train.classes) < 2:
            advice = f"; {LAYOUTS}" if train.files is not None else ""
            raise InputError(f"needs two classes, but has only '{train.classes[0]}'{advice}")
        fingerprints = train.fingerprints()  # of the pixels as they came
        if not tests:
            is_held, held_out = choose_test_part(train, fingerprints, seed, held_out, classes)
            train, test = train.split(is_held)
            fingerprints = fingerprints[~is_held]
        elif train.shape != tests[0].shape:
            raise InputError(f"training pictures are {train.shape}, but not the test pictures")
        else:
            test, held_out = tests[0].relabelled(train.classes), ""

        if train.files is None and digits:
            both, changes = like_mnist(joined([train, test], train.classes))
            train, test = both.split(np.arange(len(both)) >= len(train))
            notes += changes
        elif train.files is None and (brightest := train.images.max()) <= FEW_LEVELS:
            notes.append(f"The pixels go only up to {brightest}, but a picture file's go to 255.")
    return Dataset(train, test, digits, held_out, sample_of(fingerprints), tuple(notes))


def with_own(data: Dataset, sources: list[str]) -> Dataset:
    """Add the user's own examples. Which are held out follows from their contents alone.

    So when a folder grows, and a model is taught again, it is not tested on what it was taught.
    """
    kept, held = [], []
    notes, known_by = list(data.notes), data.known_by
    shape, classes = data.train.shape, data.train.classes
    for source in sources:
        path = Path(source).expanduser()
        parts = read_parts(path, data.digits, shape, classes)
        for number, part in enumerate(parts):
            notes += notes_on_skipped(part.skipped)
            fingerprints = part.fingerprints()
            if len(parts) == 1:
                is_held = held_by_lot(part, fingerprints)
            else:  # it has a training part and a test part
                is_held = np.full(len(part), number == 1)
            known_by = f"{known_by} {sample_of(fingerprints[~is_held])}".strip()
            with errors_in(path):
                if data.digits and part.files is None:
                    part, changes = like_mnist(part)
                    notes += changes
                if part.shape != shape:
                    raise InputError(f"pictures are {part.shape}, not {shape}")
                classes = tuple(dict.fromkeys(classes + part.classes))
                check_classes(classes)
            kept.append(part.take(~is_held))
            held.append(part.take(is_held))
    own, own_test = joined(kept, classes), joined(held, classes)
    data = data.relabelled(classes)
    return replace(data, own=own, own_test=own_test, known_by=known_by, notes=tuple(notes))


def read_parts(
    path: Path,
    digits: bool,
    shape: Shape | None,
    classes: tuple[str, ...],
    image_size: int | None = None,
) -> list[Examples]:
    """One part, or the training part and the test part. Without a `shape`, one is chosen."""
    if not names_picture_files(path):
        if image_size:
            raise InputError("`image_size` applies only to a folder of pictures")
        return read_arrays(path)
    first, *others = list_parts(path, classes)
    with errors_in(path):
        if digits or shape:
            train = read_pictures(first, shape or MNIST_SHAPE, digits)
        else:
            shape = median_shape(list(first.of), image_size or DEFAULTS["image_size"])
            train = grey_if_possible(read_pictures(first, shape, digits))
        return [train, *(read_pictures(other, train.shape, digits) for other in others)]


def names_picture_files(path: Path) -> bool:
    """True for a folder of pictures, and for a CSV file of their labels. False for arrays."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    if path.is_dir():
        return not find_idx(path, "train") and not find_idx(path, "t10k")
    return path.suffix.lower() in (".csv", ".tsv") and is_label_file(path)


def read_arrays(path: Path) -> list[Examples]:
    """One part, or the training part and the test part."""
    if path.is_dir():
        pairs = [find_idx(path, "train"), find_idx(path, "t10k")]
        return [_read_idx_pair(*pair) for pair in pairs if pair]
    with errors_in(path):
        if path.suffix.lower() == ".npz":
            return read_npz(path)
        if path.suffix.lower() in (".csv", ".tsv", ".txt"):
            return [_if_emnist(path, read_csv(path))]
        raise InputError("expected a .csv or .npz file, or a folder of pictures or IDX files")


def fingerprints_at(path: Path, classes: tuple[str, ...]) -> np.ndarray:
    """Of all the data that a path names, without decoding any picture."""
    if not names_picture_files(path):
        return np.concatenate([part.fingerprints() for part in read_arrays(path)])
    files = [file for part in list_parts(path, classes) for file in part.of]
    return fingerprints_of(file.read_bytes() for file in files)


def notes_on_skipped(problems: Sequence[str]) -> list[str]:
    """A note for each of the first few files that were left out."""
    notes = [f"Skipped {problem}" for problem in problems[:MOST_NOTES]]
    if len(problems) > MOST_NOTES:
        notes.append(f"Skipped {len(problems) - MOST_NOTES:,} more.")
    return notes


def _read_idx_pair(images: Path, labels: Path) -> Examples:
    arrays = read_idx(images, dimensions=3), read_idx(labels, dimensions=1)
    with errors_in(images):
        examples = _if_emnist(images, labelled(*arrays))
    return replace(examples, origin=f"{labels}. For example, the first is '{examples.first_label}'")


def _if_emnist(file: Path, examples: Examples) -> Examples:
    """EMNIST's files hold their pictures transposed, and numbers in place of their letters."""
    for sets, characters in EMNIST_CLASSES.items():
        if re.match(f"emnist[-_]({sets})", file.name.lower()):
            names = {str(number): character for number, character in enumerate(characters)}
            classes = tuple(names.get(number, number) for number in examples.classes)
            return replace(examples, images=examples.images.swapaxes(1, 2), classes=classes)
    return examples

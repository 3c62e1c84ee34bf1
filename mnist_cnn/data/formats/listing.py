"""Which labelled pictures a folder or a CSV file of labels stands for, and in which parts."""

import unicodedata
from pathlib import Path

from mnist_cnn.data.checking import check_classes
from mnist_cnn.data.formats.files import (
    TEST,
    TRAINING,
    VALIDATION,
    files_below,
    only_pictures,
    part_named,
    subfolders,
)
from mnist_cnn.data.formats.label_files import Labels, read_label_file
from mnist_cnn.data.formats.labelling import check_levels, label_files_for, labels_in, limited_to
from mnist_cnn.errors import InputError, errors_in

LAYOUTS = (
    "give each class a subfolder, put the class in each name as in cat.1.jpg,"
    " or add a labels.csv with the columns file and label"
)


def list_parts(source: Path, classes: tuple[str, ...] = ()) -> list[Labels]:
    """The training part, and the test part if there is one. `classes` are known to be classes."""
    parts = _parts_of_folder(source, classes) if source.is_dir() else _parts_of_table(source)
    checked = []
    for part in parts:
        # macOS stores an accent apart from its letter.
        labels = {file: unicodedata.normalize("NFC", name) for file, name in part.of.items()}
        with errors_in(source):
            check_classes(sorted(set(labels.values())))
        checked.append(part._replace(of=labels))
    return checked


def _parts_of_table(table: Path) -> list[Labels]:
    labels = read_label_file(table)
    if not labels.of:
        raise InputError(f"{table}: none of the pictures that it names is beside it, or below")
    parts = []
    for folder in _part_folders(table.parent, classes=()):
        pictures = only_pictures(files_below(folder))
        parts.append(limited_to(pictures, labels))
    if len(parts) == 2 and parts[0].of and parts[1].of:
        return parts
    folders = {picture.parent for picture in labels.of}
    neighbours = [file for file in files_below(table.parent) if file.parent in folders]
    return [limited_to(only_pictures(neighbours), labels)]


def _parts_of_folder(folder: Path, classes: tuple[str, ...]) -> list[Labels]:
    inside, folders = subfolders(folder), _part_folders(folder, classes)
    is_a_wrapper = len(inside) == 1 and subfolders(inside[0]) and not label_files_for(folder)
    if is_a_wrapper and not folders:  # unpacking a ZIP gives one folder more
        return _parts_of_folder(inside[0], classes)
    if len(folders) == 1:
        _check_it_is_no_class(folders[0], classes)

    first, *others = folders or [folder]
    if not classes:
        check_levels(first)
    train = labels_in(first)
    if not train.of:
        raise InputError(f"{first}: no labelled pictures; {LAYOUTS}")

    used = " and ".join(part.name for part in folders)
    skipped = [
        f"{path}: only {used} are used" for path in inside if folders and path not in folders
    ]
    tests = [labels_in(other) for other in others]
    if tests and not tests[0].of:  # as in a competition
        skipped.append(f"{others[0]}: its pictures have no labels")
        tests = []
    return [train._replace(skipped=(*skipped, *train.skipped)), *tests]


def _part_folders(folder: Path, classes: tuple[str, ...]) -> list[Path]:
    """Its training folder and its test folder, as far as it has them."""
    found: dict[str | None, list[Path]] = {TRAINING: [], TEST: [], VALIDATION: [], None: []}
    for subfolder in subfolders(folder):
        if subfolder.name not in classes:
            found[part_named(subfolder)].append(subfolder)
    train, test = found[TRAINING], found[TEST] or found[VALIDATION]
    for twins in (train, test):
        if len(twins) > 1:
            raise InputError(f"{folder}: it has both {twins[0].name} and {twins[1].name}; keep one")
    return train + test


def _check_it_is_no_class(part: Path, classes: tuple[str, ...]) -> None:
    """Beside bus and car, train is more likely a class than the training part."""
    others = [
        path for path in subfolders(part.parent) if path.name in classes or not part_named(path)
    ]
    holds_classes = part_named(part) == TRAINING and subfolders(part)
    if others and not holds_classes:
        cure = "if it is a class, give it another name"
        raise InputError(f"{part}: this is named like a part of the data; {cure}")

"""Where the labels of a folder's pictures come from.

There are three ways: a CSV file, the subfolders' names, and the pictures' own names. We try all
of them. If two are possible and they disagree, we refuse, because a guess might be wrong.
"""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path

from mnist_cnn.data.checking import check_classes
from mnist_cnn.data.formats.files import (
    files_below,
    files_in,
    only_pictures,
    part_named,
    subfolders,
)
from mnist_cnn.data.formats.label_files import Labels, NoLabelColumn, is_label_file, read_label_file
from mnist_cnn.errors import InputError, errors_in

CLASS_AND_NUMBER = re.compile(r"(.*?[^\W\d_])[\W_]*\d+\)?|(\d+)[\W_]+\d+\)?")  # cat.7, 3_12
# What cameras, phones and chat programs call a picture, and dates. None of these is a class.
NO_CLASS = re.compile(
    r"_?(img|dsc|dji|pxl|mvimg|gopr|pict?|image|photo|scan|screenshot|mmexport|微信图片|截图)"
    r"([_ ].)?|.*\d{4}.*",
    re.IGNORECASE,
)


def labels_in(folder: Path) -> Labels:
    """They are empty, if the folder has no labelled pictures."""
    with errors_in(folder):
        check_classes([subfolder.name for subfolder in subfolders(folder)])
    tables = label_files_for(folder)
    pictures = only_pictures(files_below(folder)) if tables else []
    ways, unclear_files = [], []
    for table in tables:
        try:
            ways.append(limited_to(pictures, read_label_file(table)))
        except NoLabelColumn as error:
            unclear_files.append(error)
    ways = [way for way in ways if way.of]

    # One subfolder beside a CSV file only holds its pictures, and is no class.
    if len(subfolders(folder)) > 1:
        ways.append(_from_subfolders(folder))
    elif (from_names := _from_names(folder)).of:
        ways.append(from_names)
    elif unclear_files and not ways:
        raise unclear_files[0]
    elif not ways:
        return _from_subfolders(folder)

    for first, second in combinations(ways, 2):
        if not _agree(first, second):
            raise InputError(
                f"{folder}: ambiguous: the labels could be {first.origin} or {second.origin};"
                " give the right CSV file as `data`, or move the wrong one away"
            )
    return max(ways, key=lambda way: len(way.of))


def limited_to(pictures: list[Path], labels: Labels) -> Labels:
    """The labels of only these pictures, with a note of each that has none."""
    own = {picture: labels.of[picture] for picture in pictures if picture in labels.of}
    unlabelled = [
        f"{picture}: not in {labels.origin}" for picture in pictures if picture not in own
    ]
    return Labels(own, labels.origin, (*labels.skipped, *unlabelled))


def check_levels(folder: Path) -> None:
    """In alice/cat and bob/cat, the classes could be the people or the animals."""
    upper = subfolders(folder)
    lower: Counter[str] = Counter()
    for subfolder in upper:
        lower.update(inner.name for inner in subfolders(subfolder))
    shared = [name for name, count in lower.items() if count > 1]
    if len(shared) > 1:
        first = ", ".join(subfolder.name for subfolder in upper[:3])
        second = ", ".join(shared[:3])
        raise InputError(
            f"{folder}: ambiguous: the classes could be {first} or, a level down, {second};"
            " make one folder for each class, with the pictures directly in it"
        )


def label_files_for(folder: Path) -> list[Path]:
    """The file for a folder called train or test may also lie beside that."""
    files = files_in(folder)
    if part_named(folder):
        files += files_in(folder.parent)
    tables = []
    for file in files:
        is_example = "submission" in file.name.lower()  # a competition's, with made-up labels
        if file.suffix.lower() == ".csv" and not is_example and is_label_file(file):
            tables.append(file)
    return tables


def _from_subfolders(folder: Path) -> Labels:
    labels: dict[Path, str] = {}
    for subfolder in subfolders(folder):
        files = files_below(subfolder)
        if not files:
            raise InputError(f"{subfolder}: this class has no pictures")
        labels |= dict.fromkeys(files, subfolder.name)
    loose = [f"{file}: not in a class's folder" for file in only_pictures(files_in(folder))]
    return Labels(labels, "the subfolders' names", tuple(loose))


def _from_names(folder: Path) -> Labels:
    """Most names must give a class, and the classes must have two pictures each on average."""
    labels, skipped = {}, []
    for picture in only_pictures(files_in(folder)):
        match = CLASS_AND_NUMBER.fullmatch(picture.stem)
        name = (match[1] or match[2]) if match else ""
        if name and not NO_CLASS.fullmatch(name):
            labels[picture] = name
        else:
            skipped.append(f"{picture}: its name gives no class")
    classes = len(set(labels.values()))
    if classes < 2 or len(labels) < 2 * classes or len(labels) < len(skipped):
        return Labels({}, "nothing")
    return Labels(labels, "the pictures' own names", tuple(skipped))


def _agree(first: Labels, second: Labels) -> bool:
    """They may call the classes differently, such as 0 and 1 for cat and dog."""
    shared = first.of.keys() & second.of.keys()
    pairs = {(first.of[picture], second.of[picture]) for picture in shared}
    firsts, seconds = {name for name, _ in pairs}, {name for _, name in pairs}
    if firsts & seconds:
        return all(name == other for name, other in pairs)
    return 0 < len(pairs) == len(firsts) == len(seconds)

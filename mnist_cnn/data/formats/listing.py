"""Which pictures a folder holds, in which parts, and what their classes are.

A class comes from a picture's subfolder, or from a CSV file of labels, or from its own name.
"""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from mnist_cnn.data.checking import check_classes, check_spellings
from mnist_cnn.data.formats.label_files import labels_from_a_file
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES

Listing = list[tuple[str, Path]]  # each file with the name of its class

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
PARTS = {
    "train": "train(ing)?|训练",
    "test": "test(ing)?|测试",
    "validation": "e?val(id(ation)?)?|dev|验证",
}
ENDING = r"[\W_]?(set|data|images?|imgs|集)?[\W_]?\d*"
CLASS_AND_NUMBER = re.compile(r"(.*?[^\W\d_])[\W_]*\d+\)?|(\d+)[\W_]+\d+\)?")  # cat.7, 3_12


def list_parts(folder: Path, skipped: list[str], classes: tuple[str, ...] = ()) -> list[Listing]:
    """The training part, and the test part if there is one. `classes` are known to be classes."""
    inside = subfolders(folder)
    kinds = {path: _kind_of_part(path) for path in inside if path.name not in classes}
    train, test, validation = ([p for p in kinds if kinds[p] == kind] for kind in PARTS)
    for twins in (train, test or validation):
        if len(twins) > 1:
            raise InputError(f"{folder}: it has both {twins[0].name} and {twins[1].name}; keep one")
    parts = train + (test or validation)
    others = [path for path in inside if not kinds.get(path)]
    if not parts and len(inside) == 1 and subfolders(inside[0]):  # a ZIP gives one folder more
        return list_parts(inside[0], skipped, classes)
    if not parts:
        return [list_pictures(folder, skipped, check_levels=not classes)]
    if others and len(parts) == 1 and not (train and subfolders(train[0])):
        raise InputError(
            f"{parts[0]}: this is named like a part of the data, but stands among classes;"
            " if it is a class, give it another name"
        )

    used = " and ".join(part.name for part in parts)
    skipped += [f"{path}: only {used} are used" for path in inside if path not in parts]
    listings = [list_pictures(parts[0], skipped, check_levels=not classes)]
    for part in parts[1:]:
        if subfolders(part) or _flat_listing(part, []):
            listings.append(list_pictures(part, skipped))
        else:  # as in a competition
            skipped.append(f"{part}: its pictures have no labels")
    return listings


def list_pictures(folder: Path, skipped: list[str], check_levels: bool = False) -> Listing:
    inside = subfolders(folder)
    check_classes(folder, len(inside))
    found = _flat_listing(folder, skipped) if len(inside) < 2 else []
    if not found:
        if check_levels:
            _check_levels(folder)
        for subfolder in inside:
            if not (files := _files_below(subfolder)):
                raise InputError(f"{subfolder}: this class has no pictures")
            found += [(subfolder.name, file) for file in files]
        skipped += [f"{file}: not in a class's folder" for file in _pictures_in(folder)]
    if not found:
        raise InputError(
            f"{folder}: no labelled pictures; give each class a subfolder, or add a labels.csv"
        )
    found = [(unicodedata.normalize("NFC", name), file) for name, file in found]  # for macOS
    names = dict.fromkeys(name for name, _ in found)
    check_classes(folder, len(names))
    check_spellings(folder, names)
    return found


def visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name.lower() not in CLUTTER)


def subfolders(folder: Path) -> list[Path]:
    return list(filter(Path.is_dir, visible(folder)))


def _kind_of_part(folder: Path) -> str | None:
    """With classes inside, seg_train is a part too. With pictures, steam_train is a class."""
    before, after = (r"(.*[\W_])?", r"([\W_].*)?") if subfolders(folder) else ("", "")
    for kind, words in PARTS.items():
        if re.fullmatch(f"{before}({words}){ENDING}{after}", folder.name, re.IGNORECASE):
            return kind
    return None


def _flat_listing(folder: Path, skipped: list[str]) -> Listing:
    """For pictures that all lie in one folder."""
    pictures = [file for file in _files_below(folder) if file.suffix.lower() in SUFFIXES]
    places = [folder, folder.parent] if _kind_of_part(folder) else [folder]
    tables = [file for place in places for file in visible(place) if file.suffix.lower() == ".csv"]
    if found := labels_from_a_file(tables, pictures, skipped):
        return found
    matches = [(CLASS_AND_NUMBER.fullmatch(file.stem), file) for file in _pictures_in(folder)]
    found = [(match[1] or match[2], file) for match, file in matches if match]
    count = len({name for name, _ in found})
    if count < 2 or len(found) < max(2 * count, len(matches) / 2):  # such as IMG_0001, IMG_0002
        return []
    skipped += [f"{file}: its name gives no class" for match, file in matches if not match]
    return found


def _check_levels(folder: Path) -> None:
    """In alice/cat and bob/cat, the classes could be the people or the animals."""
    upper = subfolders(folder)
    lower = Counter(path.name for one in upper for path in subfolders(one))
    shared = [name for name, count in lower.items() if count > 1]
    if len(shared) > 1:
        first, second = ", ".join(path.name for path in upper[:3]), ", ".join(shared[:3])
        raise InputError(
            f"{folder}: ambiguous: the classes could be {first} or, a level down, {second};"
            " make one folder for each class, with the pictures directly in it"
        )


def _pictures_in(folder: Path) -> list[Path]:
    return [file for file in visible(folder) if file.suffix.lower() in SUFFIXES]


def _files_below(path: Path) -> list[Path]:
    return [f for inner in visible(path) for f in _files_below(inner)] if path.is_dir() else [path]

"""Looking through a folder of data as its owner sees it: without hidden files."""

import os
import re
from pathlib import Path

from mnist_cnn.pictures import SUFFIXES

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
TRAINING, TEST, VALIDATION = "train(ing)?|训练", "test(ing)?|测试", "e?val(id(ation)?)?|dev|验证"
PART_ENDING = r"[\W_]?(set|data|images?|imgs|labels?|集)?[\W_]?\d*"


def subfolders(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in _entries(folder) if entry.is_dir()]


def files_in(folder: Path) -> list[Path]:
    return [folder / entry.name for entry in _entries(folder) if not entry.is_dir()]


def files_below(folder: Path) -> list[Path]:
    """Those in its subfolders too."""
    files: list[Path] = []
    for entry in _entries(folder):
        path = folder / entry.name
        files += files_below(path) if entry.is_dir() else [path]
    return files


def only_pictures(files: list[Path]) -> list[Path]:
    return [file for file in files if is_picture_name(file.name)]


def is_picture_name(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def part_named(path: Path) -> str | None:
    """TRAINING, TEST or VALIDATION, for a folder or a CSV file with a name such as test_set."""
    pattern = "({})" + PART_ENDING
    if path.is_file() or subfolders(path):
        # With classes inside, seg_train is a part too. With pictures, steam_train is a class.
        pattern = r"(.*[\W_])?" + pattern + r"([\W_].*)?"
    for words in (TRAINING, TEST, VALIDATION):
        if re.fullmatch(pattern.format(words), path.name, re.IGNORECASE):
            return words
    return None


def _entries(folder: Path) -> list[os.DirEntry]:
    visible = []
    for entry in os.scandir(folder):
        if not entry.name.startswith(".") and entry.name.lower() not in CLUTTER:
            visible.append(entry)
    return sorted(visible, key=lambda entry: entry.name)

"""Which pictures a folder holds, in which parts, and what their labels are.

A label comes from a picture's subfolder, from a CSV file, from its own name, or from a .txt file.
"""

import re
import unicodedata
from collections import Counter
from pathlib import Path

from mnist_cnn.data.checking import check_classes
from mnist_cnn.data.formats.label_files import labels_from
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.pictures import SUFFIXES

Listing = list[tuple[str, Path]]  # each file with its label

CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")
PARTS = ("train(ing)?|训练", "test(ing)?|测试", "e?val(id(ation)?)?|dev|验证")
ENDING = r"[\W_]?(set|data|images?|imgs|集)?[\W_]?\d*"
CLASS_AND_NUMBER = re.compile(r"(.*?[^\W\d_])[\W_]*\d+\)?|(\d+)[\W_]+\d+\)?")  # cat.7, 3_12
MAX_TEXT = 100_000  # bytes in the .txt file of one page


def list_parts(folder: Path, skipped: list[str], classes: tuple[str, ...] = ()) -> list[Listing]:
    """The training part, and the test part if there is one. `classes` are known to be classes."""
    inside = _subfolders(folder)
    kinds = {path: _kind_of_part(path) for path in inside if path.name not in classes}
    train, test, validation = ([path for path in kinds if kinds[path] == kind] for kind in PARTS)
    for twins in (train, test or validation):
        if len(twins) > 1:
            raise InputError(f"{folder}: it has both {twins[0].name} and {twins[1].name}; keep one")
    parts = train + (test or validation)
    if not parts and len(inside) == 1 and _subfolders(inside[0]):  # a ZIP gives one folder more
        return list_parts(inside[0], skipped, classes)
    has_others = any(not kinds.get(path) for path in inside)
    if has_others and len(parts) == 1 and not (train and _subfolders(train[0])):
        cure = "if it is a class, give it another name"
        raise InputError(f"{parts[0]}: this is named like a part of the data; {cure}")

    used = " and ".join(part.name for part in parts)
    skipped += [f"{path}: only {used} are used" for path in inside if parts and path not in parts]
    first, *others = parts or [folder]
    if not classes:
        _check_levels(first)
    listings = [list_pictures(part, skipped) for part in (first, *others)]
    if not listings[0]:
        cure = "give each class a subfolder, or add a labels.csv"
        raise InputError(f"{first}: no labelled pictures; {cure}")
    if not listings[-1]:  # as in a competition
        skipped.append(f"{others[0]}: its pictures have no labels")
    return list(filter(None, listings))


def list_pictures(folder: Path, skipped: list[str]) -> Listing:
    inside = _subfolders(folder)
    found = _flat_listing(folder, skipped) if len(inside) < 2 else []
    found = [(unicodedata.normalize("NFC", name), file) for name, file in found]  # for macOS
    with errors_in(folder):
        check_classes(sorted({name for name, _ in found} or {path.name for path in inside}))
    if inside and not found:
        for subfolder in inside:
            if not (files := _files_below(subfolder)):
                raise InputError(f"{subfolder}: this class has no pictures")
            found += [(unicodedata.normalize("NFC", subfolder.name), file) for file in files]
        skipped += [f"{file}: not in a class's folder" for file in pictures_in(folder)]
    return found


def list_pages(folder: Path) -> Listing:
    """Every picture in the folder itself with its text, or none if no picture has a .txt."""
    texts = {file.stem: file for file in visible(folder) if file.suffix.lower() == ".txt"}
    pictures = pictures_in(folder)
    unlabelled = [picture for picture in pictures if picture.stem not in texts]
    if unlabelled == pictures:
        return []
    if unlabelled:
        raise InputError(f"{unlabelled[0]}: has no {unlabelled[0].stem}.txt beside it")
    return [(_text_of_page(texts[picture.stem]), picture) for picture in pictures]


def visible(folder: Path) -> list[Path]:
    return sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name.lower() not in CLUTTER)


def pictures_in(folder: Path) -> list[Path]:
    return [file for file in visible(folder) if file.suffix.lower() in SUFFIXES]


def _subfolders(folder: Path) -> list[Path]:
    return list(filter(Path.is_dir, visible(folder)))


def _files_below(path: Path) -> list[Path]:
    return [f for inner in visible(path) for f in _files_below(inner)] if path.is_dir() else [path]


def _kind_of_part(folder: Path) -> str | None:
    """With classes inside, seg_train is a part too. With pictures, steam_train is a class."""
    before, after = (r"(.*[\W_])?", r"([\W_].*)?") if _subfolders(folder) else ("", "")
    for words in PARTS:
        if re.fullmatch(f"{before}({words}){ENDING}{after}", folder.name, re.IGNORECASE):
            return words
    return None


def _flat_listing(folder: Path, skipped: list[str]) -> Listing:
    """For pictures that all lie in one folder."""
    pictures = [file for file in _files_below(folder) if file.suffix.lower() in SUFFIXES]
    beside = visible(folder) + (visible(folder.parent) if _kind_of_part(folder) else [])
    tables = [file for file in beside if pictures and file.suffix.lower() == ".csv"]
    tables.sort(key=lambda table: ("label" not in table.name.lower(), -table.stat().st_size))
    for table in tables:
        is_example = "submission" in table.name.lower()  # a competition's, with made-up labels
        if not is_example and (labels := labels_from(table, pictures, skipped)):
            return [(labels[file], file) for file in pictures if file in labels]

    matches = [(CLASS_AND_NUMBER.fullmatch(file.stem), file) for file in pictures_in(folder)]
    found = [(match[1] or match[2], file) for match, file in matches if match]
    count = len({name for name, _ in found})
    if count < 2 or len(found) < max(2 * count, len(matches) / 2):  # such as IMG_0001, IMG_0002
        return []
    skipped += [f"{file}: its name gives no class" for match, file in matches if not match]
    return found


def _check_levels(folder: Path) -> None:
    """In alice/cat and bob/cat, the classes could be the people or the animals."""
    upper = _subfolders(folder)
    lower = Counter(path.name for one in upper for path in _subfolders(one))
    shared = [name for name, count in lower.items() if count > 1]
    if len(shared) > 1:
        first, second = ", ".join(path.name for path in upper[:3]), ", ".join(shared[:3])
        raise InputError(
            f"{folder}: ambiguous: the classes could be {first} or, a level down, {second};"
            " make one folder for each class, with the pictures directly in it"
        )


def _text_of_page(file: Path) -> str:
    if file.stat().st_size > MAX_TEXT:
        raise InputError(f"{file}: too long to be the text of one page")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not UTF-8 text; save it as UTF-8") from error
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")  # as keyboards vary
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for number, line in enumerate(lines, start=1):
        if not re.fullmatch(r"[0-9.,\-/:? ]*", line):
            raise InputError(f"{file}, line {number}: only digits and . , - / : ? can be read")
    if not any(lines):
        raise InputError(f"{file}: it is empty")
    return "\n".join(filter(None, lines))

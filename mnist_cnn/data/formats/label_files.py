"""A CSV file that gives each picture's label: a row with its file's name, and its class."""

import csv
import re
import unicodedata
from collections import defaultdict
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

import numpy as np

from mnist_cnn.data.checking import class_names
from mnist_cnn.data.formats.columns import ID, ROW_NUMBER, label_column
from mnist_cnn.data.formats.files import (
    files_below,
    is_picture_name,
    only_pictures,
    part_named,
    subfolders,
)
from mnist_cnn.data.formats.spreadsheet import SAVE_AS_UTF8, delimiter_of
from mnist_cnn.errors import InputError, errors_in

Rows = dict[int, list[str]]  # the cells of each line that is not blank, by its number
MOST_COLUMNS = 100  # a table with more holds pixels
FILE = re.compile(r"(file|image|img|picture|photo)[_ ]?(name|path)?|name|path|文件名?|图片", re.I)


class Labels(NamedTuple):
    """One way to label some pictures."""

    of: dict[Path, str]  # each picture's label
    origin: str  # in words, such as "the subfolders' names"
    skipped: tuple[str, ...] = ()  # what had to be left out, and why


class NoLabelColumn(InputError):
    """The file names pictures, but it is not clear which of its columns holds their labels."""


def is_label_file(table: Path) -> bool:
    with errors_in(table):
        return _find_header(_read_rows(table)) is not None


def read_label_file(table: Path) -> Labels:
    """The pictures that it names may lie beside it, or in any folder below it."""
    rows = _read_rows(table)
    header_line = _find_header(rows) or 0
    body = {line: row for line, row in rows.items() if line > header_line}
    first_row = next(iter(body.values()))
    header = rows.get(header_line) or [f"column {at + 1}" for at in range(len(first_row))]
    try:
        file_column = _file_column(header, first_row)
        others = [at for at, name in enumerate(header) if not ROW_NUMBER.fullmatch(name)]
        column = label_column(header, [at for at in others if at != file_column])
    except InputError as error:
        raise NoLabelColumn(f"{table}: {error}") from error

    with errors_in(table):
        names = {line: _cell(row, file_column) for line, row in body.items()}
        cells = {line: _cell(row, column) for line, row in body.items()}
        if "\N{REPLACEMENT CHARACTER}" in "".join([*names.values(), *cells.values()]):
            raise InputError(SAVE_AS_UTF8)
        files = _files_named(names, _pictures_for(table))
        labels = _labels_of(files, cells)
    missing = [f"{table}, line {line}: no such picture" for line in body if line not in files]
    return Labels(labels, f"the column '{header[column]}' of {table}", tuple(missing))


def _read_rows(table: Path) -> Rows:
    """None at all, if it is a table of pixels."""
    rows = {}
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter_of(table), skipinitialspace=True)
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if len(cells) > MOST_COLUMNS:
                    return {}
                if any(cells):
                    rows[reader.line_num] = cells
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from error
    return rows


def _find_header(rows: Rows) -> int | None:
    """The header's line; or 0, if the file has none; or None, if the file names no pictures."""
    wide_lines = [line for line, row in rows.items() if len(set(row) - {""}) > 1]  # no titles
    for above, line in zip([0, *wide_lines], wide_lines, strict=False):
        if any(map(is_picture_name, rows[line])):
            return above
    for line in wide_lines[:-1]:  # the names may lack their endings, as Kaggle's do
        if any(FILE.fullmatch(cell) or ID.fullmatch(cell) for cell in rows[line]):
            return line
    return None


def _file_column(header: list[str], first_row: list[str]) -> int:
    """The one with names such as 1.jpg. Without that, the one called file, and without that, id."""
    with_endings = [at for at, cell in enumerate(first_row) if is_picture_name(cell)]
    called_file = [at for at, name in enumerate(header) if FILE.fullmatch(name)]
    called_id = [at for at, name in enumerate(header) if ID.fullmatch(name)]
    with_both = [at for at in with_endings if at in called_file]
    columns = with_both or with_endings or called_file or called_id
    if len(columns) > 1:
        names = " or ".join(f"'{_cell(header, at)}'" for at in columns)
        raise InputError(f"the pictures could be {names}; call one column, and only one, 'file'")
    return columns[0]


def _pictures_for(table: Path) -> list[Path]:
    """Beside the folders train and test, train.csv speaks only of the first."""
    part = part_named(table)
    namesakes = [
        folder for folder in subfolders(table.parent) if part and part_named(folder) == part
    ]
    return only_pictures(files_below(namesakes[0] if len(namesakes) == 1 else table.parent))


def _files_named(names: dict[int, str], pictures: list[Path]) -> dict[int, Path]:
    """For each line, its picture. A name may lack the ending, and may have folders before it."""
    by_name = defaultdict(list)
    for picture in pictures:
        for name in (picture.name, picture.stem):
            by_name[_plain(name)].append(picture)

    files = {}
    for line, name in names.items():
        path = PureWindowsPath(_plain(name))  # this understands both / and \
        matches = by_name.get(path.name, [])
        if len(matches) > 1 and path.parent.name:
            matches = [match for match in matches if _plain(match.parent.name) == path.parent.name]
        if len(matches) > 1:
            raise InputError(
                f"line {line}: ambiguous: {name} could be {matches[0]} or {matches[1]}"
            )
        if matches:
            files[line] = matches[0]
    return files


def _labels_of(files: dict[int, Path], cells: dict[int, str]) -> dict[Path, str]:
    lines = list(files)
    texts = np.array([cells[line] for line in lines], str)
    names = class_names(texts, lambda at: f"line {lines[at]}").tolist() if lines else []
    labels: dict[Path, str] = {}
    for line, name in zip(lines, names, strict=True):
        if labels.setdefault(files[line], name) != name:
            raise InputError(f"line {line}: {files[line].name} already has another label")
    return labels


def _plain(name: str) -> str:
    """Windows ignores capitals, and macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", name).lower()


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""

"""A CSV file that gives each picture's label: a row with its file's name, and its class."""

import csv
from pathlib import Path, PureWindowsPath

import numpy as np

from mnist_cnn.data.checking import class_names
from mnist_cnn.data.formats.columns import LABEL, ROW_NUMBER
from mnist_cnn.data.formats.spreadsheet import delimiter_of
from mnist_cnn.errors import InputError

Rows = dict[int, list[str]]  # by their line numbers
MOST_COLUMNS = 100  # a table with more holds pixels


def labels_from_a_file(
    tables: list[Path], pictures: list[Path], skipped: list[str]
) -> list[tuple[str, Path]]:
    """From whichever of the tables names the most of these pictures. Empty if none does."""
    by_name = {name.lower(): file for file in pictures for name in (file.stem, file.name)}
    options = []
    for table in tables if pictures else []:
        if "submission" in table.name.lower():  # a competition's example, with made-up labels
            continue
        rows = _read_rows(table)
        width = max(map(len, rows.values()), default=0)
        for column in range(width if width > 1 else 0):
            names = {line: _name(row, column) for line, row in rows.items()}
            files = {line: by_name[name] for line, name in names.items() if name in by_name}
            options.append((len(set(files.values())), table, rows, column, files))
    if not options:
        return []
    count, table, rows, column, files = max(options, key=lambda option: option[0])
    if count <= len(pictures) / 2:
        return []
    if len({file.name.lower() for file in pictures}) < len(pictures):
        raise InputError(f"{table}: several pictures have the same name, so its rows are ambiguous")

    lines = list(files)
    first = lines[0]
    above = [row for line, row in rows.items() if line < first and len(set(row) - {""}) > 1]
    header = above[0] if above else []  # a title has only one cell
    label = _label_column(table, header, len(rows[first]), column)
    texts = np.array([[*rows[line], *[""] * label][label] for line in lines])
    labels = class_names(texts, lambda at: f"{table}, line {lines[at]}").tolist()

    found: dict[Path, str] = {}
    for line, name in zip(lines, labels, strict=True):
        if found.setdefault(files[line], name) != name:
            raise InputError(f"{table}, line {line}: {files[line].name} already has another label")
    missing = [line for line in rows if line > first and line not in files]
    skipped += [f"{table}, line {line}: no such picture" for line in missing]
    skipped += [f"{file}: not in {table.name}" for file in pictures if file not in found]
    return [(found[file], file) for file in pictures if file in found]


def _read_rows(table: Path) -> Rows:
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter_of(table, file), skipinitialspace=True)
        rows = {}
        try:
            for row in reader:
                if len(row) > MOST_COLUMNS:
                    return {}
                if any(cells := [cell.strip() for cell in row]):
                    rows[reader.line_num] = cells
        except csv.Error as error:
            raise InputError(f"{table}, line {reader.line_num}: {error}") from error
    return rows


def _name(row: list[str], column: int) -> str:
    return PureWindowsPath(row[column]).name.lower() if column < len(row) else ""  # / or \\


def _label_column(table: Path, header: list[str], width: int, file_column: int) -> int:
    names = [name.lower() for name in header] or ["?"] * width
    others = [
        at for at, name in enumerate(names) if at != file_column and not ROW_NUMBER.fullmatch(name)
    ]
    labels = [at for at in others if LABEL.fullmatch(names[at])] or others
    if len(labels) != 1:
        raise InputError(f"{table}: cannot tell which column is the label; name one 'label'")
    return labels[0]

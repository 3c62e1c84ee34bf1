"""A CSV file that gives each picture's label: a row with its file's name, and its class."""

import csv
from pathlib import Path, PureWindowsPath

import numpy as np

from mnist_cnn.data.checking import class_names
from mnist_cnn.data.formats.columns import ROW_NUMBER, label_column
from mnist_cnn.data.formats.spreadsheet import delimiter_of
from mnist_cnn.errors import InputError, errors_in

MOST_COLUMNS = 100  # a table with more holds pixels


def labels_from(table: Path, pictures: list[Path], skipped: list[str]) -> dict[Path, str]:
    """Each picture's label. It is empty unless the table names most of these pictures."""
    with errors_in(table):
        rows = _read_rows(table)  # by their line numbers
        width = max(map(len, rows.values()), default=0)
        by_name = {name.lower(): file for file in pictures for name in (file.stem, file.name)}
        options = [_files_named(rows, column, by_name) for column in range(width)]
        counts = [len(set(files.values())) for files in options]
        if width < 2 or max(counts) <= len(pictures) / 2:
            return {}
        if len({file.name.lower() for file in pictures}) < len(pictures):
            raise InputError("several pictures have the same name, so its rows are ambiguous")

        file_column = counts.index(max(counts))
        files = options[file_column]
        lines = list(files)
        above = [row for line, row in rows.items() if line < lines[0] and len({*row} - {""}) > 1]
        numbers = [f"column {at + 1}" for at in range(len(rows[lines[0]]))]
        header = above[0] if above else numbers  # a title has only one cell
        others = [at for at, name in enumerate(header) if not ROW_NUMBER.fullmatch(name)]
        column = label_column(header, [at for at in others if at != file_column])
        cells = np.array([_cell(rows[line], column) for line in lines])
        names = class_names(cells, lambda at: f"line {lines[at]}").tolist()

        labels: dict[Path, str] = {}
        for line, name in zip(lines, names, strict=True):
            if labels.setdefault(files[line], name) != name:
                raise InputError(f"line {line}: {files[line].name} already has another label")
    unmatched = [line for line in rows if line > lines[0] and line not in files]
    skipped += [f"{table}, line {line}: no such picture" for line in unmatched]
    skipped += [f"{file}: not in {table.name}" for file in pictures if file not in labels]
    return labels


def _read_rows(table: Path) -> dict[int, list[str]]:
    rows = {}
    with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter_of(table), skipinitialspace=True)
        try:
            for row in reader:
                if len(row) > MOST_COLUMNS:
                    return {}
                if any(cells := [cell.strip() for cell in row]):
                    rows[reader.line_num] = cells
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}") from error
    return rows


def _files_named(
    rows: dict[int, list[str]], column: int, by_name: dict[str, Path]
) -> dict[int, Path]:
    """For each line, the picture that this column names. Its path may have / or \\."""
    names = {line: PureWindowsPath(_cell(row, column)).name.lower() for line, row in rows.items()}
    return {line: by_name[name] for line, name in names.items() if name in by_name}


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""

"""`predict`'s results for a spreadsheet: its answers, a table, or a submission to Kaggle."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from mnist_cnn.cli.console import note, printable
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.data.formats.spreadsheet import read_unlabelled_csv
from mnist_cnn.data.like_mnist import ENOUGH_EXAMPLES, TURNS, light_and_centred, which_way_up
from mnist_cnn.errors import InputError
from mnist_cnn.reading.answers import WORDS, Answer
from mnist_cnn.spreadsheets import Cell, Id, Numeral, Rows, Text, as_csv, encoded, write_sheet

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

UNLIKE_DIGITS = 0.85  # a mean confidence


def write_rows(rows: Rows, output: Path | None = None) -> None:
    """To a file or, without one, as CSV on the screen."""
    if output:
        write_sheet(rows, output)
    elif sys.stdout.isatty():
        print(*map(printable, as_csv(rows).splitlines()), sep="\n")
    else:  # as UTF-8, whatever the terminal's code page
        sys.stdout.buffer.write(encoded(as_csv(rows)))
        sys.stdout.flush()


def answer_rows(predictor: "Predictor", files: list[str]) -> tuple[Rows, bool]:
    """A row for each line of writing, and whether any file could not be read."""
    header = ["file", "line", "text", "confidence", "sure", "error"]
    rows: list[list[Cell]] = [list(map(Text, header))]
    reads_numbers = predictor.design.digits and set(DIGITS) & set(predictor.design.classes)
    kind = Numeral if reads_numbers else Text
    has_failed = False
    for file, result in zip(files, predictor.predict_many(files), strict=True):
        if isinstance(result, InputError):
            rows.append([Text(file), None, None, None, None, Text(str(result))])
            has_failed = True
            continue
        if result.doubt:
            note(f"{file}: not sure: {result.doubt}")
        for number, line in enumerate(result.lines, start=1):
            confidence = int(line.confidence * 10_000) / 10_000
            sure = Text(str(line.sure).lower())
            rows.append(
                [Text(file), number, kind(line.text, not line.sure), confidence, sure, None]
            )
    return rows, has_failed


def table_rows(predictor: "Predictor", file: Path) -> Rows:
    table = predictor.read_table(file)
    doubts = [cell.doubt for row in table for cell in row if cell]
    for doubt in dict.fromkeys(doubts):
        if doubt not in ("", WORDS):
            note(f"{file}: not sure of some cells: {doubt}")
    rows = []
    for row in table:
        texts = map(cell_text, row)
        rows.append([Numeral(text, is_doubted="?" in text) for text in texts])
    return rows


def cell_text(cell: Answer | None) -> str:
    """It ends in a question mark, unless every number in it is sure."""
    if cell is None:
        return ""
    is_doubted = any(part.digits and not part.sure for part in cell.parts)
    return f"{cell.text.removesuffix('?')}?" if is_doubted else cell.text


def kaggle_rows(predictor: "Predictor", file: Path) -> Rows:
    design = predictor.design
    if design.shape != MNIST_SHAPE or not design.classes_are_digits:
        raise InputError("--kaggle needs a model of grey 28x28 digits")
    images, ids = read_unlabelled_csv(file)
    if design.digits:  # any other model takes its pictures as it took those of training
        images, notes = light_and_centred(images)
        note(*notes)
    if len(images) >= ENOUGH_EXAMPLES and design.digits:
        how = which_way_up(images)
        images = TURNS[how](images)
        if how != "upright":
            note(f"{file}: the digits seem to be {how}, and have been put upright.")

    probabilities = predictor.probabilities(images)
    if probabilities.max(axis=1).mean() < UNLIKE_DIGITS:
        note(f"{file}: few of its rows look like digits to this model.")
    header, *names = ids or ["ImageId", *map(str, range(1, len(images) + 1))]
    rows: list[list[Cell]] = [[Text(header), Text("Label")]]
    for name, best in zip(names, probabilities.argmax(axis=1), strict=True):
        rows.append([Id(name), Numeral(design.classes[best])])
    return rows

"""`predict`'s results as CSV: its answers, a table that it read, or a submission to Kaggle."""

import csv
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from mnist_cnn.cli.console import note, printable
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.data.formats.spreadsheet import read_unlabelled_csv
from mnist_cnn.data.like_mnist import TURNS, light_and_centred
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.reading.answers import WORDS, Answer
from mnist_cnn.spreadsheets import FORMULA, as_name, as_number

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

Rows = list[list[object]]
SAMPLE = 300  # of Kaggle's rows, to tell which way up they are
CLEARLY_SURER, UNLIKE_DIGITS = 0.05, 0.85  # mean confidences


def write_csv(rows: Iterable[Iterable[object]], output: Path | None = None) -> None:
    """UTF-8 whatever the terminal's code page. Excel needs a byte order mark to see that."""
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    content = text.getvalue()
    encoded = content.encode("utf-8" if content.isascii() else "utf-8-sig", errors="replace")
    if output:
        write_whole(output, encoded)
    elif sys.stdout.isatty():
        print(*map(printable, content.splitlines()), sep="\n")
    else:
        sys.stdout.buffer.write(encoded)
        sys.stdout.flush()


def answer_rows(predictor: "Predictor", files: list[str]) -> Rows:
    rows: Rows = [["file", "line", "text", "confidence", "sure", "error"]]
    is_number = predictor.design.digits and set(DIGITS) & set(predictor.design.classes)
    for file, result in zip(files, predictor.predict_many(files), strict=True):
        if isinstance(result, InputError):
            rows.append([as_name(file), "", "", "", "", as_name(str(result))])
            continue
        if result.doubt:
            note(f"{file}: not sure: {result.doubt}")
        for number, line in enumerate(result.lines, start=1):
            text = as_number(line.text) if is_number else as_name(line.text)
            confidence = int(line.confidence * 10_000) / 10_000
            rows.append([as_name(file), number, text, confidence, str(line.sure).lower(), ""])
    return rows


def table_rows(predictor: "Predictor", file: Path) -> Rows:
    table = predictor.read_table(file)
    doubts = [cell.doubt for row in table for cell in row if cell]
    for doubt in dict.fromkeys(doubts):
        if doubt not in ("", WORDS):
            note(f"{file}: not sure of some cells: {doubt}")
    return [[as_number(cell_text(cell)) for cell in row] for row in table]


def cell_text(cell: Answer | None) -> str:
    numbers = cell.parts if cell else []
    return " ".join(one.text + ("?" if one.digits and not one.sure else "") for one in numbers)


def kaggle_rows(predictor: "Predictor", file: Path) -> Rows:
    design = predictor.design
    if design.shape != MNIST_SHAPE or not design.classes_are_digits:
        raise InputError("--kaggle needs a model of grey 28x28 digits")
    images, ids = read_unlabelled_csv(file)
    if design.digits:
        notes: list[str] = []
        images = light_and_centred(images, notes)
        note(*notes)

    # There are no labels to tell which way up the digits are, so the model's confidence must.
    sureness = {
        how: predictor.probabilities(turn(images[:SAMPLE])).max(axis=1).mean()
        for how, turn in TURNS.items()
    }
    how = max(sureness, key=lambda how: sureness[how] + CLEARLY_SURER * (how == "upright"))
    if how != "upright":
        note(f"{file}: the digits seem to be {how}, and have been put upright.")
    if sureness[how] < UNLIKE_DIGITS:
        note(f"{file}: few of its rows look like digits to this model.")
    best = predictor.probabilities(TURNS[how](images)).argmax(axis=1)
    ids = ids or ["ImageId", *map(str, range(1, len(best) + 1))]
    labels = ["Label", *(design.classes[at] for at in best)]
    names = [as_name(one) if FORMULA.match(one) else one.strip() for one in ids]
    return [[name, label] for name, label in zip(names, labels, strict=True)]

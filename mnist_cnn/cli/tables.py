"""`predict`'s results as CSV: for a spreadsheet, or for Kaggle."""

import csv
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from mnist_cnn.cli.console import note, printable
from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.data.formats.spreadsheet import read_unlabelled_csv
from mnist_cnn.data.like_mnist import light_and_centred
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.spreadsheets import as_name, as_number

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

Rows = list[list[object]]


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
    is_number = predictor.design.digits and set(predictor.design.classes) <= set(DIGITS)
    for file, result in zip(files, predictor.predict_many(files), strict=True):
        if isinstance(result, InputError):
            rows.append([as_name(file), "", "", "", "", as_name(str(result))])
            continue
        if result.doubt and len(result.lines) > 1:
            note(f"{file}: {result.verdict}")
        for number, line in enumerate(result.lines, start=1):
            text = as_number(line.text) if is_number else as_name(line.text)
            confidence = int(line.confidence * 10_000) / 10_000
            rows.append([as_name(file), number, text, confidence, str(line.sure).lower(), ""])
    return rows


def kaggle_rows(predictor: "Predictor", file: Path) -> Rows:
    design = predictor.design
    if design.shape != MNIST_SHAPE or not set(design.classes) <= set(DIGITS):
        raise InputError("--kaggle needs a model of grey 28x28 digits")
    notes: list[str] = []
    images = read_unlabelled_csv(file)
    if design.digits:
        images = light_and_centred(file, images, notes)
    for said in notes:
        note(said)
    best = predictor.probabilities(images).argmax(axis=1)
    return [["ImageId", "Label"], *([n, design.classes[at]] for n, at in enumerate(best, start=1))]

"""`evaluate`: accuracy overall, and precision and recall for each class."""

import json
from itertools import chain, compress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mnist_cnn.cli.console import CHECKPOINT, FIGURE, JSON, Console, note, output_path, table
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.data.dataset import Examples, fingerprints_of
from mnist_cnn.data.formats.listing import Listing, list_pages, list_parts
from mnist_cnn.data.like_mnist import like_mnist
from mnist_cnn.data.sources import picture_folder, read_arrays
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.files import without_home
from mnist_cnn.settings import PATH, Choices, Setting
from mnist_cnn.storage.finding import files_of
from mnist_cnn.storage.record import Record

if TYPE_CHECKING:
    from mnist_cnn.reading.scoring import Score

USAGE = ""
DATA = Setting("data", PATH, "as for train, or pages with a .txt each", "the model's own test part")
OUTPUT = Setting("output", PATH, "save the confusion matrix and the worst mistakes as a figure")
FLAGS = {"flags": [CHECKPOINT, DATA, OUTPUT, JSON]}
LONGEST = 40  # characters of a page's text in a table


def main(flags: Choices, names: list[str], console: Console) -> None:
    checkpoint = console.chosen_model(flags)
    record, source = checkpoint.record, flags.get("data", checkpoint.record.data)
    pictures = Path(source).expanduser().rglob("*") if source else []
    inputs = chain(files_of(checkpoint.prefix), pictures)
    output = output_path(flags["output"], FIGURE, inputs) if "output" in flags else None
    data = _load(Path(flags["data"]), record) if "data" in flags else record.load_data(False).test
    predictor = load_predictor(checkpoint)
    from mnist_cnn.reading.scoring import score_examples, score_files, score_own_test

    if isinstance(data, Examples):
        score = (score_examples if "data" in flags else score_own_test)(predictor, data)
    else:
        score = score_files(predictor, data)
    note(*(f"Skipped {problem}" for problem in score.skipped))
    note(*(f"{one['file']}: {one['error']}" for one in score.unreadable))
    if score.count == len(score.unreadable):
        raise InputError("none of the files could be read")
    if flags.get("json"):
        fields = ("count", "accuracy", "unreadable", "misread")
        result = {name: getattr(score, name) for name in fields} | {"classes": score.per_class()}
        result["character_accuracy"] = score.characters and score.characters.accuracy
        print(json.dumps(result))
    else:
        _print(score)
    if output:
        from mnist_cnn.figures.mistakes import draw_mistakes

        draw_mistakes(score, output)
        note(f"Figure: {output}")


def _print(score: "Score") -> None:
    print(f"Accuracy: {score.accuracy:.2%} of {score.count:,} pictures")
    if score.characters:
        print(f"Characters: {score.characters.accuracy:.2%} of {score.characters.count:,}")
    if score.unreadable:
        print(f"Gave no answer, and count as mistakes: {len(score.unreadable):,}")
    rows = [["label", "characters" if score.characters else "pictures", "recall", "precision"]]
    for label, row in (score.characters or score).per_class().items():
        precision = "never answered" if row["precision"] is None else f"{row['precision']:.2%}"
        rows.append([_brief(label), f"{row['count']:,}", f"{row['recall']:.2%}", precision])
    print(table(rows))
    if rows := [[one["file"], _brief(one["label"]), _brief(one["text"])] for one in score.misread]:
        print("", table([["misread", "label", "read as"], *rows]), sep="\n")


def _brief(text: str) -> str:
    text = text.replace("\n", " / ")
    return text if len(text) <= LONGEST else text[: LONGEST - 3] + "..."


def _load(source: Path, record: Record) -> Examples | Listing:
    """Arrays, or picture files with their labels."""
    design = record.design
    notes: list[str] = []
    if folder := picture_folder(source):
        if design.digits and (pages := list_pages(folder)):
            return pages
        files = list_parts(folder, notes, design.classes)[-1]
        note(*(f"Skipped {problem}" for problem in notes))
        for label in sorted({label for label, _ in files} - set(design.classes)):
            if not (design.digits and set(label) <= {*design.classes, *".,- "}):  # -3.5 is one too
                raise InputError(f"{source}: class '{label}' is not among those of training")
        fingerprints = fingerprints_of(file.read_bytes() for _, file in files)
        return list(compress(files, _fair_part(source, record, fingerprints)))

    examples = read_arrays(source)[-1]
    examples = examples.take(_fair_part(source, record, examples.fingerprints()))
    with errors_in(source):
        examples = like_mnist(examples, notes) if design.digits else examples
        if examples.shape != design.shape:
            raise InputError(f"pictures are {examples.shape}; the model takes {design.shape}")
        note(*notes)
        return examples.relabelled(design.classes)


def _fair_part(source: Path, record: Record, fingerprints: np.ndarray) -> np.ndarray:
    """Which of these pictures to score. The model's own data is known wherever it lies."""
    is_held_out = np.isin(fingerprints, (record.held_out or "").split())
    if is_held_out.any() and record.is_own_data(fingerprints):
        if (count := np.count_nonzero(is_held_out)) < len(fingerprints):
            note(f"This is the model's own data, so only the {count:,} test pictures are scored.")
        return is_held_out
    is_by_path = not record.known_by and without_home(source) in record.own_data  # as in format 2
    if is_by_path or np.isin(record.known_by.split(), fingerprints).any():
        note("The model was trained on some of these pictures, so this is no fair test.")
    return np.ones(len(fingerprints), bool)

"""`evaluate`: accuracy overall, and precision and recall for each class."""

import json
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from mnist_cnn.cli.console import CHECKPOINT, FIGURE, JSON, Console, note, output_path, table
from mnist_cnn.cli.startup import import_tensorflow, load_predictor
from mnist_cnn.data.dataset import Examples, fingerprints_of
from mnist_cnn.data.formats.listing import list_parts
from mnist_cnn.data.formats.pages import list_pages
from mnist_cnn.data.like_mnist import like_mnist
from mnist_cnn.data.sources import names_picture_files, notes_on_skipped, read_arrays
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.files import without_home
from mnist_cnn.settings import PATH, Choices, Setting
from mnist_cnn.storage.finding import files_of
from mnist_cnn.storage.record import Record
from mnist_cnn.storage.training_data import is_its_data, left_out, usual_data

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
    data = _load(Path(flags["data"]), record) if "data" in flags else own_test_part(record)
    predictor = load_predictor(checkpoint)
    from mnist_cnn.reading.scoring import score_examples, score_files, score_own_test

    if isinstance(data, Examples):
        score = (score_examples if "data" in flags else score_own_test)(predictor, data)
    else:
        score = score_files(predictor, data)
    note(*(f"Skipped {problem}" for problem in score.skipped))
    note(*(f"{entry['file']}: {entry['error']}" for entry in score.unreadable))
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


def own_test_part(record: Record) -> Examples:
    if record.data and record.design.digits:  # pictures of digits are prepared by the finder
        import_tensorflow()
    data = usual_data(record)
    note(*data.notes)
    return data.test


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
    rows = [["misread", "label", "read as"]]
    for entry in score.misread:
        rows.append([entry["file"], _brief(entry["label"]), _brief(entry["text"])])
    if score.misread:
        print("", table(rows), sep="\n")


def _brief(text: str) -> str:
    text = text.replace("\n", " / ")
    return text if len(text) <= LONGEST else text[: LONGEST - 3] + "..."


def _load(source: Path, record: Record) -> Examples | dict[Path, str]:
    """Arrays, or picture files with their labels."""
    design = record.design
    if names_picture_files(source):
        pages = list_pages(source) if design.digits and source.is_dir() else {}
        return pages or _labelled_files(source, record)

    examples = read_arrays(source)[-1]
    examples = examples.take(_fair_part(source, record, examples.fingerprints()))
    with errors_in(source):
        if design.digits:
            examples, notes = like_mnist(examples)
            note(*notes)
        if examples.shape != design.shape:
            raise InputError(f"pictures are {examples.shape}; the model takes {design.shape}")
        return examples.relabelled(design.classes)


def _labelled_files(source: Path, record: Record) -> dict[Path, str]:
    design = record.design
    labels = list_parts(source, design.classes)[-1]
    note(f"The labels come from {labels.origin}.", *notes_on_skipped(labels.skipped))
    unknown = []
    for name in sorted(set(labels.of.values()) - set(design.classes)):
        is_a_number = design.digits and set(name) <= {*design.classes, *".,- "}  # such as -3.5
        if not is_a_number:
            unknown.append(name)
    known = {file: name for file, name in labels.of.items() if name not in unknown}
    fingerprints = fingerprints_of(file.read_bytes() for file in known)
    is_own_data = without_home(source) == record.data or is_its_data(record, fingerprints)
    if unknown and not (known and is_own_data):
        raise InputError(f"{source}: class '{unknown[0]}' is not among those of training")
    if unknown:  # a class has been added to the model's own data
        note(left_out(tuple(unknown)))

    are_fair = _fair_part(source, record, fingerprints)
    return {file: known[file] for file, is_fair in zip(known, are_fair, strict=True) if is_fair}


def _fair_part(source: Path, record: Record, fingerprints: np.ndarray) -> np.ndarray:
    """Which of these pictures to score. The model's own data is known wherever it lies."""
    is_held_out = np.isin(fingerprints, (record.held_out or "").split())
    if is_held_out.any() and is_its_data(record, fingerprints):
        if (count := np.count_nonzero(is_held_out)) < len(fingerprints):
            note(f"This is the model's own data, so only the {count:,} test pictures are scored.")
        return is_held_out
    is_by_path = not record.known_by and without_home(source) in record.own_data  # as in format 2
    if is_by_path or np.isin(record.known_by.split(), fingerprints).any():
        note("The model was trained on some of these pictures, so this is no fair test.")
    return np.ones(len(fingerprints), bool)

"""`evaluate`: accuracy overall, and precision and recall for each class."""

import json
from itertools import compress
from pathlib import Path

import numpy as np

from mnist_cnn.cli.console import Console, note, table
from mnist_cnn.cli.options import CHECKPOINT, JSON, figure_path, parse, protect
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.data import fingerprints
from mnist_cnn.data.formats.listing import list_parts
from mnist_cnn.data.formats.pages import list_pages
from mnist_cnn.data.like_mnist import like_mnist
from mnist_cnn.data.sources import picture_folder, read_arrays
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.reading.scoring import Score, score_examples, score_files, score_own_test
from mnist_cnn.settings import PATH, Setting
from mnist_cnn.storage.finding import Checkpoint, choose_checkpoint, files_of
from mnist_cnn.storage.record import Record

DATA_HELP = (
    "a folder with a subfolder for each label, or of pages with a .txt each; "
    "IDX files, a .csv or an .npz "
    "(default: the test part of the model's own data)"
)
OUTPUT_HELP = "save the confusion matrix and the worst mistakes as .png, .svg or .pdf"
NOT_FAIR = "The model was trained on some of these pictures, so this is no fair test."
LONGEST = 40  # characters of a page's text in a table
FLAGS = {
    "flags": [
        CHECKPOINT,
        Setting("data", PATH, DATA_HELP),
        Setting("output", PATH, OUTPUT_HELP),
        JSON,
    ]
}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    if others:
        raise InputError(f"unexpected '{others[0]}'; name data with --data")
    output = figure_path(given["output"]) if "output" in given else None
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    record = checkpoint.record
    protect(files_of(checkpoint.prefix), output)
    if data := given.get("data", record.data):
        protect(Path(data).expanduser().rglob("*"), output)
    score = _score(checkpoint, Path(given["data"]) if "data" in given else None)

    if not record.known_by and "data" in given and without_home(given["data"]) in record.own_data:
        note(NOT_FAIR)  # format 2 knows its training pictures only by their path
    for problem in score.skipped:
        note(f"Skipped {problem}")
    for file, cause in score.unreadable.items():
        note(f"{file}: {cause}")
    if score.count == len(score.unreadable):
        raise InputError("none of the files could be read")
    if given.get("json"):
        print(json.dumps(_as_json(score)))
    else:
        _print(score)
    if output:
        from mnist_cnn.figures.mistakes import draw_mistakes

        draw_mistakes(score, output)
        note(f"Figure: {output}")
    return 0


def _as_json(score: Score) -> dict[str, object]:
    return {
        "count": score.count,
        "accuracy": score.accuracy,
        "classes": score.per_class(),
        "unreadable": [{"file": file, "error": cause} for file, cause in score.unreadable.items()],
        "misread": [{"file": f, "label": a, "text": b} for f, (a, b) in score.misread.items()],
        "character_accuracy": score.characters and score.characters.accuracy,
    }


def _print(score: Score) -> None:
    print(f"Accuracy: {score.accuracy:.2%} of {score.count:,} pictures")
    if score.characters:
        print(f"Characters: {score.characters.accuracy:.2%} of {score.characters.count:,}")
    if score.unreadable:
        print(f"Gave no answer, and count as mistakes: {len(score.unreadable):,}")
    rows = [["label", "characters" if score.characters else "pictures", "recall", "precision"]]
    for label, result in (score.characters or score).per_class().items():
        precision = (
            "never answered" if result["precision"] is None else f"{result['precision']:.2%}"
        )
        rows.append([_brief(label), f"{result['count']:,}", f"{result['recall']:.2%}", precision])
    print(table(rows))
    if score.misread:
        rows = [[file, *map(_brief, texts)] for file, texts in score.misread.items()]
        print("", table([["misread", "label", "read as"], *rows]), sep="\n")


def _brief(text: str) -> str:
    text = text.replace("\n", " / ")
    return text if len(text) <= LONGEST else text[: LONGEST - 3] + "..."


def _score(checkpoint: Checkpoint, source: Path | None) -> Score:
    record, design = checkpoint.record, checkpoint.record.design
    if not source:
        test = record.load_data(with_own_data=False).test
        return score_own_test(load_predictor(checkpoint), test)
    if folder := picture_folder(source):
        if design.digits and (pages := list_pages(folder)):
            return score_files(load_predictor(checkpoint), pages)
        skipped: list[str] = []
        files = list_parts(folder, skipped, design.classes)[-1]
        for label in sorted({label for label, _ in files} - set(design.classes)):
            if not (design.digits and set(label) <= {*design.classes, *".,- "}):  # -3.5 is one too
                raise InputError(f"{source}: class '{label}' is not among those of training")
        contents = (file.read_bytes() for _, file in files)
        is_fair = _fair_part(record, fingerprints.of_contents(contents))
        score = score_files(load_predictor(checkpoint), list(compress(files, is_fair)))
        score.skipped += skipped
        return score

    examples = read_arrays(source)[-1]
    examples = examples.take(_fair_part(record, fingerprints.of(examples)))
    notes: list[str] = []
    examples = like_mnist(source, examples, notes) if design.digits else examples
    if examples.shape != design.shape:
        raise InputError(f"{source}: pictures are {examples.shape}; the model takes {design.shape}")
    for said in notes:
        note(said)
    examples = examples.relabelled(design.classes, source)
    return score_examples(load_predictor(checkpoint), examples)


def _fair_part(record: Record, prints: np.ndarray) -> np.ndarray:
    """Which of these pictures to score. The model's own data is known wherever it lies."""
    is_held_out = np.isin(prints, (record.held_out or "").split())
    if is_held_out.any() and record.is_own_data(prints):
        if not is_held_out.all():
            count = np.count_nonzero(is_held_out)
            note(f"This is the model's own data, so only the {count:,} test pictures are scored.")
        return is_held_out
    if fingerprints.share_found(record.known_by, prints):
        note(NOT_FAIR)
    return np.ones(len(prints), bool)

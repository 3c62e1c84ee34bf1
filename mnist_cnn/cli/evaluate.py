"""`evaluate`: accuracy overall and for each class."""

import json
from pathlib import Path

from mnist_cnn.cli.console import Console, note, table
from mnist_cnn.cli.options import CHECKPOINT_HELP, figure_path, parse
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.data.folders import find_parts, list_pictures
from mnist_cnn.data.sources import holds_pictures, read_arrays
from mnist_cnn.errors import InputError
from mnist_cnn.evaluation import Score, score_examples, score_files
from mnist_cnn.storage.finding import Checkpoint, choose_checkpoint
from mnist_cnn.training.plan import data_of

FLAGS = {
    "checkpoint": (str, CHECKPOINT_HELP),
    "data": (
        str,
        "a folder with a subfolder for each label, IDX files, a .csv or an .npz "
        "(default: the test part of the model's own data)",
    ),
    "output": (str, "save the confusion matrix and the worst mistakes as .png, .svg or .pdf"),
    "json": (bool, "print the result as JSON"),
}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    if others:
        raise InputError(f"unexpected '{others[0]}'; name data with --data")
    output = figure_path(given["output"]) if "output" in given else None
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    score = _score(checkpoint, Path(given["data"]) if "data" in given else None)

    for file, cause in score.unreadable.items():
        note(f"{file}: {cause}")
    if not score.count:
        raise InputError("none of the files could be read")
    if given.get("json"):
        unreadable = [{"file": file, "error": cause} for file, cause in score.unreadable.items()]
        overall = {"count": score.count, "accuracy": score.accuracy}
        print(json.dumps({**overall, "classes": score.per_class(), "unreadable": unreadable}))
    else:
        print(f"Accuracy: {score.accuracy:.2%} of {score.count:,} pictures")
        if score.unreadable:
            print(f"Could not be read, and left out: {len(score.unreadable):,}")
        rows = [
            [k, f"{v['count']:,}", f"{v['accuracy']:.2%}"] for k, v in score.per_class().items()
        ]
        print(table([["label", "pictures", "accuracy"], *rows]))
    if output:
        from mnist_cnn.figures.mistakes import draw_mistakes

        draw_mistakes(score, output)
        note(f"Figure: {output}")
    return 0


def _score(checkpoint: Checkpoint, source: Path | None) -> Score:
    design = checkpoint.record.design
    if source and holds_pictures(source):
        files = list_pictures(find_parts(source)[-1])
        for label in sorted({label for label, _ in files} - set(design.classes)):
            if not (design.digits and set(label) <= set(design.classes)):  # 2026 is a label too
                raise InputError(f"{source}: class '{label}' is not among those of training")
        return score_files(load_predictor(checkpoint), files)

    examples = read_arrays(source)[-1] if source else data_of(checkpoint.record).test
    if examples.shape != design.shape:
        raise InputError(f"{source}: pictures are {examples.shape}; the model takes {design.shape}")
    examples = examples.relabelled(design.classes, source)
    return score_examples(load_predictor(checkpoint), examples)

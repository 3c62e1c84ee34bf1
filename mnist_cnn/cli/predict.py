"""`predict`: read pictures once, after each line typed, or each time they are saved."""

import glob
import os
import sys
from pathlib import Path

from mnist_cnn.cli.answers import answer, print_error
from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.options import CHECKPOINT, JSON, output_path, parse, protect
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.cli.tables import answer_rows, kaggle_rows, table_rows, write_csv
from mnist_cnn.cli.watching import after_each_line, after_each_save
from mnist_cnn.data.formats.listing import visible
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES
from mnist_cnn.settings import PATH, SWITCH, Setting
from mnist_cnn.storage.finding import choose_checkpoint

FLAGS = {
    "flags": [
        Setting("loop", SWITCH, "answer again each time you press Enter; q quits"),
        Setting("watch", SWITCH, "answer again each time a picture is saved; Ctrl-C quits"),
        Setting("show", SWITCH, "draw what the network saw, and its probabilities"),
        Setting("csv", SWITCH, "print a row for each line read, for a spreadsheet"),
        Setting("table", SWITCH, "read a picture of a table, and print its cells as CSV"),
        Setting("kaggle", SWITCH, "print a Digit Recognizer submission for Kaggle's test.csv"),
        Setting("output", PATH, "write that CSV to this file instead"),
        CHECKPOINT,
        JSON,
    ]
}


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "PICTURE_OR_FOLDER...", FLAGS)
    loop, watch, show, as_json = (bool(given.get(f)) for f in ("loop", "watch", "show", "json"))
    if not names:
        raise InputError(f"name a picture: {console.command('predict', '3.png')}")
    if (loop and watch) or (show and as_json):
        raise InputError("choose one of --loop and --watch, and one of --show and --json")
    tables = [name for name in ("csv", "table", "kaggle") if given.get(name)]
    if tables and (len(tables) > 1 or loop or watch or show or as_json):
        raise InputError(f"--{tables[0]} goes only with --checkpoint and --output")
    if "output" in given and not tables:
        raise InputError("--output goes with --csv, --table or --kaggle")
    output = output_path(given["output"], ".csv") if "output" in given else None
    files = expand(names)
    protect(map(Path, files), output)
    if tables in (["kaggle"], ["table"]) and len(files) > 1:
        raise InputError(f"--{tables[0]} takes one file")
    if not (loop or watch or given.get("csv") or any(map(os.path.exists, files))):
        for file in files:
            print_error(file, "no such file", as_json)
        return 1
    for skipped in passed_over(names):
        note(f"Skipped {skipped}: {'a folder' if skipped.is_dir() else 'not named like a picture'}")
    predictor = load_predictor(choose_checkpoint(given.get("checkpoint"), console.checkpoints))

    if given.get("kaggle"):
        write_csv(kaggle_rows(predictor, Path(files[0])), output)
        return 0
    if given.get("table"):
        write_csv(table_rows(predictor, files[0]), output)
        return 0
    if given.get("csv"):
        write_csv(rows := answer_rows(predictor, files), output)
        return int(any(row[-1] for row in rows[1:]))
    if loop or watch:
        rounds = after_each_line if loop else after_each_save
        for changed in rounds(lambda: expand(names)):
            answer(predictor, changed, as_json, show)
        return 0
    all_read = answer(predictor, files, as_json, show)
    if len(files) == 1 and sys.stdout.isatty():
        note("Tip: add --loop to edit the picture and get new answers without this wait.")
    return 0 if all_read else 1


def expand(names: list[str]) -> list[str]:
    """Turn folders into their pictures, and expand *.png, which Windows leaves to the program."""
    files = []
    for name in names:
        found = []
        if os.path.isdir(name):
            found = [str(path) for path in visible(Path(name)) if _is_picture(path)]
        elif not os.path.exists(name):
            found = glob.glob(name.replace("[", "[[]"))
        files += sorted(found) or [name]
    return files


def passed_over(names: list[str]) -> list[Path]:
    folders = map(Path, filter(os.path.isdir, names))
    return [path for folder in folders for path in visible(folder) if not _is_picture(path)]


def _is_picture(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES

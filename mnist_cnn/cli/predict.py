"""`predict`: read pictures once, after each line typed, or each time they are saved."""

import glob
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from mnist_cnn.cli.answers import print_answers, print_error
from mnist_cnn.cli.console import CHECKPOINT, JSON, Console, note, output_path
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.cli.tables import answer_rows, kaggle_rows, table_rows, write_csv
from mnist_cnn.data.formats.listing import pictures_in, visible
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting

USAGE = "PICTURE_OR_FOLDER..."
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
PAUSE = 0.05  # seconds between looks at the files that are being watched


def main(flags: Choices, names: list[str], console: Console) -> int:
    switches = {name for name, value in flags.items() if value is True}
    as_csv, files = switches & {"csv", "table", "kaggle"}, expand(names)
    if not names:
        raise InputError(f"name a picture: {console.command('predict', '3.png')}")
    if {"loop", "watch"} <= switches or {"show", "json"} <= switches:
        raise InputError("choose one of --loop and --watch, and one of --show and --json")
    if as_csv and len(switches) > 1:
        raise InputError(f"--{min(as_csv)} goes only with --checkpoint and --output")
    if "output" in flags and not as_csv:
        raise InputError("--output goes with --csv, --table or --kaggle")
    if as_csv - {"csv"} and len(files) > 1:
        raise InputError(f"--{min(as_csv)} takes one file")
    output = flags.get("output") and output_path(flags["output"], (".csv",), map(Path, files))
    if not (switches & {"loop", "watch", "csv"} or any(map(os.path.exists, files))):
        for file in files:
            print_error(file, "no such file", "json" in switches)
        return 1
    for folder in map(Path, filter(os.path.isdir, names)):
        for other in sorted(set(visible(folder)) - set(pictures_in(folder))):
            note(f"Skipped {other}: {'a folder' if other.is_dir() else 'not named like a picture'}")
    predictor = load_predictor(console.chosen_model(flags))

    if "csv" in switches:
        write_csv(rows := answer_rows(predictor, files), output)
        return int(any(row[-1] for row in rows[1:]))
    if as_csv:
        with errors_in(files[0]):
            rows = (table_rows if "table" in switches else kaggle_rows)(predictor, Path(files[0]))
        write_csv(rows, output)
    elif switches & {"loop", "watch"}:
        for changed in _after_each_line(names) if "loop" in switches else _after_each_save(names):
            print_answers(predictor, changed, flags)
    else:
        status = print_answers(predictor, files, flags)
        if len(files) == 1 and sys.stdout.isatty():
            note("Tip: add --loop to edit the picture and get new answers without this wait.")
        return status
    return 0


def expand(names: list[str]) -> list[str]:
    """Turn folders into their pictures, and expand *.png, which Windows leaves to the program."""
    files = []
    for name in names:
        found = []
        if os.path.isdir(name):
            found = list(map(str, pictures_in(Path(name))))
        elif not os.path.exists(name):
            found = glob.glob(name.replace("[", "[[]"))
        files += sorted(found) or [name]
    return files


def _after_each_line(names: list[str]) -> Iterator[list[str]]:
    typed = b"\n"
    while typed and typed.strip().lower() != b"q":
        yield expand(names)
        note("Edit the picture, save it, then press Enter (q quits).")
        typed = sys.stdin.buffer.readline()


def _after_each_save(names: list[str]) -> Iterator[list[str]]:
    """A file is read once it has changed, and has then stayed the same for a moment."""
    note("Watching: save the picture for a new answer (Ctrl-C quits).")
    before: dict[str, object] = {}
    answered: dict[str, object] = {}
    while True:
        now = {file: _version(file) for file in expand(names)}
        ready = [file for file in now if answered.get(file) != now[file] == before.get(file)]
        answered |= {file: now[file] for file in ready}
        yield ready
        before = now
        time.sleep(PAUSE)


def _version(file: str) -> object:
    try:
        status = os.stat(file)
    except OSError:
        return "missing"
    return status.st_mtime_ns, status.st_size, status.st_ino

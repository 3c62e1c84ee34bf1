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
from mnist_cnn.cli.tables import answer_rows, kaggle_rows, table_rows, write_rows
from mnist_cnn.data.formats.files import files_in, is_picture_name, only_pictures, subfolders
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
        Setting("output", PATH, "write those rows to this file instead: .csv, or .xlsx for Excel"),
        CHECKPOINT,
        JSON,
    ]
}
PAUSE = 0.05  # seconds between looks at the files that are being watched


def main(flags: Choices, names: list[str], console: Console) -> int:
    if not names:
        raise InputError(f"name a picture: {console.command('predict', '3.png')}")
    files = expand(names)
    mode = _mode_of(flags, len(files))
    output = None
    if "output" in flags:
        output = output_path(flags["output"], (".csv", ".xlsx"), map(Path, files))
    if mode not in ("loop", "watch", "csv") and not any(map(os.path.exists, files)):
        for file in files:
            print_error(file, "no such file", flags.get("json", False))
        return 1
    _note_what_is_skipped(names)
    predictor = load_predictor(console.chosen_model(flags))

    if mode == "csv":
        rows, has_failed = answer_rows(predictor, files)
        write_rows(rows, output)
        return int(has_failed)
    if mode in ("table", "kaggle"):
        make_rows = table_rows if mode == "table" else kaggle_rows
        with errors_in(files[0]):
            rows = make_rows(predictor, Path(files[0]))
        write_rows(rows, output)
        return 0
    if mode in ("loop", "watch"):
        for changed in _after_each_line(names) if mode == "loop" else _after_each_save(names):
            print_answers(predictor, changed, flags)
        return 0
    status = print_answers(predictor, files, flags)
    if len(files) == 1 and sys.stdout.isatty():
        note("Tip: add --loop to edit the picture and get new answers without this wait.")
    return status


def _mode_of(flags: Choices, file_count: int) -> str:
    """One of csv, table, kaggle, loop, watch and once. Flags that clash are refused."""
    switches = {name for name, value in flags.items() if value is True}
    if not switches and flags.get("output", "").lower().endswith(".xlsx"):
        return "csv"
    sheets = sorted(switches & {"csv", "table", "kaggle"})
    if {"loop", "watch"} <= switches or {"show", "json"} <= switches:
        raise InputError("choose one of --loop and --watch, and one of --show and --json")
    if sheets and len(switches) > 1:
        raise InputError(f"--{sheets[0]} goes only with --checkpoint and --output")
    if "output" in flags and not sheets:
        raise InputError("--output goes with --csv, --table or --kaggle")
    if sheets and sheets != ["csv"] and file_count > 1:
        raise InputError(f"--{sheets[0]} takes one file")
    modes = [*sheets, *switches & {"loop", "watch"}, "once"]
    return modes[0]


def _note_what_is_skipped(names: list[str]) -> None:
    for folder in map(Path, filter(os.path.isdir, names)):
        note(*(f"Skipped {inner}: a folder" for inner in subfolders(folder)))
        others = [file for file in files_in(folder) if not is_picture_name(file.name)]
        note(*(f"Skipped {file}: not named like a picture" for file in others))


def expand(names: list[str]) -> list[str]:
    """Turn folders into their pictures, and expand *.png, which Windows leaves to the program."""
    files = []
    for name in names:
        found = []
        if os.path.isdir(name):
            found = list(map(str, only_pictures(files_in(Path(name)))))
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

"""`train_finder`: train the network that finds characters, on generated scenes."""

import json
from pathlib import Path

import numpy as np

from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.progress import show_progress
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.dataset import DIGITS, Examples
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.data.sources import names_picture_files, read_arrays
from mnist_cnn.errors import InputError
from mnist_cnn.finder.weights import WEIGHTS
from mnist_cnn.settings import PATH, RATE, SETTINGS, Choices, Setting
from mnist_cnn.storage.saving import lock
from mnist_cnn.training.interrupts import Interrupts, treat_closing_as_ctrl_c

RATE_FROM_NOTHING, RATE_GOING_ON = 0.003, 0.0003

USAGE = ""
REMEMBERED = [  # a resumed run keeps these
    Setting(
        "start_from", PATH, "go on from the finder in this folder; shipped is the included one"
    ),
    Setting("steps", SETTINGS["steps"].kind, "batches to train on", 30_000),
    Setting("learning_rate", RATE, "at the schedule's peak (default: 0.003, or 0.0003 to go on)"),
    Setting("data", PATH, "more digits, light on dark: an .npz, a .csv or IDX files"),
    Setting("fonts", PATH, "a folder of more fonts to write words with"),
    SETTINGS["seed"],
]
FOLDER = Setting("checkpoint", PATH, "the folder to save in", "checkpoints/finder")
FLAGS = {"flags": [*REMEMBERED, FOLDER, SETTINGS["resume"], SETTINGS["save_every"]]}


def main(flags: Choices, names: list[str], console: Console) -> None:
    folder = Path(flags.get("checkpoint", console.checkpoints / "finder"))
    settings = _settings(flags, folder / "settings.json")
    is_going_on = bool(settings["start_from"])
    first_weights = None
    if is_going_on and not flags.get("resume"):
        first_weights = _weights_in(settings["start_from"])
    digits = [load_mnist().train]
    if settings["data"]:
        digits.append(_digits_in(Path(settings["data"])))
    font_folder = Path(settings["fonts"]) if settings["fonts"] else None
    if font_folder and not font_folder.is_dir():
        raise InputError(f"{font_folder}: no such folder")

    import_tensorflow()
    from mnist_cnn.finder.glyphs import Glyphs
    from mnist_cnn.finder.training.trainer import FinderTrainer

    glyphs = Glyphs(digits, font_folder)
    trainer = FinderTrainer(glyphs, settings["seed"], folder, is_trained=is_going_on)
    if flags.get("resume"):
        trainer.restore()
    elif first_weights:
        trainer.start_from(first_weights)
    note(f"Training the finder on {sum(map(len, digits)):,} digits and {len(glyphs.fonts)} fonts.")

    rate = settings["learning_rate"] or (RATE_GOING_ON if is_going_on else RATE_FROM_NOTHING)
    save_every = flags.get("save_every", SETTINGS["save_every"].default)
    steps = trainer.steps(settings["steps"], rate, save_every)
    treat_closing_as_ctrl_c()
    with lock(folder), Interrupts():
        trainer.save()
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        try:
            show_progress(steps, trainer.step, settings["steps"])
        except KeyboardInterrupt:
            note(f"Stopped. To go on: {console.command('train_finder', '--resume', folder=folder)}")
            raise
        finally:
            trainer.save()
    print(f"Finder: {folder / WEIGHTS.name}")
    note(f"To use it, copy it over {WEIGHTS}.")


def _settings(flags: Choices, file: Path) -> Choices:
    """The flags, over what a resumed run remembers, over the defaults."""
    settings = {setting.name: setting.default for setting in REMEMBERED}
    if flags.get("resume"):
        try:
            settings |= json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError) as error:
            raise InputError(f"{file.parent}: no run of the finder to resume") from error
        if flags.get("start_from", settings["start_from"]) != settings["start_from"]:
            raise InputError("a resumed run has started already, so leave out `start_from`")
    elif file.exists():
        raise InputError(f"{file.parent}: holds a run already; see `resume` and `checkpoint`")

    for name in settings.keys() & flags.keys():
        is_path = name in ("data", "fonts")  # the run may be resumed from another folder
        settings[name] = str(Path(flags[name]).resolve()) if is_path else flags[name]
    return settings


def _weights_in(folder: str) -> Path:
    file = WEIGHTS if folder == "shipped" else Path(folder, WEIGHTS.name)
    if not file.is_file():
        raise InputError(f"{folder}: not a folder with a finder's {WEIGHTS.name}")
    return file


def _digits_in(source: Path) -> Examples:
    examples = None if names_picture_files(source) else read_arrays(source)[0]
    if examples is None or not set(examples.classes) <= set(DIGITS):
        raise InputError(f"{source}: expected arrays of digits, labelled from 0 to 9")
    top_rows = examples.images[:, 0]
    if top_rows.mean() > 127:
        raise InputError(f"{source}: the digits must be light on dark")
    with_ink = np.flatnonzero(examples.images.any(axis=(1, 2, 3)))
    return examples.take(with_ink)

"""`train_finder`: train the network that finds characters, on generated scenes."""

import json
import time
from collections import deque
from pathlib import Path
from statistics import fmean

import numpy as np

from mnist_cnn.cli.console import Console, duration, note
from mnist_cnn.cli.options import parse
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.dataset import DIGITS, Examples
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.data.sources import read_arrays
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SETTINGS, SWITCH, Choices, Setting, whole
from mnist_cnn.storage.saving import claim
from mnist_cnn.training.interrupts import Interrupts, treat_closing_as_ctrl_c

DEFAULTS = {"steps": 30_000, "seed": 0, "data": None, "fonts": None}
FLAGS = {
    "flags": [
        Setting("steps", whole(1, 100_000_000), "batches to train on", DEFAULTS["steps"]),
        Setting("data", PATH, "more digits, light on dark: an .npz, a .csv or IDX files"),
        Setting("fonts", PATH, "a folder of more fonts to write words with"),
        Setting("checkpoint", PATH, "the folder to save in (default: checkpoints/finder)"),
        Setting("resume", SWITCH, "go on with a run that was stopped"),
        SETTINGS["seed"],
        SETTINGS["save_every"],
    ]
}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    if others:
        raise InputError(f"unexpected '{others[0]}'; name more digits with --data")
    folder = Path(given.get("checkpoint", console.checkpoints / "finder"))
    settings = _settings(given, folder)
    digits = [load_mnist().train, *([_more_digits(settings["data"])] if settings["data"] else [])]
    if settings["fonts"] and not Path(settings["fonts"]).is_dir():
        raise InputError(f"{settings['fonts']}: no such folder")

    import_tensorflow()
    from mnist_cnn.finder.glyphs import Glyphs
    from mnist_cnn.finder.running import WEIGHTS as INCLUDED
    from mnist_cnn.finder.training import WEIGHTS, FinderTrainer

    glyphs = Glyphs(digits, settings["fonts"] and Path(settings["fonts"]))
    trainer = FinderTrainer(glyphs, settings["steps"], settings["seed"])
    if given.get("resume"):
        trainer.restore(folder)
    note(
        f"Training the finder with {sum(map(len, digits)):,} digits and {len(glyphs.fonts)} fonts."
    )
    treat_closing_as_ctrl_c()
    with claim(folder), Interrupts():
        trainer.save(folder)
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        first, started, saved = trainer.step, time.monotonic(), time.monotonic()
        losses: deque[float] = deque(maxlen=50)
        try:
            for step, loss in enumerate(trainer.steps(), start=first + 1):
                losses.append(loss)
                if time.monotonic() - saved >= given.get("save_every", 30):
                    trainer.save(folder)
                    saved = time.monotonic()
                    left = duration((saved - started) / (step - first) * (trainer.total - step))
                    note(
                        f"step {step:,} of {trainer.total:,}: loss {fmean(losses):.2f}, {left} left"
                    )
        except KeyboardInterrupt:
            trainer.save(folder)
            note(f"Stopped. To go on: {console.command('train_finder', '--resume', folder=folder)}")
            raise
        trainer.save(folder)
    print(f"Finder: {folder / WEIGHTS}")
    note(f"To use it, copy it over {INCLUDED}.")
    return 0


def _settings(given: Choices, folder: Path) -> Choices:
    file = folder / "settings.json"
    chosen = {name: given[name] for name in DEFAULTS if name in given}
    chosen |= {
        name: str(Path(chosen[name]).resolve()) for name in ("data", "fonts") if name in chosen
    }
    if not given.get("resume"):
        if file.exists():
            raise InputError(f"{folder}: it holds a run already; add `resume`, or see `checkpoint`")
        return DEFAULTS | chosen
    try:
        return DEFAULTS | json.loads(file.read_bytes()) | chosen
    except (FileNotFoundError, ValueError) as error:
        raise InputError(f"{folder}: no run of the finder to resume") from error


def _more_digits(source: str) -> Examples:
    if not Path(source).exists():
        raise InputError(f"{source}: no such file or folder")
    examples = read_arrays(Path(source))[:1]
    if not examples or not set(examples[0].classes) <= set(DIGITS):
        raise InputError(f"{source}: expected arrays of digits, labelled from 0 to 9")
    images = examples[0].images[..., 0]
    if images[:, 0].mean() > 127:
        raise InputError(f"{source}: the digits must be light on dark")
    return examples[0].take(np.flatnonzero(images.any(axis=(1, 2))))

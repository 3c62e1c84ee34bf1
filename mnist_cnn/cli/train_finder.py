"""`train_finder`: train the network that finds characters, on generated scenes."""

import json
from pathlib import Path

from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.progress import show_progress
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.dataset import DIGITS, Examples
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.data.sources import picture_folder, read_arrays
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SETTINGS, Choices, Setting
from mnist_cnn.storage.saving import lock
from mnist_cnn.training.interrupts import Interrupts, treat_closing_as_ctrl_c

USAGE = ""
REMEMBERED = [  # a resumed run keeps these
    Setting("steps", SETTINGS["steps"].kind, "batches to train on", 30_000),
    Setting("data", PATH, "more digits, light on dark: an .npz, a .csv or IDX files"),
    Setting("fonts", PATH, "a folder of more fonts to write words with"),
    SETTINGS["seed"],
]
FOLDER = Setting("checkpoint", PATH, "the folder to save in", "checkpoints/finder")
FLAGS = {"flags": [*REMEMBERED, FOLDER, SETTINGS["resume"], SETTINGS["save_every"]]}


def main(flags: Choices, names: list[str], console: Console) -> None:
    folder = Path(flags.get("checkpoint", console.checkpoints / "finder"))
    settings = _settings(flags, folder / "settings.json")
    digits = [load_mnist().train]
    if settings["data"]:
        digits.append(_digits_in(Path(settings["data"])))
    if settings["fonts"] and not Path(settings["fonts"]).is_dir():
        raise InputError(f"{settings['fonts']}: no such folder")
    import_tensorflow()
    from mnist_cnn.finder.glyphs import Glyphs
    from mnist_cnn.finder.running import WEIGHTS
    from mnist_cnn.finder.training import FinderTrainer

    glyphs = Glyphs(digits, settings["fonts"] and Path(settings["fonts"]))
    trainer = FinderTrainer(glyphs, settings["steps"], settings["seed"], folder)
    if flags.get("resume"):
        trainer.restore()
    note(f"Training the finder on {sum(map(len, digits)):,} digits and {len(glyphs.fonts)} fonts.")
    save_every = flags.get("save_every", SETTINGS["save_every"].default)
    treat_closing_as_ctrl_c()
    with lock(folder), Interrupts():
        trainer.save()
        (folder / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
        try:
            show_progress(trainer.steps(save_every), trainer.step, trainer.total)
        except KeyboardInterrupt:
            note(f"Stopped. To go on: {console.command('train_finder', '--resume', folder=folder)}")
            raise
        finally:
            trainer.save()
    print(f"Finder: {folder / WEIGHTS.name}")
    note(f"To use it, copy it over {WEIGHTS}.")


def _settings(flags: Choices, file: Path) -> Choices:
    settings = {setting.name: setting.default for setting in REMEMBERED}
    if flags.get("resume"):
        try:
            settings |= json.loads(file.read_bytes())
        except (FileNotFoundError, ValueError) as error:
            raise InputError(f"{file.parent}: no run of the finder to resume") from error
    elif file.exists():
        raise InputError(f"{file.parent}: holds a run already; see `resume` and `checkpoint`")
    paths = {name: str(Path(flags[name]).resolve()) for name in ("data", "fonts") if name in flags}
    return settings | {name: flags[name] for name in settings if name in flags} | paths


def _digits_in(source: Path) -> Examples:
    if picture_folder(source) or not set((found := read_arrays(source)[0]).classes) <= set(DIGITS):
        raise InputError(f"{source}: expected arrays of digits, labelled from 0 to 9")
    if found.images[:, 0].mean() > 127:
        raise InputError(f"{source}: the digits must be light on dark")
    return found.take(found.images[..., 0].max(axis=(1, 2)) > 0)

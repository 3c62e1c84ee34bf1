"""From what the user typed to one checkpoint on disk. docs/checkpoints.md shows a run's folder."""

import glob
import hashlib
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from mnist_cnn.errors import InputError
from mnist_cnn.storage.record import Record, read_record

NAME = "model.ckpt"
SHIPPED = "shipped"
PRETRAINED = Path(__file__).parent.parent / "pretrained"
ENDING = re.compile(r"\.(index|meta|json|graph|data-\d+-of-\d+|curves\.\w+)$")
TABLE_SIGNATURE = bytes.fromhex("57fb808b247547db")  # the last bytes of a single-file checkpoint
Result = TypeVar("Result")


@dataclass(frozen=True)
class Checkpoint:
    prefix: Path  # TensorFlow's name for the files prefix.index and prefix.data-*
    record: Record
    named: Path = field(compare=False, repr=False)  # what the user typed
    fingerprint: str = field(repr=False)  # it changes whenever the weights do

    def __str__(self) -> str:
        if self.prefix.parent == PRETRAINED:
            return "the model that comes with mnist-cnn"
        if not self.record.recipe:
            return f"{self.prefix}, taken to be the lecture's network"
        if self.record.test_accuracy is None:
            return f"{self.prefix}, an unfinished run stopped at step {self.record.step:,}"
        return str(self.prefix)


def choose_checkpoint(named: str | Path | None, default: Path) -> Checkpoint:
    """The named model; or else the user's own; or, if they have trained none, the shipped one."""
    if named is not None:
        return find_checkpoint(named)
    trained = between_saves(default, lambda: _folders_model(default))
    return find_checkpoint(default if trained else PRETRAINED)


def find_checkpoint(name: str | Path) -> Checkpoint:
    """`name` is a folder, a prefix, any one of a checkpoint's files, or the word shipped."""
    path = PRETRAINED if name == SHIPPED else Path(name)
    return between_saves(folder_of(path), lambda: _find(path))


def find_run(name: str, root: Path) -> Checkpoint:
    """The same, but the bare name of a folder in `root` will do too."""
    is_in_root = name != SHIPPED and not folder_of(Path(name)).exists() and (root / name).exists()
    return find_checkpoint(root / name if is_in_root else name)


def find_moved(prefix: Path, fingerprint: str | None) -> Checkpoint | None:
    """The very model that was at `prefix`, even if a newer one has taken its place."""
    for place in (prefix.parent, prefix, *prefix.parent.glob("previous-*")):
        with suppress(InputError):
            if (found := find_checkpoint(place)).fingerprint == fingerprint:
                return found
    return None


def find_parent(record: Record) -> Checkpoint | None:
    if record.parent == SHIPPED:
        return find_checkpoint(SHIPPED)
    return find_moved(Path(record.parent or "").expanduser(), record.parent_fingerprint)


def between_saves(folder: Path, read: Callable[[], Result]) -> Result:
    """Read from a folder that a run may be saving into. If it did save meanwhile, read again."""
    while True:
        before = _state(folder)
        try:
            result = read()
            if _state(folder) == before:
                return result
        except (InputError, OSError):
            if _state(folder) == before:
                raise


def folder_of(path: Path) -> Path:
    """The folder that a `checkpoint` setting means, whether or not it exists yet."""
    if path.is_dir():
        return path
    if path.is_file():
        if ENDING.search(path.name) or path.name == "checkpoint" or _is_single_file(path):
            return path.parent
        raise InputError(f"{path}: not a checkpoint, nor a folder")
    if _prefix_of(path).name == NAME or Path(f"{path}.index").exists():
        return path.parent
    return path


def finishing(folder: Path) -> Path | None:
    """A finished model that has not yet been copied into place."""
    prefix = folder / "finished" / NAME
    return prefix if Path(f"{prefix}.json").exists() else None


def saves(folder: Path) -> list[Path]:
    """The periodic saves of an unfinished run, oldest first."""
    records = glob.glob(f"unfinished/*/{NAME}.json", root_dir=folder)
    names = [Path(record).parent.name for record in records]
    numbers = sorted(filter(str.isdecimal, names), key=int)
    return [folder / "unfinished" / number / NAME for number in numbers]


def stopped_runs(folder: Path) -> list[Path]:
    """The folders of unfinished runs that a newer run has set aside, oldest first."""
    names = [name for name in glob.glob("stopped-*", root_dir=folder) if saves(folder / name)]
    return [folder / name for name in sorted(names, key=_last_number)]


def files_of(prefix: Path) -> list[Path]:
    return [
        file for file in prefix.parent.iterdir() if _prefix_of(file) == prefix and file.is_file()
    ]


def _find(path: Path) -> Checkpoint:
    folder = folder_of(path)
    prefix: Path | None = _prefix_of(path)
    if path == folder or _prefix_of(path).name in (NAME, "checkpoint"):
        prefix = _folders_model(folder, wanted=_prefix_of(path).name)
    if prefix is None or prefix not in _prefixes(prefix.parent):
        raise InputError(f"{path}: no trained model here; train one first")
    index = prefix if prefix.is_file() else Path(f"{prefix}.index")  # with each tensor's checksum
    if not index.is_file():
        raise InputError(f"{prefix}: damaged checkpoint: {prefix.name}.index is missing")
    return Checkpoint(
        prefix, read_record(prefix), path, hashlib.sha256(index.read_bytes()).hexdigest()[:16]
    )


def _folders_model(folder: Path, wanted: str = "") -> Path | None:
    """A finished model if there is one, and otherwise the latest save of an unfinished run."""
    if finishing(folder):
        return finishing(folder)
    prefixes = _prefixes(folder)
    if folder / NAME in prefixes and (wanted == NAME or (folder / f"{NAME}.json").exists()):
        return folder / NAME
    if prefixes:
        return _newest(folder, prefixes)
    return saves(folder)[-1] if saves(folder) else None


def _newest(folder: Path, prefixes: set[Path]) -> Path:
    """The one saved last, of a series such as model-1000 and model-2000."""
    by_step = sorted(prefixes, key=lambda prefix: _last_number(prefix.name))
    names = ", ".join(prefix.name for prefix in by_step)
    if len({re.sub(r"-\d+$", "", prefix.name) for prefix in prefixes}) > 1:
        if folder / NAME in prefixes:
            return folder / NAME
        raise InputError(f"{folder}: holds several models; name one of {names}")

    if (folder / "checkpoint").is_file():  # the Saver's own note of its last save
        note = (folder / "checkpoint").read_text(encoding="utf-8", errors="replace")
        last = re.match(r'model_checkpoint_path: "(?:.*[/\\])?(.*)"', note)
        if last and folder / last[1] in prefixes:
            return folder / last[1]
    times = [max(file.stat().st_mtime for file in files_of(prefix)) for prefix in by_step]
    if max(times) > times[-1] + 2:  # seconds: copying a folder shuffles the times a little
        raise InputError(f"{folder}: its highest step is not its newest; name one of {names}")
    return by_step[-1]


def _prefixes(folder: Path) -> set[Path]:
    found = set()
    for name in glob.glob("*", root_dir=folder):  # without hidden files, such as macOS's ._model
        holds_weights = re.search(r"\.(index|data-\d+-of-\d+)$", name)
        if holds_weights or name == f"{NAME}.json" or _is_single_file(folder / name):
            found.add(_prefix_of(folder / name))
    return found


def _prefix_of(file: Path) -> Path:
    return file.parent / ENDING.sub("", file.name)


def _is_single_file(path: Path) -> bool:
    """Before TensorFlow 0.12, a checkpoint was one file with no ending of its own."""
    if ENDING.search(path.name) or not path.is_file() or path.stat().st_size < 8:
        return False
    with path.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        return file.read() == TABLE_SIGNATURE


def _last_number(name: str) -> int:
    digits = re.search(r"\d+$", name)
    return int(digits[0]) if digits else 0


def _state(folder: Path) -> object:
    """Something that every save changes."""
    try:
        record_written = (folder / f"{NAME}.json").stat().st_mtime_ns
    except OSError:
        record_written = None
    return saves(folder), finishing(folder), record_written

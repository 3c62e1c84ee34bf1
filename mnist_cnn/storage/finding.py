"""From what the user typed to one checkpoint on disk. docs/checkpoints.md shows a run's folder.

A checkpoint is several files whose names begin alike. TensorFlow calls that beginning its prefix.
"""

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

NAME = "model.ckpt"  # the prefix of our own checkpoints
SHIPPED = "shipped"
PRETRAINED = Path(__file__).parent.parent / "pretrained"
ENDING = re.compile(r"\.(index|meta|json|graph|features\.npz|data-\d+-of-\d+|curves\.\w+)$")
SINGLE_FILE_END = bytes.fromhex("57fb808b247547db")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Checkpoint:
    prefix: Path
    record: Record
    named: Path = field(compare=False, repr=False)  # what the user typed
    fingerprint: str = field(repr=False)  # it changes whenever the weights do

    @property
    def is_shipped(self) -> bool:
        return self.prefix.parent == PRETRAINED

    def __str__(self) -> str:
        if self.is_shipped:
            return "the model that comes with mnist-cnn"
        if not self.record.recipe:
            return f"{self.prefix}, taken to be the lecture's network"
        if self.record.test_accuracy is None:
            return f"{self.prefix}, an unfinished run stopped at step {self.record.step:,}"
        return str(self.prefix)


def choose_checkpoint(named: str | Path | None, default: Path) -> Checkpoint:
    """The named model; or else the user's own; or, if they have trained none, the shipped one."""
    if named is None:
        named = default if has_model(default) else SHIPPED
    return find_checkpoint(named)


def has_model(folder: Path) -> bool:
    return between_saves(folder, lambda: _model_in(folder)) is not None


def find_checkpoint(name: str | Path, root: Path | None = None) -> Checkpoint:
    """`name` is a folder, a prefix, one of a checkpoint's files, shipped, or a folder in `root`."""
    path = PRETRAINED if name == SHIPPED else Path(name)
    if root and not folder_of(path).exists() and (root / path).exists():
        path = root / path
    return between_saves(path, lambda: _read_checkpoint(path))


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


def between_saves(path: Path, read: Callable[[], Result]) -> Result:
    """Read a checkpoint that a run may be saving. If it did save meanwhile, read again."""
    folder = folder_of(path)

    def state() -> object:
        with suppress(OSError):
            return saves(folder), finished(folder), (folder / f"{NAME}.json").stat().st_mtime_ns
        return saves(folder), finished(folder)

    while True:
        before = state()
        try:
            result = read()
            if state() == before:
                return result
        except (InputError, OSError):
            if state() == before:
                raise


def folder_of(path: Path) -> Path:
    """The folder that a `checkpoint` setting means, whether or not it exists yet."""
    if path.is_file():
        if ENDING.search(path.name) or path.name == "checkpoint" or _is_single_file(path):
            return path.parent
        raise InputError(f"{path}: not a checkpoint, nor a folder")
    is_a_prefix = _prefix_of(path).name == NAME or Path(f"{path}.index").exists()
    return path.parent if is_a_prefix and not path.is_dir() else path


def finished(folder: Path) -> Path | None:
    """A finished model that has not yet been copied into place."""
    prefix = folder / "finished" / NAME
    return prefix if Path(f"{prefix}.json").exists() else None


def saves(folder: Path) -> list[Path]:
    """The periodic saves of an unfinished run, oldest first."""
    places = numbered(folder / "unfinished", "").values()
    return [place / NAME for place in places if (place / f"{NAME}.json").exists()]


def numbered(folder: Path, stem: str) -> dict[int, Path]:
    """Such as previous-1, previous-2 and so on, in the order of their numbers."""
    endings = (name.removeprefix(stem) for name in glob.glob(f"{stem}*", root_dir=folder))
    numbers = sorted(filter(str.isdecimal, endings), key=int)
    return {int(number): folder / f"{stem}{number}" for number in numbers}


def files_of(prefix: Path) -> list[Path]:
    files = filter(Path.is_file, prefix.parent.iterdir())
    return [file for file in files if _prefix_of(file) == prefix]


def _read_checkpoint(path: Path) -> Checkpoint:
    folder, prefix = folder_of(path), _prefix_of(path)
    if prefix.name == NAME and prefix in _prefixes(folder):
        prefix = finished(folder) or prefix
    elif path == folder or prefix.name in (NAME, "checkpoint"):
        prefix = _model_in(folder) or folder / NAME
    if prefix not in _prefixes(prefix.parent):
        raise InputError(f"{path}: no trained model here; train one first")
    index = prefix if prefix.is_file() else Path(f"{prefix}.index")  # with each tensor's checksum
    if not index.is_file():
        raise InputError(f"{prefix}: damaged checkpoint: {index.name} is missing")
    fingerprint = hashlib.sha256(index.read_bytes()).hexdigest()[:16]
    return Checkpoint(prefix, read_record(prefix), path, fingerprint)


def _model_in(folder: Path) -> Path | None:
    """Our finished model; or else another program's; or else an unfinished run's latest save."""
    if prefix := finished(folder):
        return prefix
    if (folder / f"{NAME}.json").exists():
        return folder / NAME
    if prefixes := _prefixes(folder):
        return _saved_last(folder, prefixes)
    unfinished = saves(folder)
    return unfinished[-1] if unfinished else None


def _saved_last(folder: Path, prefixes: set[Path]) -> Path:
    """Of a series such as model-1000 and model-2000."""
    by_step = sorted(prefixes, key=lambda prefix: (len(prefix.name), prefix.name))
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
    """Before TensorFlow 0.12, a checkpoint was one file, which is known by its last bytes."""
    if ENDING.search(path.name) or not path.is_file() or path.stat().st_size < 8:
        return False
    with path.open("rb") as file:
        file.seek(-8, os.SEEK_END)
        return file.read() == SINGLE_FILE_END

"""From what the user typed to one checkpoint on disk."""

import re
from dataclasses import dataclass
from pathlib import Path

from mnist_cnn.errors import InputError
from mnist_cnn.storage.record import Record, read_record

NAME = "model.ckpt"
PRETRAINED = Path(__file__).parent.parent / "pretrained"
ENDING = re.compile(r"\.(index|meta|json|data-\d+-of-\d+|curves\.\w+)$")


@dataclass(frozen=True)
class Checkpoint:
    prefix: Path  # TensorFlow's name for the files prefix.index and prefix.data-*
    record: Record

    def __str__(self) -> str:
        if self.prefix.parent == PRETRAINED:
            return "the model that comes with mnist-cnn"
        if self.record.recipe and self.record.test_accuracy is None:
            return f"{self.prefix}, an unfinished run stopped at step {self.record.step:,}"
        return str(self.prefix)


def choose_checkpoint(named: str | Path | None, default: Path) -> Checkpoint:
    """The named model; or else the user's own; or, if they have trained none, the shipped one."""
    if named is not None:
        return find_checkpoint(Path(named))
    trained = default.is_dir() and (_prefixes(default) or saves(default) or finishing(default))
    return find_checkpoint(default if trained else PRETRAINED)


def find_checkpoint(path: Path) -> Checkpoint:
    """`path` is a folder, a prefix or any one of a checkpoint's files."""
    folder = folder_of(path)
    prefix = path.with_name(ENDING.sub("", path.name)) if folder != path else folder / NAME
    if prefix.name in (NAME, "checkpoint") and folder.is_dir():
        prefix = finishing(folder) or _newest(folder, _prefixes(folder)) or prefix
        if not _prefixes(prefix.parent) and saves(folder):
            prefix = saves(folder)[-1]
    if not Path(f"{prefix}.index").is_file():
        if folder.is_dir() and prefix in _prefixes(folder):
            raise InputError(f"{prefix}: damaged checkpoint: {prefix.name}.index is missing")
        raise InputError(f"{path}: no trained model here; train one first")
    return Checkpoint(prefix, read_record(prefix))


def folder_of(path: Path) -> Path:
    """The folder that `--checkpoint` means, whether or not it exists yet."""
    if path.is_dir():
        return path
    if path.is_file() and not (ENDING.search(path.name) or path.name == "checkpoint"):
        raise InputError(f"{path}: not a checkpoint, nor a folder")
    is_prefix = ENDING.sub("", path.name) == NAME or Path(f"{path}.index").exists()
    return path.parent if is_prefix or path.is_file() else path


def finishing(folder: Path) -> Path | None:
    """A finished model that was cut short while being copied into place."""
    return folder / "finished" / NAME if (folder / "finished" / f"{NAME}.json").exists() else None


def saves(folder: Path) -> list[Path]:
    """The periodic saves of an unfinished run, oldest first."""
    places = [path.parent for path in folder.glob(f"unfinished/*/{NAME}.json")]
    ours = [place for place in places if place.name.isdecimal()]
    return [place / NAME for place in sorted(ours, key=lambda place: int(place.name))]


def saved_step(folder: Path) -> int:
    """How far the folder's unfinished run had got, or 0 if there is none."""
    return (read_record(saves(folder)[-1]).step or 0) if saves(folder) else 0


def files_of(prefix: Path) -> list[Path]:
    siblings = prefix.parent.iterdir()
    return [f for f in siblings if ENDING.search(f.name) and ENDING.sub("", f.name) == prefix.name]


def _prefixes(folder: Path) -> set[Path]:
    files = [*folder.glob("*.index"), *folder.glob("*.data-*-of-*"), *folder.glob(f"{NAME}.json")]
    return {f.with_name(ENDING.sub("", f.name)) for f in files if not f.name.startswith("._")}


def _newest(folder: Path, prefixes: set[Path]) -> Path | None:
    """model.ckpt itself, or the last of a series such as model-1000, model-2000."""
    if folder / NAME in prefixes:
        return folder / NAME
    if len({re.sub(r"-\d+$", "", prefix.name) for prefix in prefixes}) > 1:
        names = ", ".join(sorted(prefix.name for prefix in prefixes))
        raise InputError(f"{folder}: holds several models; name one of {names}")
    return max(prefixes, key=lambda prefix: (len(prefix.name), prefix.name), default=None)

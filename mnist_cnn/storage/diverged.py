"""What is kept of a run that diverged: its record and its curves, but no weights."""

from pathlib import Path

from mnist_cnn.storage.curves import Point, write_curves
from mnist_cnn.storage.finding import files_of
from mnist_cnn.storage.record import Record, write_record

NAME = "diverged"  # the prefix of its files, in the run's folder


def save_diverged(folder: Path, record: Record, curves: list[Point]) -> Path:
    write_curves(folder / NAME, curves)
    write_record(folder / NAME, record)
    return folder / NAME


def find_diverged(folder: Path) -> Path | None:
    """Its prefix, if the last run in this folder diverged."""
    return folder / NAME if (folder / f"{NAME}.json").is_file() else None


def forget_diverged(folder: Path) -> None:
    for file in files_of(folder / NAME):
        if file.suffix in (".json", ".csv", ".png"):
            file.unlink()

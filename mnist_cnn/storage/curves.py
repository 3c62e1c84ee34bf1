"""A run's loss and accuracy over time, as a CSV file beside its checkpoint."""

import csv
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from mnist_cnn.errors import InputError


class Point(NamedTuple):
    """One step of training or, on the curves, the average of the steps since the point before."""

    step: int  # batches done
    loss: float
    accuracy: float  # on the training batches, with dropout and distortions on
    learning_rate: float
    held_out_loss: float | None = None  # measured only at some of the points
    held_out_accuracy: float | None = None


def average(steps: list[Point]) -> Point:
    loss, accuracy = fmean(s.loss for s in steps), fmean(s.accuracy for s in steps)
    return steps[-1]._replace(loss=loss, accuracy=accuracy)


def write_curves(prefix: Path, curves: list[Point]) -> None:
    with open(f"{prefix}.curves.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Point._fields, *curves])


def read_curves(prefix: Path) -> list[Point]:
    path = Path(f"{prefix}.curves.csv")
    if not path.exists():
        return []
    try:
        rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        cells = [[cell or None for cell in Point(**row)] for row in rows]  # type: ignore[arg-type]
        return msgspec.convert(cells, list[Point], strict=False)
    except (ValueError, TypeError, csv.Error, msgspec.ValidationError) as error:
        advice = "it is not as training wrote it; put the original back, or delete it"
        raise InputError(f"{path}: {advice}") from error

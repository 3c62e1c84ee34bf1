"""A run's loss and accuracy over time, as a CSV file beside its checkpoint."""

import csv
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import msgspec

from mnist_cnn.errors import InputError


class Step(NamedTuple):
    step: int  # batches done
    loss: float
    accuracy: float  # on the training batch, with dropout and distortions on
    learning_rate: float


def average(steps: list[Step]) -> Step:
    loss, accuracy = fmean(s.loss for s in steps), fmean(s.accuracy for s in steps)
    return steps[-1]._replace(loss=loss, accuracy=accuracy)


def write_curves(prefix: Path, curves: list[Step]) -> None:
    with open(f"{prefix}.curves.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([Step._fields, *curves])


def read_curves(prefix: Path) -> list[Step]:
    path = Path(f"{prefix}.curves.csv")
    if not path.exists():
        return []
    try:
        rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        cells = [Step(**row) for row in rows]  # type: ignore[arg-type]
        return msgspec.convert(list(map(list, cells)), list[Step], strict=False)
    except (ValueError, TypeError, csv.Error, msgspec.ValidationError) as error:
        advice = "it is not as training wrote it; put the original back, or delete it"
        raise InputError(f"{path}: {advice}") from error

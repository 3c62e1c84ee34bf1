"""A run's loss and accuracy over time, as a CSV file beside its checkpoint."""

import csv
from itertools import dropwhile
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from mnist_cnn.data.table import read_rows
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
    rows = dropwhile(lambda row: row[1][0].strip().lower() != "step", read_rows(path))
    _, header = next(rows, (0, []))
    names = [name.strip().lower() for name in header]
    curves = []
    for line, cells in rows:
        try:  # a spreadsheet may have written 0,5 for 0.5
            values = dict(zip(names, cells, strict=True))
            step, *rest = (float(values[name].replace(",", ".")) for name in Step._fields)
            curves.append(Step(int(step), *rest))
        except (ValueError, KeyError, OverflowError) as error:
            raise InputError(f"{path}, line {line}: expected {', '.join(Step._fields)}") from error
    if not header:
        raise InputError(f"{path}: no header row of {', '.join(Step._fields)}")
    return curves

"""A run's loss and accuracy over time, as a CSV file beside its checkpoint."""

import csv
import re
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
    rows = dropwhile(lambda row: "step" not in map(_plain, row[1]), read_rows(path))
    _, header = next(rows, (0, []))
    curves = []
    for line, cells in rows:
        try:  # a spreadsheet may have written 1.000 for 1000, and 0,5 for 0.5
            values = dict(zip(map(_plain, header), cells, strict=True))
            step = re.sub(r"[.,\s](?=\d{3}\b)", "", values["step"])
            texts = step, *(values[name] for name in Step._fields[1:])
            number, *rest = (float(text.replace(",", ".")) for text in texts)
            curves.append(Step(int(number), *rest))
        except (ValueError, KeyError, OverflowError) as error:
            raise InputError(f"{path}, line {line}: expected {', '.join(Step._fields)}") from error
    if not header:
        raise InputError(f"{path}: no header row of {', '.join(Step._fields)}")
    return curves


def _plain(name: str) -> str:
    return name.strip().lower().replace(" ", "_")

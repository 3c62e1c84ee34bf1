"""Loss and accuracy as training goes on, for one run or several."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.style import saved_figure, shorten
from mnist_cnn.storage.curves import Point

Curves = list[Point]
HIGH_LOSS = 20  # with a higher one, the other curves would lie flat on a plain axis
TRAINING: dict[str, Any] = {"alpha": 0.6}
VALIDATION: dict[str, Any] = {"marker": "o", "markersize": 4, "linestyle": "--"}


def draw_curves(groups: dict[str, list[Curves]], path: Path) -> None:
    """The runs of a group differ only in seed. Their mean is a line, and their range a band."""
    with saved_figure(path, 10, 4.2 + 0.25 * len(groups)) as figure:
        left, right = figure.subplots(1, 2)
        for number, (name, runs) in enumerate(groups.items()):
            label = shorten(name, 50) + (f", mean of {len(runs)} seeds" if len(runs) > 1 else "")
            colour = {"color": f"C{number}"}
            _draw(left, runs, "loss", label=f"{label}, training", **TRAINING, **colour)
            _draw(left, runs, "held_out_loss", label=f"{label}, validation", **VALIDATION, **colour)
            _draw(right, runs, "accuracy", **TRAINING, **colour)
            _draw(right, runs, "held_out_accuracy", **VALIDATION, **colour)

        left.set(title="Loss", xlabel="step")
        if left.get_ylim()[1] > HIGH_LOSS:
            left.set(yscale="log", title="Loss, on a logarithmic axis")
            left.yaxis.set_major_formatter("{x:,g}")  # the usual labels are formulas
            left.yaxis.set_minor_formatter("")
        else:
            left.set_ylim(bottom=0)
        right.set(title="Accuracy", xlabel="step")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        left.grid(alpha=0.3)
        right.grid(alpha=0.3)
        labels = [str(line.get_label()) for line in left.lines]  # even those that begin with _
        figure.legend(left.lines, labels, loc="outside lower center", ncols=2)


def draw_beside(prefix: Path, network: str, points: Curves) -> Path:
    """One run's own curves, saved with its other files."""
    path = Path(f"{prefix}.curves.png")
    draw_curves({Path(network).name: [points]}, path)
    return path


def _draw(axes: Axes, runs: list[Curves], field: str, **style: Any) -> None:
    """One field of the points, at the steps at which every run has it."""
    by_step = [{point.step: getattr(point, field) for point in points} for points in runs]
    steps = [step for step in by_step[0] if all(run.get(step) is not None for run in by_step)]
    if not steps:
        return
    values = np.array([[run[step] for step in steps] for run in by_step])  # [runs, steps]
    if len(steps) < 5:  # one point makes no line
        style = {"marker": "o"} | style
    axes.plot(steps, values.mean(axis=0), **style)
    if len(runs) > 1:
        lowest, highest = values.min(axis=0), values.max(axis=0)
        axes.fill_between(steps, lowest, highest, color=style["color"], alpha=0.18, linewidth=0)

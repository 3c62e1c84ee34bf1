"""Loss and accuracy as training goes on, for one run or several."""

from pathlib import Path

import numpy as np
from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.style import saved_figure, shorten
from mnist_cnn.storage.curves import Point
from mnist_cnn.storage.finding import Checkpoint


def draw_curves(runs: dict[str, list[Point]], path: Path) -> None:
    with saved_figure(path, 10, 4.2 + 0.25 * len(runs)) as figure:
        left, right = figure.subplots(1, 2)
        left.grid(alpha=0.3)
        right.grid(alpha=0.3)
        for number, (name, points) in enumerate(runs.items()):
            steps, loss, accuracy, _, *held_out = np.array(points, float).T  # None becomes NaN
            style: dict = dict(color=f"C{number}", marker="o" if len(points) < 5 else "", alpha=0.6)
            left.plot(steps, loss, label=f"{shorten(name, 50)}, training", **style)
            right.plot(steps, accuracy, **style)
            if (is_known := ~np.isnan(held_out[0])).any():
                style = dict(color=f"C{number}", marker="o", markersize=4, linestyle="--")
                label = f"{shorten(name, 50)}, validation"
                left.plot(steps[is_known], held_out[0][is_known], label=label, **style)
                right.plot(steps[is_known], held_out[1][is_known], **style)
        left.set(title="Loss", xlabel="step", ylim=(0, None))
        right.set(title="Accuracy", xlabel="step")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        labels = [str(line.get_label()) for line in left.lines]  # even those that begin with _
        figure.legend(left.lines, labels, loc="outside lower center", ncols=2)


def draw_beside(checkpoint: Checkpoint, points: list[Point]) -> Path:
    """A finished run's own curves, saved with its checkpoint."""
    path = Path(f"{checkpoint.prefix}.curves.png")
    draw_curves({Path(checkpoint.record.design.network).name: points}, path)
    return path

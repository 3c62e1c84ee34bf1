"""Loss and accuracy as training goes on, for one run or several."""

from pathlib import Path

from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.style import saved_figure, shorten
from mnist_cnn.storage.curves import Step


def draw_curves(runs: dict[str, list[Step]], path: Path) -> None:
    with saved_figure(path, 10, 4.2) as figure:
        left, right = figure.subplots(1, 2)
        for rows in runs.values():
            steps, marker = [row.step for row in rows], "o" if len(rows) < 5 else ""
            left.plot(steps, [row.loss for row in rows], marker=marker)
            right.plot(steps, [row.accuracy for row in rows], marker=marker)
        left.set(title="Loss on training batches", xlabel="step", ylim=(0, None))
        right.set(title="Accuracy on training batches", xlabel="step")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        right.legend(right.lines, [shorten(name, 60) for name in runs], loc="lower right")
        left.grid(alpha=0.3)
        right.grid(alpha=0.3)

"""Loss and accuracy as training goes on, for one run or several."""

from pathlib import Path

from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.style import saved_figure, shorten
from mnist_cnn.storage.curves import Point
from mnist_cnn.storage.finding import Checkpoint


def draw_curves(runs: dict[str, list[Point]], path: Path) -> None:
    with saved_figure(path, 10, 4.2 + 0.25 * len(runs)) as figure:
        left, right = figure.subplots(1, 2)
        legend = {}
        for number, (name, points) in enumerate(runs.items()):
            held_out = [point for point in points if point.held_out_loss is not None]
            colour, marker = f"C{number}", "o" if len(points) < 5 else ""
            for axes, column in ((left, "loss"), (right, "accuracy")):
                (line,) = axes.plot(
                    *_columns(points, column), color=colour, marker=marker, alpha=0.6
                )
                (dashed,) = axes.plot(
                    *_columns(held_out, f"held_out_{column}"), "o--", color=colour, ms=4
                )
            legend[line] = f"{shorten(name, 50)}, training"
            if held_out:
                legend[dashed] = f"{shorten(name, 50)}, validation"
        left.set(title="Loss", xlabel="step", ylim=(0, None))
        right.set(title="Accuracy", xlabel="step")
        right.yaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(list(legend), list(legend.values()), loc="outside lower center", ncols=2)
        left.grid(alpha=0.3)
        right.grid(alpha=0.3)


def draw_beside(checkpoint: Checkpoint, points: list[Point]) -> Path:
    """A finished run's own curves, saved with its checkpoint."""
    path = Path(f"{checkpoint.prefix}.curves.png")
    draw_curves({Path(checkpoint.record.design.network).name: points}, path)
    return path


def _columns(points: list[Point], name: str) -> tuple[list[int], list[float]]:
    return [point.step for point in points], [getattr(point, name) for point in points]

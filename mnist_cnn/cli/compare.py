"""`compare`: several runs in one table and one plot."""

from pathlib import Path

from mnist_cnn.cli.console import Console, duration, note, table
from mnist_cnn.cli.options import figure_path, parse
from mnist_cnn.errors import InputError
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import find_checkpoint, folder_of
from mnist_cnn.storage.record import Record

FLAGS = {"output": (str, "where to save the plot: .png, .svg or .pdf (default compare.png)")}
HEADER = ["run", "network", "recipe", "steps", "parameters", "time", "test accuracy"]


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "RUN...", FLAGS)
    if not names:
        raise InputError("name the runs to compare: their folders, or names inside checkpoints/")
    output = figure_path(given.get("output", "compare.png"))
    runs = {}
    for name in names:
        is_path = folder_of(Path(name)).exists() or not (console.checkpoints / name).exists()
        runs[name] = find_checkpoint(Path(name) if is_path else console.checkpoints / name)
    curves = {name: read_curves(run.prefix) for name, run in runs.items()}

    print(table([HEADER, *([name, *_cells(run.record)] for name, run in runs.items())]))
    for name in (name for name, rows in curves.items() if not rows):
        note(f"{name} has no curves to plot.")
    if any(curves.values()):
        from mnist_cnn.figures.curves import draw_curves

        draw_curves({name: rows for name, rows in curves.items() if rows}, output)
        note(f"Curves: {output}")
    return 0


def _cells(record: Record) -> list[str]:
    if record.recipe is None:
        return ["lecture", *["unknown"] * 5]
    accuracy = "unfinished" if record.test_accuracy is None else f"{record.test_accuracy:.2%}"
    sizes = [f"{record.step:,}", f"{record.parameters:,}"]
    return [record.design.network, record.recipe, *sizes, duration(record.seconds), accuracy]

"""`compare`: several runs in one table and one plot."""

from pathlib import Path

from mnist_cnn.cli.console import Console, duration, note, table
from mnist_cnn.cli.options import figure_path, parse, protect
from mnist_cnn.cli.tables import write_csv
from mnist_cnn.errors import InputError
from mnist_cnn.settings import DEFAULTS, PATH, SWITCH, Choices, Setting, as_text
from mnist_cnn.spreadsheets import as_name
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import Checkpoint, files_of, find_checkpoint, folder_of
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import make_recipe

FLAGS = {
    "flags": [
        Setting("output", PATH, "the plot: .png, .svg or .pdf (default compare.png)"),
        Setting("csv", SWITCH, "print the table as CSV, with plain numbers"),
    ]
}
HEADER = [
    "run",
    "network",
    "recipe",
    "steps",
    "parameters",
    "time",
    "test accuracy",
    "what differs",
]
CSV_HEADER = "run network recipe steps parameters seconds test_accuracy differences".split()


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "RUN...", FLAGS)
    if not names:
        raise InputError("name the runs to compare: their folders, or names inside checkpoints/")
    output = figure_path(given.get("output", "compare.png"))
    runs = {}
    for name in names:
        is_path = folder_of(Path(name)).exists() or not (console.checkpoints / name).exists()
        runs[name] = find_checkpoint(Path(name) if is_path else console.checkpoints / name)
        protect(files_of(runs[name].prefix), output)
    differences = what_differs([run.record for run in runs.values()])

    rows, curves = [HEADER], {}
    for (name, run), difference in zip(runs.items(), differences, strict=True):
        rows.append([name, *_cells(run.record), difference])
        tells_apart = difference and differences.count(difference) == 1
        if points := read_curves(run.prefix):
            curves[difference if tells_apart else f"{name} {difference}".strip()] = points
        else:
            note(f"{name} has no curves to plot.")
    if given.get("csv"):
        write_csv([CSV_HEADER, *map(_csv_row, runs, runs.values(), differences)])
    else:
        print(table(rows))
    if curves:
        from mnist_cnn.figures.curves import draw_curves

        draw_curves(curves, output)
        note(f"Curves: {output}")
    return 0


def what_differs(records: list[Record]) -> list[str]:
    """For each run, its values of the settings that were changed between the runs."""
    runs = [record.choices() for record in records if record.recipe]
    changed = [
        name
        for name in DEFAULTS
        if len({as_text(run.get(name)) for run in runs}) > 1
        and not all(_follows_from_the_rest(name, run) for run in runs)
    ]
    return [
        ", ".join(_describe(name, record.choices()) for name in changed) if record.recipe else ""
        for record in records
    ]


def _follows_from_the_rest(name: str, run: Choices) -> bool:
    """Another recipe brings another learning rate, say, but that is not what the user changed."""
    if name not in ("steps", "learning_rate", "batch_size", "keep_prob"):
        return False
    rest: Choices = {
        other: run[other] for other in ("recipe", "model", "optimizer") if other in run
    }
    unchosen = {other: value for other, value in rest.items() if value != DEFAULTS[other]}
    return any(
        getattr(make_recipe(one, run["digits"]), name) == run.get(name) for one in (rest, unchosen)
    )


def _describe(name: str, run: Choices) -> str:
    if name in ("data", "model"):
        return f"{name}={Path(run[name] or 'MNIST').name}"
    return f"{name}={as_text(run.get(name))}"


def _cells(record: Record) -> list[str]:
    if record.recipe is None:
        return ["lecture", *["unknown"] * 5]
    accuracy = "unfinished" if record.test_accuracy is None else f"{record.test_accuracy:.2%}"
    network, sizes = (
        Path(record.design.network).name,
        [f"{record.step:,}", f"{record.parameters:,}"],
    )
    return [network, record.recipe, *sizes, duration(record.seconds), accuracy]


def _csv_row(name: str, run: Checkpoint, difference: str) -> list[object]:
    record = run.record
    numbers = [record.step, record.parameters, record.seconds, record.test_accuracy]
    texts = [as_name(name), as_name(Path(record.design.network).name), as_name(record.recipe or "")]
    return [*texts, *(numbers if record.recipe else [""] * len(numbers)), as_name(difference)]

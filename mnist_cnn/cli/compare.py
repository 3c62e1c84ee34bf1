"""`compare`: several runs in one table and one plot."""

from collections import defaultdict
from pathlib import Path
from statistics import fmean, stdev

from mnist_cnn.cli.console import Console, duration, note, printable, table
from mnist_cnn.cli.options import figure_path, parse, protect
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.cli.tables import write_csv
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Setting
from mnist_cnn.spreadsheets import as_name
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import files_of, find_run
from mnist_cnn.storage.record import Record
from mnist_cnn.training.comparing import gap_to_the_best, share_one_graph, what_differs

FLAGS = {
    "flags": [
        Setting("output", PATH, "the plot: .png, .svg or .pdf (default compare.png)"),
        Setting("csv", SWITCH, "print the table as CSV, with plain numbers"),
    ]
}
HEADER = "run,network,recipe,steps,parameters,time,test accuracy,against the best,what differs"
CSV_HEADER = "run,network,recipe,steps,parameters,seconds,test_accuracy,differences,against_best"
LONGEST_LEGEND = 45  # characters


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "RUN...", FLAGS)
    if not names:
        raise InputError("name the runs to compare: their folders, or names inside checkpoints/")
    output = figure_path(given.get("output", "compare.png"))
    runs = {name: find_run(name, console.checkpoints) for name in names}
    protect([file for run in runs.values() for file in files_of(run.prefix)], output)
    records = [run.record for run in runs.values()]
    if not share_one_graph(list(runs.values())):
        import_tensorflow()  # to read their layers
    differences = dict(zip(runs, what_differs(list(runs.values())), strict=True))

    rows, csv_rows, curves = [HEADER.split(",")], [], {}
    for name, run in runs.items():
        difference, gap = ", ".join(differences[name]), gap_to_the_best(run.record, records)
        rows.append([name, *_cells(run.record), gap, difference])
        csv_rows.append([as_name(name), *_csv_cells(run.record), as_name(difference), as_name(gap)])
        is_unique = list(differences.values()).count(differences[name]) == 1
        label = difference if is_unique and 0 < len(difference) < LONGEST_LEGEND else name
        if points := read_curves(run.prefix):
            curves[label] = points
        else:
            note(f"{name} has no curves to plot.")
    seeds = _seeds({name: run.record for name, run in runs.items()}, differences)
    if given.get("csv"):
        write_csv([CSV_HEADER.split(","), *csv_rows])
        for line in seeds:
            note(line)
    else:
        print(table(rows), *map(printable, seeds), sep="\n")
    if curves:
        from mnist_cnn.figures.curves import draw_curves

        draw_curves(curves, output)
        note(f"Curves: {output}")
    return 0


def _seeds(records: dict[str, Record], differences: dict[str, list[str]]) -> list[str]:
    """A line for each group of runs that differ only in their seed."""
    groups: dict[tuple[str, ...], dict[int, tuple[str, float]]] = defaultdict(dict)
    for name, record in records.items():
        if record.test_accuracy is not None:
            rest = tuple(one for one in differences[name] if not one.startswith("seed="))
            groups[rest][record.seed] = name, record.test_accuracy
    lines = []
    for group in groups.values():
        names, scores = zip(*group.values(), strict=True)
        if len(scores) > 1:
            spread = f"standard deviation {100 * stdev(scores):.2f} points"
            lines.append(
                f"{', '.join(names)} differ only in their seed: mean {fmean(scores):.2%}, {spread}."
            )
    return lines


def _cells(record: Record) -> list[str]:
    if record.recipe is None:
        return ["lecture", *["unknown"] * 5]
    accuracy = "unfinished" if record.test_accuracy is None else f"{record.test_accuracy:.2%}"
    sizes = [f"{record.step:,}", f"{record.parameters:,}", duration(record.seconds)]
    return [Path(record.design.network).name, record.recipe, *sizes, accuracy]


def _csv_cells(record: Record) -> list[object]:
    numbers = [record.step, record.parameters, record.seconds, record.test_accuracy]
    texts = [as_name(Path(record.design.network).name), as_name(record.recipe or "")]
    return [*texts, *(numbers if record.recipe else [""] * len(numbers))]

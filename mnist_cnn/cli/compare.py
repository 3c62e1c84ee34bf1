"""`compare`: several runs in one table and one plot."""

from pathlib import Path
from textwrap import shorten

from mnist_cnn.cli.console import FIGURE, Console, duration, note, output_path, printable, table
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.cli.tables import write_csv
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting
from mnist_cnn.spreadsheets import as_name
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import files_of, find_checkpoint
from mnist_cnn.training import comparing

USAGE = "RUN..."
OUTPUT = Setting("output", PATH, "the plot: .png, .svg or .pdf", "compare.png")
FLAGS = {"flags": [OUTPUT, Setting("csv", SWITCH, "print the table as CSV, with plain numbers")]}
HEADER = "run,network,recipe,steps,parameters,time,test accuracy,against the best,what differs"
CSV_HEADER = "run,network,recipe,steps,parameters,seconds,test_accuracy,differences,against_best"
LONGEST_LEGEND, LONGEST_EDITS = 45, 200  # characters


def main(flags: Choices, names: list[str], console: Console) -> None:
    if not names:
        raise InputError("name the runs to compare: their folders, or names inside checkpoints/")
    runs = {name: find_checkpoint(name, console.checkpoints) for name in names}
    inputs = [file for run in runs.values() for file in files_of(run.prefix)]
    output = output_path(flags.get("output", OUTPUT.default), FIGURE, inputs)
    records, layers = {name: run.record for name, run in runs.items()}, {}
    if len({record.graph or name for name, record in records.items()}) > 1:
        import_tensorflow()
        layers = comparing.differing_layers(runs)
    layers = layers if any(layers.values()) else comparing.differing_starts(records)
    settings = comparing.differing_settings(records)
    differences = {name: settings[name] + layers.get(name, []) for name in runs}

    rows, csv_rows, curves = [HEADER.split(",")], [], {}
    for name, record in records.items():
        differs = ", ".join(differences[name])
        gap = comparing.gap_to_the_best(record, list(records.values()))
        texts = [name, Path(record.design.network).name, record.recipe or "unknown"]
        numbers = [record.step, record.parameters, record.seconds, record.test_accuracy]
        shown = [f"{record.step:,}", f"{record.parameters:,}", duration(record.seconds)]
        shown.append("unfinished" if numbers[-1] is None else f"{numbers[-1]:.2%}")
        if not record.recipe:  # another program saved it
            numbers, shown = [None] * 4, ["unknown"] * 4
        edits = shorten(", ".join(layers.get(name, [])), LONGEST_EDITS, placeholder=" (see --csv)")
        rows.append([*texts, *shown, gap, ", ".join(filter(None, [*settings[name], edits]))])
        csv_rows.append([*map(as_name, texts), *numbers, as_name(differs), as_name(gap)])
        is_unique = list(differences.values()).count(differences[name]) == 1
        if points := read_curves(runs[name].prefix):
            curves[differs if is_unique and 0 < len(differs) < LONGEST_LEGEND else name] = points
        else:
            note(f"{name} has no curves to plot.")

    seeds = comparing.over_seeds(records, differences)
    if flags.get("csv"):
        write_csv([CSV_HEADER.split(","), *csv_rows])
        note(*seeds)
    else:
        print(table(rows), *map(printable, seeds), sep="\n")
    if curves:
        from mnist_cnn.figures.curves import draw_curves

        draw_curves(curves, output)
        note(f"Curves: {output}")

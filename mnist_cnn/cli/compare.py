"""`compare`: several runs in one table and one plot."""

from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

from mnist_cnn.cli.console import FIGURE, Console, duration, note, output_path, printable, table
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.cli.tables import write_rows
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting
from mnist_cnn.spreadsheets import Cell, Text
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.diverged import find_diverged
from mnist_cnn.storage.finding import Checkpoint, files_of, find_checkpoint, has_model, numbered
from mnist_cnn.storage.record import Record, read_record
from mnist_cnn.training import comparing, verdicts
from mnist_cnn.training.comparing import Differences

USAGE = "RUN..."
OUTPUT = Setting("output", PATH, "the plot: .png, .svg or .pdf", "compare.png")
FLAGS = {"flags": [OUTPUT, Setting("csv", SWITCH, "print the table as CSV, with plain numbers")]}
HEADER = "run,network,recipe,steps,parameters,time,test accuracy,against the best,what differs"
CSV_HEADER = "run,network,recipe,steps,parameters,seconds,test_accuracy,differences,against_best"
LONGEST_LEGEND, LONGEST_EDITS = 45, 200  # characters


class SavedRun(NamedTuple):
    prefix: Path
    record: Record
    checkpoint: Checkpoint | None  # None, if it diverged


def main(flags: Choices, names: list[str], console: Console) -> None:
    if not names:
        raise InputError("name the runs to compare: their folders, or names inside checkpoints/")
    runs = _find_runs(names, console.checkpoints)
    inputs = [file for run in runs.values() for file in files_of(run.prefix)]
    output = output_path(flags.get("output", OUTPUT.default), FIGURE, inputs)

    records = {name: run.record for name, run in runs.items()}
    settings, layers = comparing.differing_settings(records), _differing_layers(runs)
    differences = {name: settings[name] + layers.get(name, []) for name in runs}
    groups = verdicts.groups_of(records, differences)
    repeated = [group for group in groups if len(group) > 1]
    remarks = [verdicts.summary_of(group) for group in repeated]
    gaps = {name: verdicts.gap_to_the_best(records[name], [*records.values()]) for name in runs}
    if len(repeated) > 1:  # one verdict, in place of one for each of their runs
        remarks.append(verdicts.verdict_between(repeated))
        gaps |= {name: "" for group in repeated for name in group}

    if flags.get("csv"):
        rows = [_csv_row(name, runs[name], differences[name], gaps[name]) for name in runs]
        write_rows([list(map(Text, CSV_HEADER.split(","))), *rows])
        note(*remarks)
    else:
        lines = [HEADER.split(",")]
        for name, run in runs.items():
            edits = shorten(
                ", ".join(layers.get(name, [])), LONGEST_EDITS, placeholder=" (see --csv)"
            )
            differs = ", ".join(filter(None, [*settings[name], edits]))
            lines.append([name, *_summary(run), gaps[name], differs])
        print(table(lines), *map(printable, remarks), sep="\n")
    _plot(runs, groups, differences, output)


def _find_runs(names: list[str], root: Path) -> dict[str, SavedRun]:
    """A folder stands for its model, for a run that diverged there, and for its other seeds."""
    places = {}
    for name in names:
        is_in_root = not Path(name).exists() and (root / name).is_dir()
        places[name] = root / name if is_in_root else Path(name)
        for seed_folder in numbered(places[name], "seed-").values():
            places[f"{name.rstrip('/')}/{seed_folder.name}"] = seed_folder

    runs = {}
    for name, place in places.items():
        diverged = find_diverged(place)
        has_other_runs = diverged or numbered(place, "seed-")
        if not has_other_runs or has_model(place):
            checkpoint = find_checkpoint(name if name in names else place, root)
            runs[name] = SavedRun(checkpoint.prefix, checkpoint.record, checkpoint)
        if diverged:
            label = f"{name} (diverged)" if name in runs else name
            runs[label] = SavedRun(diverged, read_record(diverged), None)
    first_names = {run.prefix.resolve(): name for name, run in reversed(runs.items())}
    return {name: run for name, run in runs.items() if name in first_names.values()}


def _differing_layers(runs: dict[str, SavedRun]) -> Differences:
    checkpoints = {name: run.checkpoint for name, run in runs.items() if run.checkpoint}
    graphs = {checkpoint.record.graph or name for name, checkpoint in checkpoints.items()}
    if len(graphs) > 1:
        import_tensorflow()
        layers = comparing.differing_layers(checkpoints)
        if any(layers.values()):
            return layers
    return comparing.differing_starts({name: saved.record for name, saved in checkpoints.items()})


def _summary(run: SavedRun) -> list[str]:
    """The cells from network to test accuracy."""
    record = run.record
    network = Path(record.design.network).name
    if not record.recipe:  # another program saved it
        return [network, *["unknown"] * 5]
    if record.test_accuracy is not None:
        result = f"{record.test_accuracy:.2%}"
    else:
        result = "unfinished" if run.checkpoint else "diverged"
    sizes = [f"{record.step:,}", f"{record.parameters:,}", duration(record.seconds)]
    return [network, record.recipe, *sizes, result]


def _csv_row(name: str, run: SavedRun, differences: list[str], gap: str) -> list[Cell]:
    record = run.record
    texts = [name, Path(record.design.network).name, record.recipe or "unknown"]
    numbers = [record.step, record.parameters, record.seconds, record.test_accuracy]
    if not record.recipe:
        numbers = [None] * 4
    gap = gap if run.checkpoint else "diverged"
    return [*map(Text, texts), *numbers, Text(", ".join(differences)), Text(gap)]


def _plot(
    runs: dict[str, SavedRun], groups: list[verdicts.Group], differences: Differences, output: Path
) -> None:
    """Each group is called by what sets it apart or, if that will not do, by its first run."""
    names = [next(iter(group)) for group in groups]
    legends = [", ".join(verdicts.without_seed(differences[name])) for name in names]
    curves = {}
    for group, name, legend in zip(groups, names, legends, strict=True):
        own = {run: read_curves(runs[run].prefix) for run in group}
        note(*(f"{run} has no curves to plot." for run in group if not own[run]))
        is_usable = 0 < len(legend) < LONGEST_LEGEND and legends.count(legend) == 1
        if any(own.values()):
            curves[legend if is_usable else name] = list(filter(None, own.values()))
    if curves:
        from mnist_cnn.figures.curves import draw_curves

        draw_curves(curves, output)
        note(f"Curves: {output}")

"""`train`: train and save a model or, with --restore, load and test one."""

import json
import os
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from mnist_cnn import settings
from mnist_cnn.cli.answers import print_answers
from mnist_cnn.cli.console import JSON, Console, note, printable, table
from mnist_cnn.cli.evaluate import own_test_part
from mnist_cnn.cli.predict import expand
from mnist_cnn.cli.progress import show_progress
from mnist_cnn.cli.startup import import_tensorflow, load_predictor, preparation
from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.settings import SWITCH, Choices, Setting
from mnist_cnn.storage import diverged
from mnist_cnn.storage.finding import SHIPPED, Checkpoint, find_checkpoint, folder_of, saves
from mnist_cnn.storage.record import Record
from mnist_cnn.training.interrupts import treat_closing_as_ctrl_c
from mnist_cnn.training.plan import Plan, check_same, folder_for, folder_for_seed, make_plan

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor
    from mnist_cnn.training.run import Run

USAGE = "[PICTURE...]"
RESTORE = Setting("restore", SWITCH, "do not train: load the saved model, test it, read pictures")
SEEDS = Setting(
    "seeds", settings.whole(1, 100), "train so many runs that differ only in their seed"
)
FLAGS = {
    "everyday": [*settings.EVERYDAY, RESTORE],
    "your own data": settings.OWN_DATA,
    "experiments": [SEEDS, *settings.LEARNING, *settings.LAYERS],
    "rarely needed": [*settings.RARER, JSON],
}
CLASSES_SHOWN = 100


def main(flags: Choices, names: list[str], console: Console) -> int:
    choices = {name: value for name, value in flags.items() if name in settings.SETTINGS}
    pictures, as_json = expand(names), flags.get("json", False)
    if missing := [file for file in pictures if not os.path.exists(file)]:
        raise InputError(f"{missing[0]}: no such file")
    if "seeds" in flags and (flags.get("restore") or flags.get("resume")):
        raise InputError("--seeds starts new runs; to load or resume one of them, give its --seed")

    checkpoints, status = [], 0
    for run_choices in _for_each_seed(choices, flags.get("seeds")):
        started = time.monotonic()
        if flags.get("restore"):
            checkpoint, record, predictor = _restore(run_choices, console)
        else:
            checkpoint, predictor = _train(run_choices, console), None
            record = checkpoint.record
        _print_result(checkpoint, record, time.monotonic() - started, as_json)
        if pictures:
            status |= print_answers(predictor or load_predictor(checkpoint), pictures, flags)
        checkpoints.append(checkpoint)

    if len(checkpoints) > 1:
        folders = [str(checkpoint.named) for checkpoint in checkpoints]
        note(f"Try next: {console.command('compare', *folders)}")
    elif not pictures:
        example = "3.png" if record.design.digits else "picture.jpg"
        note(f"Try next: {console.command('predict', example, folder=checkpoint.named)}")
    return status


def _for_each_seed(choices: Choices, count: int | None) -> list[Choices]:
    if not count:
        return [choices]
    first = choices.get("seed", 0)
    runs = []
    for seed in range(first, first + count):
        runs.append(choices | {"seed": seed})
        if "checkpoint" in choices and choices["checkpoint"] != SHIPPED:
            folder = folder_of(Path(choices["checkpoint"]))
            runs[-1]["checkpoint"] = str(folder_for_seed(folder, seed))
    return runs


def _print_result(checkpoint: Checkpoint, record: Record, seconds: float, as_json: bool) -> None:
    if as_json:
        result = {
            "steps": record.step or None,
            "parameters": record.parameters,
            "test_accuracy": record.test_accuracy,
            "seconds": round(seconds, 1),
            "checkpoint": str(checkpoint.prefix.resolve()),
        }
        print(json.dumps(result))
    else:
        print(f"Test accuracy: {record.test_accuracy:.2%}")
        print(printable(f"Model: {checkpoint.prefix}"))


def _restore(choices: Choices, console: Console) -> tuple[Checkpoint, Record, "Predictor"]:
    """The saved model, its record with the test accuracy as it is now, and the model loaded."""
    checkpoint = _find_saved(settings.checked(choices), console)
    test = own_test_part(checkpoint.record.with_paths_from(choices))
    predictor = load_predictor(checkpoint)
    from mnist_cnn.reading.scoring import score_own_test

    accuracy = score_own_test(predictor, test).accuracy
    parameters = predictor.model.parameters
    record = replace(predictor.record, test_accuracy=accuracy, parameters=parameters)
    return checkpoint, record, predictor


def _find_saved(flags: Choices, console: Console) -> Checkpoint:
    for name in ("resume", "tensorboard", "save_every"):
        if flags.get(name):
            raise InputError(f"--restore does not train, so it cannot go with --{name}")
    place = flags.get("checkpoint") or folder_for(flags, console.checkpoints, is_saved=True)
    checkpoint = find_checkpoint(place)
    check_same(flags, checkpoint.record)
    return checkpoint


def _train(choices: Choices, console: Console) -> Checkpoint:
    if choices.keys() & {"digits", "start_from", "resume"}:  # the finder may prepare the pictures
        import_tensorflow()
    plan = make_plan(choices, console.checkpoints)
    import_tensorflow()
    from mnist_cnn.training.run import Diverged, Run

    treat_closing_as_ctrl_c()
    run = Run(plan)
    rows = [["layer", "output", "parameters"]]
    for name, output, parameters in run.model.layers:
        rows.append([name, "x".join(map(str, output.shape[1:])), f"{parameters:>10,}"])
    rows.append(["total", "", f"{run.model.parameters:>10,}"])
    try:
        with run:
            _announce(run.plan)
            note(*(f"  {row}" for row in table(rows).splitlines()))
            if run.set_aside:
                command = console.command("train", "--resume", folder=run.set_aside)
                note(f"The unfinished run that was there is set aside. To go on with it: {command}")
            advice = (
                ""
                if plan.record.recipe in ("quick", "plain")
                else " In a hurry? Use --recipe=quick."
            )
            show_progress(run.steps(), run.step, plan.recipe.steps, advice)
            checkpoint = run.finish()
    except KeyboardInterrupt:
        if saved := saves(plan.folder):
            step = find_checkpoint(saved[-1]).record.step
            command = console.command("train", "--resume", folder=plan.folder)
            note(f"Stopped. The unfinished run is saved at step {step:,}. To go on: {command}")
        raise
    except Diverged:
        _draw_curves(plan.folder / diverged.NAME, run)
        raise

    note(*run.closing_notes(console.command))
    _draw_curves(checkpoint.prefix, run)
    if run.events:
        note(f"TensorBoard files: {run.events.folder}")
    return checkpoint


def _draw_curves(prefix: Path, run: "Run") -> None:
    from mnist_cnn.figures.curves import draw_beside

    note(f"Curves: {draw_beside(prefix, run.record.design.network, run.curves)}")


def _announce(plan: Plan) -> None:
    data, design, recipe = plan.data, plan.record.design, plan.recipe
    amount = f"{len(data.train):,} pictures, {len(design.classes)} classes"
    source = f"{plan.record.data or 'MNIST'} ({amount})"
    note(*data.notes, f"Training the {Path(design.network).stem} network on {source}.")
    if plan.record.data:
        note(f"The labels come from {data.train.origin}.")
        note(f"Classes: {_counts(data.train)}.", preparation(design))
    if data.held_out:
        note(f"The data has no test part, so {len(data.test):,} more are held out for testing.")
    if data.validation:
        note(f"Validation: {len(data.validation):,} more are held out, for curves and confidence.")
    if plan.parent:
        note(f"Starting from {plan.parent}.")
        if added := design.classes[len(plan.parent.record.design.classes) :]:
            note(f"New classes: {', '.join(added)}.")
    if data.own:
        note(f"Mixing in your examples: {_counts(data.own)}.")
        note(f"Their labels come from {data.own.origin}.")
    batches = f"{recipe.steps:,} batches of {recipe.batch_size}"
    if data.train.files is not None or recipe.examples:
        epochs = recipe.steps * recipe.batch_size / len(data.train)
        batches += f", so that each picture is seen about {epochs:,.0f} times"
    optimizer = f"{recipe.optimizer} at a learning rate of {recipe.learning_rate:g}"
    note(f"Recipe {plan.record.recipe}: {batches}; {optimizer}. Saving in {plan.folder}.")
    if plan.resumed:
        note(f"Resuming from step {plan.record.step:,}.")


def _counts(examples: Examples) -> str:
    counts = sorted(Counter(examples.labels.tolist()).items())
    shown = [f"{examples.classes[label]} ({count:,})" for label, count in counts[:CLASSES_SHOWN]]
    return ", ".join(shown) + (", ..." if len(counts) > CLASSES_SHOWN else "")

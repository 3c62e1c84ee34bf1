"""`train`: train and save a model or, with --restore, load and test one."""

import json
import os
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from mnist_cnn import settings
from mnist_cnn.cli.answers import answer
from mnist_cnn.cli.console import Console, note, printable, table
from mnist_cnn.cli.options import JSON, parse
from mnist_cnn.cli.predict import expand
from mnist_cnn.cli.progress import follow
from mnist_cnn.cli.startup import import_tensorflow, load_predictor, preparation
from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.reading.scoring import score_own_test
from mnist_cnn.settings import SWITCH, Choices, Setting
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint, saves
from mnist_cnn.training.folders import saved_folder
from mnist_cnn.training.interrupts import treat_closing_as_ctrl_c
from mnist_cnn.training.plan import Plan, check_same, make_plan

CLASSES_SHOWN = 100
RESTORE = Setting("restore", SWITCH, "do not train: load the saved model, test it, read pictures")
FLAGS = {
    "everyday": [*settings.EVERYDAY, RESTORE],
    "your own data": settings.OWN_DATA,
    "experiments": settings.LEARNING + settings.LAYERS,
    "rarely needed": [*settings.RARER, JSON],
}


def main(arguments: list[str], console: Console) -> int:
    started = time.monotonic()
    choices, names = parse(arguments, console, "[PICTURE...]", FLAGS)
    restore, as_json = choices.pop("restore", False), choices.pop("json", False)
    pictures = expand(names)
    if missing := [file for file in pictures if not os.path.exists(file)]:
        raise InputError(f"{missing[0]}: no such file")

    if restore:
        checkpoint = _find_saved(settings.checked(choices), console)
        record = checkpoint.record
        record = record.with_data_at(choices["data"]) if "data" in choices else record
        test = record.load_data(with_own_data=False).test
        predictor = load_predictor(checkpoint)
        accuracy, parameters = score_own_test(predictor, test).accuracy, predictor.model.parameters
        record = replace(predictor.checkpoint.record, test_accuracy=accuracy, parameters=parameters)
    else:
        checkpoint = _train(make_plan(choices, console.checkpoints), console)
        record = checkpoint.record

    if as_json:
        result = {
            "steps": record.step or None,
            "parameters": record.parameters,
            "test_accuracy": record.test_accuracy,
            "seconds": round(time.monotonic() - started, 1),
            "checkpoint": str(checkpoint.prefix.resolve()),
        }
        print(json.dumps(result))
    else:
        print(f"Test accuracy: {record.test_accuracy:.2%}")
        print(printable(f"Model: {checkpoint.prefix}"))
    if not pictures:
        example = "3.png" if record.design.digits else "picture.jpg"
        note(f"Try next: {console.command('predict', example, folder=checkpoint.named)}")
        return 0
    if not restore:
        predictor = load_predictor(checkpoint)
    return 0 if answer(predictor, pictures, as_json) else 1


def _find_saved(choices: Choices, console: Console) -> Checkpoint:
    for name in ("resume", "tensorboard", "save_every"):
        if choices.get(name):
            raise InputError(f"--restore does not train, so it cannot go with --{name}")
    place = choices.get("checkpoint") or saved_folder(choices, console.checkpoints)
    checkpoint = find_checkpoint(place)
    check_same(choices, checkpoint.record)
    return checkpoint


def _train(plan: Plan, console: Console) -> Checkpoint:
    import_tensorflow()
    from mnist_cnn.training.run import Run

    treat_closing_as_ctrl_c()
    advice = " Ctrl-C saves and stops."
    if plan.record.recipe != "quick":
        advice += " In a hurry? Use --recipe=quick."
    run = Run(plan)
    try:
        with run:
            _announce(plan)
            rows = [["layer", "output", "parameters"]]
            for name, output, parameters in run.model.layers:
                rows.append([name, "x".join(map(str, output.shape[1:])), f"{parameters:>10,}"])
            for row in table([*rows, ["total", "", f"{run.model.parameters:>10,}"]]).splitlines():
                note(f"  {row}")
            if run.set_aside:
                command = console.command("train", "--resume", folder=run.set_aside)
                note(f"The unfinished run that was there is set aside. To go on with it: {command}")
            follow(run.steps(), run.step, plan.recipe.steps, advice)
            checkpoint = run.finish()
    except KeyboardInterrupt:
        if saves(plan.folder):
            step = find_checkpoint(saves(plan.folder)[-1]).record.step
            command = console.command("train", "--resume", folder=plan.folder)
            note(f"Stopped. The unfinished run is saved at step {step:,}. To go on: {command}")
        raise

    from mnist_cnn.figures.curves import draw_beside

    for said in run.closing_notes(checkpoint, console.command):
        note(said)
    note(f"Curves: {draw_beside(checkpoint, run.curves)}")
    if run.board:
        note(f"TensorBoard files: {run.board.folder}")
    return checkpoint


def _announce(plan: Plan) -> None:
    data, design, recipe = plan.data, plan.record.design, plan.recipe
    for said in data.notes:
        note(said)
    network, amount = Path(design.network).stem, f"{len(data.train):,} pictures"
    source = f"{plan.record.data or 'MNIST'} ({amount}, {len(design.classes)} classes)"
    note(f"Training the {network} network on {source}.")
    if plan.record.data:
        note(f"Classes: {_counts(data.train)}.")
        note(preparation(design.digits, design.shape))
    if data.held_out:
        note(f"The data has no test part, so {len(data.test):,} more are held out for testing.")
    if data.validation:
        note(
            f"Validation: another {len(data.validation):,} are held out,"
            " for the curves and the confidence."
        )
    if plan.parent:
        note(f"Starting from {plan.parent}.")
        if added := design.classes[len(plan.parent.record.design.classes) :]:
            note(f"New classes: {', '.join(added)}.")
    if data.own:
        note(f"Mixing in your examples: {_counts(data.own)}.")
    batches = f"{recipe.steps:,} batches of {recipe.batch_size}"
    if recipe.photo_distortion:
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

"""`train`: train and save a model or, with --restore, load and test one."""

import json
import os
import signal
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mnist_cnn.cli.answers import answer
from mnist_cnn.cli.console import Console, note, printable, table
from mnist_cnn.cli.options import parse
from mnist_cnn.cli.predict import expand
from mnist_cnn.cli.startup import import_tensorflow, load_predictor, preparation
from mnist_cnn.cli.train_flags import FLAGS
from mnist_cnn.errors import InputError
from mnist_cnn.storage.finding import find_checkpoint, folder_of, saved_step
from mnist_cnn.training.choices import RULES, Choices, check, check_same, default_folder
from mnist_cnn.training.plan import Plan, data_of, plan_run

if TYPE_CHECKING:
    from mnist_cnn.networks.model import Model


def main(arguments: list[str], console: Console) -> int:
    started = time.monotonic()
    given, names = parse(arguments, console, "[PICTURE...]", FLAGS)
    choices, pictures = _checked_choices(given), expand(names)
    if missing := [file for file in pictures if not os.path.exists(file)]:
        raise InputError(f"{missing[0]}: no such file")
    place = Path(given.get("checkpoint") or default_folder(choices, console.checkpoints))

    if given.get("restore"):
        checkpoint = find_checkpoint(place)
        check_same(choices, checkpoint.record)
        test = data_of(checkpoint.record, choices.get("data")).test
        predictor = load_predictor(checkpoint)
        accuracy = predictor.model.accuracy(predictor.session, test)
        record = replace(
            checkpoint.record, test_accuracy=accuracy, parameters=predictor.model.parameters
        )
    else:
        with plan_run(choices, folder_of(place), given.get("resume", False)) as plan:
            _announce(plan)
            _train(plan, given, console)
        place, checkpoint = plan.folder, find_checkpoint(plan.folder)
        record = checkpoint.record

    if given.get("json"):
        result = {
            "steps": record.step,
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
        example = "3.png" if checkpoint.record.design.digits else "picture.jpg"
        note(f"Try next: {console.command('predict', example, folder=place)}")
        return 0
    if not given.get("restore"):
        predictor = load_predictor(checkpoint)
    return 0 if answer(predictor, pictures, bool(given.get("json"))) else 1


def _checked_choices(given: dict[str, Any]) -> Choices:
    choices = {name: value for name, value in given.items() if name in RULES}
    if "filters" in choices:
        choices["filters"] = [int(n) if n.isdecimal() else n for n in choices["filters"]]
    check(choices)
    if not given.get("save_every", 0) >= 0:
        raise InputError("--save_every must be 0 or more")
    for name in ("resume", "tensorboard", "save_every"):
        if given.get("restore") and given.get(name):
            raise InputError(f"--restore does not train, so it cannot go with --{name}")
    return choices


def _announce(plan: Plan) -> None:
    data, design, recipe = plan.data, plan.record.design, plan.recipe
    for problem in data.skipped:
        note(f"Skipped {problem}")
    amount = f"{len(data.train):,} pictures, {len(design.classes)} classes"
    note(f"Training the {design.network} network on {plan.record.data or 'MNIST'} ({amount}).")
    if data.held_out:
        note(f"The data has no test part, so {len(data.test):,} more are held out for testing.")
    if plan.record.data:
        note(preparation(design.digits, design.shape))
    batches = f"{recipe.steps:,} batches of {recipe.batch_size}"
    note(f"Recipe {plan.record.recipe}: {batches}. Saving in {plan.folder}.")
    if plan.resumed:
        note(f"Resuming from step {plan.record.step:,}.")
    elif step := saved_step(plan.folder):
        note(f"This will replace the unfinished run there, which had reached step {step:,}.")
        note("To keep that one instead, press Ctrl-C now, and use --resume.")


def _train(plan: Plan, given: dict[str, Any], console: Console) -> None:
    import_tensorflow()
    from mnist_cnn.cli.progress import follow
    from mnist_cnn.figures.curves import draw_curves
    from mnist_cnn.training.run import SAVE_EVERY, Run

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # save on a polite kill too
    advice = " Ctrl-C saves and stops."
    if plan.record.recipe != "quick":
        advice += " In a hurry? Use --recipe=quick."
    try:
        with Run(plan, tensorboard=given.get("tensorboard", False)) as run:
            _print_layers(run.model)
            steps = run.steps(given.get("save_every", SAVE_EVERY))
            follow(steps, run.step, plan.recipe.steps, advice)
            previous = run.finish()
    except KeyboardInterrupt:
        if step := saved_step(plan.folder):
            command = console.command("train", "--resume", folder=plan.folder)
            note(f"Stopped. The unfinished run is saved at step {step:,}. To go on: {command}")
        raise
    if previous:
        note(f"The model that was there before is now in {previous}.")
    picture = plan.folder / "model.ckpt.curves.png"
    draw_curves({plan.record.design.network: run.curves}, picture)
    note(f"Curves: {picture}")
    if run.board:
        note(f"TensorBoard files: {run.board.folder}")


def _print_layers(model: "Model") -> None:
    rows = [["layer", "output", "parameters"]]
    for name, output, parameters in model.layers:
        rows.append([name, "x".join(map(str, output.shape[1:])), f"{parameters:>10,}"])
    for row in table([*rows, ["total", "", f"{model.parameters:>10,}"]]).splitlines():
        note(f"  {row}")

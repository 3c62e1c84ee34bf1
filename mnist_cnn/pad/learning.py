"""The same run as train.py's, in a thread that the page can pause, step and stop."""

import math
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mnist_cnn.by_hand import softmax
from mnist_cnn.errors import InputError
from mnist_cnn.figures.curves import draw_beside
from mnist_cnn.networks.describing import first_weights
from mnist_cnn.pad.form import LIMITS
from mnist_cnn.pad.inside import packed
from mnist_cnn.reading.answers import percent
from mnist_cnn.settings import Choices, as_text
from mnist_cnn.storage.curves import Step, average
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.recipes import RECIPES
from mnist_cnn.training.report import Command
from mnist_cnn.training.run import Diverged, Run

MOST_POINTS = 200  # on a curve
NEAR_CHANCE = 2.5  # times what guessing gets
OVER = ("finished", "stopped", "failed")


class Learning:
    def __init__(
        self,
        choices: Choices,
        root: Path,
        command: Command,
        on_finish: Callable[[Checkpoint], object] | None = None,
        paused: bool = False,
        earlier: Sequence[Step] = (),
    ) -> None:
        self.plan, self._command, self._on_finish = make_plan(choices, root), command, on_finish
        self.command = command("train", *(f"--{k}={as_text(v)}" for k, v in choices.items()))
        self.phase, self.said = "starting", list(self.plan.data.notes)
        self._run: Run | None = None
        self.advice = ""  # what to try, if it has gone wrong
        self.result: Checkpoint | None = None
        self.began_with = ""  # the version of the model that the pad was using
        self._root, self._steps = root, list(earlier)
        self._seen: dict[str, Any] = {}  # the latest look inside
        self._is_open = False  # whether the run's session can be asked
        self._allowed: float = 1 if paused else np.inf  # the steps that it may still take
        self._stopping = False
        self._turn = threading.Condition()
        self._thread = threading.Thread(target=self._train)
        self._thread.start()

    @property
    def is_over(self) -> bool:
        return self.phase in OVER

    def control(self, action: str) -> None:
        with self._turn:
            self._stopping |= action == "stop"
            further = self._allowed + 1 if self._allowed < np.inf else 1
            self._allowed = {"pause": 0, "step": further}.get(action, np.inf)
            self._turn.notify()

    def resumed(self, paused: bool) -> "Learning":
        choices = {"resume": True, "checkpoint": str(self.plan.folder)}
        run = Learning(choices, self._root, self._command, self._on_finish, paused, self._steps)
        run.command, run.began_with = self.command, self.began_with
        return run

    def close(self) -> None:
        self.control("stop")
        self._thread.join()

    def status(self, images: np.ndarray | None, in_use: Checkpoint) -> dict[str, Any]:
        """`images` are the student's digits, to be read by the network as it is now."""
        with self._turn:
            if self._is_open:
                self._seen = self._look(images)
            is_paused = self.phase == "training" and not self._allowed
        steps, plan, result = list(self._steps), self.plan, self.result
        each = len(steps) // MOST_POINTS + 1
        curves = [average(steps[at : at + each]) for at in range(0, len(steps), each)]
        held_out = [
            {"step": point.step, "loss": point.held_out_loss, "accuracy": point.held_out_accuracy}
            for point in (self._run.curves if self._run else [])
            if point.held_out_loss is not None
        ]
        settings = {name: getattr(plan.recipe, name) for name in LIMITS}
        return {
            "phase": "paused" if is_paused else self.phase,
            "teaching": plan.record.parent is not None,
            "folder": str(plan.folder),
            "settings": settings
            | {"model": plan.record.design.network, "recipe": plan.record.recipe},
            "command": self.command,
            "predict": self._command("predict", "3.png", folder=plan.folder) if result else "",
            "is_in_use": bool(result and result.fingerprint == in_use.fingerprint),
            "steps": plan.recipe.steps,
            "last": _for_json(steps[-1]._asdict()) if steps else None,
            "curves": [_for_json(point._asdict()) for point in curves],
            "held_out": list(map(_for_json, held_out)),
            "said": self.said,
            "advice": self.advice,
            **self._seen,
        }

    def _train(self) -> None:
        try:
            with Run(self.plan) as run:
                self._run, self._is_open, self.phase = run, True, "training"
                try:
                    self._take_steps(run)
                finally:
                    with self._turn:
                        self._is_open = False
                if run.step < self.plan.recipe.steps:
                    resume = self._command("train", "--resume", folder=self.plan.folder)
                    self.said.append(f"The unfinished run is saved. Press Go on, or type: {resume}")
                    ending = "stopped"
                else:
                    self._finish(run)
                    ending = "finished"
            self.phase = ending
        except Exception as error:  # whatever it is, the page must hear of it
            if isinstance(error, Diverged):
                self._steps += [error.step] if error.step else []
                usual = RECIPES["digits"][self.plan.record.recipe or "full"].learning_rate
                lower = min(usual, self.plan.recipe.learning_rate / 10)
                self.advice = f"The learning rate is too high. Try {lower:g}."
            is_ours = isinstance(error, InputError)
            self.said.append(str(error).replace("`", "") if is_ours else repr(error))
            self.phase = "failed"

    def _take_steps(self, run: Run) -> None:
        for step in run.steps():
            self._steps.append(step)
            with self._turn:
                self._allowed = max(0, self._allowed - 1)
                self._turn.wait_for(lambda: self._allowed)
                if self._stopping:
                    run.stop()

    def _finish(self, run: Run) -> None:
        self.phase = "testing"
        checkpoint = run.finish()
        draw_beside(checkpoint, run.curves)
        accuracy = checkpoint.record.test_accuracy or 0
        if not checkpoint.record.before:
            self.said.append(f"Test accuracy: {accuracy:.2%}")
        self.said += [
            *run.closing_notes(checkpoint, self._command),
            f"Saved in {self.plan.folder}.",
        ]
        if accuracy < min(NEAR_CHANCE / len(checkpoint.record.design.classes), 0.6):
            self.advice = (
                "That is little better than guessing. Try more steps,"
                " or the recipe's own learning rate."
            )
        self.result = checkpoint
        if self._on_finish:
            self._on_finish(checkpoint)

    def _look(self, images: np.ndarray | None) -> dict[str, Any]:
        assert self._run
        model, session, design = self._run.model, self._run.session, self.plan.record.design
        weights = first_weights(model, session)
        seen = {"kernels": None if weights is None else packed(weights), "reading": ""}
        if images is not None and images.shape[1:] == design.shape:
            rows = softmax(np.nan_to_num(model.scores(session, images)))
            text = "".join(design.classes[at] for at in rows.argmax(axis=1))
            seen["reading"] = f"{text} ({percent(rows.max(axis=1).prod())})"
        return seen


def _for_json(point: dict[str, Any]) -> dict[str, Any]:
    """JSON has no NaN and no infinity."""
    return {
        name: value if value is None or math.isfinite(value) else None
        for name, value in point.items()
    }

"""The same run as train.py's, in a thread that the page can pause, step and stop."""

import math
import threading
from collections.abc import Callable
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
from mnist_cnn.storage.curves import Point, average, read_curves
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.recipes import RECIPES
from mnist_cnn.training.report import Command
from mnist_cnn.training.run import Diverged, Run

MOST_POINTS = 200  # on a curve
NEAR_CHANCE = 2.5  # times what guessing gets
JUMP = 3  # times the first loss. A run that gets there has overshot, even if it recovers
NO_BETTER = "That is little better than guessing. Try more steps, or the recipe's learning rate."


class BackgroundRun:
    def __init__(self, choices: Choices, root: Path, command: Command, on_finish: Callable) -> None:
        self.plan, self._command, self._on_finish = make_plan(choices, root), command, on_finish
        self.command = command("train", *(f"--{k}={as_text(v)}" for k, v in choices.items()))
        self.phase, self.said = "new", list(self.plan.data.notes)
        self.advice = ""  # what to try, if it has gone wrong
        self.result: Checkpoint | None = None
        self._steps: list[Point] = []
        self._curves: list[Point] = []
        self._run: Run | None = None  # while its session can be asked
        self._seen: dict[str, Any] = {}  # the latest look inside
        self._allowed, self._is_stopping = math.inf, False  # the steps that it may still take
        self._turn = threading.Condition()
        self._thread: threading.Thread | None = None
        if self.plan.resumed:  # it was stopped before the pad was last closed
            self.phase, self.said = "stopped", [self._how_to_go_on()]
            self._curves = read_curves(self.plan.resumed.prefix)
            self._steps = list(self._curves)

    @property
    def is_over(self) -> bool:
        return self.phase in ("finished", "stopped", "failed")

    def control(self, action: str) -> None:
        """The actions are pause, step, resume and stop."""
        if self.phase == "stopped" and action in ("resume", "step"):
            self.plan = make_plan({"resume": True, "checkpoint": self.plan.folder})
            self.phase, self.said, self._is_stopping = "new", [], False
        with self._turn:
            self._is_stopping |= action == "stop"
            one_more = self._allowed + 1 if self._allowed < math.inf else 1
            self._allowed = {"pause": 0, "step": one_more}.get(action, math.inf)
            self._turn.notify()
        if self.phase == "new":
            self.phase, self._thread = "starting", threading.Thread(target=self._train)
            self._thread.start()

    def stop_and_wait(self) -> None:
        """Stopping saves it."""
        self.control("stop")
        if self._thread:
            self._thread.join()

    def status(self, images: np.ndarray | None, in_use: Checkpoint) -> dict[str, Any]:
        """`images` are the student's digits, to be read by the network as it is now."""
        with self._turn:
            self._seen = _look(self._run, images) if self._run else self._seen
            is_paused = self.phase == "training" and not self._allowed
        steps, plan, result = list(self._steps), self.plan, self.result
        each = len(steps) // MOST_POINTS + 1
        curves = [average(steps[at : at + each]) for at in range(0, len(steps), each)]
        validated = [_as_json(point) for point in self._curves if point.held_out_loss is not None]
        settings = {"model": plan.record.design.network, "recipe": plan.record.recipe}
        return self._seen | {
            "phase": "paused" if is_paused else self.phase,
            "teaching": plan.record.parent is not None,
            "folder": str(plan.folder),
            "settings": settings | {name: getattr(plan.recipe, name) for name in LIMITS},
            "command": self.command,
            "predict": self._command("predict", "3.png", folder=plan.folder) if result else "",
            "is_in_use": bool(result and result.fingerprint == in_use.fingerprint),
            "steps": plan.recipe.steps,
            "last": _as_json(steps[-1]) if steps else None,
            "curves": list(map(_as_json, curves)),
            "held_out": validated,
            "said": self.said,
            "advice": self.advice,
        }

    def _train(self) -> None:
        try:
            with Run(self.plan) as run:
                self._take_steps(run)
                if run.step < self.plan.recipe.steps:
                    self.said.append(self._how_to_go_on())
                else:
                    self._finish(run)
            self.phase = "finished" if self.result else "stopped"
        except Exception as error:  # whatever it is, the page must hear of it
            if isinstance(error, Diverged):
                self._steps += [error.step] if error.step else []
                self.advice = self._rate_is_too_high()
            is_ours = isinstance(error, InputError)
            self.said.append(str(error).replace("`", "") if is_ours else repr(error))
            self.phase = "failed"

    def _take_steps(self, run: Run) -> None:
        self._run, self._curves, self.phase = run, run.curves, "training"
        try:
            for step in run.steps():
                self._steps.append(step)
                with self._turn:
                    self._allowed = max(0, self._allowed - 1)
                    self._turn.wait_for(lambda: self._allowed or self._is_stopping)
                    if self._is_stopping:
                        run.stop()
        finally:
            with self._turn:
                self._run = None

    def _finish(self, run: Run) -> None:
        self.phase = "testing"
        checkpoint = run.finish()
        draw_beside(checkpoint.prefix, checkpoint.record.design.network, run.curves)
        accuracy = checkpoint.record.test_accuracy or 0
        if not checkpoint.record.before:
            self.said.append(f"Test accuracy: {accuracy:.2%}")
        self.said += [*run.closing_notes(self._command), f"Saved in {self.plan.folder}."]
        is_near_chance = accuracy < min(NEAR_CHANCE / len(checkpoint.record.design.classes), 0.6)
        has_jumped = max(step.loss for step in self._steps) > JUMP * self._steps[0].loss
        if self.plan.recipe.learning_rate > self._usual_rate() and (is_near_chance or has_jumped):
            self.advice = self._rate_is_too_high()
        elif is_near_chance:
            self.advice = NO_BETTER
        self.result = checkpoint
        self._on_finish(self)

    def _usual_rate(self) -> float:
        return RECIPES["digits"][self.plan.record.recipe or "full"].learning_rate

    def _rate_is_too_high(self) -> str:
        lower = min(self._usual_rate(), self.plan.recipe.learning_rate / 10)
        return f"The learning rate is too high. Try {lower:g}."

    def _how_to_go_on(self) -> str:
        resume = self._command("train", "--resume", folder=self.plan.folder)
        return f"The unfinished run is saved. Press Go on, or type: {resume}"


def _look(run: Run, images: np.ndarray | None) -> dict[str, Any]:
    design, weights, reading = run.record.design, first_weights(run.model, run.session), ""
    if images is not None and images.shape[1:] == design.shape:
        probabilities = softmax(np.nan_to_num(run.model.scores(run.session, images)))
        text = "".join(design.classes[at] for at in probabilities.argmax(axis=1))
        reading = f"{text} ({percent(probabilities.max(axis=1).prod())})"
    return {"kernels": None if weights is None else packed(weights), "reading": reading}


def _as_json(point: Point) -> dict[str, float | None]:
    """JSON has no NaN and no infinity."""
    fields = point._asdict().items()
    return {name: x if x is not None and math.isfinite(x) else None for name, x in fields}

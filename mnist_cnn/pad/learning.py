"""The same run as train.py's, in a thread that the page can pause, step and stop."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from mnist_cnn.by_hand import softmax
from mnist_cnn.errors import InputError
from mnist_cnn.figures.curves import draw_beside
from mnist_cnn.pad.inside import packed
from mnist_cnn.reading.answers import percent
from mnist_cnn.settings import Choices, as_text
from mnist_cnn.storage.curves import Step
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.run import Run

Command = Callable[..., str]  # writes a command as this user would type it
OVER = ("finished", "stopped", "failed")


class Learning:
    def __init__(
        self,
        choices: Choices,
        root: Path,
        command: Command,
        on_finish: Callable[[Checkpoint], object] | None = None,
        paused: bool = False,
    ) -> None:
        self.plan, self._command, self._on_finish = make_plan(choices, root), command, on_finish
        self.command = command("train", *(f"--{k}={as_text(v)}" for k, v in choices.items()))
        self.phase, self.said = "starting", list(self.plan.data.notes)
        self._run: Run | None = None
        self._last: Step | None = None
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

    def close(self) -> None:
        self.control("stop")
        self._thread.join()

    def status(self, images: np.ndarray | None) -> dict[str, Any]:
        """`images` are the student's digits, to be read by the network as it is now."""
        with self._turn:
            if self._is_open:
                self._seen = self._look(images)
            is_paused = self.phase == "training" and not self._allowed
        return {
            "phase": "paused" if is_paused else self.phase,
            "teaching": self.plan.parent is not None,
            "command": self.command,
            "steps": self.plan.recipe.steps,
            "last": self._last and self._last._asdict(),
            "curves": [point._asdict() for point in self._run.curves] if self._run else [],
            "said": self.said,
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
                    self.said.append(f"The unfinished run is saved. To go on: {resume}")
                    ending = "stopped"
                else:
                    self._finish(run)
                    ending = "finished"
            self.phase = ending
        except Exception as error:  # whatever it is, the page must hear of it
            self.said.append(
                str(error).replace("`", "") if isinstance(error, InputError) else repr(error)
            )
            self.phase = "failed"

    def _take_steps(self, run: Run) -> None:
        if run.set_aside:
            self.said.append(f"The unfinished run that was there is now in {run.set_aside}.")
        for self._last in run.steps():
            with self._turn:
                self._allowed = max(0, self._allowed - 1)
                self._turn.wait_for(lambda: self._allowed)
                if self._stopping:
                    run.stop()

    def _finish(self, run: Run) -> None:
        self.phase = "testing"
        checkpoint = run.finish()
        draw_beside(checkpoint, run.curves)
        self.said += run.report or [f"Test accuracy: {checkpoint.record.test_accuracy:.2%}"]
        self.said.append(f"Saved in {self.plan.folder}.")
        if run.previous:
            self.said.append(f"The model that was there before is now in {run.previous}.")
        if self._on_finish:
            self._on_finish(checkpoint)

    def _look(self, images: np.ndarray | None) -> dict[str, Any]:
        assert self._run
        model, session, design = self._run.model, self._run.session, self.plan.record.design
        weights = session.run(next(iter(model.variables.values())))
        if weights.ndim == 2 and len(weights) == np.prod(design.shape):  # a dense first layer
            weights = weights[:, :16].reshape(*design.shape, -1)
        seen = {
            "kernels": packed(weights.sum(axis=2)) if weights.ndim == 4 else None,
            "reading": "",
        }
        if images is not None and images.shape[1:] == design.shape:
            rows = softmax(np.nan_to_num(model.scores(session, images)))
            text = "".join(design.classes[at] for at in rows.argmax(axis=1))
            seen["reading"] = f"{text} ({percent(rows.max(axis=1).prod())})"
        return seen

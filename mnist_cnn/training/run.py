"""Everything around the session loop: starting, stopping, saving, and the final test."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks.describing import fingerprint_of
from mnist_cnn.networks.sessions import faster_precision, fill, open_session
from mnist_cnn.storage import graph, saving
from mnist_cnn.storage.curves import Point, Step, average, read_curves, write_curves
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint
from mnist_cnn.storage.loading import check_fit
from mnist_cnn.storage.record import write_record
from mnist_cnn.storage.weights import write_weights
from mnist_cnn.training.final import in_float32, scores_of, temperature_of
from mnist_cnn.training.held_out import HELD_OUT_EVERY, is_due, sample, with_held_out
from mnist_cnn.training.interrupts import Interrupts
from mnist_cnn.training.loop import Trainer
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.report import Command, about_the_replaced, before_and_after, overfitting
from mnist_cnn.training.start import build_model
from mnist_cnn.training.tensorboard import Board

DIVERGED = 1000  # a loss this high is far beyond even a random start


class Diverged(InputError):
    def __init__(self, sign: str, step: Step | None = None) -> None:
        super().__init__(f"training diverged: {sign}. No model was replaced; lower `learning_rate`")
        self.step = step


class Run:
    """Use it in a `with` block: go through `steps()`, then call `finish()`.

    Leaving the block sooner saves the run, so that it can be resumed.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.model, weights = build_model(plan)
        self._graph = graph.store(self.model)
        self.record = replace(
            plan.record,
            precision=plan.settings["precision"] or faster_precision(),
            parameters=self.model.parameters,
            code=plan.record.code or fingerprint_of(self.model),
            tested=len(plan.data.test),
            graph=hashlib.sha256(self._graph).hexdigest(),
        )
        self.trainer = Trainer(self.model, plan.recipe)
        with self.model.graph.as_default():
            everything = {variable.op.name: variable for variable in tf.global_variables()}
            self._state_saver = tf.train.Saver(everything, max_to_keep=None)  # with the optimiser's
            self._weights_saver = tf.train.Saver(self.model.variables, max_to_keep=None)

        self.curves = read_curves(plan.resumed.prefix) if plan.resumed else []
        self._held_out = plan.data.validation and sample(plan.data.validation, plan.recipe)
        self.session = open_session(self.model.graph, self.record.precision)
        self.session.run(self.trainer.initializer)
        if weights:
            stored = everything if plan.resumed else self.model.variables
            check_fit(stored, weights)
            fill(self.session, stored, weights)
        if plan.parent:
            with in_float32(self.model, self.session) as session:
                self.record = replace(
                    self.record, before=list(scores_of(self.model, session, plan))
                )
        self.report: list[str] = []  # what to tell the student, once it has finished

        self.set_aside: Path | None = None  # where the folder's unfinished run went
        self.previous: Path | None = None  # where the folder's finished model went
        self.board: Board | None = None
        self._saved_step = self.step
        self._stop = threading.Event()
        self._interrupts = Interrupts()

    def __enter__(self) -> "Run":
        folder, resumed = self.plan.folder, self.plan.resumed
        with ExitStack() as stack:
            stack.callback(self.session.close)
            stack.enter_context(saving.claim(folder))
            if not resumed:
                self.set_aside = saving.set_aside(folder)
            elif (home := resumed.prefix.parents[2]) != folder:  # it had been set aside
                saving.move_saves(home, folder)
            if self.plan.settings["tensorboard"]:
                self.board = Board(folder, self.model.graph)
                stack.callback(self.board.close)
            stack.enter_context(self._interrupts)
            self._clean_up = stack.pop_all()
        self._started = time.monotonic() - self.record.seconds
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._clean_up:
            self._interrupts.ignore = True
            has_failed = kind is not None and issubclass(kind, InputError)
            if not has_failed and self.step > self._saved_step:
                self._save()

    @property
    def step(self) -> int:
        return int(self.session.run(self.trainer.global_step))  # right even after Ctrl-C

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def stop(self) -> None:
        """Make `steps()` save and end after the current step. Any thread may call this."""
        self._stop.set()

    def steps(self) -> Iterator[Step]:
        total, recent, saved_at = self.plan.recipe.steps, [], time.monotonic()
        data = self.plan.data
        for step in self.trainer.steps(self.session, data.train, self.record.seed, data.own):
            if not step.loss < DIVERGED:  # written so that it also catches NaN
                raise Diverged(f"the loss reached {step.loss:,.0f} at step {step.step:,}", step)
            recent.append(step)
            if is_due(step.step, total, every=1):
                self._add_to_curves(average(recent))
                recent.clear()
            if time.monotonic() - saved_at >= self.plan.settings["save_every"]:
                with suppress(PermissionError):  # a scanner holds a file: try again next time
                    self._save()
                saved_at = time.monotonic()
            yield step
            if self.stopped:
                self._save()
                return

    def finish(self) -> Checkpoint:
        """Test the model and make it the folder's own. A stopped run stays unfinished."""
        if self.step < self.plan.recipe.steps:
            raise RuntimeError("this run has steps left, so it cannot be finished yet")
        self._check_weights()
        with in_float32(self.model, self.session) as session:
            scores = scores_of(self.model, session, self.plan)
            temperature = temperature_of(self.model, session, self.plan)
        self.record = replace(self.record, temperature=temperature)
        self.report += before_and_after(self.record, scores, self.plan.data.own_test)
        if warning := overfitting(self.curves):
            self.report.append(warning)
        self._interrupts.ignore = True  # it is nearly done
        write = partial(self._write, self._weights_saver, scores.usual)
        self.previous = saving.save_finished(self.plan.folder, write)
        self._saved_step = self.step
        return find_checkpoint(self.plan.folder)

    def closing_notes(self, checkpoint: Checkpoint, command: Command) -> list[str]:
        replaced = about_the_replaced(checkpoint, self.previous, command) if self.previous else []
        return self.report + replaced

    def _add_to_curves(self, point: Point) -> None:
        if self._held_out and is_due(point.step, self.plan.recipe.steps, every=HELD_OUT_EVERY):
            point = with_held_out(point, self.model, self.session, self._held_out, self.plan.recipe)
        self.curves.append(point)
        if self.board:
            self.board.catch_up(self.curves)

    def _save(self) -> None:
        self._check_weights()
        saving.save_unfinished(self.plan.folder, partial(self._write, self._state_saver, None))
        self._saved_step = self.step

    def _check_weights(self) -> None:
        """Too large a step can blow the weights up, or switch every ReLU off for good."""
        images = self.plan.data.train.images
        scores = self.model.scores(self.session, images[:: len(images) // 100 + 1])
        if not np.abs(scores).max() < 100 * DIVERGED:
            raise Diverged(f"the scores reached {np.abs(scores).max():.3g}")
        if np.ptp(scores, axis=0).max() < 1e-6:
            raise Diverged("every picture gets the same scores")

    def _write(self, saver: tf.train.Saver, test_accuracy: float | None, prefix: Path) -> None:
        write_weights(prefix, saver, self.session)
        Path(f"{prefix}.graph").write_bytes(self._graph)
        write_curves(prefix, self.curves)
        seconds = round(time.monotonic() - self._started, 1)
        record = replace(self.record, step=self.step, test_accuracy=test_accuracy, seconds=seconds)
        write_record(prefix, record)

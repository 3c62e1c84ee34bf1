"""Everything around the session loop: starting, stopping, saving, and the final test."""

import hashlib
import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.data.dataset import Dataset
from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import fill, open_session
from mnist_cnn.graphs.speed import faster_precision
from mnist_cnn.networks.describing import fingerprint_of
from mnist_cnn.storage import graph, known_photos, saving
from mnist_cnn.storage.curves import Point, average, read_curves, write_curves
from mnist_cnn.storage.diverged import forget_diverged, save_diverged
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint, saves
from mnist_cnn.storage.loading import check_fit
from mnist_cnn.storage.record import Record, write_record
from mnist_cnn.storage.weights import write_weights
from mnist_cnn.training import report
from mnist_cnn.training.freezing import can_keep_features, with_features
from mnist_cnn.training.interrupts import Interrupts
from mnist_cnn.training.loop import Trainer
from mnist_cnn.training.plan import Plan, make_plan
from mnist_cnn.training.start import start_of
from mnist_cnn.training.tensorboard import EventWriter
from mnist_cnn.training.validation import count_checks, fit_temperature, loss_and_accuracy

DIVERGED = 1000  # a loss this high is far beyond even a random start
CURVE_POINTS = 100


class Diverged(InputError):
    def __init__(self, sign: str, step: Point | None = None) -> None:
        super().__init__(f"training diverged: {sign}. No model was replaced; lower `learning_rate`")
        self.step = step


class Run:
    """Use it in a `with` block: go through `steps()`, then call `finish()`.

    Leaving the block sooner saves the run, so that it can be resumed.
    """

    def __init__(self, plan: Plan) -> None:
        plan, self.model, weights = start_of(plan)
        self.plan = plan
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
            state = {variable.op.name: variable for variable in tf.global_variables()}
            self._state_saver = tf.train.Saver(state, max_to_keep=None)  # with the optimiser's
            self._weights_saver = tf.train.Saver(self.model.variables, max_to_keep=None)
        self.model.graph.finalize()  # from here on, growing the graph by accident is an error
        self.session = open_session(self.model.graph, self.record.precision)
        self.session.run(self.trainer.initializer)
        if plan.resumed:
            check_fit(state, weights)
        if weights:
            fill(self.session, {name: state[name] for name in state if name in weights}, weights)
        if plan.parent:
            self.record = replace(self.record, before=self._test()[0])

        self.curves = read_curves(plan.resumed.prefix) if plan.resumed else []
        self.set_aside: Path | None = None  # where the folder's unfinished run went
        self.events: EventWriter | None = None
        self.stopped = False
        self._saved_step = self.step
        self._interrupts = Interrupts()

    @cached_property
    def data(self) -> Dataset:
        """The plan's data as it is fed: pictures, or else what the frozen layers make of them."""
        if not can_keep_features(self.model, self.plan.recipe):
            return self.plan.data
        with self._in_float32() as session:
            return with_features(self.plan.data, self.model, session, self.plan.recipe.mirror)

    def __enter__(self) -> "Run":
        folder, resumed = self.plan.folder, self.plan.resumed
        with ExitStack() as stack:
            stack.callback(self.session.close)
            stack.enter_context(saving.lock(folder))
            if not resumed and saves(folder):
                self.set_aside = saving.next_folder(folder, "stopped-")
                saving.move_saves(folder, self.set_aside)
            if resumed and (home := resumed.prefix.parents[2]) != folder:  # it had been set aside
                saving.move_saves(home, folder)
            if self.plan.settings["tensorboard"]:
                self.events = EventWriter(folder, self.model.graph, self.curves)
                stack.callback(self.events.close)
            stack.enter_context(self._interrupts)
            self._clean_up = stack.pop_all()
        self._started = time.monotonic() - self.record.seconds
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        with self._clean_up:
            self._interrupts.ignore = True
            if isinstance(error, Diverged):
                save_diverged(self.plan.folder, self._record_now(), self.curves)
            elif not isinstance(error, InputError) and self.step > self._saved_step:
                self._save_unfinished()

    @property
    def step(self) -> int:
        return int(self.session.run(self.trainer.global_step))  # right even after Ctrl-C

    def stop(self) -> None:
        """Make `steps()` save and end after the current step. Any thread may call this."""
        self.stopped = True

    def steps(self) -> Iterator[Point]:
        recipe, data = self.plan.recipe, self.data
        each_point = max(1, round(recipe.steps / CURVE_POINTS))  # steps
        checks = count_checks(data.validation, recipe) if data.validation else 1
        each_check = math.ceil(recipe.steps / each_point / checks)  # points
        recent: list[Point] = []
        saved_at = time.monotonic()
        for step in self.trainer.steps(self.session, data.train, self.record.seed, data.own):
            if not step.loss < DIVERGED:  # written so that it also catches NaN
                self.curves += [*recent, step]
                raise Diverged(f"the loss reached {step.loss:,.0f} at step {step.step:,}", step)
            recent.append(step)
            points_left, steps_to_next = divmod(recipe.steps - step.step, each_point)
            if steps_to_next == 0:
                self._add_to_curves(average(recent), validate=points_left % each_check == 0)
                recent.clear()
            if time.monotonic() - saved_at >= self.plan.settings["save_every"]:
                with suppress(PermissionError):  # a scanner holds a file: try again next time
                    self._save_unfinished()
                saved_at = time.monotonic()
            yield step
            if self.stopped:
                self._save_unfinished()
                return

    def finish(self) -> Checkpoint:
        """Test the model and make it the folder's own. A stopped run stays unfinished."""
        if self.step < self.plan.recipe.steps:
            raise RuntimeError("this run has steps left, so it cannot be finished yet")
        self._check_weights()
        self._after, temperature = self._test(calibrate=True)
        self.record = replace(self.record, temperature=temperature)
        self._interrupts.ignore = True  # it is nearly done
        write = partial(self._write, self._weights_saver, self._after[0])
        self._previous = saving.save_finished(self.plan.folder, write)
        self._saved_step = self.step
        forget_diverged(self.plan.folder)
        return find_checkpoint(self.plan.folder)

    def closing_notes(self, command: report.Command) -> list[str]:
        """What to tell the student, once it has finished."""
        test_accuracy, _ = self._after
        has_frozen_layers = self.model.frozen is not None
        return [
            *report.before_and_after(self.record, self._after, self.plan.data.own_test),
            *report.overfitting(self.curves),
            *report.pretrained_may_help(self.plan, has_frozen_layers, self.curves),
            *report.replaced_model(test_accuracy, self._previous, command),
        ]

    def _test(self, calibrate: bool = False) -> tuple[report.Accuracies, float]:
        """The accuracy on the test part and on the user's own, and the temperature. In float32."""
        model, data, recipe = self.model, self.data, self.plan.recipe
        with self._in_float32() as session:
            parts = data.test, data.own_test
            accuracies = [model.accuracy(session, part) if part else None for part in parts]
            if calibrate and (recipe.label_smoothing if data.digits else data.validation):
                return accuracies, fit_temperature(model, session, data, recipe)
        return accuracies, 1.0 if data.digits else self.record.temperature

    def _in_float32(self) -> tf.Session:
        """A second session with the same weights, which computes just as prediction will."""
        return self.model.open_session(self.session.run(self.model.variables))

    def _add_to_curves(self, point: Point, validate: bool) -> None:
        if validate and (part := self.data.validation):
            loss, accuracy = loss_and_accuracy(self.model, self.session, part, self.plan.recipe)
            point = point._replace(held_out_loss=loss, held_out_accuracy=accuracy)
        self.curves.append(point)
        if self.events:
            self.events.add(point)

    def _save_unfinished(self) -> None:
        self._check_weights()
        saving.save_unfinished(self.plan.folder, partial(self._write, self._state_saver, None))
        self._saved_step = self.step

    def _check_weights(self) -> None:
        """Too large a step can blow the weights up, or switch every ReLU off for good."""
        scores = self.model.compute_for(
            self.session, self.model.logits, self.data.train.sample(100)
        )
        if not np.abs(scores).max() < 100 * DIVERGED:
            raise Diverged(f"the scores reached {np.abs(scores).max():.3g}")
        if np.ptp(scores, axis=0).max() < 1e-6:
            raise Diverged("every picture gets the same scores")

    def _write(self, saver: tf.train.Saver, accuracy: float | None, prefix: Path) -> None:
        write_weights(prefix, saver, self.session)
        Path(f"{prefix}.graph").write_bytes(self._graph)
        write_curves(prefix, self.curves)
        record = replace(self._record_now(), test_accuracy=accuracy)
        if not self.data.digits:
            features = known_photos.as_bytes(self._known_photos())
            Path(f"{prefix}.features.npz").write_bytes(features)
            record = replace(record, features=hashlib.sha256(features).hexdigest())
        write_record(prefix, record)

    def _record_now(self) -> Record:
        seconds = round(time.monotonic() - self._started, 1)
        return replace(self.record, step=self.step, seconds=seconds)

    def _known_photos(self) -> known_photos.KnownPhotos:
        parts = [part for part in (self.data.train, self.data.own) if part]
        count = known_photos.how_many_to_remember(self.model.features) // len(parts)
        with self._in_float32() as session:
            rows = [
                self.model.compute_for(session, self.model.features, part.sample(count))
                for part in parts
            ]
        return known_photos.remember_photos(np.concatenate(rows))


def start_run(checkpoint: str | Path | None = None, **choices: Any) -> Run:
    """A run to drive yourself. `choices` are those in settings.py, such as recipe="quick"."""
    return Run(make_plan({"checkpoint": checkpoint, **choices}))


def train(
    checkpoint: str | Path | None = None, *, on_step: Callable | None = None, **choices: Any
) -> Checkpoint:
    """Train and save a model, in one call."""
    with start_run(checkpoint, **choices) as run:
        for step in run.steps():
            if on_step:
                on_step(step)
        return run.finish()

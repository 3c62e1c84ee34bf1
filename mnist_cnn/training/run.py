"""Everything around the session loop: starting, resuming, saving, and the final test."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.errors import InputError
from mnist_cnn.networks.model import Model
from mnist_cnn.sessions import faster_precision, open_session
from mnist_cnn.storage import saving
from mnist_cnn.storage.curves import Step, average, read_curves, write_curves
from mnist_cnn.storage.finding import saved_step
from mnist_cnn.storage.record import write_record
from mnist_cnn.storage.weights import fill, restore
from mnist_cnn.training.calibration import fit_temperature
from mnist_cnn.training.loop import Trainer
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.tensorboard import Board

SAVE_EVERY = 30  # seconds
DIVERGED = 1000  # a loss this high is far beyond even a random start


class Run:
    """Use it in a `with` block: go through `steps()`, then call `finish()`."""

    def __init__(self, plan: Plan, tensorboard: bool = False) -> None:
        self.plan, self.record = plan, plan.record
        if self.record.precision == "auto":
            self.record = replace(self.record, precision=faster_precision())
        self.model = Model(self.record.design, plan.recipe.he_init, self.record.seed)
        self.record = replace(self.record, parameters=self.model.parameters)
        self.trainer = Trainer(self.model, plan.recipe)
        with self.model.graph.as_default():
            everything = {variable.op.name: variable for variable in tf.global_variables()}
            self._state_saver = tf.train.Saver(everything, max_to_keep=None)  # with the optimiser's
            self._weights_saver = tf.train.Saver(self.model.variables, max_to_keep=None)

        self.session = open_session(self.model.graph, self.record.precision)
        self.curves = read_curves(plan.resumed.prefix) if plan.resumed else []
        if plan.resumed:
            restore(self.session, plan.resumed, everything)
        else:
            self.session.run(self.trainer.initializer)
        self.board = Board(plan.folder, self.model.graph) if tensorboard else None
        self._started = time.monotonic() - self.record.seconds
        self._finished = False

    def __enter__(self) -> "Run":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with closing(self.session):
            if self.board:
                self.board.close()
            interrupted = kind is KeyboardInterrupt and not self._finished
            if interrupted and self.step > saved_step(self.plan.folder):  # keep the further one
                self.save()

    @property
    def step(self) -> int:
        return int(self.session.run(self.trainer.global_step))  # right even after Ctrl-C

    def steps(self, save_every: float = SAVE_EVERY) -> Iterator[Step]:
        total, recent, saved = self.plan.recipe.steps, [], time.monotonic()
        for step in self.trainer.steps(self.session, self.plan.data.train, self.record.seed):
            if not step.loss < DIVERGED:  # written so that it also catches NaN
                raise _diverged(f"the loss reached {step.loss:,.0f} at step {step.step:,}")
            recent.append(step)
            if (total - step.step) % max(1, total // 100) == 0:  # counted from the end
                self.curves.append(average(recent))
                recent.clear()
                if self.board:
                    self.board.catch_up(self.curves)
            if time.monotonic() - saved >= save_every:
                self.save()
                saved = time.monotonic()
            yield step

    def save(self) -> None:
        self._check_weights()
        saving.save_unfinished(self.plan.folder, partial(self._write, self._state_saver, None))

    def finish(self) -> Path | None:
        """Test the model and make it the folder's own. Returns where the old one was set aside."""
        self._check_weights()
        model, data, seed = self.model, self.plan.data, self.record.seed
        with open_session(model.graph) as session:  # float32, as the saved model will be used
            fill(session, model.variables, self.session.run(list(model.variables.values())))
            temperature = fit_temperature(model, session, data.train, self.plan.recipe, seed)
            accuracy = model.accuracy(session, data.test)
        self.record = replace(self.record, temperature=temperature)
        write = partial(self._write, self._weights_saver, accuracy)
        previous = saving.save_finished(self.plan.folder, write)
        self._finished = True
        return previous

    def _check_weights(self) -> None:
        """Too large a step can blow the weights up, or switch every ReLU off for good."""
        images = self.plan.data.train.images
        scores = self.model.scores(self.session, images[:: len(images) // 100 + 1])
        if not np.abs(scores).max() < 100 * DIVERGED:
            raise _diverged(f"the scores reached {np.abs(scores).max():.3g}")
        if np.ptp(scores, axis=0).max() < 1e-6:
            raise _diverged("every picture gets the same scores")

    def _write(self, saver: tf.train.Saver, test_accuracy: float | None, prefix: Path) -> None:
        try:
            with self.model.graph.as_default():
                saver.save(self.session, str(prefix), write_meta_graph=False, write_state=False)
        except tf.errors.OpError as error:
            cause = error.message.split("\n\t")[0].rpartition("; ")[2].strip().splitlines()[-1]
            raise InputError(f"{self.plan.folder}: cannot save: {cause}") from error
        progress = replace(self.record, step=self.step, test_accuracy=test_accuracy)
        write_record(prefix, replace(progress, seconds=round(time.monotonic() - self._started, 1)))
        write_curves(prefix, self.curves)


def _diverged(sign: str) -> InputError:
    return InputError(f"training diverged: {sign}. No model was replaced; lower --learning_rate")

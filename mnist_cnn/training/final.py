"""Measuring a run's model as it will be used once it is saved: in float32."""

from collections.abc import Iterator
from contextlib import contextmanager

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import fill, open_session
from mnist_cnn.training.calibration import fit_on_held_out, fit_temperature
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.report import Scores


def scores_of(model: Model, training: tf.Session, plan: Plan) -> Scores:
    with _in_float32(model, training) as session:
        own = model.accuracy(session, plan.data.own_test) if plan.data.own_test else None
        return Scores(model.accuracy(session, plan.data.test), own)


def temperature_of(model: Model, training: tf.Session, plan: Plan) -> float:
    data, record = plan.data, plan.record
    with _in_float32(model, training) as session:
        if data.validation:
            return fit_on_held_out(model, session, data.validation, plan.recipe, record.seed)
        if data.digits and record.recipe != "tune":  # a short tuning keeps its parent's
            return fit_temperature(model, session, data.train, plan.recipe, record.seed)
    return record.temperature


@contextmanager
def _in_float32(model: Model, training: tf.Session) -> Iterator[tf.Session]:
    with open_session(model.graph) as session:
        fill(session, model.variables, training.run(model.variables))
        yield session

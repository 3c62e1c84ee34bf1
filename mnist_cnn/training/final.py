"""Measuring a run's model as it will be used once it is saved: in float32."""

import tensorflow.compat.v1 as tf

from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import fill, open_session
from mnist_cnn.training.calibration import fit_on_held_out, fit_temperature
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.report import Scores


def in_float32(model: Model, training: tf.Session) -> tf.Session:
    session = open_session(model.graph)
    fill(session, model.variables, training.run(model.variables))
    return session


def scores_of(model: Model, session: tf.Session, plan: Plan) -> Scores:
    own = model.accuracy(session, plan.data.own_test) if plan.data.own_test else None
    return Scores(model.accuracy(session, plan.data.test), own)


def temperature_of(model: Model, session: tf.Session, plan: Plan) -> float:
    data, record = plan.data, plan.record
    if data.digits:
        return fit_temperature(
            model, session, data.validation or data.train, plan.recipe, record.seed
        )
    if data.validation:
        return fit_on_held_out(model, session, data.validation, plan.recipe, record.seed)
    return record.temperature

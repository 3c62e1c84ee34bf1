"""The network that a run trains, built from its source, and the weights that it starts from."""

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import lecture_is_edited
from mnist_cnn.storage.graph import store, stored_network
from mnist_cnn.storage.loading import Loaded, check_fit, load
from mnist_cnn.storage.weights import Weights
from mnist_cnn.training.plan import Plan


def build_model(plan: Plan) -> tuple[Model, Weights | None]:
    design = plan.record.design
    if plan.record.parent and (source := plan.resumed or plan.parent):  # it has no source file
        saved = load(source)
        network = stored_network(store(saved.model))
        return Model(design, seed=plan.record.seed, network=network), saved.weights
    if design.options and not plan.resumed and lecture_is_edited():
        raise InputError(
            f"`{min(design.options)}` would drop your edits to networks/lecture.py;"
            " make this change in that file too, or undo the edits"
        )
    model = Model(design, plan.recipe.he_init, plan.record.seed)
    if not plan.resumed:
        return model, None
    saved = load(plan.resumed)
    if not _is_the_same(Model(design), saved, plan.data.train.images[:20]):
        raise InputError(
            f"the network {design.network} has changed since this run was saved;"
            " undo the change, or start a new run"
        )
    return model, saved.weights


def _is_the_same(model: Model, saved: Loaded, images: np.ndarray) -> bool:
    """Judged by what the networks do, so that a new comment or a new TensorFlow does not count."""
    try:
        check_fit(model.variables, saved.weights)
    except InputError:
        return False
    with saved.open_session() as old, saved._replace(model=model).open_session() as new:
        before, now = saved.model.scores(old, images), model.scores(new, images)
    same_dropout = len(model.keep_prob.consumers()) == len(saved.model.keep_prob.consumers())
    return same_dropout and np.allclose(before, now, rtol=1e-4, atol=1e-4)

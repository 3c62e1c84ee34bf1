"""The network that a run trains, and the weights that it starts from."""

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.networks.describing import steps_of_each_layer
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import file_of, lecture_is_edited
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.storage.graph import store, stored_network
from mnist_cnn.storage.loading import Loaded, check_fit, load
from mnist_cnn.storage.weights import Weights
from mnist_cnn.training.memory import check_memory
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.trial import try_out


def build_model(plan: Plan) -> tuple[Model, Weights | None]:
    source = plan.resumed or plan.parent
    weights: Weights | None
    if plan.record.parent and source:
        model, weights = _from_stored_graph(plan, source)
    else:
        model, weights = _from_source_file(plan)
    if plan.settings["keep_prob"] and not plan.resumed and not model.keep_prob.consumers():
        raise InputError("`keep_prob` does not apply to this network, which has no dropout")
    return model, weights


def _from_source_file(plan: Plan) -> tuple[Model, Weights | None]:
    design = plan.record.design
    if design.options and not plan.resumed and lecture_is_edited():
        raise InputError(
            f"`{min(design.options)}` would drop your edits to networks/lecture.py;"
            " make this change in that file too, or undo the edits"
        )
    model = Model(design, plan.recipe.he_init, plan.record.seed)
    check_memory(model, plan)
    if not plan.resumed:
        try_out(model, file_of(design))
        return model, None
    saved = load(plan.resumed)
    if not _is_the_same(Model(design), saved, plan.data.train.images[:20]):
        raise InputError(
            f"the network {design.network} has changed since this run was saved;"
            " undo the change, or start a new run"
        )
    return model, saved.weights


def _from_stored_graph(plan: Plan, source: Checkpoint) -> tuple[Model, Weights]:
    """A new class gets a new column in the last layer's weights and biases."""
    saved, design = load(source), plan.record.design
    weights, known = dict(saved.weights), len(source.record.design.classes)
    shapes = {}
    if added := len(design.classes) - known:
        for name in list(saved.model.variables)[-2:]:
            if weights[name].shape[-1:] == (known,):
                average = weights[name].mean(axis=-1, keepdims=True)
                weights[name] = np.concatenate([weights[name], *[average] * added], axis=-1)
                shapes[name] = weights[name].shape
    try:
        model = Model(
            design, seed=plan.record.seed, network=stored_network(store(saved.model), shapes)
        )
    except ValueError as error:
        raise InputError(
            f"'{design.classes[-1]}' is a new class,"
            " and only a network that ends in a dense layer can learn one"
        ) from error
    check_memory(model, plan)
    return model, weights


def _is_the_same(model: Model, saved: Loaded, images: np.ndarray) -> bool:
    """Judged by what the networks do, so that a new comment or a new TensorFlow does not count."""
    try:
        check_fit(model.variables, saved.weights)
    except InputError:
        return False
    if steps_of_each_layer(model) == steps_of_each_layer(saved.model):
        return True
    with saved.open_session() as old, saved._replace(model=model).open_session() as new:
        before, now = saved.model.scores(old, images), model.scores(new, images)
    same_dropout = len(model.keep_prob.consumers()) == len(saved.model.keep_prob.consumers())
    return same_dropout and np.allclose(before, now, rtol=1e-4, atol=1e-4)

"""The network that a run trains, and the weights that it starts from."""

from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np
import psutil

from mnist_cnn.errors import InputError
from mnist_cnn.graphs.sessions import Weights
from mnist_cnn.networks.describing import activations, steps_of_each_layer
from mnist_cnn.networks.layers import PRETRAINED
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import file_of, lecture_is_edited
from mnist_cnn.settings import Choices
from mnist_cnn.storage.graph import store, stored_network
from mnist_cnn.storage.loading import SavedModel, load, misfits
from mnist_cnn.training.freezing import can_keep_features
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.pretrained import CREDIT, pretrained_weights
from mnist_cnn.training.trial import try_out

TENSORFLOW_ITSELF = 800 * 2**20  # bytes
PER_PARAMETER = 40  # bytes: the weight, its gradient, Adam's averages, and copies while saving
PER_ACTIVATION = 6  # bytes: kept for the way back, and some gradients
MAX_PARAMETERS = 300_000_000
USABLE_MEMORY = 0.75


class Start(NamedTuple):
    plan: Plan  # as it suits the network
    model: Model
    weights: Weights  # those that do not start at random


def start_of(plan: Plan) -> Start:
    design, source = plan.record.design, plan.resumed or plan.parent
    if design.options and not source and lecture_is_edited():
        cure = "make this change in that file too, or undo the edits"
        setting = min(design.options)
        raise InputError(f"`{setting}` would drop your edits to networks/lecture.py; {cure}")
    saved = load(source) if source else None
    if saved and plan.record.parent:
        model, weights = _from_stored_graph(plan, saved)
    else:
        model = Model(design, plan.recipe.he_init, plan.record.seed)
        weights = saved.weights if saved else _pretrained_for(model, plan)
    if not plan.resumed:
        plan = _suited_to(model, plan)
    _check_memory(model, plan)

    if not saved:
        try_out(model, file_of(design), weights)
    elif not plan.record.parent and not _is_unchanged(model, saved, plan.data.train.images[:20]):
        cure = "undo the change, or start a new run"
        raise InputError(f"{design.network} has changed since this run was saved; {cure}")
    if not plan.resumed:
        _check_settings(model, plan.settings)
    return Start(plan, model, weights)


def _pretrained_for(model: Model, plan: Plan) -> Weights:
    """The weights of the layers that were made inside `with pretrained():`."""
    names = model.graph.get_collection(PRETRAINED)
    if not names:
        return {}
    weights = pretrained_weights(plan.settings["weights"])
    for name in names:
        if name not in weights or weights[name].shape != model.variables[name].shape:
            raise InputError(
                f"MobileNetV2 has no {name} of this shape; make it outside pretrained()"
            )
    return {name: weights[name] for name in names}


def _suited_to(model: Model, plan: Plan) -> Plan:
    """Frozen layers see each photo only once, so they distort none unless the user asks for it."""
    recipe, record = plan.recipe, plan.record
    if model.frozen is not None and recipe.photo_distortion and plan.settings["distortion"] is None:
        recipe = replace(recipe, distortion=0.0)
    if model.graph.get_collection(PRETRAINED):
        record = replace(record, credit=CREDIT)
    return replace(plan, recipe=recipe, record=replace(record, settings=asdict(recipe)))


def _check_settings(model: Model, settings: Choices) -> None:
    """A setting that would change nothing is refused."""
    if settings["keep_prob"] and not model.keep_prob.consumers():
        raise InputError("`keep_prob` does not apply to this network, which has no dropout")
    if settings["weights"] and not model.graph.get_collection(PRETRAINED):
        raise InputError("`weights` does not apply to this network, which is not pretrained")
    ranks = [variable.shape.rank for variable in model.variables.values() if variable.trainable]
    if settings["optimizer"] == "muon" and 4 not in ranks:
        raise InputError("the `optimizer` muon does not apply: this network trains no convolution")


def _from_stored_graph(plan: Plan, saved: SavedModel) -> tuple[Model, Weights]:
    """A new class gets a new column in the last layer's saved weights and biases."""
    design, weights = plan.record.design, dict(saved.weights)
    known = len(saved.record.design.classes)
    for name in list(saved.model.variables)[-2:]:
        if weights[name].shape[-1:] == (known,):
            columns = [weights[name].mean(axis=-1, keepdims=True)] * (len(design.classes) - known)
            weights[name] = np.concatenate([weights[name], *columns], axis=-1)
    shapes = {name: np.shape(values) for name, values in weights.items()}
    network = stored_network(store(saved.model), shapes)
    try:
        return Model(design, seed=plan.record.seed, network=network), weights
    except ValueError as error:
        cause = "only a network that ends in a dense layer can learn one"
        raise InputError(f"'{design.classes[-1]}' is a new class, and {cause}") from error


def _is_unchanged(model: Model, saved: SavedModel, images: np.ndarray) -> bool:
    """Judged by what the networks do, so that a new comment or a new TensorFlow does not count."""
    if misfits(model.variables, saved.weights):
        return False
    if steps_of_each_layer(model) == steps_of_each_layer(saved.model):
        return True
    before, now = (m.scores(m.open_session(saved.weights), images) for m in (saved.model, model))
    same_dropout = len(model.keep_prob.consumers()) == len(saved.model.keep_prob.consumers())
    return same_dropout and np.allclose(before, now, rtol=1e-4, atol=1e-4)


def _check_memory(model: Model, plan: Plan) -> None:
    each_picture = sum(tensor.shape[1:].num_elements() or 0 for tensor in activations(model))
    at_a_time = 1 if can_keep_features(model, plan.recipe) else plan.recipe.batch_size
    for_batch = PER_ACTIVATION * each_picture * at_a_time
    for_weights = PER_PARAMETER * model.parameters
    needed = (TENSORFLOW_ITSELF + plan.data.train.images.nbytes + for_batch + for_weights) / 2**30
    usable = USABLE_MEMORY * psutil.virtual_memory().total / 2**30
    largest = "`batch_size`" if for_batch > for_weights else "`hidden`"
    cure = f"lower `image_size` or {largest}" if plan.record.image_size else f"lower {largest}"
    if model.parameters > MAX_PARAMETERS:
        raise InputError(f"{model.parameters:,} parameters is over {MAX_PARAMETERS:,}; {cure}")
    if needed > usable:
        raise InputError(f"this run needs {needed:.1f} GB of memory, of {usable:.1f} spare; {cure}")

"""The network that a run trains, and the weights that it starts from."""

import numpy as np
import psutil

from mnist_cnn.errors import InputError
from mnist_cnn.networks.describing import activations, steps_of_each_layer
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.sessions import Weights
from mnist_cnn.networks.source import file_of, lecture_is_edited
from mnist_cnn.storage.graph import store, stored_network
from mnist_cnn.storage.loading import SavedModel, load, misfits
from mnist_cnn.training.plan import Plan
from mnist_cnn.training.trial import try_out

TENSORFLOW_ITSELF = 800 * 2**20  # bytes
PER_PARAMETER = 40  # bytes: the weight, its gradient, Adam's averages, and copies while saving
PER_ACTIVATION = 6  # bytes: kept for the way back, and some gradients
MAX_PARAMETERS = 300_000_000
USABLE_MEMORY = 0.75


def build_model(plan: Plan) -> tuple[Model, Weights | None]:
    design, source = plan.record.design, plan.resumed or plan.parent
    if design.options and not source and lecture_is_edited():
        cure = "make this change in that file too, or undo the edits"
        setting = min(design.options)
        raise InputError(f"`{setting}` would drop your edits to networks/lecture.py; {cure}")
    saved = load(source) if source else None
    if saved and plan.record.parent:
        model = _from_stored_graph(plan, saved)
    else:
        model = Model(design, plan.recipe.he_init, plan.record.seed)
    _check_memory(model, plan)

    if not saved:
        try_out(model, file_of(design))
    elif not plan.record.parent and not _is_unchanged(model, saved, plan.data.train.images[:20]):
        cure = "undo the change, or start a new run"
        raise InputError(f"{design.network} has changed since this run was saved; {cure}")
    if plan.settings["keep_prob"] and not plan.resumed and not model.keep_prob.consumers():
        raise InputError("`keep_prob` does not apply to this network, which has no dropout")
    return model, saved.weights if saved else None


def _from_stored_graph(plan: Plan, saved: SavedModel) -> Model:
    """A new class gets a new column in the last layer's saved weights and biases."""
    design, weights, known = plan.record.design, saved.weights, len(saved.record.design.classes)
    for name in list(saved.model.variables)[-2:]:
        if weights[name].shape[-1:] == (known,):
            columns = [weights[name].mean(axis=-1, keepdims=True)] * (len(design.classes) - known)
            weights[name] = np.concatenate([weights[name], *columns], axis=-1)
    shapes = {name: np.shape(values) for name, values in weights.items()}
    network = stored_network(store(saved.model), shapes)
    try:
        return Model(design, seed=plan.record.seed, network=network)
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
    for_batch = PER_ACTIVATION * each_picture * plan.recipe.batch_size
    for_weights = PER_PARAMETER * model.parameters
    needed = (TENSORFLOW_ITSELF + plan.data.train.images.nbytes + for_batch + for_weights) / 2**30
    usable = USABLE_MEMORY * psutil.virtual_memory().total / 2**30
    largest = "`batch_size`" if for_batch > for_weights else "`hidden`"
    cure = f"lower `image_size` or {largest}" if plan.record.image_size else f"lower {largest}"
    if model.parameters > MAX_PARAMETERS:
        raise InputError(f"{model.parameters:,} parameters is over {MAX_PARAMETERS:,}; {cure}")
    if needed > usable:
        raise InputError(f"this run needs {needed:.1f} GB of memory, of {usable:.1f} spare; {cure}")

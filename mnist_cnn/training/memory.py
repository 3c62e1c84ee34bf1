"""Refusing at once a run that would fill this computer's memory."""

import psutil

from mnist_cnn.errors import InputError
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.walking import has_a_row_per_picture
from mnist_cnn.training.plan import Plan

TENSORFLOW_ITSELF = 800 * 2**20  # bytes
PER_PARAMETER = 40  # bytes: the weight, its gradient, Adam's averages, and copies while saving
PER_ACTIVATION = 6  # bytes: kept for the way back, and some gradients
MAX_PARAMETERS = 300_000_000
USABLE = 0.75  # of the computer's memory


def check_memory(model: Model, plan: Plan) -> None:
    if model.parameters > MAX_PARAMETERS:
        raise InputError(
            f"{model.parameters:,} parameters is over the limit of {MAX_PARAMETERS:,};"
            " lower `image_size` or `hidden`"
        )
    activations = sum(
        tensor.shape[1:].num_elements() or 0
        for operation in model.graph.get_operations()
        for tensor in operation.outputs
        if has_a_row_per_picture(tensor)
    )
    for_batch = PER_ACTIVATION * activations * plan.recipe.batch_size
    for_weights = PER_PARAMETER * model.parameters
    needed = TENSORFLOW_ITSELF + plan.data.train.images.nbytes + for_batch + for_weights
    usable = USABLE * psutil.virtual_memory().total
    if needed > usable:
        flags = ["`image_size`"] if plan.record.image_size else []
        flags.append("`batch_size`" if for_batch > for_weights else "`hidden`")
        raise InputError(
            f"this run needs about {needed / 2**30:.1f} GB of memory, and this computer can spare"
            f" {usable / 2**30:.1f}; lower {' or '.join(flags)}"
        )

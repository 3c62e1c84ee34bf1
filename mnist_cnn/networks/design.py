"""Which network, for which pictures: all that is needed to build a model's graph again."""

from dataclasses import dataclass, field
from typing import Any

from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.errors import InputError

NETWORKS = ("lecture", "lenet5", "lenet5_modern", "dense", "softmax")  # files in this folder
ACTIVATIONS = ("relu", "sigmoid", "tanh", "none")
POOLINGS = ("max", "average")
OPTIONS = ("kernel_size", "filters", "hidden", "activation", "pooling", "batch_norm")
MAX_PARAMETERS = 300_000_000  # training needs 16 bytes for each


@dataclass(frozen=True)
class Design:
    network: str = "lecture"
    options: dict[str, Any] = field(default_factory=dict)  # arguments of variants.network
    shape: tuple[int, ...] = MNIST_SHAPE  # height, width, channels
    classes: tuple[str, ...] = DIGITS
    digits: bool = True  # pictures go through ink finding; otherwise they are only resized

    def __post_init__(self) -> None:
        if self.network not in NETWORKS or not set(self.options) <= set(OPTIONS):
            raise InputError(f"unknown network: {self.network} {self.options}")
        if self.network == "lenet5" and (self.shape, len(self.classes)) != (MNIST_SHAPE, 10):
            raise InputError("lenet5 needs grey 28x28 pictures in ten classes; try lenet5_modern")

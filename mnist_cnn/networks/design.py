"""Which network, for which pictures. No TensorFlow."""

from dataclasses import dataclass, field
from typing import Any

from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE


@dataclass(frozen=True)
class Design:
    network: str = "lecture"  # a file in this folder, or the path of the student's own
    options: dict[str, Any] = field(default_factory=dict)  # arguments of variants.network
    shape: tuple[int, ...] = MNIST_SHAPE  # height, width, channels
    classes: tuple[str, ...] = DIGITS
    digits: bool = True  # pictures go through ink finding; otherwise they are only resized

    @property
    def classes_are_digits(self) -> bool:
        return set(self.classes) <= set(DIGITS)

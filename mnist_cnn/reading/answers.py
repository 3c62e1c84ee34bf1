"""What a model read, and the words for it that every front end uses. No TensorFlow."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mnist_cnn.pictures import Box

SURE = 0.95  # docs/handwriting.md says how this was chosen


def percent(chance: float) -> str:
    """Rounded down, so that there is never a false 100%."""
    return f"{min(int(chance * 1000), 999) / 10:.1f}%"


@dataclass(frozen=True)
class Digit:
    """One digit of an answer or, for a model of other things, the whole picture."""

    text: str
    confidence: float
    runner_up: str
    box: Box
    probabilities: np.ndarray = field(repr=False)  # [classes]
    image: np.ndarray = field(repr=False)  # what the network saw: [height, width, channels]

    def likeliest(self) -> np.ndarray:
        """The numbers of the ten likeliest classes, in the classes' own order."""
        return np.sort(np.argsort(-self.probabilities)[:10])


@dataclass(frozen=True)
class Prediction:
    text: str
    confidence: float
    sure: bool
    runner_up: str
    plausible: bool  # False if it does not look like handwriting, whatever the network says
    digits: list[Digit]

    @property
    def verdict(self) -> str:
        """The words that follow the text."""
        words = f"({percent(self.confidence)})"
        if not self.sure:
            words += f", not sure: could be {self.runner_up}"
        if not self.plausible:
            words += ", or not a digit at all"
        return words

    def as_json(self) -> dict[str, Any]:
        shown = ("text", "confidence", "runner_up", "box")
        digits = [{name: getattr(digit, name) for name in shown} for digit in self.digits]
        return {**vars(self), "verdict": self.verdict, "digits": digits}

"""What a model read, and the words for it that every front end uses. No TensorFlow."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mnist_cnn.pictures import Box

SURE = 0.95  # docs/handwriting.md says how this was chosen

# The reasons for doubt
NOT_A_DIGIT = "something here does not look like a digit"
UNREAD = "there is ink that I did not read"
HIDDEN = "a printed line may hide a part of a digit"
TOO_SMALL = "the writing is too small in this picture"
MORE_PAGES = "this file has more pages, and I read only the first"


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
class Line:
    """One line of writing."""

    text: str
    confidence: float
    runner_up: str
    box: Box
    digits: list[Digit]
    doubt: str = ""  # a reason not to trust it, however high the confidence
    runner_up_chance: float = field(default=0.0, repr=False)

    @property
    def plausible(self) -> bool:
        return not self.doubt

    @property
    def sure(self) -> bool:
        return self.plausible and self.confidence >= SURE

    @property
    def verdict(self) -> str:
        """The words that follow the text."""
        words = f"({percent(self.confidence)})"
        if self.doubt:
            return f"{words}, not sure: {self.doubt}"
        return words if self.sure else f"{words}, not sure: could be {self.runner_up}"

    def doubted(self, doubt: str) -> "Line":
        return replace(self, doubt=self.doubt or doubt)

    def rivalled(self, text: str, chance: float) -> "Line":
        """The same ink could be cut up in another way, and would then read `text`."""
        line = replace(self, confidence=self.confidence * (1 - chance))
        if text and chance > self.runner_up_chance:
            return replace(line, runner_up=text, runner_up_chance=chance)
        return line

    def as_json(self) -> dict[str, Any]:
        shown = ("text", "confidence", "sure", "runner_up", "plausible", "doubt", "verdict", "box")
        return {name: getattr(self, name) for name in shown}


@dataclass(frozen=True)
class Prediction(Line):
    """All of a picture's lines together."""

    lines: list[Line] = field(default_factory=list)

    @property
    def sure(self) -> bool:
        return self.plausible and all(line.sure for line in self.lines)

    @property
    def verdict(self) -> str:
        if len(self.lines) == 1:
            return self.lines[0].verdict
        unsure = sum(not line.sure for line in self.lines)
        reasons = [f"not sure of {unsure} of its {len(self.lines)} lines"] if unsure else []
        if self.doubt and not any(line.doubt == self.doubt for line in self.lines):
            reasons.append(self.doubt if unsure else f"not sure: {self.doubt}")
        return ", and ".join(reasons) or "sure of every line"

    def as_json(self) -> dict[str, Any]:
        shown = ("text", "confidence", "runner_up", "box")
        digits = [{name: getattr(digit, name) for name in shown} for digit in self.digits]
        return {
            **super().as_json(),
            "lines": [line.as_json() for line in self.lines],
            "digits": digits,
        }


def of_row(row: np.ndarray, names: tuple[str, ...], image: np.ndarray, box: Box) -> Digit:
    best, second = np.argsort(-row, kind="stable")[:2]
    return Digit(names[best], float(row[best]), names[second], box, row, image)


def of_parts(parts: list[Digit | str], box: Box) -> Line:
    """A line of digits, with signs and spaces between them."""
    digits = [part for part in parts if isinstance(part, Digit)]
    weakest = min(digits, key=lambda digit: digit.confidence)
    texts = [part if isinstance(part, str) else part.text for part in parts]
    others = [weakest.runner_up if p is weakest else t for p, t in zip(parts, texts, strict=True)]
    confidence = math.prod(digit.confidence for digit in digits)
    return Line(
        "".join(texts), confidence, "".join(others), box, digits, "", 1 - weakest.confidence
    )


def of_lines(lines: list[Line], doubt: str = "") -> Prediction:
    weakest = min(lines, key=lambda line: line.confidence)
    lefts, tops, rights, bottoms = zip(*(line.box for line in lines), strict=True)
    return Prediction(
        text="\n".join(line.text for line in lines),
        confidence=math.prod(line.confidence for line in lines),
        runner_up="\n".join(line.runner_up if line is weakest else line.text for line in lines),
        box=(min(lefts), min(tops), max(rights), max(bottoms)),
        digits=[digit for line in lines for digit in line.digits],
        doubt=doubt or next((line.doubt for line in lines if line.doubt), ""),
        lines=lines,
    )

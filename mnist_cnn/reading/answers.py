"""What a model read, and the words for it that every front end uses. No TensorFlow."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mnist_cnn.pictures import Box

SURE = 0.95  # docs/handwriting.md says how this was chosen

# The reasons for doubt
NOT_A_DIGIT = "something here does not look like a digit"
UNREAD = "there is ink that I did not read"
WORDS = "there are words, which I cannot read"
POINT = "there may be a point in it"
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
    doubt: str = ""

    def likeliest(self) -> np.ndarray:
        """The numbers of the ten likeliest classes, in the classes' own order."""
        return np.sort(np.argsort(-self.probabilities)[:10])


class Sign(NamedTuple):
    """What the finder reads by itself: a point, a minus sign and so on, or a letter of a word."""

    text: str
    confidence: float
    box: Box
    doubt: str = ""


@dataclass(frozen=True)
class Line:
    """One line of writing, or one of the numbers in it."""

    text: str
    confidence: float
    runner_up: str
    box: Box
    digits: list[Digit]
    doubt: str = ""  # a reason not to trust it, however high the confidence
    numbers: list["Line"] = field(default_factory=list, repr=False)  # and runs of words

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
        numbers = [number.doubted(doubt) for number in self.numbers]
        return replace(self, doubt=self.doubt or doubt, numbers=numbers) if doubt else self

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
        if not unsure:
            return "sure of every line"
        count = f"not sure of {unsure} of its {len(self.lines)} lines"
        return f"{count}: {self.doubt}" if self.doubt else count

    def with_more_pages(self, has_more_pages: bool) -> "Prediction":
        if not has_more_pages:
            return self
        return replace(of_lines(self.lines, MORE_PAGES), doubt=MORE_PAGES)

    def as_json(self) -> dict[str, Any]:
        shown = ("text", "confidence", "runner_up", "box")
        digits = [{name: getattr(digit, name) for name in shown} for digit in self.digits]
        return {
            **super().as_json(),
            "lines": [line.as_json() for line in self.lines],
            "digits": digits,
        }


def of_probabilities(
    probabilities: np.ndarray, classes: tuple[str, ...], image: np.ndarray, box: Box
) -> Digit:
    best, second = np.argsort(-probabilities, kind="stable")[:2]
    confidence = float(probabilities[best])
    return Digit(classes[best], confidence, classes[second], box, probabilities, image)


def of_one(digit: Digit, doubt: str = "") -> Prediction:
    return of_lines([of_numbers([of_parts([digit])])], doubt)


def of_parts(parts: list[Digit | Sign]) -> Line:
    """One number. If its weakest part is a sign, the next best reading is without that."""
    weakest = min(parts, key=lambda part: part.confidence)
    instead = weakest.runner_up if isinstance(weakest, Digit) else ""
    return Line(
        text="".join(part.text for part in parts),
        confidence=math.prod(part.confidence for part in parts),
        runner_up="".join(instead if part is weakest else part.text for part in parts),
        box=_around([part.box for part in parts]),
        digits=[part for part in parts if isinstance(part, Digit)],
        doubt=next((part.doubt for part in parts if part.doubt), ""),
    )


def of_numbers(numbers: list[Line]) -> Line:
    return Line(**_joined(numbers, " "), numbers=numbers)


def of_lines(lines: list[Line], doubt: str = "") -> Prediction:
    """A doubt about the whole picture is put on every line, so that no output can lose it."""
    lines = [line.doubted(doubt) for line in lines]
    return Prediction(**_joined(lines, "\n"), lines=lines)


def _joined(lines: list[Line], separator: str) -> dict[str, Any]:
    weakest = min(lines, key=lambda line: line.confidence)
    others = [line.runner_up if line is weakest else line.text for line in lines]
    return {
        "text": separator.join(line.text for line in lines),
        "confidence": math.prod(line.confidence for line in lines),
        "runner_up": separator.join(others),
        "box": _around([line.box for line in lines]),
        "digits": [digit for line in lines for digit in line.digits],
        "doubt": next((line.doubt for line in lines if line.doubt), ""),
    }


def _around(boxes: list[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)

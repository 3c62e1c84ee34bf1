"""What a model read, and the words for it that every front end uses. No TensorFlow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mnist_cnn.pictures import Box

SURE = 0.95  # docs/handwriting.md says how this was chosen

# The reasons for doubt
NOT_A_DIGIT = "something here does not look like a digit"
UNREAD = "there is ink that I did not read"
WORDS = "there are words, which I cannot read"
POINT = "there may be a point in it"
SPACE = "a gap in it may or may not be a space"
RAISED = "a digit is raised, as in a power"
TOO_SMALL = "the writing is too small in this picture"
STRANGE = "this is like none of the pictures that I learned from"
MORE_PAGES = "this file has more pages, and I read only the first"


@dataclass(frozen=True)
class Reading:
    """What one mark says. The finder gives these for signs and words."""

    text: str
    confidence: float
    box: Box
    runner_up: str = ""
    doubt: str = ""  # a reason not to trust it, however high the confidence


@dataclass(frozen=True, kw_only=True)
class Digit(Reading):
    """What the model reads: one digit or, for a model of other things, the whole picture."""

    probabilities: np.ndarray = field(repr=False)  # [classes]
    image: np.ndarray = field(repr=False)  # what the network saw: [height, width, channels]

    def likeliest(self) -> np.ndarray:
        """The numbers of the ten likeliest classes, in the classes' own order."""
        return np.sort(np.argsort(-self.probabilities)[:10])


@dataclass(frozen=True, repr=False, eq=False)
class Answer:
    """A number is made of characters, a line of numbers, and a page of lines."""

    parts: Sequence[Any]  # Readings or Answers
    separator: str  # between the parts' texts: nothing, a space, or a new line
    own_doubt: str = ""  # besides any that its parts have

    @property
    def text(self) -> str:
        return self.separator.join(part.text for part in self.parts)

    @property
    def confidence(self) -> float:
        return math.prod(part.confidence for part in self.parts)

    @property
    def doubt(self) -> str:
        """The first reason not to trust it, or an empty text."""
        doubts = [self.own_doubt, *(part.doubt for part in self.parts)]
        return next(filter(None, doubts), "")

    @property
    def plausible(self) -> bool:
        return not self.doubt

    @property
    def sure(self) -> bool:
        return self.plausible and all(line.confidence >= SURE for line in self.lines)

    @property
    def lines(self) -> list["Answer"]:
        return list(self.parts) if self.separator == "\n" else [self]

    @property
    def runner_up(self) -> str:
        """The text, with the second choice for its least certain character."""
        weakest = min(self.parts, key=lambda part: part.confidence)
        texts = [part.runner_up if part is weakest else part.text for part in self.parts]
        return self.separator.join(texts)

    @property
    def box(self) -> Box:
        lefts, tops, rights, bottoms = zip(*(part.box for part in self.parts), strict=True)
        return min(lefts), min(tops), max(rights), max(bottoms)

    @property
    def digits(self) -> list[Digit]:
        """All that the model read, in reading order."""
        digits = []
        for part in self.parts:
            if isinstance(part, Answer):
                digits += part.digits
            elif isinstance(part, Digit):
                digits.append(part)
        return digits

    def __repr__(self) -> str:
        return f"{self.text!r} {self.verdict}"

    @property
    def verdict(self) -> str:
        """The words that follow the text."""
        if len(self.lines) > 1:
            unsure = sum(not line.sure for line in self.lines)
            count = f"not sure of {unsure} of its {len(self.lines)} lines"
            return "sure of every line" if self.sure else f"{count}: {self.doubt}".rstrip(": ")
        reason = self.doubt or f"could be {self.runner_up}"
        return f"({percent(self.confidence)})" + ("" if self.sure else f", not sure: {reason}")

    def doubted(self, doubt: str) -> "Answer":
        """The doubt goes on every line and every number, so that no output can lose it."""
        if not doubt:
            return self
        parts = [part.doubted(doubt) if isinstance(part, Answer) else part for part in self.parts]
        return Answer(parts, self.separator, self.doubt or doubt)

    def as_json(self) -> dict[str, Any]:
        def fields(of: object, *more: str) -> dict[str, Any]:
            names = "text", "confidence", "runner_up", "box", *more
            return {name: getattr(of, name) for name in names}

        judgement = "sure", "plausible", "doubt", "verdict"
        lines = [fields(line, *judgement) for line in self.lines]
        return fields(self, *judgement) | {"lines": lines, "digits": list(map(fields, self.digits))}


def most_likely(
    probabilities: np.ndarray, classes: tuple[str, ...], image: np.ndarray, box: Box
) -> Digit:
    best, second = np.argsort(-probabilities, kind="stable")[:2]
    text, confidence, runner_up = classes[best], float(probabilities[best]), classes[second]
    return Digit(text, confidence, box, runner_up, probabilities=probabilities, image=image)


def alone(digit: Digit, doubt: str = "") -> Answer:
    """A page of one line, of one number, of one digit."""
    return Answer([Answer([Answer([replace(digit, doubt=doubt)], "")], " ")], "\n")


def percent(chance: float) -> str:
    """Rounded down, so that there is never a false 100%."""
    return f"{min(int(chance * 1000), 999) / 10:.1f}%"

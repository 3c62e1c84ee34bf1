"""Scoring a model on labelled data."""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES
from mnist_cnn.reading.answers import Prediction

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

NO_ANSWER = "(none)"
SHOWN_DIGITS = 8
WORST = 24  # mistakes kept for the figure


class Mistake(NamedTuple):
    confidence: float
    truth: str
    answer: str
    image: np.ndarray


@dataclass
class Score:
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # (truth, answer)
    worst: list[Mistake] = field(default_factory=list)  # the most confident first
    unreadable: dict[str, str] = field(default_factory=dict)  # file: cause. These are mistakes
    misread: dict[str, tuple[str, str]] = field(default_factory=dict)  # file: truth, answer
    characters: "Score | None" = None  # for numbers and pages, the same for each character
    skipped: list[str] = field(default_factory=list)  # files that are not pictures

    def add(self, truth: str, answer: str, confidence: float, image: np.ndarray) -> None:
        self.confusion[truth, answer] += 1
        if answer != truth:
            mistakes = [*self.worst, Mistake(confidence, truth, answer, image)]
            self.worst = sorted(mistakes, key=lambda mistake: -mistake.confidence)[:WORST]

    @property
    def count(self) -> int:
        return self.confusion.total()

    @property
    def accuracy(self) -> float:
        return (
            sum(n for (truth, answer), n in self.confusion.items() if truth == answer) / self.count
        )

    def per_class(self) -> dict[str, dict[str, float | None]]:
        """Recall: how many of a class were found. Precision: how often that answer was right."""
        truths: Counter[str] = Counter()
        answers: Counter[str] = Counter()
        for (truth, answer), count in sorted(self.confusion.items()):
            truths[truth] += count
            answers[answer] += count
        result = {}
        for name, count in truths.items():
            right = self.confusion[name, name]
            precision = right / answers[name] if answers[name] else None
            result[name] = {
                "count": count,
                "accuracy": right / count,
                "precision": precision,
                "recall": right / count,
            }
        return result


def score_examples(predictor: "Predictor", examples: Examples) -> Score:
    score, names = Score(), predictor.design.classes
    rows = predictor.probabilities(examples.images)
    for at, row in enumerate(rows):
        truth, answer = examples.classes[examples.labels[at]], names[row.argmax()]
        score.add(truth, answer, float(row.max()), examples.images[at])
        if answer != truth and examples.files is not None:
            score.misread[str(examples.files[at])] = truth, answer
    return score


def score_own_test(predictor: "Predictor", test: Examples) -> Score:
    """Format 1 did not note which pictures it held out. A better score than then betrays a leak."""
    score, record = score_examples(predictor, test), predictor.checkpoint.record
    is_unnoted = record.data and record.held_out is None and record.test_accuracy is not None
    if is_unnoted and score.accuracy > (record.test_accuracy or 0) + 0.002:
        raise InputError(
            f"{record.data} has changed, so this model's test part is no longer known;"
            " evaluate it on pictures that it has not seen, with `data`"
        )
    return score


def score_files(predictor: "Predictor", files: list[tuple[str, Path]]) -> Score:
    """Each file is read just as `predict` reads it."""
    has_numbers = predictor.design.digits and any(
        t not in predictor.design.classes for t, _ in files
    )
    score = Score(characters=Score() if has_numbers else None)
    results = predictor.predict_many(file for _, file in files)
    for (truth, file), result in zip(files, results, strict=True):
        if isinstance(result, InputError) and file.suffix.lower() not in SUFFIXES:
            score.skipped.append(f"{file}: {result}")
            continue
        if isinstance(result, InputError):
            score.unreadable[str(file)] = str(result)
            score.confusion[truth, NO_ANSWER] += 1
        else:
            answer = like_label(result.text, truth) if predictor.design.digits else result.text
            images = [digit.image for digit in result.digits[:SHOWN_DIGITS]]
            image = np.hstack(images or [np.zeros(predictor.design.shape)])
            score.add(truth, answer, result.confidence, image)
            if answer != truth:
                score.misread[str(file)] = truth, result.text
        if score.characters:
            _add_characters(score.characters, truth, result)
    return score


def _add_characters(score: Score, truth: str, result: Prediction | InputError) -> None:
    text, digits = (
        (result.text, iter(result.digits)) if isinstance(result, Prediction) else ("", iter([]))
    )
    for wanted, read in aligned(truth, text):
        if read.isdigit() and (digit := next(digits, None)):
            score.add(wanted, read, digit.confidence, digit.image)
        else:
            score.confusion[wanted, read] += 1


def like_label(text: str, label: str) -> str:
    """Spaces count only if the label has some, and a comma is as good as a point."""
    if " " not in label:
        text = text.replace(" ", "")
    return label if text.replace(",", ".") == label.replace(",", ".") else text


def aligned(truth: str, answer: str) -> list[tuple[str, str]]:
    """Each character of the truth, with the one that was read in its place."""
    first, second = ("".join(text.split()).replace(",", ".") for text in (truth, answer))
    pairs: list[tuple[str, str]] = []
    for _, a, b, c, d in SequenceMatcher(None, first, second, autojunk=False).get_opcodes():
        pairs += zip_longest(first[a:b], second[c:d], fillvalue=NO_ANSWER)
    return pairs

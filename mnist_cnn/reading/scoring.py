"""Scoring a model on labelled data."""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path

import numpy as np

from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES
from mnist_cnn.reading.answers import Answer
from mnist_cnn.reading.predictor import Predictor

NO_ANSWER = "(none)"
SHOWN_DIGITS = 8
WORST = 24  # mistakes kept for the figure


@dataclass
class Score:
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # (truth, answer)
    worst: list[tuple[float, str, str, np.ndarray]] = field(default_factory=list)  # surest first
    unreadable: list[dict[str, str]] = field(default_factory=list)  # these count as mistakes
    misread: list[dict[str, str]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # files that are not pictures
    characters: "Score | None" = None  # for numbers and pages, the same for each character

    def add(self, confidence: float, truth: str, answer: str, image: np.ndarray | None) -> None:
        self.confusion[truth, answer] += 1
        if answer != truth and image is not None:
            self.worst.append((confidence, truth, answer, image))
            self.worst = sorted(self.worst, key=lambda mistake: -mistake[0])[:WORST]

    @property
    def count(self) -> int:
        return self.confusion.total()

    @property
    def accuracy(self) -> float:
        right = sum(count for (truth, answer), count in self.confusion.items() if truth == answer)
        return right / self.count

    def per_class(self) -> dict[str, dict[str, float | None]]:
        """Recall: how many of a class were found. Precision: how often that answer was right."""
        truths = Counter(truth for truth, _ in self.confusion.elements())
        answers = Counter(answer for _, answer in self.confusion.elements())
        result = {}
        for name, count in sorted(truths.items()):
            recall = self.confusion[name, name] / count
            precision = self.confusion[name, name] / answers[name] if answers[name] else None
            result[name] = dict(count=count, accuracy=recall, precision=precision, recall=recall)
        return result


def score_examples(predictor: Predictor, examples: Examples) -> Score:
    score, names = Score(), predictor.design.classes
    for at, probabilities in enumerate(predictor.probabilities(examples.images)):
        truth, answer = examples.classes[examples.labels[at]], names[probabilities.argmax()]
        score.add(float(probabilities.max()), truth, answer, examples.images[at])
        if answer != truth and examples.files is not None:
            score.misread.append({"file": str(examples.files[at]), "label": truth, "text": answer})
    return score


def score_own_test(predictor: Predictor, test: Examples) -> Score:
    """Format 1 did not note which pictures it held out. A better score than then betrays a leak."""
    score, record = score_examples(predictor, test), predictor.record
    has_improved = score.accuracy > (record.test_accuracy or 1) + 0.002
    if record.data and record.held_out is None and has_improved:
        cure = "evaluate it on pictures that it has not seen, with `data`"
        raise InputError(f"{record.data} has changed, so the model's test part is unknown; {cure}")
    return score


def score_files(predictor: Predictor, labels: dict[Path, str]) -> Score:
    """Each file is read just as `predict` reads it."""
    design = predictor.design
    has_numbers = design.digits and any(truth not in design.classes for truth in labels.values())
    score = Score(characters=Score() if has_numbers else None)
    results = predictor.predict_many(labels)
    for (file, truth), result in zip(labels.items(), results, strict=True):
        if isinstance(result, Answer):
            answer = like_label(result.text, truth) if design.digits else result.text
            images = [digit.image for digit in result.digits[:SHOWN_DIGITS]]
            score.add(result.confidence, truth, answer, np.hstack(images) if images else None)
            if answer != truth:
                score.misread.append({"file": str(file), "label": truth, "text": result.text})
        elif file.suffix.lower() in SUFFIXES:
            score.unreadable.append({"file": str(file), "error": str(result)})
            score.add(0, truth, NO_ANSWER, None)
        else:
            score.skipped.append(f"{file}: {result}")
            continue
        if score.characters:
            digits = iter(getattr(result, "digits", []))
            for wanted, read in aligned(truth, getattr(result, "text", "")):
                if read.isdigit() and (digit := next(digits, None)):
                    score.characters.add(digit.confidence, wanted, read, digit.image)
                else:
                    score.characters.add(0, wanted, read, None)
    return score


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

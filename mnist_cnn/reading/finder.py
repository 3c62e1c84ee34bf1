"""Finding the digits on a page, by asking a network that can doubt about every candidate."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from mnist_cnn.handwriting import odds
from mnist_cnn.handwriting.candidates import Candidate, Pieces, propose
from mnist_cnn.handwriting.lines import Line
from mnist_cnn.handwriting.marks import Mark
from mnist_cnn.handwriting.prepare import Page
from mnist_cnn.handwriting.splitting import cut_along_seams, cut_straight
from mnist_cnn.handwriting.views import View
from mnist_cnn.reading.choosing import Choice, Reading, best_readings, best_two

Judge = Callable[[np.ndarray], np.ndarray]  # images → probabilities of the ten digits

CLEARLY_A_DIGIT = 0.93  # such a mark is not cut up, which saves most of the work
NARROWEST, TALLEST = 0.5, 2.5  # in digit heights, for a mark that is worth cutting
PATIENCE = 25  # so many heights of ink that stays unclear end the cutting: it may be a carpet
STRICTNESS = 3  # calibration makes a half-hearted answer look better than it is; this undoes that
NO_DIGIT = 0.01  # the least chance: ink may be something else altogether


def like_a_digit(row: np.ndarray) -> float:
    """A sloppy digit leaves two choices. A non-digit spreads its probability over all ten."""
    return float(np.sort(row)[-2:].sum())


@dataclass(eq=False)
class Attempt:
    """One line of one view, and what the network has made of it so far."""

    view: View
    line: Line
    candidates: list[Candidate] = field(default_factory=list)
    images: dict[Pieces, np.ndarray] = field(default_factory=dict)
    rows: dict[Pieces, np.ndarray] = field(default_factory=dict)  # their probabilities
    readings: list[Reading] = field(default_factory=list)

    def propose(self, cut_up: dict[Mark, list[Mark]]) -> "Attempt":
        self.candidates = propose(self.line, cut_up)
        for candidate in self.candidates:
            if candidate.sign is None and candidate.pieces not in self.images:
                self.images[candidate.pieces] = self.view.image(candidate.mark)
        return self

    def choose(self) -> None:
        choices = [self._choice(candidate) for candidate in self.candidates]
        self.readings = best_two(self.readings + best_readings(choices))

    def digits(self) -> list[Candidate]:
        chosen = (choice.candidate for choice in self.readings[0].choices)
        return [candidate for candidate in chosen if candidate.sign is None]

    def digit_rows(self) -> list[np.ndarray]:
        return [self.rows[digit.pieces] for digit in self.digits()]

    def digit_images(self) -> list[np.ndarray]:
        return [self.images[digit.pieces] for digit in self.digits()]

    def evidence(self) -> float:
        """How much better its best reading scores than reading nothing there at all."""
        marks = self.line.marks
        nothing = sum(math.log(odds.as_nothing(mark, self.view.height)) for mark in marks)
        return self.readings[0].score - nothing

    def doubtful_marks(self) -> list[Mark]:
        """Those that were not read as clear digits, and might hold several."""
        doubtful: set[Mark] = set()
        for candidate, text, _ in self.readings[0].choices:
            if not text or (candidate.sign is None and not self._is_one_digit(candidate)):
                doubtful.update(candidate.made_of)
        return [
            mark
            for mark in self.line.tall
            if mark in doubtful
            and self.widths([mark]) > NARROWEST
            and mark.height < TALLEST * self.line.height
        ]

    def _is_one_digit(self, candidate: Candidate) -> bool:
        """A narrow mark that is a 4 or a 9 is still one digit."""
        row, mark = self.rows[candidate.pieces], candidate.mark
        return (like_a_digit(row) if mark.width < mark.height else row.max()) > CLEARLY_A_DIGIT

    def widths(self, marks: list[Mark]) -> float:
        return sum(mark.width for mark in marks) / self.line.height

    def _choice(self, candidate: Candidate) -> Choice:
        if candidate.sign is not None:
            return Choice(candidate, candidate.sign, math.log(candidate.odds))
        row = self.rows[candidate.pieces]
        digit = int(row.argmax())
        chance = candidate.odds * max(like_a_digit(row) ** STRICTNESS * row[digit], NO_DIGIT)
        if digit == 1:
            chance *= odds.as_one(candidate.mark, self.line, candidate.is_whole)
        return Choice(candidate, str(digit), math.log(chance))


def first_attempts(page: Page) -> list[Attempt]:
    return [Attempt(view, line).propose({}) for view in page.views for line in view.lines]


def find_digits(pages: list[list[Attempt]], judge: Judge) -> None:
    """Judge the marks as they are. Then cut up those that were no clear digits, and judge again."""
    _judge([attempt for attempts in pages for attempt in attempts], judge)
    for attempts in pages:
        patience: float = PATIENCE
        for attempt in attempts:
            if not attempt.view.is_one_digit:
                _cut_up(attempt, patience, judge)
            clear = sum(row.max() > CLEARLY_A_DIGIT for row in attempt.digit_rows())
            patience = min(
                patience + clear / 2 - attempt.widths(attempt.doubtful_marks()), PATIENCE
            )


def _cut_up(attempt: Attempt, patience: float, judge: Judge) -> None:
    for cut in (cut_along_seams, cut_straight):
        marks = attempt.doubtful_marks()
        while marks and attempt.widths(marks) > patience:
            marks.pop()
        if marks:
            _judge([attempt.propose({m: cut(m, attempt.line.height) for m in marks})], judge)


def rank_views(attempts: list[Attempt]) -> list[tuple[float, list[Attempt]]]:
    """Each view's score and its lines, the best first."""
    ranked = []
    for view in dict.fromkeys(attempt.view for attempt in attempts):
        own = [attempt for attempt in attempts if attempt.view is view]
        score = math.log(view.odds) + sum(attempt.readings[0].score for attempt in own)
        score += sum(math.log(odds.as_nothing(mark, view.height)) for mark in view.strays)
        has_digits = any(attempt.digit_rows() for attempt in own)
        ranked.append((score if has_digits else -math.inf, own))
    return sorted(ranked, key=lambda pair: -pair[0])


def _judge(attempts: list[Attempt], judge: Judge) -> None:
    new = [(a, pieces) for a in attempts for pieces in a.images if pieces not in a.rows]
    if new:
        rows = judge(np.array([attempt.images[pieces] for attempt, pieces in new]))
        for (attempt, pieces), row in zip(new, rows, strict=True):
            attempt.rows[pieces] = row
    for attempt in attempts:
        attempt.choose()

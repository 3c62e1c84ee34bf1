"""Choosing among a line's candidates, by dynamic programming (the Viterbi algorithm).

A reading is a row of candidates that uses every piece of ink once. Its score is the product of
their probabilities, or rather the sum of the logarithms, which cannot underflow.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from mnist_cnn.handwriting.candidates import Candidate

NONSENSE = re.compile(r"([.,][.,-]|--)$")


class Choice(NamedTuple):
    candidate: Candidate
    text: str
    score: float


class Reading(NamedTuple):
    score: float
    text: str
    choices: tuple[Choice, ...]


def best_readings(choices: list[Choice]) -> list[Reading]:
    """The best reading, and the best one that says something else, if there is one.

    However a reading goes on after some piece, only the best ways to get there can win.
    """
    ending_at = defaultdict(list)
    for choice in choices:
        ending_at[choice.candidate.end].append(choice)

    best = {0: [Reading(0.0, "", ())]}
    for end in sorted(ending_at):
        longer = [
            Reading(before.score + last.score, before.text + last.text, (*before.choices, last))
            for last in ending_at[end]
            for before in best[last.candidate.start]
        ]
        best[end] = best_two([reading for reading in longer if not NONSENSE.search(reading.text)])
    return best[max(best)]


def best_two(readings: list[Reading]) -> list[Reading]:
    first, *others = sorted(readings, key=lambda reading: -reading.score)
    return [first, *[other for other in others if other.text != first.text][:1]]

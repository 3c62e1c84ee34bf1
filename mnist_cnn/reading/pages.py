"""From the characters that were found to an answer, with every reason for doubting it."""

import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.decoding import LIKELY, Detection
from mnist_cnn.finder.labels import LETTER, SIGNS, SMALL_SIGNS, SYMBOL
from mnist_cnn.finder.search import Search
from mnist_cnn.pictures import Box
from mnist_cnn.reading import answers, lines
from mnist_cnn.reading.answers import Answer, Reading
from mnist_cnn.reading.characters import cut_out, with_second_opinion
from mnist_cnn.reading.columns import find_cells
from mnist_cnn.storage.record import Record

WORD, FOR_THE_MODEL = "?", "#"  # besides the signs, what a character may stand for
SMALLEST_DIGIT = 7  # pixels in the user's picture
CLEAR_SLASH = 0.7
EDGE = 0.06  # of the picture's width
WORTH_A_DOUBT = 0.25  # how likely a character elsewhere on the page must be
# In digit heights:
WIDEST_STEP = 2.2  # from one digit to the next, within a table's cell
WITHIN_REACH = 1.3  # what may be a character this near a number may be part of it
FAR_OFF = 0.8


class NothingFound(InputError):
    """The finder saw no character at all."""


class Page:
    """Feed `images` to a model, and give its probabilities to `read` or to `read_table`."""

    def __init__(self, found: Search, record: Record) -> None:
        self.record, self.size = record, found.picture.size
        self.doubt = answers.UNREAD if found.has_unread_writing else ""
        if not (likely := [one for one in found.characters if one.presence > LIKELY]):
            raise NothingFound("no digits found" if found.characters else "no ink found")
        if all(one.label in SMALL_SIGNS for one in likely):
            raise InputError("no digits found")
        tilt = lines.find_tilt(likely)
        x, y = found.dividers().T
        self.dividers = lines.upright(x, y, tilt).T
        for one in found.characters:
            one.x, one.y = lines.upright(one.x, one.y, tilt)

        self.lines = lines.find_lines(likely)
        self.meanings = {one: text for line in self.lines for one, text in self._meanings(line)}
        self.lines = [[one for one in line if self.meanings.get(one)] for line in self.lines]
        full_stops = {one for one in likely if one.label in ".,"}  # a stray one changes nothing
        settled = full_stops | set(self.meanings)
        self.unread = [one for one in found.characters if one not in settled]
        self.digits = [one for one, text in self.meanings.items() if text == FOR_THE_MODEL]
        self.images = [cut_out(one, tilt) for one in self.digits]

    def read(self, probabilities: np.ndarray) -> Answer:
        parts = self._parts(probabilities)
        page = Answer([self._line(line, parts) for line in self.lines], "\n")
        return page.doubted(answers.UNREAD if self._unread_elsewhere() else self.doubt)

    def read_table(self, probabilities: np.ndarray) -> list[list[Answer | None]]:
        """Unread ink in an empty cell is given as a word. Elsewhere, it doubts every cell."""
        self.unread = [one for one in self.unread if not self._is_ruling(one)]
        for unread in self._unread_elsewhere():
            distances = [abs(np.median([one.y for one in row]) - unread.y) for row in self.lines]
            if min(distances) < (row := self.lines[np.argmin(distances)])[0].size:
                self.meanings[unread] = WORD
                bisect.insort(row, unread, key=lambda one: one.x)
            else:
                self.doubt = self.doubt or answers.UNREAD
        parts = self._parts(probabilities)
        letters = {one for one, text in self.meanings.items() if text == WORD}
        return [
            [self._line(cell, parts, True).doubted(self.doubt) if cell else None for cell in row]
            for row in find_cells(self.lines, self.dividers, letters)
        ]

    def _meanings(self, line: list[Detection]) -> Iterator[tuple[Detection, str]]:
        """What each character stands for, by its neighbours. A sign out of place is left out."""
        classes = self.record.design.classes
        knows_letters = any(len(name) == 1 and name.isalpha() for name in classes)
        labels = ["", *(one.label for one in line), ""]
        for before, one, after in zip(labels, line, labels[2:], strict=False):
            starts_a_number = after not in ("", LETTER, *SIGNS) and (before or one.label in ".,-")
            if one.label == LETTER and LETTER in (before, after) and not knows_letters:
                yield one, WORD
            elif one.label == "/":  # if it is not clearly between two numbers, it may be a 1
                is_clear = starts_a_number and one.chances["/"] > CLEAR_SLASH
                yield one, "/" if is_clear else FOR_THE_MODEL
            elif one.label not in SIGNS:
                yield one, FOR_THE_MODEL
            elif before == LETTER and one.label != "-":
                yield one, ""  # it belongs to the word
            elif starts_a_number or one.label + after in ("-.", "-,"):
                yield one, one.label

    def _parts(self, probabilities: np.ndarray) -> dict[Detection, Reading]:
        parts = {}
        for one, text in self.meanings.items():
            if text == WORD:
                parts[one] = Reading(WORD, 1.0, self._box(one), WORD, answers.WORDS)
            elif text in tuple(SIGNS):
                chance = sum(one.chances[sign] for sign in (".," if text in ".," else text))
                parts[one] = Reading(text, one.presence * chance, self._box(one))
        for one, image, own in zip(self.digits, self.images, probabilities, strict=True):
            digit = answers.most_likely(own, self.record.design.classes, image, self._box(one))
            parts[one] = with_second_opinion(digit, one, self.record)
            if one.size < SMALLEST_DIGIT:
                parts[one] = replace(parts[one], doubt=answers.TOO_SMALL)
        return parts

    def _line(
        self, line: list[Detection], parts: dict[Detection, Reading], is_cell: bool = False
    ) -> Answer:
        numbers = []
        for characters in self._split(line, is_cell):
            number = Answer([parts[one] for one in characters], "")
            if self.meanings[characters[0]] == WORD:  # however many letters it has
                number = Answer([replace(parts[characters[0]], box=number.box)], "")
            numbers.append(number.doubted(self._doubt_about(characters)))
        return Answer(numbers, " ")

    def _split(self, line: list[Detection], is_cell: bool) -> Iterator[list[Detection]]:
        """A line's numbers, and its runs of words."""
        for is_words, group in groupby(line, lambda one: self.meanings[one] == WORD):
            run = list(group)
            if is_words:
                breaks = lines.find_dividers(run, self.dividers)
            elif is_cell:  # its digits may be spread out, but it is one number
                breaks = [b.x - a.x > WIDEST_STEP * a.size for a, b in pairwise(run)]
            else:
                breaks = lines.find_spaces(run, lines.find_dividers(run, self.dividers))
            for start, end in pairwise([0, *np.flatnonzero(breaks) + 1, len(run)]):
                yield run[start:end]

    def _doubt_about(self, number: list[Detection]) -> str:
        last = number[-1]
        # The finder sees only the writing, so it cannot know that a 1 is a scroll bar at the edge.
        is_far_off = len(number) > 1 and last.box[0] - number[-2].box[2] > FAR_OFF * last.size
        if last.label == "1" and is_far_off and last.x > (1 - EDGE) * self.size[0]:
            return answers.NOT_A_DIGIT
        for unread in self.unread:
            if _is_near(unread, number) and (unread.label not in ".," or unread.x < last.x):
                return answers.POINT if unread.label in ".," else answers.UNREAD
        return ""

    def _unread_elsewhere(self) -> list[Detection]:
        not_points = [one for one in self.unread if one.label not in ".,"]
        likely = [one for one in not_points if one.presence > WORTH_A_DOUBT]
        return [one for one in likely if not any(_is_near(one, line) for line in self.lines)]

    def _is_ruling(self, unread: Detection) -> bool:
        """On a page, a flat stroke between lines may be a fraction bar. In a table it is not."""
        nearest = min(self.meanings, key=lambda one: abs(one.y - unread.y))
        is_flat = unread.height < unread.size / 2
        return unread.label == SYMBOL and is_flat and abs(nearest.y - unread.y) > nearest.size / 2

    def _box(self, character: Detection) -> Box:
        left, top, right, bottom = character.box.clip(0, 2 * self.size).round().astype(int).tolist()
        return left, top, right, bottom


def _is_near(unread: Detection, characters: list[Detection]) -> bool:
    nearest = min(characters, key=lambda one: abs(one.x - unread.x))
    distance = max(abs(nearest.x - unread.x), 2 * abs(nearest.y - unread.y))
    return distance <= WITHIN_REACH * nearest.size

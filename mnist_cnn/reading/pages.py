"""From the characters that were found to an answer, with every reason for doubting it."""

import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.decoding import LIKELY, Found
from mnist_cnn.finder.labels import LETTER, SIGNS, SMALL_SIGNS, SYMBOL
from mnist_cnn.finder.search import Findings
from mnist_cnn.pictures import Box
from mnist_cnn.reading import answers, lines
from mnist_cnn.reading.answers import Digit, Line, Prediction, Sign
from mnist_cnn.reading.characters import cut_out, with_second_opinion
from mnist_cnn.reading.columns import find_cells
from mnist_cnn.storage.record import Record

Parts = dict[Found, Digit | Sign]
WORDS = "?"
SMALLEST_DIGIT = 7  # pixels in the user's picture
CLEAR_SLASH = 0.7
EDGE = 0.06  # of the picture's width
WORTH_A_DOUBT = 0.25  # how likely a character elsewhere on the page must be
WIDEST_STEP = 2.2  # digit heights from one digit to the next, within a table's cell
WITHIN_REACH = 1.3  # digit heights. What may be a character this near a number may be part of it


class NothingFound(InputError):
    """The finder saw no character at all."""


class Page:
    """Feed `images` to a model, and give its probabilities to `read`."""

    def __init__(self, findings: Findings, record: Record, size: tuple[int, int]) -> None:
        self.record, self.size = record, size
        self.doubt = answers.UNREAD if findings.has_unread_writing else ""
        self.tilt = lines.find_tilt([one for one in findings.characters if one.presence > LIKELY])
        self.dividers = lines.upright(findings.dividers[:, 0], findings.dividers[:, 1], self.tilt).T
        characters: list[Found] = []
        self.maybes: list[Found] = []  # what may be there
        for one in findings.characters:
            x, y = lines.upright(one.x, one.y, self.tilt)
            (characters if one.presence > LIKELY else self.maybes).append(replace(one, x=x, y=y))

        classes = record.design.classes
        self.knows_letters = any(len(name) == 1 and name.isalpha() for name in classes)
        if not characters:
            raise NothingFound("no digits found" if findings.characters else "no ink found")
        if all(one.label in SMALL_SIGNS for one in characters):
            raise InputError("no digits found")
        self.lines = lines.find_lines(characters)
        placed = {one for line in self.lines for one in line}
        self.maybes += [one for one in characters if one not in placed and one.label not in ".,"]
        self.roles = {one: role for line in self.lines for one, role in self._roles(line)}
        self.lines = [[one for one in line if self.roles[one] != ""] for line in self.lines]
        self.to_read = [one for one, role in self.roles.items() if role is None]
        self.images = [cut_out(one, self.tilt) for one in self.to_read]

    def read(self, probabilities: np.ndarray) -> Prediction:
        parts, unplaced = self._parts(probabilities), set(self.maybes)
        read = [self._line(line, parts, unplaced) for line in self.lines]
        is_unread = any(map(_is_worth_a_doubt, unplaced))
        return answers.of_lines(read, self.doubt or (answers.UNREAD if is_unread else ""))

    def read_table(self, probabilities: np.ndarray) -> list[list[Line | None]]:
        """What may be writing in an empty cell is given as words. Elsewhere, it doubts them all."""
        self.maybes = [maybe for maybe in self.maybes if not self._is_between_rows(maybe)]
        parts, unplaced = self._parts(probabilities), set(self.maybes)
        for line in self.lines:
            self._line(line, parts, unplaced)
        rows, doubt = [list(line) for line in self.lines], self.doubt
        for maybe in filter(_is_worth_a_doubt, unplaced):
            row = min(rows, key=lambda row: abs(np.median([one.y for one in row]) - maybe.y))
            if abs(np.median([one.y for one in row]) - maybe.y) < row[0].size:
                self.roles[maybe], parts[maybe] = WORDS, self._sign(maybe, WORDS)
                bisect.insort(row, maybe, key=lambda one: one.x)
            else:
                doubt = answers.UNREAD
        letters = {one for one, role in self.roles.items() if role == WORDS}
        return [
            [self._line(cell, parts, set(), True).doubted(doubt) if cell else None for cell in row]
            for row in find_cells(rows, self.dividers, letters)
        ]

    def _parts(self, probabilities: np.ndarray) -> Parts:
        parts: Parts = {one: self._sign(one, role) for one, role in self.roles.items() if role}
        for one, image, row in zip(self.to_read, self.images, probabilities, strict=True):
            digit = answers.of_probabilities(row, self.record.design.classes, image, self._box(one))
            digit = with_second_opinion(digit, one, self.record)
            parts[one] = (
                replace(digit, doubt=answers.TOO_SMALL) if one.size < SMALLEST_DIGIT else digit
            )
        return parts

    def _line(
        self, line: list[Found], parts: Parts, unplaced: set[Found], is_cell: bool = False
    ) -> Line:
        numbers = [self._number(piece, parts, unplaced) for piece in self._pieces(line, is_cell)]
        return answers.of_numbers(numbers)

    def _roles(self, line: list[Found]) -> Iterator[tuple[Found, str | None]]:
        """For each character: a sign, WORDS, nothing at all, or None if the model must read it."""
        labels = ["", *(one.label for one in line), ""]
        for at, one in enumerate(line):
            before, after = labels[at], labels[at + 2]
            is_followed = after not in ("", LETTER, *SIGNS)
            if LETTER in (before, after) and one.label == LETTER and not self.knows_letters:
                yield one, WORDS
            elif one.label == "/":  # if it is not clearly between two numbers, it may be a 1
                yield (
                    one,
                    "/" if before and is_followed and one.chances["/"] > CLEAR_SLASH else None,
                )
            elif one.label not in SIGNS:
                yield one, None
            elif before == LETTER and one.label != "-":
                yield one, ""  # it belongs to the word
            elif (is_followed and (before or one.label != ":")) or one.label + after in (
                "-.",
                "-,",
            ):
                yield one, one.label
            else:
                yield one, ""
                if one.label not in ".,":  # but a full stop after a number changes nothing
                    self.maybes.append(one)

    def _sign(self, character: Found, text: str) -> Sign:
        if text == WORDS:
            return Sign(WORDS, 1.0, self._box(character), answers.WORDS)
        alike = ".," if text in ".," else text
        chance = character.presence * sum(character.chances[sign] for sign in alike)
        return Sign(text, chance, self._box(character))

    def _pieces(self, line: list[Found], is_cell: bool) -> Iterator[list[Found]]:
        """A line's numbers, and its runs of words."""
        is_divided = lines.find_dividers(line, self.dividers)
        for is_words, group in groupby(range(len(line)), lambda at: self.roles[line[at]] == WORDS):
            places = list(group)
            run, divided = line[places[0] : places[-1] + 1], is_divided[places[0] : places[-1]]
            if is_words:
                breaks = divided
            elif is_cell:  # its digits may be spread out, but it is one number
                breaks = [b.x - a.x > WIDEST_STEP * a.size for a, b in pairwise(run)]
            else:
                breaks = lines.find_spaces(run, divided)
            piece = run[:1]
            for one, is_break in zip(run[1:], breaks, strict=True):
                if is_break:
                    yield piece
                    piece = []
                piece.append(one)
            yield piece

    def _number(self, characters: list[Found], parts: Parts, unplaced: set[Found]) -> Line:
        number = answers.of_parts([parts[one] for one in characters])
        first, last = characters[0], characters[-1]
        if self.roles[first] == WORDS:
            number = replace(number, text=WORDS, runner_up=WORDS)
        if len(characters) > 1 and self._is_scroll_bar(last, characters[-2]):
            number = number.doubted(answers.NOT_A_DIGIT)
        for maybe in self.maybes:
            nearest = min(characters, key=lambda one: abs(one.x - maybe.x))
            if (
                max(abs(nearest.x - maybe.x), 2 * abs(nearest.y - maybe.y))
                > WITHIN_REACH * nearest.size
            ):
                continue
            unplaced.discard(maybe)
            if maybe.label not in ".,":
                number = number.doubted(answers.UNREAD)
            elif maybe.x < last.x:
                number = number.doubted(answers.POINT)
        return number

    def _is_between_rows(self, maybe: Found) -> bool:
        """On a page, a flat stroke there may be a fraction bar. In a table it is a ruled line."""
        nearest = min(self.roles, key=lambda one: abs(one.y - maybe.y))
        is_flat = maybe.box[3] - maybe.box[1] < maybe.size / 2
        return maybe.label == SYMBOL and is_flat and abs(nearest.y - maybe.y) > nearest.size / 2

    def _is_scroll_bar(self, one: Found, before: Found) -> bool:
        """The finder sees only the writing, and cannot know that a stroke is at the edge."""
        is_far_off = one.box[0] - before.box[2] > 0.8 * one.size
        return one.label == "1" and is_far_off and one.x > (1 - EDGE) * self.size[0]

    def _box(self, character: Found) -> Box:
        left, top, right, bottom = character.box.clip(0, 2 * self.size).round().astype(int).tolist()
        return left, top, right, bottom


def _is_worth_a_doubt(maybe: Found) -> bool:
    return maybe.label not in ".," and maybe.presence > WORTH_A_DOUBT

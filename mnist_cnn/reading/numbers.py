"""Putting the readings of single characters together, as numbers, lines and a whole answer."""

from dataclasses import replace
from itertools import groupby, pairwise

from mnist_cnn.finder.characters import Character
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Answer, Reading
from mnist_cnn.reading.doubts import doubt_about, raised_digits, unread_elsewhere
from mnist_cnn.reading.lines import Line
from mnist_cnn.reading.pages import Page
from mnist_cnn.reading.roles import Role
from mnist_cnn.reading.spaces import Gap, find_dividers, find_gaps

Readings = dict[Character, Reading]
WIDEST_STEP = 2.2  # digit heights from one digit to the next, within a table's cell


def read_page(page: Page, readings: Readings) -> Answer:
    raised = raised_digits(page)
    lines = [read_line(line, page, readings, raised) for line in page.lines]
    answer = Answer(lines, "\n")
    return answer.doubted(answers.UNREAD) if unread_elsewhere(page) else answer


def read_line(
    line: Line, page: Page, readings: Readings, raised: set[Character], is_cell: bool = False
) -> Answer:
    """Its numbers and its runs of words, with spaces between them."""
    parts = []
    for are_words, group in groupby(line, lambda character: page.roles[character] == Role.WORD):
        run = list(group)
        gaps = _gaps_in(run, page, are_words, is_cell)
        is_unclear = Gap.PERHAPS_NONE in gaps or Gap.PERHAPS_SPACE in gaps
        for characters in _split(run, gaps):
            part = Answer([readings[character] for character in characters], "")
            if are_words:  # one question mark, however many letters there are
                part = Answer([replace(part.parts[0], box=part.box)], "")
            part = part.doubted(doubt_about(characters, page, raised))
            parts.append(part.doubted(answers.SPACE) if is_unclear else part)
    return Answer(parts, " ")


def _gaps_in(run: Line, page: Page, are_words: bool, is_cell: bool) -> list[Gap]:
    if are_words:
        are_divided = find_dividers(run, page.dividers)
        return [Gap.SPACE if is_divided else Gap.NONE for is_divided in are_divided]
    if is_cell:  # its digits may be spread out, but it should be one number
        are_apart = [right.x - left.x > WIDEST_STEP * left.size for left, right in pairwise(run)]
        return [Gap.PERHAPS_SPACE if is_apart else Gap.NONE for is_apart in are_apart]
    return find_gaps(run, page.dividers)


def _split(run: Line, gaps: list[Gap]) -> list[Line]:
    parts = [[run[0]]]
    for gap, character in zip(gaps, run[1:], strict=True):
        if gap in (Gap.SPACE, Gap.PERHAPS_SPACE):
            parts.append([])
        parts[-1].append(character)
    return parts

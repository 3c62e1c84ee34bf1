"""Reasons to doubt a number that lie in its surroundings. Lengths are in digit heights."""

import numpy as np

from mnist_cnn.finder.characters import Character
from mnist_cnn.reading import answers
from mnist_cnn.reading.lines import Line
from mnist_cnn.reading.pages import Page, centres_of
from mnist_cnn.reading.roles import Role

REACH_ASIDE, REACH_ABOVE = 1.3, 0.65  # what is this near to a digit's middle may be in its number
HIGHEST_POINT = 0.2  # above the middle
WORTH_A_DOUBT = 0.25  # how likely a character must be, if it is far from every number
RAISED_HEIGHT = 0.8  # a raised digit is smaller than this


def doubt_about(number: Line, page: Page, raised: set[Character]) -> str:
    """One of the reasons in answers.py, or an empty text if there is none."""
    if raised.intersection(number):
        return answers.RAISED
    for unread in page.unread:
        if _may_be_its_point(unread, number):
            return answers.POINT
        if unread.label not in ".," and _is_near(unread, number):
            return answers.UNREAD
    return ""


def unread_elsewhere(page: Page) -> list[Character]:
    """What may be writing, but is near no line. A stray dot changes no number."""
    result = []
    for unread in page.unread:
        may_be_writing = unread.label not in ".," and unread.presence > WORTH_A_DOUBT
        if may_be_writing and not any(_is_near(unread, line) for line in page.lines):
            result.append(unread)
    return result


def raised_digits(page: Page) -> set[Character]:
    """Both digits of each pair such as 5², which is neither 52 nor two lines."""
    digits = page.with_role(Role.FOR_THE_MODEL)
    if len(digits) < 2:
        return set()
    xs, ys = centres_of(digits).T
    widths = np.array([digit.width for digit in digits])
    heights = np.array([digit.height for digit in digits])
    raised = set()
    for digit in digits:
        gaps = (digit.x - digit.width / 2) - (xs + widths / 2)
        follows = (xs < digit.x) & (gaps < heights / 2)
        is_smaller = digit.height < RAISED_HEIGHT * heights
        foot = digit.y + digit.height / 2
        foot_is_high = (ys - 0.6 * heights < foot) & (foot < ys + 0.15 * heights)
        for base in np.flatnonzero(follows & is_smaller & foot_is_high):
            raised |= {digit, digits[base]}
    return raised


def _may_be_its_point(unread: Character, number: Line) -> bool:
    if unread.label not in ".," or unread.x > number[-1].x:
        return False
    neighbour = _nearest(unread, number)
    return _is_near(unread, number) and unread.y > neighbour.y - HIGHEST_POINT * neighbour.size


def _is_near(unread: Character, line: Line) -> bool:
    neighbour = _nearest(unread, line)
    is_beside = abs(neighbour.x - unread.x) <= REACH_ASIDE * neighbour.size
    is_level = abs(neighbour.y - unread.y) <= REACH_ABOVE * neighbour.size
    return is_beside and is_level


def _nearest(unread: Character, line: Line) -> Character:
    return min(line, key=lambda character: abs(character.x - unread.x))

"""From what the search found to a page: its characters in lines, each with its role."""

from dataclasses import dataclass, replace

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.characters import Character
from mnist_cnn.finder.search import Findings
from mnist_cnn.reading.lines import Line, find_lines, size_of
from mnist_cnn.reading.roles import Role, find_roles
from mnist_cnn.reading.straightening import Fan, find_fan, find_tilt, turned_level

STEEPEST_ROWS = 0.08  # their slope, once the page has been turned level
FEWEST_FOR_A_FAN = 12  # characters
SHOWN = (Role.FOR_THE_MODEL, Role.SIGN, Role.WORD)  # the roles that appear in an answer


class NothingFound(InputError):
    """The finder saw no character at all."""


@dataclass(frozen=True)
class Page:
    """Here every x and y is on the straightened page. Only a `box` is still in the picture."""

    lines: list[Line]
    roles: dict[Character, Role]  # of every character in the lines
    unread: list[Character]
    dividers: np.ndarray  # points on ruled lines that run down: [n, 2]
    rules: np.ndarray  # and on those that run across
    tilt: float  # of the picture, in radians
    picture_size: tuple[int, int]

    def with_role(self, role: Role) -> list[Character]:
        return [character for character in self.roles if self.roles[character] == role]


def lay_out(found: Findings, classes: tuple[str, ...]) -> Page:
    """`classes` are those of the model that will read the page."""
    if not found.characters:
        raise NothingFound("no digits found" if found.unread else "no ink found")
    tall = [character for character in found.characters if not character.is_small_sign]
    if not tall:
        raise InputError("no digits found")

    dividers, rules = found.ruling()
    tilt = find_tilt(centres_of(tall), size_of(tall))
    x, y = turned_level(np.concatenate([centres_of(tall), rules]), tilt).T
    fan = find_fan(x, y, size_of(tall), STEEPEST_ROWS) if len(tall) >= FEWEST_FOR_A_FAN else Fan()

    def straightened(points: np.ndarray) -> np.ndarray:
        x, y = turned_level(points, tilt).T
        return np.column_stack([x, fan.straightened(x, y)])

    characters = moved(found.characters, straightened(centres_of(found.characters)))
    unread = moved(found.unread, straightened(centres_of(found.unread)))

    model_reads_letters = any(len(name) == 1 and name.isalpha() for name in classes)
    lines = []
    roles: dict[Character, Role] = {}
    for line in find_lines(characters):
        roles |= find_roles(line, model_reads_letters)
        lines.append([character for character in line if roles[character] in SHOWN])
    for character in characters:
        is_in_no_line = character not in roles and character.label not in ".,"
        if is_in_no_line or roles.get(character) == Role.MISPLACED:
            unread.append(character)
    roles = {character: role for character, role in roles.items() if role in SHOWN}
    dividers, rules = straightened(dividers), straightened(rules)
    return Page(lines, roles, unread, dividers, rules, tilt, found.picture.size)


def centres_of(characters: list[Character]) -> np.ndarray:
    """[n, 2], as x and y."""
    return np.array([(character.x, character.y) for character in characters]).reshape(-1, 2)


def moved(characters: list[Character], centres: np.ndarray) -> list[Character]:
    pairs = zip(characters, centres.tolist(), strict=True)
    return [replace(character, x=x, y=y) for character, (x, y) in pairs]

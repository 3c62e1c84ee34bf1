"""Putting the characters of a level page in reading order: lines, each from left to right."""

from statistics import median

import numpy as np

from mnist_cnn.finder.characters import Character

Line = list[Character]

LEAST_OVERLAP = 0.25  # two neighbours in a line share this much of their heights
ANOTHER_SIZE = 1.9  # times as large
BESIDE = 0.6  # of large writing's height. Small writing this near to its middle stands beside it
REACH_ABOVE, REACH_ASIDE = 0.9, 2.5  # digit heights that a sign may be from its neighbour's middle


def find_lines(characters: list[Character]) -> list[Line]:
    """From top to bottom. Signs that are far from every line are left out."""
    tall = [character for character in characters if not character.is_small_sign]
    signs = [character for character in characters if character.is_small_sign]
    lines = _with_sizes_joined(_chains(tall))
    lines = _with_signs(sorted(lines, key=middle_of), signs)
    return [sorted(line, key=lambda character: character.x) for line in lines]


def middle_of(line: Line) -> float:
    """How far down the page it is."""
    return median(character.y for character in line)


def size_of(line: Line) -> float:
    return median(character.size for character in line)


def _chains(characters: list[Character]) -> list[Line]:
    """From left to right, each character joins the chain whose end it overlaps the most."""
    chains: list[Line] = []
    # For each chain, the y and the size of its last few characters.
    end_ys, end_sizes = np.zeros(0), np.zeros(0)
    for character in sorted(characters, key=lambda character: character.x):
        larger = np.maximum(end_sizes, character.size)
        smaller = np.minimum(end_sizes, character.size)
        shared_height = (larger + smaller) / 2 - abs(end_ys - character.y)
        overlaps = np.where(larger > ANOTHER_SIZE * smaller, 0, shared_height / larger)
        if chains and overlaps.max() > LEAST_OVERLAP:
            best = overlaps.argmax()
            chains[best].append(character)
            end_ys[best] = (end_ys[best] + character.y) / 2
            end_sizes[best] = (end_sizes[best] + character.size) / 2
        else:
            chains.append([character])
            end_ys = np.append(end_ys, character.y)
            end_sizes = np.append(end_sizes, character.size)
    return chains


def _with_sizes_joined(chains: list[Line]) -> list[Line]:
    """Large writing shares a line with small writing, unless it stands beside several lines."""
    lines = dict(enumerate(chains))
    middles = np.array([middle_of(chain) for chain in chains])
    sizes = np.array([size_of(chain) for chain in chains])
    for large in np.argsort(sizes):
        is_level = abs(middles - middles[large]) < BESIDE * sizes[large]
        is_smaller = sizes < sizes[large]
        candidates = np.flatnonzero(is_level & is_smaller).tolist()
        beside = [small for small in candidates if small in lines]
        if beside and np.ptp(middles[beside]) < sizes[beside].max() / 2:  # they are one line
            for small in beside:
                lines[large] = lines[large] + lines.pop(small)
    return list(lines.values())


def _with_signs(lines: list[Line], signs: list[Character]) -> list[Line]:
    """Each sign joins the line of its nearest neighbour."""
    if not signs:
        return lines
    lines = [list(line) for line in lines]
    line_of = {character: line for line in lines for character in line}
    neighbours = list(line_of)
    xs = np.array([neighbour.x for neighbour in neighbours])
    ys = np.array([neighbour.y for neighbour in neighbours])
    sizes = np.array([neighbour.size for neighbour in neighbours])
    for sign in signs:
        is_on_the_baseline = sign.label in ".,"
        y = sign.y - sign.size / 2 if is_on_the_baseline else sign.y
        distances = np.hypot((sign.x - xs) / REACH_ASIDE, (y - ys) / REACH_ABOVE) / sizes
        if distances.min() < 1:
            nearest = neighbours[distances.argmin()]
            line_of[nearest].append(sign)
    return lines

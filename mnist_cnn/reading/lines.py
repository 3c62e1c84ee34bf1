"""Putting the characters that were found in reading order. Lengths are in digit heights."""

from itertools import pairwise

import numpy as np

from mnist_cnn.finder.decoding import Detection
from mnist_cnn.finder.labels import SMALL_SIGNS

TILTS = np.radians(np.arange(-40, 40.1, 0.5))
NEIGHBOURS = 20  # characters that are at most this far apart vote on the tilt
ON_THE_LINE = 0.25  # how far a character's middle strays from its line
LEAST_OVERLAP = 0.25  # two neighbours in a line share this much of their heights
ANOTHER_SIZE = 1.9  # times as large
REACH_ABOVE, REACH_ASIDE = 0.9, 2.5  # how far from its neighbour's middle a sign may be

NARROWEST_DIGIT = 0.5  # a 1 is thin, but is given about as much room as any digit
ALWAYS_A_SPACE = 1.3
NEVER_A_SPACE = 0.6
WIDER_THAN_USUAL = 2.2  # between those two, a space is this many times the line's usual gap
EVEN = 1.8  # a line's widest gap over its narrowest
WIDEST_BOX = 2.8  # on a form that has a box for each digit


def find_tilt(characters: list[Detection]) -> float:
    """A Hough transform: pairs of neighbours vote for the angle at which they are in line."""
    tall = [one for one in characters if one.label not in SMALL_SIGNS]
    if len(tall) < 3:
        return 0.0
    # As complex numbers, points are turned by a multiplication.
    middles = np.array([one.x + 1j * one.y for one in tall]) / np.median([one.size for one in tall])
    steps = (middles - middles[:: len(middles) // 60 + 1, None]).ravel()  # between pairs
    steps = steps[(steps.real > 0.3) & (abs(steps) < NEIGHBOURS)]
    strays = (steps[:, None] * np.exp(-1j * TILTS)).imag / ON_THE_LINE  # [pairs, tilts]
    in_line = np.exp(-(strays**2))
    votes = (in_line / abs(steps[:, None])).sum(axis=0) * np.cos(TILTS) ** 2  # level is likelier
    best = votes.argmax()
    return float(TILTS[best]) if in_line[:, best].sum() > 1.5 else 0.0


def upright(x: np.ndarray | float, y: np.ndarray | float, tilt: float) -> np.ndarray:
    """Where points would be if the page were turned level."""
    return np.array([x * np.cos(tilt) + y * np.sin(tilt), y * np.cos(tilt) - x * np.sin(tilt)])


def find_lines(characters: list[Detection]) -> list[list[Detection]]:
    """From top to bottom, for a page that is level. Signs that are far from any are left out."""
    lines = _join_sizes(_chain([one for one in characters if one.label not in SMALL_SIGNS]))
    lines.sort(key=lambda line: np.median([one.y for one in line]))
    homes = [line for line in lines for _ in line]
    x, y, sizes = np.array([(one.x, one.y, one.size) for line in lines for one in line]).T
    for sign in (one for one in characters if one.label in SMALL_SIGNS):
        middle = sign.y - (sign.size / 2 if sign.label in ".," else 0)  # these lie on the baseline
        distances = np.hypot((sign.x - x) / REACH_ASIDE, (middle - y) / REACH_ABOVE) / sizes
        if distances.min() < 1:
            homes[distances.argmin()].append(sign)
    return [sorted(line, key=lambda one: one.x) for line in lines]


def _chain(characters: list[Detection]) -> list[list[Detection]]:
    """From left to right, each character joins the line whose end it overlaps the most."""
    chains: list[list[Detection]] = []
    ends = np.zeros((0, 2))  # for each chain, the y and the size of its last few characters
    for one in sorted(characters, key=lambda one: one.x):
        y, sizes = ends.T
        larger, smaller = np.maximum(sizes, one.size), np.minimum(sizes, one.size)
        overlaps = ((sizes + one.size) / 2 - abs(y - one.y)) / larger
        overlaps[larger > ANOTHER_SIZE * smaller] = 0
        if chains and overlaps.max() > LEAST_OVERLAP:
            at = overlaps.argmax()
            chains[at].append(one)
            ends[at] = (ends[at] + [one.y, one.size]) / 2
        else:
            chains.append([one])
            ends = np.vstack([ends, [one.y, one.size]])
    return chains


def _join_sizes(lines: list[list[Detection]]) -> list[list[Detection]]:
    """Large writing shares a line with small writing, unless it stands beside several lines."""
    y = np.array([np.median([one.y for one in line]) for line in lines])
    sizes = np.array([np.median([one.size for one in line]) for line in lines])
    for large in np.argsort(sizes):
        is_beside = (abs(y - y[large]) < 0.6 * sizes[large]) & (sizes < sizes[large])
        beside = [at for at in np.flatnonzero(is_beside) if lines[at]]
        if beside and np.ptp(y[beside]) < sizes[beside].max() / 2:
            for small in beside:
                lines[large], lines[small] = lines[large] + lines[small], []
    return [line for line in lines if line]


def find_dividers(line: list[Detection], dividers: np.ndarray) -> list[bool]:
    """For each gap of a line, whether the side of a box or of a cell runs through it."""
    if not len(dividers):
        return [False] * (len(line) - 1)
    heights, reach = [one.y for one in line], max(one.size for one in line)
    is_level = (dividers[:, 1] > min(heights) - reach) & (dividers[:, 1] < max(heights) + reach)
    x, y = dividers[is_level].T
    return [
        bool(np.any((a.x < x) & (x < b.x) & (abs(y - (a.y + b.y) / 2) < 0.6 * max(a.size, b.size))))
        for a, b in pairwise(line)
    ]


def find_spaces(line: list[Detection], is_divided: list[bool]) -> list[bool]:
    """For each gap of a line, whether one number ends there and another begins."""
    if len(line) < 2:
        return []
    sizes = np.array([one.size for one in line])
    usual = np.median(sizes)
    sizes = np.where(np.maximum(sizes / usual, usual / sizes) < ANOTHER_SIZE**0.5, usual, sizes)
    is_sign = np.array([one.label in SMALL_SIGNS for one in line])
    widths = np.maximum([one.width for one in line], NARROWEST_DIGIT * sizes * ~is_sign)
    units, steps = np.maximum(sizes[:-1], sizes[1:]), np.diff([one.x for one in line])
    gaps = (steps - (widths[:-1] + widths[1:]) / 2) / units

    if all(is_divided) and steps.min() < WIDEST_BOX * usual:  # an empty box is a space
        return (steps > 1.6 * steps.min()).tolist()
    if gaps.max() < EVEN * gaps.min():  # spread out evenly, so its gaps all mean the same
        is_wide = np.full(len(gaps), np.median(gaps) > ALWAYS_A_SPACE)
    else:
        usual_gap = np.sort(gaps)[(len(gaps) - 1) // 4]
        is_wide = gaps > np.clip(WIDER_THAN_USUAL * usual_gap, NEVER_A_SPACE, ALWAYS_A_SPACE)
    return (is_wide | is_divided).tolist()

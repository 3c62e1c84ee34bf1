"""From marks to lines of writing. Lengths without a unit are in digit heights."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mnist_cnn.handwriting.marks import ALIKE, SAME_PEN, TALL, Mark, writing_height

SMALLEST_WRITING = 0.2  # a line of its own is at least this tall, and
LEGIBLE = 8  # pixels
LEAST_OVERLAP = 0.25  # two neighbours in a line share this much of their heights
REACH_ABOVE, REACH_ASIDE = 0.3, 2.5  # how far from a tall mark a short one may lie
TILTS = np.radians(np.arange(-40, 41))
NEIGHBOURS = 6  # each mark votes on the tilt with those that are at most this far away
ON_THE_LINE = 0.25  # how far a mark's middle strays from its line


@dataclass(eq=False)
class Line:
    tall: list[Mark]  # left to right
    short: list[Mark]
    height: float  # of its digits, in pixels

    @property
    def marks(self) -> list[Mark]:
        return self.tall + self.short

    def neighbours(self, mark: Mark) -> tuple[Mark | None, Mark | None]:
        """The tall marks on its left and on its right."""
        left = [other for other in self.tall if other.x < mark.x]
        right = [other for other in self.tall if other.x > mark.x]
        return left[-1] if left else None, right[0] if right else None


def find_tilt(marks: list[Mark]) -> float:
    """A Hough transform: pairs of neighbours vote for the angle at which they are in line."""
    height = writing_height(marks)
    middles = np.array([m.x + 1j * m.y for m in marks if m.height >= TALL * height]) / height
    if len(middles) < 3:
        return 0.0
    steps = (middles - middles[:: len(middles) // 100 + 1, None]).ravel()  # between pairs
    steps = steps[(steps.real > 0.3) & (abs(steps) < NEIGHBOURS)]
    strays = (steps[:, None] * np.exp(-1j * TILTS)).imag / ON_THE_LINE  # [pairs, tilts]
    in_line = np.exp(-(strays**2))
    votes = (in_line / abs(steps[:, None])).sum(axis=0) * np.cos(TILTS) ** 2  # level is likelier
    best = votes.argmax()
    return float(TILTS[best]) if in_line[:, best].sum() > 1.5 else 0.0


def find_lines(marks: list[Mark], tilt: float = 0.0) -> tuple[list[Line], list[Mark]]:
    """The lines from top to bottom, and the stray marks that belong to none."""
    slope, lines = np.tan(tilt), []
    main_height = height = writing_height(marks)
    while True:  # what is left over may be smaller writing
        found = _chain([mark for mark in marks if mark.height >= TALL * height], slope)
        marks = _attach([mark for mark in marks if mark.height < TALL * height], found, slope)
        for line in found:
            line.height = (
                max(line.height, TALL * main_height) if len(line.tall) == 1 else line.height
            )
        lines += found
        height = max((mark.height for mark in marks), default=0)
        if height < max(SMALLEST_WRITING * main_height, LEGIBLE):
            break
    lines.sort(key=lambda line: np.median([mark.y - slope * mark.x for mark in line.tall]))
    return lines, marks


def _chain(marks: list[Mark], slope: float) -> list[Line]:
    """From left to right, each mark joins the line whose last marks it overlaps the most."""
    chains: list[list[Mark]] = []
    tops, bottoms = np.zeros(len(marks)), np.zeros(len(marks))  # of each chain's end
    for mark in sorted(marks, key=lambda mark: mark.x):
        top, bottom = mark.top - slope * mark.x, mark.bottom - slope * mark.x
        shared = np.minimum(bottoms, bottom) - np.maximum(tops, top)
        overlaps = (shared / np.maximum(bottoms - tops, mark.height))[: len(chains)]
        if chains and overlaps.max() > LEAST_OVERLAP:
            at = int(overlaps.argmax())
            chains[at].append(mark)
            tops[at], bottoms[at] = (tops[at] + top) / 2, (bottoms[at] + bottom) / 2
        else:
            tops[len(chains)], bottoms[len(chains)] = top, bottom
            chains.append([mark])
    for chain in chains:  # what carries on a line is writing, even at the picture's edge
        for mark, beside in [*pairwise(chain), *pairwise(chain[::-1])]:
            is_alike = abs(mark.height / beside.height - 1) < ALIKE and mark.darkness > SAME_PEN
            if is_alike and not beside.at_edge and mark.gap(beside) < mark.height:
                mark.at_edge = False
    return [Line(chain, [], writing_height(chain)) for chain in chains]


def _attach(marks: list[Mark], lines: list[Line], slope: float) -> list[Mark]:
    """Give each short mark to the line of the nearest tall one. Returns those that are too far."""
    owners = [line for line in lines for _ in line.tall]
    x, y, widths, heights = np.array(
        [(m.x, m.y, m.width, m.height) for line in lines for m in line.tall]
    ).T
    strays = []
    for mark in marks:
        above = (abs(mark.y - y - slope * (mark.x - x)) - heights / 2).clip(0) / heights
        aside = (abs(mark.x - x) - (widths + mark.width) / 2).clip(0) / heights
        distances = np.hypot(above / REACH_ABOVE, aside / REACH_ASIDE)
        if distances.min() < 1:
            owners[distances.argmin()].short.append(mark)
        else:
            strays.append(mark)
    return strays

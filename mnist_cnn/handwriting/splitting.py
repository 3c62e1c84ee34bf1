"""Taking ink apart: simply, where there are gaps, or by cutting through digits that touch."""

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.clutter import drop_dust, drop_rings
from mnist_cnn.handwriting.lines import Line, find_lines
from mnist_cnn.handwriting.marks import Mark, find_marks, together

# In digit heights:
NARROWEST_GAP = 0.12  # between two digits, when there is no network to ask
CUT_EVERY = 1 / 7
STRIP = 1 / 9
SIDESTEP = 0.35  # what moving a cut one pixel sideways costs; crossing a pixel of ink costs 1


def split(ink: np.ndarray) -> tuple[list[Mark], list[Mark]]:
    """The digits, judged by their gaps alone, and the marks left over."""
    if not (marks := find_marks(ink)):
        raise InputError("no ink found")
    lines, strays = find_lines(drop_dust(drop_rings(marks)))
    digits = [digit for line in lines for digit in split_at_gaps(line)]
    return digits, strays


def split_at_gaps(line: Line) -> list[Mark]:
    groups: list[Mark] = []
    for mark in sorted(line.marks, key=lambda mark: mark.left):
        if groups and groups[-1].gap(mark) < NARROWEST_GAP * line.height:
            groups[-1] = together([groups[-1], mark])
        else:
            groups.append(mark)
    shortest = min(mark.height for mark in line.tall)
    return [group for group in groups if group.height >= shortest]


def cut_straight(mark: Mark, height: float) -> list[Mark]:
    """Into upright strips. Where two digits lean on each other, the cut must run through ink."""
    strips = (mark.columns - mark.left) // max(2, round(STRIP * height))
    return [mark.part(strips == number) for number in np.unique(strips)]


def cut_along_seams(mark: Mark, height: float) -> list[Mark]:
    """Seam carving: cut a mark into pieces, along the paths down it that cross the least ink."""
    rows, columns = mark.rows - mark.top, mark.columns - mark.left
    costs = np.zeros((mark.height, mark.width))
    costs[rows, columns] = 1
    step, middle = max(2, round(CUT_EVERY * height)), mark.height // 2
    from_above, from_below = _cheapest(costs[: middle + 1]), _cheapest(costs[middle:][::-1])

    # In each stretch of the middle row, start from the cheapest place, and go up and down.
    total = from_above[-1] + from_below[-1] - costs[middle]
    stretches = range(step // 2, mark.width - step, step)
    starts = np.array([at + total[at : at + step].argmin() for at in stretches], int)
    seams = np.vstack([_follow(from_above, starts)[::-1], _follow(from_below, starts)[1:]])

    pieces = (columns[:, None] > seams[rows]).sum(axis=1)  # how many seams lie to a pixel's left
    return [mark.part(pieces == number) for number in np.unique(pieces)]


def _cheapest(costs: np.ndarray) -> np.ndarray:
    """For each pixel, the cost of the cheapest path to it from the first row."""
    totals = np.pad(costs, [(0, 0), (1, 1)], constant_values=np.inf)
    for row in range(1, len(totals)):
        before = totals[row - 1]
        sideways = np.minimum(before[:-2], before[2:]) + SIDESTEP
        totals[row, 1:-1] += np.minimum(before[1:-1], sideways)
    return totals[:, 1:-1]


def _follow(totals: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The columns of those paths, from the last row back to the first: [rows, paths]."""
    moves, path = np.array([0, -1, 1]), [starts]
    for row in totals[-2::-1]:
        choices = (path[-1][:, None] + moves).clip(0, len(row) - 1)  # [paths, 3]
        best = (row[choices] + SIDESTEP * abs(moves)).argmin(axis=1)
        path.append(choices[np.arange(len(starts)), best])
    return np.array(path)

"""Finding how a page lies in its picture: tilted, or seen at a slant.

Both are found by trying many possibilities, and keeping the one that best lines the writing up.
Points are arrays of [n, 2], as x and y.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mnist_cnn.by_hand import rotation

TILTS = np.radians(np.arange(-40, 40.1, 0.5))
VOTERS = 60  # characters. More would take longer, and say the same
LEAST_AGREEMENT = 1.5  # pairs that must be in line, before we believe in a tilt
# In digit heights:
NEAREST, FARTHEST = 0.3, 20  # two characters this far apart vote on the tilt
ON_THE_LINE = 0.25  # how far a character's middle strays from its line

SLOPE_STEP = 0.02
SPREADS = np.linspace(
    -0.24, 0.24, 17
)  # how much wider the lines are apart at their end than midway
FEWEST_POINTS, MOST_POINTS = 12, 1000
CLEARLY_SHARPER = 1.15


class Fan(NamedTuple):
    """Parallel lines that are seen at a slant: they slope, and spread out like a fan.

    For rows, `along` is x and `across` is y. For columns it is the other way round.
    """

    middle_along: float = 0.0
    middle_across: float = 0.0
    slope: float = 0.0  # of the middle line
    spread: float = 0.0  # for each pixel along

    def straightened(self, along: np.ndarray, across: np.ndarray) -> np.ndarray:
        """For each point, where its line crosses the middle. That is the same all along a line."""
        along = along - self.middle_along
        off_the_middle_line = across - self.middle_across - self.slope * along
        widening = np.maximum(1 + self.spread * along, 0.1)
        return self.middle_across + off_the_middle_line / widening


def find_tilt(centres: np.ndarray, size: float) -> float:
    """The angle of the lines of writing, in radians. Pairs of neighbours vote for it."""
    if len(centres) < 3:
        return 0.0
    voters = centres[:: len(centres) // VOTERS + 1]
    steps = (centres - voters[:, None]).reshape(-1, 2) / size  # from each voter to each character
    distances = np.hypot(*steps.T)
    is_neighbour = (steps[:, 0] > NEAREST) & (distances < FARTHEST)
    across, down = steps[is_neighbour].T

    strays = np.outer(down, np.cos(TILTS)) - np.outer(across, np.sin(TILTS))  # [pairs, tilts]
    in_line = np.exp(-((strays / ON_THE_LINE) ** 2))
    votes = (1 / distances[is_neighbour]) @ in_line  # near neighbours count the most
    best = np.argmax(votes * np.cos(TILTS) ** 2)  # and a level page is likelier
    return float(TILTS[best]) if in_line[:, best].sum() > LEAST_AGREEMENT else 0.0


def turned_level(points: np.ndarray, tilt: float) -> np.ndarray:
    return points @ rotation(tilt)


def find_fan(along: np.ndarray, across: np.ndarray, size: float, steepest: float) -> Fan:
    """The fan on whose lines the points lie. Without clear signs of one, it changes nothing."""
    if len(along) < FEWEST_POINTS or np.ptp(along) < size:
        return Fan()
    sample = np.random.default_rng(0).permutation(len(along))[:MOST_POINTS]
    along, across = along[sample], across[sample]

    def sharpness(fan: Fan) -> float:
        """Count the points in thin strips. The more they crowd into a few, the higher this is."""
        places = fan.straightened(along, across)
        strips = (places - places.min()) / (ON_THE_LINE * size / 2)
        counts = np.bincount(strips.astype(int) + 4).astype(float)
        blurred = ndimage.gaussian_filter1d(counts, 1, mode="constant")
        return float(blurred @ blurred)

    middle = (along.min() + along.max()) / 2, across.mean()
    half_length = np.ptp(along) / 2
    slopes = np.arange(-steepest, steepest + SLOPE_STEP / 2, SLOPE_STEP)
    fans = [Fan(*middle, slope, spread / half_length) for slope, spread in product(slopes, SPREADS)]
    best = max(fans, key=sharpness)
    return best if sharpness(best) > CLEARLY_SHARPER * sharpness(Fan()) else Fan()

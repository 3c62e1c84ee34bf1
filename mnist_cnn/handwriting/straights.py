"""Finding and erasing long, thin, straight runs of ink. Transpose the ink for upright ones."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from mnist_cnn.handwriting.filters import TOUCHING, dilate, opening, quantile

SHORTEST = 15  # pixels, or
SHORTEST_IN_PENS = 2.5  # whichever is more
STEEPEST = 0.2  # slope
SLENDER = 8  # a straight is at least this many times as long as it is thick
WOBBLE = 0.012  # how far it usually strays from a ruler, as a share of its length
DARKER = 1.35  # ink that is this many times darker than a straight was written over it


@dataclass(eq=False)
class Straight:
    columns: np.ndarray
    rows: np.ndarray  # its middle, in each column
    thickness: int
    darkness: float

    def __len__(self) -> int:
        return len(self.columns)


def find_straights(
    ink: np.ndarray, faintest: float, pen: float, shortest: int = SHORTEST
) -> list[Straight]:
    """An opening with a long, flat window leaves only what is nearly level."""
    length = max(shortest, round(SHORTEST_IN_PENS * pen)) | 1
    leeway = round(STEEPEST * length) | 1
    marked = np.pad(ink > faintest, 1)
    level = (opening(dilate(marked, (leeway, 1)), (1, length)) & marked)[1:-1, 1:-1]
    if not level.any():
        return []
    numbers, _ = ndimage.label(dilate(level, (3, 3)), TOUCHING)
    found = []
    for number, place in enumerate(ndimage.find_objects(numbers), start=1):
        if place[1].stop - place[1].start > 1.5 * length:
            found.append(_trace(ink[place] * (level[place] & (numbers[place] == number)), place))
    return [straight for straight in found if straight]


def covered_by(straights: Iterable[Straight], shape: tuple[int, ...]) -> np.ndarray:
    covered = np.zeros(shape, bool)
    for straight in straights:
        reach = straight.thickness // 2 + 3
        band = straight.rows.round().astype(int) + np.arange(-reach, reach + 1)[:, None]
        covered[band.clip(0, shape[0] - 1), straight.columns] = True
    return covered


def erase(ink: np.ndarray, straight: Straight) -> None:
    """In place. Strokes that cross it are taller than it is, so an opening keeps them."""
    reach = 2 * straight.thickness + 4
    offsets = np.arange(-reach, reach + 1)[:, None]
    band = np.clip(straight.rows.round().astype(int) + offsets, 0, len(ink) - 1)
    seen = ink[band, straight.columns]  # [across the straight, along it]
    is_inside = band == straight.rows.round() + offsets
    crossing = opening(seen * is_inside, (straight.thickness + 3 | 1, 1))
    is_near = abs(offsets) <= straight.thickness / 2 + 2
    leads_up = dilate(seen * is_inside * ~is_near, (straight.thickness + 5 | 1,) * 2)
    crossing = np.minimum(crossing, leads_up)  # otherwise it is a blot of the line's own
    cleaned = np.where(is_near & (seen < DARKER * straight.darkness), crossing, seen)
    columns = np.broadcast_to(straight.columns, band.shape)
    ink[band[is_inside], columns[is_inside]] = cleaned[is_inside]


def _trace(patch: np.ndarray, place: tuple[slice, ...]) -> Straight | None:
    """Follow it where it is bare. Elsewhere, digits stand on it."""
    thicknesses = np.count_nonzero(patch, axis=0)
    thickness = int(quantile(thicknesses[thicknesses > 0], 0.35))
    (bare,) = ((thicknesses > 0) & (thicknesses <= 1.3 * thickness + 1)).nonzero()
    length = patch.shape[1]
    core = np.count_nonzero(patch > patch.max(axis=0) / 2, axis=0)  # without any blur
    if len(bare) < SLENDER or length < SLENDER * quantile(core[bare], 0.5):
        return None
    middles = np.arange(len(patch)) @ patch[:, bare] / patch[:, bare].sum(axis=0)
    along = bare - bare.mean()
    ruler = middles.mean() + along * (along @ middles) / (along @ along)  # by least squares
    if quantile(abs(middles - ruler), 0.6) > WOBBLE * length + 0.3:
        return None
    middles = ruler + ndimage.median_filter(middles - ruler, SHORTEST)
    columns = np.arange(length)
    rows = np.interp(columns, bare, middles)
    darkness = quantile(patch[:, bare].max(axis=0), 0.7)
    return Straight(columns + place[1].start, rows + place[0].start, thickness, darkness)

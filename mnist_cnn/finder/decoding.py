"""From the finder's maps to characters: find the peaks, and give each inked pixel to one."""

import math
from dataclasses import dataclass, field

import numpy as np
from scipy import ndimage

from mnist_cnn.by_hand import softmax
from mnist_cnn.finder.labels import LABELS, NOTHING, STRIDE, SYMBOL
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.views import View
from mnist_cnn.handwriting.splitting import TOUCHING

Window = tuple[slice, ...]  # some rows and columns of a map
MAYBE = 0.12  # a character is at least this likely to be there before we think about it,
LIKELY = 0.5  # and this likely before we read it
FULL_PEAK = 0.7  # what the chances around a clear centre add up to, at least
INKED = 0.08
FARTHEST_VOTE = 9  # pixels from a centre
LEAST_STRAY_INK = 20  # pixels
MAYBE_INK = 0.25
DARKNESS = 0.1  # keeps grain in the dark from counting as contrast


@dataclass(eq=False)
class Detection:
    """One character. Lengths are in the pixels of the user's picture."""

    x: float
    y: float
    size: float  # the height of a digit in this writing
    presence: float  # the chance that there is a character here
    contrast: float  # between its ink and its paper
    chances: dict[str, float] = field(repr=False)  # of each label, if there is
    box: np.ndarray = field(repr=False)  # left, top, right, bottom
    ink: np.ndarray = field(repr=False)  # its own clean ink, at the view's scale

    def __post_init__(self) -> None:
        self.width, self.height = self.box[2:] - self.box[:2]
        self.label = max(self.chances, key=self.chances.__getitem__)
        self.clarity = self.presence * math.sqrt(self.chances[self.label])  # 4 or 9, it is writing


def decode(maps: Maps, view: View) -> list[Detection]:
    """The characters in a view, and those that may be there."""
    rows, columns, strengths = _peaks(maps.centres)
    probabilities = softmax(maps.labels[rows, columns])  # [peaks, labels]
    something = 1 - probabilities[:, LABELS.index(NOTHING)]
    presences = something * np.minimum(strengths / FULL_PEAK, 1)
    centres = STRIDE * (np.column_stack([columns, rows]) + 0.5)  # [peaks, 2]
    owners = _owners(maps, centres, presences > LIKELY)
    windows = ndimage.find_objects(owners, len(centres))

    def detection(
        centre: np.ndarray, window: Window, ink: np.ndarray, presence: float, chances: np.ndarray
    ) -> Detection:
        x, y = view.in_picture(centre)
        size = maps.size[int(centre[1]) // STRIDE, int(centre[0]) // STRIDE] / view.scale
        corners = view.in_picture(np.array([[side.start, side.stop] for side in window[::-1]]).T)
        grey = view.grey[window]
        contrast = float(np.ptp(grey) / (grey.max() + DARKNESS))  # the same in a shadow
        labelled = dict(zip(LABELS[:-1], chances.tolist(), strict=False))
        return Detection(x, y, size, float(presence), contrast, labelled, corners.ravel(), ink)

    found = []
    for at in np.flatnonzero(presences > MAYBE):
        y, x = STRIDE * rows[at], STRIDE * columns[at]
        window = windows[at] or tuple(slice(max(n - STRIDE, 0), n + 2 * STRIDE) for n in (y, x))
        ink = maps.ink[window] * (owners[window] == at + 1)
        presence = presences[at] if ink.max() > LIKELY else min(presences[at], LIKELY)
        chances = probabilities[at] / something[at]
        found.append(detection(centres[at], window, ink, presence, chances))

    # Clean ink that belongs to no character may be one that has no clear centre.
    is_stray = (maps.ink > MAYBE_INK) & (owners == 0)
    if np.count_nonzero(is_stray) >= LEAST_STRAY_INK:
        numbers, _ = ndimage.label(is_stray, TOUCHING)
        for number, window in enumerate(ndimage.find_objects(numbers), start=1):
            if (ink := numbers[window] == number).sum() >= LEAST_STRAY_INK:
                centre = np.array([(side.start + side.stop) / 2 for side in window[::-1]])
                found.append(detection(centre, window, ink, LIKELY, 1.0 * np.equal(LABELS, SYMBOL)))
    return found


def _peaks(centres: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The cells that beat their eight neighbours, and the sum of those nine chances."""
    padded = np.pad(centres, [(1, 1), (1, 1), (0, 0)])
    rows, columns, channels = np.nonzero(centres > MAYBE / 4)
    down, across = np.divmod(np.arange(9), 3)
    around = padded[rows[:, None] + down, columns[:, None] + across, channels[:, None]]  # [n, 9]
    is_peak = around.argmax(axis=1) == 4
    return rows[is_peak], columns[is_peak], around[is_peak].sum(axis=1)


def _owners(maps: Maps, centres: np.ndarray, is_likely: np.ndarray) -> np.ndarray:
    """Each inked pixel points at its centre. Returns that centre's number, counted from 1."""
    owners = np.zeros(maps.ink.shape, np.int32)
    if not is_likely.any():
        return owners
    numbers = np.zeros(maps.offsets.shape[:2], np.int32)  # at half the resolution, like offsets
    x, y = (centres[is_likely] // 2).astype(int).T
    numbers[y, x] = np.flatnonzero(is_likely) + 1
    distances, nearest = ndimage.distance_transform_edt(numbers == 0, return_indices=True)

    rows, columns = np.nonzero(maps.ink > INKED)
    offsets = maps.offsets[rows // 2, columns // 2] * STRIDE / 2
    y = (rows // 2 + 1 + offsets[:, 1]).astype(int).clip(0, len(numbers) - 1)
    x = (columns // 2 + 1 + offsets[:, 0]).astype(int).clip(0, numbers.shape[1] - 1)
    is_near = 2 * distances[y, x] < FARTHEST_VOTE
    owners[rows, columns] = numbers[nearest[0, y, x], nearest[1, y, x]] * is_near
    return owners

"""From the finder's maps to characters: find the peaks, and give each inked pixel to one."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from mnist_cnn.by_hand import softmax
from mnist_cnn.finder.characters import LIKELY, MAYBE, Character
from mnist_cnn.finder.labels import LABELS, NOTHING, STRIDE, SYMBOL
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.views import View
from mnist_cnn.handwriting.splitting import TOUCHING

Window = tuple[slice, ...]  # some rows and columns of a view
NEIGHBOURS = np.ones((3, 3, 1))  # a cell and the eight around it, on one heat map
FULL_PEAK = 0.7  # what the chances around a clear centre add up to, at least
FAINT_INK, MAYBE_INK = 0.15, 0.25  # levels on the map of clean ink
FARTHEST_VOTE = 9  # pixels from a centre
LEAST_STRAY_INK = 20  # pixels
DARKNESS = 0.1  # keeps grain in the dark from counting as contrast


class Peak(NamedTuple):
    """A bright spot on the heat map. Its place is in the view's pixels."""

    x: float
    y: float
    presence: float
    chances: dict[str, float]


def decode(maps: Maps, view: View) -> list[Character]:
    """The characters in a view, and those that may be there."""
    peaks = find_peaks(maps)
    owners = owners_of_ink(maps, peaks)
    windows = ndimage.find_objects(owners * (maps.ink > LIKELY), max_label=len(peaks))
    characters = []
    for number, peak in enumerate(peaks, start=1):
        window = windows[number - 1]
        if window is None:  # without ink there is nothing to read
            window = _window_around(peak)
            peak = peak._replace(presence=min(peak.presence, LIKELY))
        ink = maps.ink[window] * (owners[window] == number)
        characters.append(_character(peak, window, ink, maps, view))
    return characters + _stray_ink(maps, owners, view)


def find_peaks(maps: Maps) -> list[Peak]:
    """The cells of the heat map that beat their neighbours, and that may hold a character."""
    highest_around = ndimage.maximum_filter(maps.centres, footprint=NEIGHBOURS)
    sum_around = ndimage.correlate(maps.centres, NEIGHBOURS, mode="constant")
    is_peak = (maps.centres == highest_around) & (maps.centres > MAYBE / 4)
    peaks = []
    for row, column, channel in np.argwhere(is_peak).tolist():
        chances = dict(zip(LABELS, softmax(maps.labels[row, column]).tolist(), strict=True))
        something = 1 - chances.pop(NOTHING)
        strength = min(float(sum_around[row, column, channel]) / FULL_PEAK, 1)
        presence = something * strength
        if presence > MAYBE:
            chances = {label: chance / something for label, chance in chances.items()}
            peaks.append(Peak(STRIDE * (column + 0.5), STRIDE * (row + 0.5), presence, chances))
    return peaks


def owners_of_ink(maps: Maps, peaks: list[Peak]) -> np.ndarray:
    """For each pixel, the number of the likely peak that it points at, from 1 up, or else 0."""
    numbers = np.zeros(maps.offsets.shape[:2], np.int32)  # at half the resolution, like offsets
    for number, peak in enumerate(peaks, start=1):
        if peak.presence > LIKELY:
            numbers[int(peak.y / 2), int(peak.x / 2)] = number
    owners = np.zeros(maps.ink.shape, np.int32)
    if not numbers.any():
        return owners
    distances, nearest = ndimage.distance_transform_edt(numbers == 0, return_indices=True)
    nearest_peak = numbers[tuple(nearest)]
    nearest_peak[2 * distances >= FARTHEST_VOTE] = 0

    rows, columns = np.nonzero(maps.ink > FAINT_INK)
    across, down = maps.offsets[rows // 2, columns // 2].T * STRIDE / 2
    height, width = numbers.shape
    voted_rows = np.clip(rows // 2 + 1 + down, 0, height - 1).astype(int)
    voted_columns = np.clip(columns // 2 + 1 + across, 0, width - 1).astype(int)
    owners[rows, columns] = nearest_peak[voted_rows, voted_columns]
    return owners


def _stray_ink(maps: Maps, owners: np.ndarray, view: View) -> list[Character]:
    """Clean ink that belongs to no peak may be a character that has no clear centre."""
    is_stray = (maps.ink > MAYBE_INK) & (owners == 0)
    if np.count_nonzero(is_stray) < LEAST_STRAY_INK:
        return []
    is_ruled = (maps.rules > MAYBE_INK).repeat(STRIDE, axis=0).repeat(STRIDE, axis=1)
    patches, _ = ndimage.label(is_stray & ~is_ruled, TOUCHING)
    characters = []
    for number, window in enumerate(ndimage.find_objects(patches), start=1):
        ink = patches[window] == number
        if ink.sum() >= LEAST_STRAY_INK:
            rows, columns = window
            x = (columns.start + columns.stop) / 2
            y = (rows.start + rows.stop) / 2
            peak = Peak(x, y, LIKELY, {SYMBOL: 1.0})
            characters.append(_character(peak, window, ink, maps, view))
    return characters


def _window_around(peak: Peak) -> Window:
    """Three cells each way."""
    reach = 1.5 * STRIDE
    rows = slice(max(int(peak.y - reach), 0), int(peak.y + reach))
    columns = slice(max(int(peak.x - reach), 0), int(peak.x + reach))
    return rows, columns


def _character(peak: Peak, window: Window, ink: np.ndarray, maps: Maps, view: View) -> Character:
    """From the view's pixels to the picture's."""
    rows, columns = window
    corners = np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
    x, y = view.in_picture(np.array([peak.x, peak.y])).tolist()
    size = float(maps.size[int(peak.y / STRIDE), int(peak.x / STRIDE)])
    darkest, brightest = float(view.grey[window].min()), float(view.grey[window].max())
    return Character(
        x=x,
        y=y,
        size=size / view.scale,
        box=view.in_picture(corners).ravel(),
        presence=peak.presence,
        chances=peak.chances,
        contrast=(brightest - darkest) / (brightest + DARKNESS),  # the same in a shadow
        scale=view.scale,
        ink=ink,
    )

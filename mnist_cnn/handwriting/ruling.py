"""Erasing the printed lines of ruled and squared paper."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

PROBES = 48  # places at which a possible line is tested


def remove_ruling(ink: np.ndarray) -> np.ndarray:
    """Printed lines are thin and straight, and run from one edge of the picture to another."""
    if max(ink.shape) < 64 or min(ink.shape) < 16:
        return ink
    cleaned = ink.copy()
    count = _erase_level_lines(cleaned) + _erase_level_lines(cleaned.T)
    if not count or (ink - cleaned).max() < 0.7 * ink.max():
        return cleaned
    # They were as dark as the pen. In a tight crop, the digit's own strokes reach the edges.
    left = cleaned > 0.3 * ink.max()
    is_tight = count < 3 and left.sum() > left[2:-2, 2:-2].sum()
    return ink if is_tight or left.sum() < max(ink.shape) / 4 else cleaned


def _erase_level_lines(ink: np.ndarray) -> int:
    """Erase, in place, the lines that are closer to level than to upright, and count them."""
    faintest = max(0.03, 0.15 * ink.max())
    marked = ink > faintest
    if not marked[:, [0, 1, -2, -1]].any() or marked.mean() > 0.4:
        return 0
    count, reach = 0, 3 + max(ink.shape) // 60
    for rows, columns in _find_lines(ndimage.maximum_filter1d(marked, 3, axis=0)):
        offsets = np.arange(-reach, reach + 1)[:, None]
        band = np.clip(rows + offsets, 0, len(ink) - 1)
        seen = ink[band, columns]  # [across the line, along it]
        # Judge the line where it is bare: a 1 may lie along more than half of it.
        darkness = np.quantile(seen[reach - 2 : reach + 3].max(axis=0), 0.35)
        thickness = int(np.quantile((seen > darkness / 3).sum(axis=0), 0.35))
        if darkness > faintest and thickness <= reach:
            # "Opening" keeps only what is taller than the line: the strokes that cross it.
            crossing = ndimage.grey_opening(seen, size=(thickness + 3, 1), mode="constant")
            printed = (seen < 1.35 * darkness) & (abs(offsets) <= thickness / 2 + 2)
            ink[band, columns] = np.where(printed, crossing, seen)
            count += 1
    return count


def _find_lines(marked: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Try slope after slope, and keep the straight paths that are marked nearly all the way."""
    height, width = marked.shape
    rises = np.linspace(-0.6, 0.6, min(width // 2, 240) | 1) * min(width, 2 * height)
    hits, inside = np.zeros((2, len(rises), height), np.int8)  # for each slope and middle row
    for column in np.linspace(0, width - 1, PROBES).round().astype(int):
        shifts = np.round(rises * (column / width - 0.5)).astype(int)
        padded = np.pad(marked[:, column].astype(np.int8), height, constant_values=-1)
        probed = sliding_window_view(padded, height)[height + shifts]
        hits += probed > 0
        inside += probed >= 0
    score = np.where((inside >= PROBES / 2) & (hits >= 0.85 * inside), hits, 0)
    peaks, count = ndimage.label((score > 0) & (score == ndimage.maximum_filter(score, 5)))

    lines, columns = [], np.arange(width)
    for slope, middle in ndimage.center_of_mass(score, peaks, range(1, count + 1)):
        rise = np.interp(slope, np.arange(len(rises)), rises)
        rows = np.round(middle + rise * (columns / width - 0.5)).astype(int)
        visible = (rows >= 0) & (rows < height)
        if visible.any():
            lines.append((rows[visible], columns[visible]))
    return lines

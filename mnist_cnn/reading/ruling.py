"""From the points that the finder saw on ruled lines to the lines themselves."""

import numpy as np
from scipy import ndimage

# In digit heights:
STRIP = 0.1  # points are counted in strips of this width
SAME_LINE = 0.8  # two ruled lines that are closer than this are one
ON_THE_LINE = 0.45
LONG_ENOUGH = 0.5  # the share of the writing that a ruled line must pass


def find_ruled_lines(
    along: np.ndarray, across: np.ndarray, written_at: np.ndarray, size: float
) -> list[float]:
    """Where each line is, in rising order, on a page that has been straightened.

    For lines that run across the page, `along` holds the points' x and `across` their y, and
    `written_at` is the x of each character. For those that run down, x and y change places.
    """
    from scipy.signal import find_peaks  # it loads slowly, and only tables need it

    if not len(across):
        return []
    start = across.min() - size
    strips = ((across - start) / (STRIP * size)).astype(int)
    counts = np.bincount(strips, minlength=strips.max() + 10).astype(float)
    peaks, _ = find_peaks(ndimage.gaussian_filter1d(counts, 2), distance=SAME_LINE / STRIP)

    lines = []
    for place in start + (peaks + 0.5) * STRIP * size:
        own = along[abs(across - place) < ON_THE_LINE * size]
        is_passed = np.any(abs(own - written_at[:, None]) < size, axis=1)  # for each character
        if is_passed.mean() >= LONG_ENOUGH:
            lines.append(float(place))
    return lines

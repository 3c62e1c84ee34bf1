"""Mathematical morphology, and a few other small tools that the steps share.

SciPy's maximum_filter and minimum_filter give the same results, but take ten times longer.
"""

import numpy as np

Window = tuple[int, int]  # height and width, both odd
TOUCHING = np.ones((3, 3), bool)  # pixels that meet only at a corner are joined too


def dilate(image: np.ndarray, window: Window) -> np.ndarray:
    """Each pixel becomes the brightest in the window around it."""
    return _spread(_spread(image, window[0], np.maximum).T, window[1], np.maximum).T


def erode(image: np.ndarray, window: Window) -> np.ndarray:
    """Each pixel becomes the darkest in the window around it."""
    return _spread(_spread(image, window[0], np.minimum).T, window[1], np.minimum).T


def opening(image: np.ndarray, window: Window) -> np.ndarray:
    """Removes every bright thing that the window does not fit into."""
    return dilate(erode(image, window), window)


def closing(image: np.ndarray, window: Window) -> np.ndarray:
    """Paints over every dark thing that the window does not fit into."""
    return erode(dilate(image, window), window)


def quantile(values: np.ndarray, share: float) -> float:
    """Judged from a sample of 5,000, which is far quicker than np.quantile."""
    sample = np.sort(values.ravel()[:: values.size // 5000 + 1 | 1])
    return float(sample[int(share * len(sample))])


def ramp(value: float, zero_at: float, one_at: float) -> float:
    """A soft threshold: from 0 to 1 in a straight line, and level beyond both ends."""
    return min(max((value - zero_at) / (one_at - zero_at), 0.0), 1.0)


def _spread(image: np.ndarray, size: int, choose: np.ufunc) -> np.ndarray:
    """Down the columns. Each pass reaches twice as far as the one before."""
    result, left_to_go, shift = image.copy(order="K"), size // 2, 1
    while left_to_go:
        shift = min(shift, left_to_go)
        pairs = choose(result[:-shift], result[shift:])
        result[:-shift] = pairs
        choose(result[shift:], pairs, out=result[shift:])
        left_to_go -= shift
        shift *= 2
    return result

"""Finding the sheet, when a desk, a wall or black bars lie around it."""

from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from mnist_cnn.handwriting.filters import dilate, erode

THUMBNAIL = 100  # pixels; a sheet is plain to see at this size
SMALLEST, LARGEST = 0.02, 0.93  # share of the picture that a sheet covers
LEAST_CONTRAST = 0.15  # between a sheet and its surroundings, and between it and its writing
MOST_WRITING = 0.35  # share of a sheet. With a larger hole it is a fat 0
MOST_ELSEWHERE = 0.5  # as much more of its shade, and it is one band of ruled paper, or one box
NARROWEST = 0.1  # of a sheet's area, the width squared. A narrower one is a stroke
FOUR_CORNERS = 0.82, 1.08  # the quadrilateral between its corners, as a share of its area
FULLNESS = 11.6, 12.3  # its area over its spread: 12 for a rectangle, more if round, less if dented
SMALLEST_BOARD = 0.2  # a smaller dark shape is more likely a fat digit


class Sheet(NamedTuple):
    inside: np.ndarray  # [height, width], True on the sheet
    is_light: bool  # paper rather than a blackboard


def find_sheet(grey: np.ndarray) -> Sheet | None:
    """A sheet has four corners, stands out from what is around it, and has writing on it."""
    step = round(grey.size**0.5) // THUMBNAIL + 1
    small = grey[::step, ::step]
    if min(small.shape) < 32 or np.ptp(small) < LEAST_CONTRAST:
        return None
    bright = small > otsu_threshold(small)
    for is_light in (True, False):
        region = _largest_region(bright == is_light)
        if region is None or not _has_four_corners(region):
            continue
        within, around = region & ~erode(region, (5, 5)), dilate(region, (5, 5)) & ~region
        has_an_edge = abs(small[within].mean() - small[around].mean()) > LEAST_CONTRAST
        if not has_an_edge or (not is_light and region.mean() < SMALLEST_BOARD):
            continue
        inner = Image.fromarray(erode(region, (3, 3)))  # without its blurred edge
        inside = np.asarray(inner.resize(grey.shape[::-1]))
        levels = grey[inside] if is_light else 1 - grey[inside]
        if levels.size and levels.mean() - levels.min() > LEAST_CONTRAST:
            return Sheet(inside, is_light)
    return None


def otsu_threshold(grey: np.ndarray) -> float:
    """Otsu's method: the level that splits the pixels into the two most different groups."""
    counts = np.bincount((grey * 255).astype(int).ravel(), minlength=256)
    below, sum_below = counts.cumsum(), (counts * np.arange(256.0)).cumsum()
    above, sum_above = below[-1] - below, sum_below[-1] - sum_below
    difference = sum_below / np.maximum(below, 1) - sum_above / np.maximum(above, 1)
    return (int(np.argmax(below * above * difference**2)) + 1) / 255


def _largest_region(pixels: np.ndarray) -> np.ndarray | None:
    """With its holes filled, if it is solid and has surroundings on two opposite sides."""
    numbers, count = ndimage.label(pixels)
    if not count:
        return None
    region = numbers == np.bincount(numbers.ravel())[1:].argmax() + 1
    top, bottom = region[0].any(), region[-1].any()
    left, right = region[:, 0].any(), region[:, -1].any()
    if (top or bottom) and (left or right):  # what lies on one side only may be a shadow
        return None
    outside, _ = ndimage.label(np.pad(~region, 1, constant_values=True))
    filled = outside[1:-1, 1:-1] != 1
    if np.sum(pixels & ~filled) > MOST_ELSEWHERE * region.sum():
        return None
    is_solid = region.sum() > (1 - MOST_WRITING) * filled.sum()
    return filled if is_solid and SMALLEST < filled.mean() < LARGEST else None


def _has_four_corners(region: np.ndarray) -> bool:
    """Two corners are farthest apart. The other two are farthest from the line between those."""
    rows, columns = region.nonzero()
    points = columns + 1j * rows  # as complex numbers, which makes turning them a division
    first = points[abs(points - points.mean()).argmax()]
    diagonal = points[abs(points - first).argmax()] - first
    across = np.ptp(((points - first) / diagonal).imag) * abs(diagonal) + 1
    quadrilateral = (abs(diagonal) + 1) * across / 2
    is_broad = len(points) > NARROWEST * abs(diagonal) ** 2
    fullness = len(points) / np.sqrt(np.linalg.det(np.cov(rows, columns)) + 1e-9)
    is_full = FULLNESS[0] < fullness < FULLNESS[1]
    return is_broad and is_full and FOUR_CORNERS[0] < quadrilateral / len(points) < FOUR_CORNERS[1]

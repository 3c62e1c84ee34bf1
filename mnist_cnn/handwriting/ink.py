"""Telling ink from paper. The steps take and return [height, width] arrays from 0 to 1."""

import numpy as np
from PIL import Image
from scipy import ndimage

from mnist_cnn.errors import InputError

INKED = 0.4  # a pixel above this counts as part of a stroke
FAINTEST = 0.06  # what is not this much darker than its paper is no ink at all
TOUCHING = np.ones((3, 3), bool)  # pixels that meet only at a corner are joined too


def to_grey(picture: Image.Image) -> np.ndarray:
    """Brightness, or a single colour channel if the pen (yellow, say) shows far better there."""
    grey = np.asarray(picture.convert("L"), np.float32) / 255
    if picture.mode == "L":
        return grey
    best = max((np.asarray(band, np.float32) / 255 for band in picture.split()), key=_sharpest_edge)
    return best if _sharpest_edge(best) > 1.5 * _sharpest_edge(grey) else grey


def dark_on_light(grey: np.ndarray) -> np.ndarray:
    """Invert light-on-dark pictures. Around a stroke's edge there is more paper than ink."""
    around = ndimage.uniform_filter(grey, max(grey.shape) // 2 | 1, mode="nearest")
    central = np.outer(*map(_hump, grey.shape))  # the middle counts most: tables lie around it
    lighter = total = 1e-9
    for level, excess, weight in (
        (grey, grey - around, central),
        (grey.T, (grey - around).T, central.T),
    ):
        edges = (level[1:] - level[:-1]) ** 2 * weight[1:]
        lighter += (edges * (excess[1:] + excess[:-1])).sum()
        total += edges.sum()

    # A very fat digit has as much ink as paper around its edges. Then the border shows the paper.
    bright = grey > (grey.min() + grey.max()) / 2
    is_fat = 0.15 < (bright * central).sum() / central.sum() < 0.85
    border = _border(bright).mean()
    if is_fat and abs(lighter) < 0.4 * total * np.ptp(grey) and abs(border - 0.5) > 0.15:
        return 1 - grey if border < 0.5 else grey
    return 1 - grey if lighter > 0 else grey


def remove_paper(grey: np.ndarray) -> np.ndarray:
    """How much darker each pixel is than the paper around it, in light or in shadow."""
    side, paper = max(grey.shape), _quantile(grey, 0.9)
    ink = np.maximum(paper - grey, 0) / max(paper, 0.2)
    if np.mean((abs(paper - grey) > 0.02) & (ink < 0.7 * ink.max())) < 0.15:
        return ink  # a clean drawing: its paper is one shade
    if side < 64:
        return _dark_marks(grey, widest=side)
    # A photo: measure the pen, and keep only marks of about its width, which rules out shadows.
    smooth, reach = ndimage.gaussian_filter(grey, 0.7), min(grey.shape) // 6
    extended = np.pad(smooth, reach, mode="edge")  # what reaches in from outside becomes wide
    inner = _dark_marks(extended, widest=2 * reach)[reach:, reach:][: len(grey), : len(grey.T)]
    pen = stroke_width((inner / inner.max()) ** 3) if inner.max() > FAINTEST else 0
    return _dark_marks(smooth, widest=max(round(4 * pen) + 5, side // 16))


def remove_surroundings(ink: np.ndarray) -> np.ndarray:
    """Erase a frame or a table edge: what runs along a whole side, if there is ink elsewhere."""
    side, level = min(ink.shape), max(FAINTEST, INKED * _border(ink).max())
    if side < 40 or (_border(ink) > level).sum() < 0.9 * side:
        return ink
    marks, _ = ndimage.label(ink > level, TOUCHING)
    contact = np.bincount(_border(marks))[1:]
    outside = np.isin(marks, np.flatnonzero(contact >= 0.9 * side) + 1)
    rest = np.where(ndimage.maximum_filter(outside, 5 + side // 50), 0, ink)
    return rest if (rest > max(0.1, 0.2 * ink.max())).sum() > side / 8 else ink


def even_contrast(ink: np.ndarray) -> np.ndarray:
    """Make the main stroke's darkness 1, be it pencil or marker."""
    grain = _quantile(ink, 0.5)
    marks, count = ndimage.label(ink > max(0.02, min(5 * grain, INKED * ink.max())), TOUCHING)
    if count:
        main = ink[marks == np.bincount(marks.ravel(), ink.ravel() ** 2)[1:].argmax() + 1]
        darkness = _quantile(main[main > main.max() / 2], 0.6)
    if not count or darkness < min(FAINTEST + 6 * grain, 0.3):  # it must stand out from the grain
        raise InputError("no ink found")
    return np.minimum(ink / darkness, 1)


def stroke_width(ink: np.ndarray) -> float:
    """A long stroke's area is its width times half its outline."""
    padded = np.zeros((ink.shape[0] + 2, ink.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = ink
    down, across = padded[1:, :-1] - padded[:-1, :-1], padded[:-1, 1:] - padded[:-1, :-1]
    return float(2 * ink.sum() / (np.sqrt(down**2 + across**2).sum() + 1e-6))


def _dark_marks(grey: np.ndarray, widest: int) -> np.ndarray:
    # "Closing" paints over every dark mark narrower than `widest`, which leaves the bare paper.
    paper = ndimage.grey_closing(grey, size=widest | 1)
    ink = (paper - grey) / np.maximum(paper, 0.2)
    return np.maximum(ink - _quantile(ink, 0.2), 0)  # grain makes all paper look a little dark


def _quantile(values: np.ndarray, share: float) -> float:
    sample = np.sort(values.ravel()[:: values.size // 5000 + 1])  # far quicker than np.quantile
    return float(sample[int(share * len(sample))])


def _border(image: np.ndarray) -> np.ndarray:
    return np.concatenate([image[0], image[-1], image[:, 0], image[:, -1]])


def _hump(length: int) -> np.ndarray:
    return np.hanning(length).astype(np.float32) + 0.02


def _sharpest_edge(grey: np.ndarray) -> float:
    return max(float(np.abs(g[2:] - g[:-2]).max(initial=0)) for g in (grey, grey.T))

"""Telling ink from paper. The steps take and return [height, width] arrays from 0 to 1."""

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from mnist_cnn.handwriting.splitting import TOUCHING

DARK_PAPER = 0.2  # brightness
WIDEST_STROKE = 0.35  # of the picture. Anything wider is a shadow
SMOOTHING = 0.004  # of the picture. It evens out a photo's grain
FAINTEST = 0.06  # what is not this much darker than its paper is no ink at all
ABOVE_GRAIN = 4  # nor is what is not this many times darker than the paper's grain
PALEST_PEN = 0.35  # nor what is paler than this, as a share of the darkest ink


def to_grey(picture: Image.Image) -> np.ndarray:
    """Brightness, changed so that a coloured pen (yellow, say) stands out as well as a grey one."""
    if picture.mode == "L":
        return np.asarray(picture) / np.float32(255)
    grey = picture.convert("L")
    red, green, blue = picture.split()
    if red.tobytes() == green.tobytes() == blue.tobytes():
        return to_grey(grey)

    # A pen differs most from its paper in one of the three colours, so mix that one in.
    paper_is_dark = border_level(np.asarray(grey)) < 255 * DARK_PAPER
    furthest_from_paper = ImageChops.lighter if paper_is_dark else ImageChops.darker
    strongest = furthest_from_paper(furthest_from_paper(red, green), blue)
    mixed = Image.blend(grey, strongest, 0.5)
    # Red on blue is as bright as its paper, and shows only in one colour by itself.
    clearest = max((red, green, blue), key=_sharpest_edge)
    if _sharpest_edge(clearest) > 2 * _sharpest_edge(mixed):
        return to_grey(clearest)
    return to_grey(mixed)


def dark_on_light(grey: np.ndarray) -> np.ndarray:
    """Invert chalk on a board, so that ink is always darker than its paper."""
    return 1 - grey if has_light_ink(grey) else grey


def has_light_ink(grey: np.ndarray) -> bool:
    """Two signs are weighed together. Each is above 0 for chalk, and below 0 for a pen."""
    contrast = np.ptp(grey)
    if contrast < FAINTEST:
        return bool(grey.mean() < 0.5)
    local_mean = ndimage.uniform_filter(grey, max(grey.shape) // 4 + 2)
    detail = grey - local_mean

    # Thin strokes are further from the local mean than paper is, so cubes bring them out.
    skew = np.sum(detail**3) / np.sum(abs(detail) ** 3)
    # The border shows the paper. Is the picture lighter than that, where it has most detail?
    above_border = np.average(grey - border_level(grey), weights=detail**2)
    return bool(skew + 2 * above_border / contrast > 0)


def remove_paper(grey: np.ndarray) -> np.ndarray:
    """How much darker each pixel is than the paper around it, in light or in shadow.

    This is the black top-hat: a closing paints over every narrow dark mark, and leaves the paper.
    """
    side = max(grey.shape)
    window = round(WIDEST_STROKE * side) // 2 * 2 + 1  # odd, so that it has a middle
    smooth = ndimage.gaussian_filter(grey, min(SMOOTHING * side, 1))
    paper = ndimage.grey_closing(smooth, window)
    ink = (paper - smooth) / np.maximum(paper, DARK_PAPER)
    grain = np.quantile(ink, 0.3)  # which makes all paper look a little dark
    return np.maximum(ink - grain, 0)


def even_contrast(ink: np.ndarray) -> np.ndarray:
    """Make each stroke's own darkness 1, so that pencil counts beside marker."""
    darkest = ink.max()
    grain = np.quantile(ink, 0.4)
    above_grain = min(ABOVE_GRAIN * grain, darkest / 2)
    faintest = max(FAINTEST, PALEST_PEN * darkest, above_grain)
    strokes, _ = ndimage.label(ink > faintest, TOUCHING)  # each pixel's stroke number, or 0

    # A stroke's darkness is a weighted mean, in which its core counts more than its soft edge.
    weights = ink.ravel() ** 3
    weighted_sums = np.bincount(strokes.ravel(), weights * ink.ravel())
    total_weights = np.bincount(strokes.ravel(), weights) + 1e-12
    darkness = weighted_sums / total_weights + 1e-6  # by stroke number
    even = np.minimum(ink / darkness[strokes], 1)
    return np.where(strokes > 0, even, 0)


def border_level(grey: np.ndarray) -> float:
    """The usual brightness along the picture's edges, which is most likely the paper's."""
    edges = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    return float(np.sort(edges)[len(edges) // 2])


def _sharpest_edge(band: Image.Image) -> int:
    levels = np.asarray(band)[::2, ::2].astype(np.int16)
    down = np.abs(np.diff(levels, axis=0)).max(initial=0)
    across = np.abs(np.diff(levels, axis=1)).max(initial=0)
    return int(max(down, across))

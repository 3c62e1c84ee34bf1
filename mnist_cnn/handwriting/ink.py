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
    grey, (red, green, blue) = picture.convert("L"), picture.split()
    if red.tobytes() == green.tobytes() == blue.tobytes():
        return to_grey(grey)
    is_dark = border_level(np.asarray(grey)) < 255 * DARK_PAPER
    extreme = ImageChops.lighter if is_dark else ImageChops.darker
    mixed = Image.blend(grey, extreme(extreme(red, green), blue), 0.5)
    band = max((red, green, blue), key=_sharpest_edge)  # such as red on blue, which are as bright
    return to_grey(band if _sharpest_edge(band) > 2 * _sharpest_edge(mixed) else mixed)


def dark_on_light(grey: np.ndarray) -> np.ndarray:
    """Invert chalk on a board, so that ink is always darker than its paper."""
    return 1 - grey if has_light_ink(grey) else grey


def has_light_ink(grey: np.ndarray) -> bool:
    """The border shows the paper. Of the sharp edges, are more above its brightness or below?"""
    if np.ptp(grey) < FAINTEST:
        return bool(grey.mean() < 0.5)
    detail = grey - ndimage.uniform_filter(grey, max(grey.shape) // 4 + 2)
    outliers = (detail**3).sum() / (abs(detail) ** 3).sum()  # thin strokes are far from the mean
    from_the_border = ((grey - border_level(grey)) * detail**2).sum() / (detail**2).sum()
    return bool(outliers + 2 * from_the_border / np.ptp(grey) > 0)


def remove_paper(grey: np.ndarray) -> np.ndarray:
    """How much darker each pixel is than the paper around it, in light or in shadow.

    This is the black top-hat: a closing paints over every narrow dark mark, and leaves the paper.
    """
    window = round(WIDEST_STROKE * max(grey.shape)) | 1
    grey = ndimage.gaussian_filter(grey, min(SMOOTHING * max(grey.shape), 1))
    paper = ndimage.grey_closing(grey, window)
    ink = (paper - grey) / np.maximum(paper, DARK_PAPER)
    return np.maximum(ink - np.quantile(ink, 0.3), 0)  # grain makes all paper look a little dark


def even_contrast(ink: np.ndarray) -> np.ndarray:
    """Make each stroke's own darkness 1, so that pencil counts beside marker."""
    darkest, grain = ink.max(), np.quantile(ink, 0.4)
    faintest = max(FAINTEST, PALEST_PEN * darkest, min(ABOVE_GRAIN * grain, darkest / 2))
    strokes, _ = ndimage.label(ink > faintest, TOUCHING)
    core = ink.ravel() ** 3  # so that a stroke's core counts, and not its soft edge
    totals = np.bincount(strokes.ravel(), core) + 1e-12
    darkness = np.bincount(strokes.ravel(), core * ink.ravel()) / totals + 1e-6
    return np.where(strokes > 0, np.minimum(ink / darkness[strokes], 1), 0)


def border_level(grey: np.ndarray) -> float:
    """The usual brightness along the picture's edges, which is most likely the paper's."""
    edges = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    return float(np.sort(edges)[len(edges) // 2])


def _sharpest_edge(band: Image.Image) -> int:
    levels = np.asarray(band)[::2, ::2].astype(np.int16)
    return max(int(np.abs(np.diff(levels, axis=axis)).max(initial=0)) for axis in (0, 1))

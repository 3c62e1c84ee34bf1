"""Telling ink from paper. The steps take and return [height, width] arrays from 0 to 1."""

import numpy as np
from PIL import Image, ImageChops, ImageFilter
from scipy import ndimage

from mnist_cnn.handwriting.filters import TOUCHING, closing, dilate, quantile

INKED = 0.4  # a pixel above this counts as part of a stroke
FAINTEST = 0.06  # what is not this much darker than its paper is no ink at all
ABOVE_GRAIN = 4  # nor is what is not this many times darker than the paper's grain
PALEST_PEN = 0.12  # nor what is paler than this, as a share of the darkest ink
DARK_PAPER = 0.2  # brightness
DEEP_SHADOW = 0.7  # of the usual light. Brightening darker places any more would show only grain
ONE_SHADE = 0.02  # how much a drawing's paper may vary
MOST_SHADED = 0.15  # share of a drawing that is neither paper nor full ink. More, and it is a photo
FAT_DIGIT = 0.15, 0.85  # share of bright pixels at which either shade could be the paper
FADED = 0.6  # of a stroke's darkness
WIDEST_MARK = 4  # pens. Anything wider is a shadow


def to_grey(picture: Image.Image) -> np.ndarray:
    """Brightness, changed so that a coloured pen (yellow, say) stands out as well as a grey one."""
    grey = picture.convert("L")
    if picture.mode == "L":
        return _levels(grey)
    red, green, blue = picture.split()
    if red.tobytes() == green.tobytes() == blue.tobytes():
        return _levels(grey)
    is_dark = quantile(np.asarray(grey), 0.5) < 255 * DARK_PAPER
    extreme = ImageChops.lighter if is_dark else ImageChops.darker
    mixed = Image.blend(grey, extreme(extreme(red, green), blue), 0.5)
    band = max((red, green, blue), key=_sharpest_edge)  # such as red on blue, which are as bright
    return _levels(band if _sharpest_edge(band) > 2 * _sharpest_edge(mixed) else mixed)


def dark_on_light(grey: np.ndarray) -> np.ndarray:
    """Invert light-on-dark pictures. Around a stroke's edge there is more paper than ink."""
    return 1 - grey if has_light_ink(grey) else grey


def has_light_ink(grey: np.ndarray) -> bool:
    excess = grey - ndimage.uniform_filter(grey, max(grey.shape) // 2 | 1, mode="nearest")
    central = np.outer(*map(_hump, grey.shape))  # the middle counts most: desks lie around it
    lighter = total = 1e-9
    for level, above, weight in ((grey, excess, central), (grey.T, excess.T, central.T)):
        edges = (level[1:] - level[:-1]) ** 2 * weight[1:]
        lighter += (edges * (above[1:] + above[:-1])).sum()
        total += edges.sum()

    # A very fat digit has as much ink as paper around its edges. Then the border shows the paper.
    bright = grey > (grey.min() + grey.max()) / 2
    is_fat = FAT_DIGIT[0] < (bright * central).sum() / central.sum() < FAT_DIGIT[1]
    is_close = abs(lighter) < 0.4 * total * np.ptp(grey)
    inside = bright[tuple(slice(side // 30, side - side // 30) for side in grey.shape)]  # any frame
    border = np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]]).mean()
    if is_fat and is_close and abs(border - 0.5) > 0.15:
        return bool(border < 0.5)
    return bool(lighter > 0)


def remove_paper(grey: np.ndarray, sheet: np.ndarray | None = None) -> np.ndarray:
    """How much darker each pixel is than the paper around it, in light or in shadow."""
    sample = grey[::3, ::3] if min(grey.shape) > 100 else grey
    if sheet is not None:  # cover the desk with more paper
        sample = grey[sheet][::3]
        grey = np.where(sheet, grey, np.float32(quantile(sample, 0.9)))
    ink = _darker_than_paper(grey, sample)
    return ink if sheet is None else ink * sheet


def _darker_than_paper(grey: np.ndarray, sample: np.ndarray) -> np.ndarray:
    paper = quantile(sample, 0.9)
    is_shaded = (abs(paper - sample) > ONE_SHADE) & (paper - sample < 0.7 * (paper - grey.min()))
    if is_shaded.mean() < MOST_SHADED:
        return np.maximum(paper - grey, 0) / max(paper, DARK_PAPER)
    levels = (grey * 255).astype(np.uint8)
    if max(grey.shape) < 64:
        return _black_top_hat(levels, widest=2 * max(grey.shape))

    # A photo. Measure the pen, and keep only marks of about its width.
    levels = np.asarray(Image.fromarray(levels).filter(ImageFilter.SMOOTH))
    reach = min(grey.shape) // 6 + 1
    extended = np.pad(levels, reach, mode="edge")  # what reaches in from outside becomes wide
    inner = _black_top_hat(extended, widest=2 * reach)[reach:-reach, reach:-reach]
    pen = pen_width(inner) if inner.max() > FAINTEST else 0
    return _black_top_hat(levels, max(round(WIDEST_MARK * pen) + 5, min(max(grey.shape) // 16, 31)))


def faintest_ink(ink: np.ndarray) -> float:
    """The level below which a pixel is only the paper's grain or pattern."""
    darkest, grain = float(ink.max()), quantile(ink, 0.5)
    above_grain = min(ABOVE_GRAIN * grain, INKED * darkest)
    return max(FAINTEST / 2, PALEST_PEN * darkest, above_grain)


def even_contrast(ink: np.ndarray) -> np.ndarray:
    """Make each stroke's own darkness 1, so that pencil counts beside marker."""
    patches, _ = ndimage.label(ink > faintest_ink(ink), TOUCHING)
    places = np.flatnonzero(patches)
    numbers, levels = patches.flat[places], ink.flat[places]
    weights = levels * levels * levels  # so that a stroke's core counts, and not its soft edge
    darkness = (
        np.bincount(numbers, weights * levels)[numbers] / np.bincount(numbers, weights)[numbers]
    )
    over_grain = 1.5 * ABOVE_GRAIN * quantile(ink, 0.5)
    stands_out = darkness > min(FAINTEST + over_grain, 0.3)
    if stands_out.any():  # faint writing has even fainter points
        stands_out |= darkness > max(over_grain, darkness.max() / 4)
    # A stroke may fade. Then compare it with its own surroundings.
    reach = 2 * round(pen_width(ink)) + 3
    nearby = dilate((255 * ink).astype(np.uint8), (reach, reach)).flat[places] / 255
    darkness = np.clip(nearby, FADED * darkness, darkness)
    even = np.zeros(ink.shape, np.float32)
    even.flat[places] = stands_out * np.minimum(levels / darkness, 1)
    return even


def stroke_width(ink: np.ndarray) -> float:
    """A long stroke's area is its width times half its outline."""
    padded = np.zeros((ink.shape[0] + 2, ink.shape[1] + 2), np.float32)
    padded[1:-1, 1:-1] = ink
    down, across = padded[1:, :-1] - padded[:-1, :-1], padded[:-1, 1:] - padded[:-1, :-1]
    return float(2 * ink.sum() / (np.sqrt(down**2 + across**2).sum() + 1e-6))


def pen_width(ink: np.ndarray) -> float:
    """The same for the darkest strokes of a whole page, more roughly and more quickly."""
    dark = ink > ink.max() / 2
    outline = np.count_nonzero(dark[1:] != dark[:-1]) + np.count_nonzero(
        dark[:, 1:] != dark[:, :-1]
    )
    return 2.5 * np.count_nonzero(dark) / max(outline, min(ink.shape))  # steps overstate an outline


def _black_top_hat(levels: np.ndarray, widest: int) -> np.ndarray:
    """Closing paints over each dark mark that is narrower than `widest`, and leaves bare paper."""
    paper = closing(levels, (widest | 1, widest | 1))
    dimmest = max(255 * DARK_PAPER, DEEP_SHADOW * quantile(paper, 0.5))
    ink = np.divide(paper - levels, paper.clip(int(dimmest)), dtype=np.float32)
    ink -= quantile(ink, 0.2)  # grain makes all paper look a little dark
    return np.maximum(ink, 0, out=ink)


def _levels(grey: Image.Image) -> np.ndarray:
    return np.divide(np.asarray(grey), 255, dtype=np.float32)


def _hump(length: int) -> np.ndarray:
    return np.hanning(length).astype(np.float32) + 0.02


def _sharpest_edge(band: Image.Image) -> int:
    levels = np.asarray(band)[::2, ::2].astype(np.int16)
    return max(int(np.abs(np.diff(levels, axis=axis)).max(initial=0)) for axis in (0, 1))

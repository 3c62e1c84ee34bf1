"""From clean ink to what a camera or a scanner sees. Pictures are [height, width], from 0 to 1.

The many numbers here are the chances and the ranges of random choices. None of them is exact:
together they only have to cover what real paper and real cameras do.
"""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from mnist_cnn.finder.texts import Dice

Shape = tuple[int, ...]
FAINTEST = 0.1  # contrast


def photograph(ink: np.ndarray, lines: np.ndarray, size: float, dice: Dice) -> np.ndarray:
    """The ink and the printed lines, on paper. `size` is the writing's, in pixels."""
    contrast = _any_contrast(ink, dice)
    if dice.chance(0.35):  # a pen that skips, or a pencil
        fading = noise(ink.shape, dice.spread(1.2, 20), dice) * dice.between(0.05, 0.4)
        ink = ink * (0.95 + fading).clip(0.15, 1)

    grey = 1 - contrast * _all_marks(ink, lines, size, dice)
    is_chalk = dice.chance(0.2)
    if is_chalk:
        grey = 1 - grey + dice.between(0, 0.9) * (1 - contrast)
    if dice.chance(0.25) and size > 9:  # a small picture that was enlarged
        grey = low_resolution(grey, min(1, dice.between(7, 20) / size), dice)
    if dice.chance(0.3):  # a drawing or a clean scan
        return grey.astype(np.float32)

    # Texture and grain are scaled to the ink, and blur to the size, so that neither wipes it out.
    grey = grey * lighting(ink.shape, dice)
    if dice.chance(0.35 if ink.any() and size < 60 else 0.8):
        paper = texture(ink.shape, dice) * dice.spread(0.01, 0.09)
        grey = grey + paper * contrast * ink.max(initial=0.6)
    if dice.chance(0.4):
        grey = blur(grey, dice.between(0.3, 1) * min(size / 22, 1.5))
    grain = contrast * ink.max(initial=0.3) * dice.spread(0.004, 0.08)
    if is_chalk:
        grain /= 2
    grey = grey + grain * noise(ink.shape, dice.pick([1, 1, 1.5, 2.5]), dice)
    return _as_a_phone_saves_it(grey, contrast, dice)


def _any_contrast(ink: np.ndarray, dice: Dice) -> float:
    """A thin pen is pale already, and what cannot be seen must not be a target."""
    contrast = dice.pick([dice.spread(0.12, 1), *dice.rng.uniform(0.55, 1, 2)])
    if not ink.any():
        return contrast
    strokes = ink[ink > 0.1 * ink.max()]
    least = FAINTEST / np.quantile(strokes, 0.7)
    return min(max(contrast, least), 1)


def _all_marks(ink: np.ndarray, lines: np.ndarray, size: float, dice: Dice) -> np.ndarray:
    """The ink, with whatever else is dark on the paper."""
    shape = ink.shape
    lines = lines * dice.pick([dice.spread(0.2, 1.5), 1])
    marks = np.maximum(ink, lines).clip(0, 1)
    if dice.chance(0.18):
        marks = np.maximum(marks, specks(shape, size, dice) * dice.between(0.2, 1))
    if dice.chance(0.22):  # ruled or squared paper
        ruled = ruling(shape, size, dice) * dice.spread(0.1, 1)
        marks = np.maximum(marks, ruled * ink.max(initial=0.4))
    if dice.chance(0.09):  # a cheque
        background = pattern(shape, dice) * dice.between(0.12, 0.5) * ink.max()
        marks = 1 - (1 - marks) * (1 - background)
    if dice.chance(0.12):
        marks = np.maximum(marks, from_behind(ink, dice))

    is_bold = size > 14 and np.mean(ink > 0.5) > 0.4 * np.mean(ink > 0.1)
    if dice.chance(0.04) and is_bold:  # black and white, with no greys
        marks = (marks > 0.4).astype(np.float32)
    return marks


def _as_a_phone_saves_it(grey: np.ndarray, contrast: float, dice: Dice) -> np.ndarray:
    picture = as_image(grey)
    if dice.chance(0.15):  # sharpened
        picture = picture.filter(ImageFilter.UnsharpMask(dice.between(1, 3), 120, 0))
    if dice.chance(0.3):
        file = io.BytesIO()
        worst_quality = 40 - int(20 * contrast)
        picture.save(file, "JPEG", quality=dice.whole(worst_quality, 95))
        picture = Image.open(file)
    return as_levels(picture)


def screenshot(ink: np.ndarray, dice: Dice) -> np.ndarray:
    """Ink of one colour on a plain background. A hairline that has been shrunk is very pale."""
    contrast = dice.pick([1, 1, dice.spread(0.3, 1), dice.spread(0.05, 0.3)])
    grey = 1 - contrast * ink.clip(0, 1)
    if dice.chance(0.25):  # light on dark
        grey = 1 - grey
    return as_levels(as_image(grey))


def from_behind(ink: np.ndarray, dice: Dice) -> np.ndarray:
    """Writing on the back of a page shows through it: mirrored, faint, patchy and blurred."""
    behind = np.roll(ink[:, ::-1], dice.rng.integers(-90, 90, 2), (0, 1))
    behind = blur(behind * (1 + 0.4 * noise(ink.shape, 5, dice)), dice.between(0.5, 2))
    return behind * dice.between(0.05, 0.3)


def lighting(shape: Shape, dice: Dice) -> np.ndarray:
    """Uneven light, a shadow's edge, creases and stains."""
    light = dice.between(0.45, 1) * (1 + dice.spread(0.01, 0.15) * noise(shape, 70, dice))
    if dice.chance(0.25):
        shadow = 1 + np.tanh(from_a_line(shape, dice) / dice.spread(1, 30))
        light *= 1 - dice.between(0.03, 0.3) * shadow
    for _ in range(dice.pick([0, 0, 0, 0, 1, 3])):
        across = from_a_line(shape, dice) + 2 * noise(shape, 30, dice)
        crease = np.exp(-abs(across) / dice.spread(1, 10)) * np.tanh(across + dice.normal(1))
        light *= 1 + dice.spread(0.02, 0.15) * crease * noise(shape, 50, dice).clip(0, 1)
    return light


def texture(shape: Shape, dice: Dice) -> np.ndarray:
    """Paper seen from close by: fibres, dents and wrinkles. Or smears on a blackboard."""
    side = max(shape) * 3 // 2
    grain, stretch = dice.spread(2, 16), dice.pick([1, 1, 1.5, 3, 8])
    hills = noise((side, int(side / stretch)), grain, dice)
    hills += dice.between(0, 0.6) * noise(hills.shape, grain / 2, dice)
    square = Image.fromarray(hills).resize((side, side))
    turned = square.rotate(dice.between(0, 360), Image.Resampling.BILINEAR)
    height, width = shape
    margin = side // 6  # turning leaves the corners empty
    hills = np.asarray(turned)[margin : margin + height, margin : margin + width]

    ridges = np.exp(-dice.spread(2, 20) * hills**2)
    ridges *= (noise(shape, 25, dice) + 0.3).clip(0, 1.5)  # only in patches
    lit_from_above = (hills - np.roll(hills, 1, axis=0)) * grain / 2
    spots = 2 * (abs(hills) - 1).clip(0)
    return dice.pick([-1, 1]) * dice.pick([0.6 * hills, 1.5 * ridges, lit_from_above, spots])


def desk(shape: Shape, dice: Dice) -> np.ndarray:
    """Plain, or with a grain like wood's or cloth's."""
    height, width = shape
    stretched = noise((height, width // dice.pick([1, 1, 8])), dice.spread(1, 20), dice)
    grain = np.asarray(Image.fromarray(stretched).resize((width, height)))
    brightness = dice.pick([0, 1, *dice.rng.random(4) ** 2])
    return brightness + dice.pick([0, 0.01, 0.03, 0.1]) * grain


def ruling(shape: Shape, size: float, dice: Dice) -> np.ndarray:
    """The lines of an exercise book: one way or both ways, and sometimes dotted."""
    spacing = max(5, size * dice.spread(0.4, 3))
    width = dice.spread(0.5, 2) * min(1, size / 20)
    angle = dice.normal(0.08)
    marks = np.zeros(shape, np.float32)
    for way in range(dice.pick([1, 1, 2])):
        turn = way * np.pi / 2
        distance = abs(from_a_line(shape, dice, angle + turn) % spacing - spacing / 2)
        marks = np.maximum(marks, (width / 2 + 0.5 - distance).clip(0, 1))
    return marks * (noise(shape, 2, dice) > 0) if dice.chance(0.1) else marks


def pattern(shape: Shape, dice: Dice) -> np.ndarray:
    """Fine wavy lines that cross, or a weave."""
    marks, is_weave = np.zeros(shape, np.float32), dice.chance(0.4)
    for turn in range(dice.whole(2, 3)):
        across = from_a_line(shape, dice, turn * np.pi / 2 if is_weave else None)
        across += noise(shape, 4 if is_weave else 45, dice) * (0.7 if is_weave else 5)
        spacing = dice.between(2.5, 6) if is_weave else dice.between(4, 14)
        marks += (1 - abs(across % spacing - spacing / 2)).clip(0) * dice.between(0.5, 1)
    return (marks * (1 + 0.3 * noise(shape, 3, dice))).clip(0, 1)


def specks(shape: Shape, size: float, dice: Dice) -> np.ndarray:
    height, width = shape
    picture = Image.new("L", (2 * width, 2 * height))
    for _ in range(round(dice.spread(1, 12))):
        x, y = dice.between(0, 2 * width), dice.between(0, 2 * height)
        across, down = (min(size, 40) * dice.spread(0.02, 0.2) for _ in range(2))
        ImageDraw.Draw(picture).ellipse([x, y, x + across, y + down], dice.whole(100, 255))
    return as_levels(picture.reduce(2))


def low_resolution(grey: np.ndarray, scale: float, dice: Dice) -> np.ndarray:
    picture = as_image(grey)
    size = max(2, round(scale * picture.width)), max(2, round(scale * picture.height))
    small = picture.resize(size, dice.pick([Image.Resampling.BOX, Image.Resampling.BILINEAR]))
    return as_levels(small.resize(picture.size, Image.Resampling.BICUBIC))


def noise(shape: Shape, grain: float, dice: Dice) -> np.ndarray:
    """Random hills and valleys, about `grain` pixels across and about 1 high."""
    height, width = shape
    coarse = dice.rng.standard_normal((int(height / grain) + 2, int(width / grain) + 2), np.float32)
    return np.array(Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC))


def from_a_line(shape: Shape, dice: Dice, angle: float | None = None) -> np.ndarray:
    """Each pixel's distance from a random straight line, below zero on one side of it."""
    angle = dice.between(0, 2 * np.pi) if angle is None else angle
    y, x = (np.arange(side, dtype=np.float32) - dice.between(0, side) for side in shape)
    return y[:, None] * float(np.cos(angle)) + x * float(np.sin(angle))


def blur(grey: np.ndarray, pixels: float) -> np.ndarray:
    return as_levels(as_image(grey).filter(ImageFilter.GaussianBlur(float(pixels))))


def as_image(grey: np.ndarray) -> Image.Image:
    return Image.fromarray((255 * grey.clip(0, 1) + 0.5).astype(np.uint8))


def as_levels(picture: Image.Image) -> np.ndarray:
    return np.asarray(picture) / np.float32(255)

"""The shapes that scenes are written with: real digits, fonts, and a simulated pen.

Each is stored as the distance to its skeleton, so that any pen can draw it at any size.
"""

from collections.abc import Hashable
from functools import cache
from pathlib import Path
from string import ascii_letters, digits
from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage
from skimage.morphology import thin

from mnist_cnn.data.dataset import Examples
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training import pen
from mnist_cnn.handwriting.centring import scaled, trimmed

UNIT = 40  # pixels; the height of a stored digit
MARGIN = 8  # pixels of room for a fat pen
LEVELS_PER_PIXEL = 8  # distances are stored as bytes
PEN_ATTEMPTS = 200  # at each of the pen's shapes
MATPLOTLIB_FONTS = ("DejaVu*.ttf", "STIXGeneral*.ttf", "cm[rbst][1st]*0.ttf")


class Glyph(NamedTuple):
    distance: np.ndarray  # [height, width]: to the skeleton
    ink: np.ndarray  # [height, width]: as it was written or printed
    rise: float = 0.5  # of its centre above the baseline, in digit heights

    @property
    def width(self) -> float:
        return (self.ink.shape[1] - 2 * MARGIN) / UNIT

    @property
    def height(self) -> float:
        return (self.ink.shape[0] - 2 * MARGIN) / UNIT


class Glyphs:
    """Makes each glyph when it is first asked for, and keeps it."""

    def __init__(self, collections: list[Examples], font_folder: Path | None = None) -> None:
        self.collections = collections
        self.fonts = _find_fonts(font_folder)
        # For each digit, and each collection that has it, the numbers of its examples there.
        self.examples_of: dict[str, dict[int, list[int]]] = {digit: {} for digit in digits}
        for collection, examples in enumerate(collections):
            for number, label in enumerate(examples.labels):
                numbers = self.examples_of[examples.classes[label]].setdefault(collection, [])
                numbers.append(number)
        self.made: dict[Hashable, Glyph] = {}

    def written(self, digit: str, dice: Dice) -> Glyph:
        """Any real example of a digit."""
        choices = self.examples_of[digit]
        collection = dice.pick(list(choices))
        number = dice.pick(choices[collection])
        examples = self.collections[collection]
        key = collection, number
        if key not in self.made:
            ink = examples.images[number, ..., 0] / np.float32(255)
            self.made[key] = make_glyph(scaled(trimmed(ink / ink.max()), UNIT))
        return self.made[key]

    def drawn(self, shape: str, attempt: int) -> Glyph:
        """One of the shapes in pen.py. Each attempt at it comes out differently."""
        key = shape, attempt
        if key not in self.made:
            ink = pen.draw_shape(shape, Dice(attempt, *shape.encode()))
            self.made[key] = make_glyph(scaled(trimmed(ink), UNIT))
        return self.made[key]

    def printed(self, font: Path, character: str) -> Glyph:
        key = font, character
        if key not in self.made:
            picture, baseline = Image.new("L", (4 * UNIT, 4 * UNIT)), 3 * UNIT
            canvas = ImageDraw.Draw(picture)
            canvas.text((UNIT, baseline), character, fill=255, font=_sized(font), anchor="ls")
            _, top, _, bottom = box = picture.getbbox() or (0, 0, 1, 1)
            rise = (baseline - (top + bottom) / 2) / UNIT
            self.made[key] = make_glyph(np.asarray(picture.crop(box)) / 255, rise)
        return self.made[key]

    def shape(self, character: str) -> Glyph:
        """A character such as ■, for which any font will do."""
        return self.printed(self.fonts_with(character)[0], character)

    def fonts_with(self, character: str) -> list[Path]:
        return [font for font in self.fonts if character in _characters_in(font)]


def _find_fonts(folder: Path | None) -> list[Path]:
    """Matplotlib's fonts and those in the folder, if they have all the letters and digits."""
    included = Path(matplotlib.get_data_path(), "fonts", "ttf")
    files = [file for pattern in MATPLOTLIB_FONTS for file in included.glob(pattern)]
    if folder:
        files += folder.rglob("*.[ot]t[fc]")
    needed = set(ascii_letters + digits)
    return [file for file in sorted(files) if needed <= _characters_in(file)]


def make_glyph(ink: np.ndarray, rise: float = 0.5) -> Glyph:
    ink = np.pad(ink / max(ink.max(), 1e-6), MARGIN)
    skeleton = thin(ink > 0.4)
    if not skeleton.any():  # thinning can eat a dot whole
        skeleton[len(ink) // 2, ink.shape[1] // 2] = True
    distance = LEVELS_PER_PIXEL * ndimage.distance_transform_edt(~skeleton)
    distance_bytes = distance.clip(0, 255).astype(np.uint8)
    ink_bytes = (255 * ink).astype(np.uint8)
    return Glyph(distance_bytes, ink_bytes, rise)


@cache
def _characters_in(font: Path) -> set[str]:
    return set(map(chr, FT2Font(str(font)).get_charmap()))


@cache
def _sized(font: Path) -> ImageFont.FreeTypeFont:
    """At the size that makes its digits as tall as the stored ones."""
    _, top, _, bottom = ImageFont.truetype(font, 100).getbbox("8")
    return ImageFont.truetype(font, 100 * UNIT / max(bottom - top, 35))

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
from mnist_cnn.finder import pen
from mnist_cnn.handwriting.centring import scaled, trimmed

UNIT = 40  # pixels; the height of a stored digit
MARGIN = 8  # pixels of room for a fat pen
LEVELS_PER_PIXEL = 8  # distances are stored as bytes
PEN_ATTEMPTS = 100  # at each of the pen's shapes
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
    """Makes each glyph when it is first asked for."""

    def __init__(self, collections: list[Examples], font_folder: Path | None = None) -> None:
        self.collections = collections
        included = Path(matplotlib.get_data_path(), "fonts", "ttf")
        files = [file for pattern in MATPLOTLIB_FONTS for file in included.glob(pattern)]
        files += font_folder.rglob("*.[ot]t[fc]") if font_folder else []
        self.fonts = [file for file in sorted(files) if has(file, ascii_letters + digits)]
        self.made: dict[Hashable, Glyph] = {}

    def written(self, collection: int, number: int) -> Glyph:
        if (key := (collection, number)) not in self.made:
            ink = self.collections[collection].images[number, ..., 0] / np.float32(255)
            self.made[key] = make_glyph(scaled(trimmed(ink / ink.max()), UNIT))
        return self.made[key]

    def drawn(self, shape: str, attempt: int) -> Glyph:
        """One of the pen's shapes or, if `shape` is empty, a scribble."""
        if (key := (shape, attempt)) not in self.made:
            rng = np.random.default_rng([attempt, *shape.encode()])
            is_digit = any(shape in shapes for shapes in pen.DIGIT_SHAPES.values())
            width = rng.uniform(0.45, 0.9) if is_digit else rng.uniform(0.6, 1.3)
            ink = pen.draw_shape(shape, width, rng) if shape else pen.draw_scribble(rng)
            self.made[key] = make_glyph(scaled(trimmed(ink), UNIT))
        return self.made[key]

    def printed(self, font: Path, character: str) -> Glyph:
        if (key := (font, character)) not in self.made:
            picture, baseline = Image.new("L", (4 * UNIT, 4 * UNIT)), 3 * UNIT
            ImageDraw.Draw(picture).text((UNIT, baseline), character, 255, _sized(font), "ls")
            box = picture.getbbox() or (0, 0, 1, 1)
            rise = (baseline - (box[1] + box[3]) / 2) / UNIT
            self.made[key] = make_glyph(np.asarray(picture.crop(box)) / 255, rise)
        return self.made[key]


def make_glyph(ink: np.ndarray, rise: float = 0.5) -> Glyph:
    ink = np.pad(ink / max(ink.max(), 1e-6), MARGIN)
    skeleton = thin(ink > 0.4)
    if not skeleton.any():  # thinning can eat a dot whole
        skeleton[len(ink) // 2, ink.shape[1] // 2] = True
    distance = LEVELS_PER_PIXEL * ndimage.distance_transform_edt(~skeleton)
    return Glyph(distance.clip(0, 255).astype(np.uint8), (255 * ink).astype(np.uint8), rise)


def has(font: Path, text: str) -> bool:
    return all(ord(character) in _character_map(font) for character in text)


@cache
def _character_map(font: Path) -> set[int]:
    return set(FT2Font(str(font)).get_charmap())


@cache
def _sized(font: Path) -> ImageFont.FreeTypeFont:
    """At the size that makes its digits as tall as the stored ones."""
    _, top, _, bottom = ImageFont.truetype(font, 100).getbbox("8")
    return ImageFont.truetype(font, 100 * UNIT / max(bottom - top, 35))

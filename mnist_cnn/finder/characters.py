"""What the finder knows of one character."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PIL import Image

from mnist_cnn.finder.labels import SMALL_SIGNS
from mnist_cnn.handwriting.centring import centre, trimmed

MAYBE = 0.12  # a character is at least this likely to be there before we think about it,
LIKELY = 0.5  # and more likely than this before we read it
CLEAR = 0.9
NOTICEABLE_TILT = math.radians(8)  # a network copes with less than this


@dataclass(frozen=True, eq=False)
class Character:
    """Lengths are in the pixels of the user's picture."""

    x: float  # of its centre
    y: float
    size: float  # the height of a digit in this writing. A point has the size of its neighbours
    box: np.ndarray = field(repr=False)  # left, top, right, bottom
    presence: float  # the chance that there is a character here
    chances: dict[str, float] = field(repr=False)  # of each label in labels.py, if there is
    contrast: float  # between its ink and its paper, from 0 to 1
    scale: float  # of the view in which it was found
    ink: np.ndarray = field(repr=False)  # its own clean ink inside its box, at that scale

    @cached_property
    def label(self) -> str:
        return max(self.chances, key=self.chances.__getitem__)

    @property
    def clarity(self) -> float:
        """The square root forgives a doubt between two labels: 4 or 9, it is writing."""
        return self.presence * math.sqrt(self.chances[self.label])

    @property
    def is_likely(self) -> bool:
        return self.presence > LIKELY

    @property
    def is_clear_digit(self) -> bool:
        return self.label.isdigit() and self.clarity > CLEAR

    @property
    def is_small_sign(self) -> bool:
        return self.label in SMALL_SIGNS

    @property
    def width(self) -> float:
        return self.box[2] - self.box[0]

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]

    def cut_out(self, tilt: float = 0) -> np.ndarray:
        """Its clean ink, turned upright and centred as MNIST's digits are: [28, 28, 1]."""
        ink = self.ink
        if abs(tilt) > NOTICEABLE_TILT:
            picture = Image.fromarray(ink)
            turned = picture.rotate(math.degrees(tilt), Image.Resampling.BICUBIC, expand=True)
            ink = np.asarray(turned)
        return centre(trimmed(ink))

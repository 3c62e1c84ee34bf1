"""From a picture of one character on plain paper to the 28x28 that a network takes."""

from pathlib import Path

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.handwriting.centring import centre, cut_out, even_stroke, stroke_width
from mnist_cnn.handwriting.ink import (
    dark_on_light,
    even_contrast,
    has_light_ink,
    remove_paper,
    to_grey,
)
from mnist_cnn.handwriting.splitting import split, together
from mnist_cnn.pictures import Source, open_picture

LONGEST_SIDE = 600  # pixels; a larger picture is shrunk
TALL = 0.55  # of the whole drawing's height. A mark this tall may be a digit by itself
WIDEST_PEN = 0.08  # of the picture. What is wider is no stroke
NARROWEST_PEN = 1.5  # pixels
WIDEST_DIGIT = 1.2  # of its height


def one_character(source: Source, is_digit: bool = False) -> np.ndarray:
    """All of the writing as one character: [28, 28, 1]. A number is refused, if `is_digit`."""
    picture = open_picture(source, least=LONGEST_SIDE)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    grey = dark_on_light(to_grey(picture))
    ink = even_contrast(remove_paper(grey))
    marks, _ = split(ink)
    whole = together(marks)
    digits = sum(mark.height > TALL * whole.height for mark in marks)
    if is_digit and digits > 1 and whole.width > WIDEST_DIGIT * whole.height:
        raise InputError(f"expected one digit, found {digits}")
    character = cut_out(ink, whole)
    return centre(even_stroke(character))


def load_digit(path: str | Path) -> np.ndarray:
    """A picture of one digit as the lecture's network takes it: 784 numbers from 0 to 1."""
    with errors_in(path):
        return one_character(path, is_digit=True).ravel() / np.float32(255)


def pen_of(picture: Image.Image) -> tuple[bool, float]:
    """Whether its ink is lighter than its paper, and its strokes' width in pixels, or 0."""
    shrunk = max(picture.size) // LONGEST_SIDE + 1
    grey = to_grey(picture.reduce(shrunk))
    is_light = has_light_ink(grey)
    ink = even_contrast(remove_paper(1 - grey if is_light else grey))
    if not ink.any():
        return is_light, 0.0
    width = min(shrunk * stroke_width(ink), WIDEST_PEN * min(picture.size))
    return is_light, max(width, NARROWEST_PEN)

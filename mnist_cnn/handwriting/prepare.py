"""The steps from a picture to 28x28 digits, in order."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.centring import centre, cut_out, even_stroke
from mnist_cnn.handwriting.doubts import is_noise, looks_written, misses_something
from mnist_cnn.handwriting.ink import (
    dark_on_light,
    even_contrast,
    remove_paper,
    remove_surroundings,
    to_grey,
)
from mnist_cnn.handwriting.ruling import remove_ruling
from mnist_cnn.handwriting.splitting import split
from mnist_cnn.pictures import Box, open_picture

WORKING_PIXELS = 160_000  # larger pictures are shrunk first: the steps need no more


@dataclass(frozen=True)
class Prepared:
    images: list[np.ndarray]  # what the network is shown: [28, 28, 1] for each digit
    boxes: list[Box]
    plausible: bool  # it looks like clean handwriting, so the network's confidence counts
    stages: dict[str, np.ndarray]  # the picture after each step, for figures


def prepare(picture: Image.Image) -> Prepared:
    whole = (0, 0, picture.width, picture.height)
    found = _prepare_part(picture, whole)
    left, top = (min(box[side] for box in found.boxes) for side in (0, 1))
    right, bottom = (max(box[side] for box in found.boxes) for side in (2, 3))
    margin = bottom - top + 4 * _shrink_factor(whole)
    if _shrink_factor(whole) > 1 and bottom - top < 32 * _shrink_factor(whole):
        # Shrinking left the writing too few pixels, so look again, closer.
        near = max(left - margin, 0), max(top - margin, 0)
        far = min(right + margin, picture.width), min(bottom + margin, picture.height)
        return _prepare_part(picture, (*near, *far))
    return found


def find_ink(picture: Image.Image) -> dict[str, np.ndarray]:
    """The picture after each step. The last one, "ink", is 1 on strokes and 0 on paper."""
    grey = dark_on_light(to_grey(picture))
    marks = remove_paper(grey)
    unruled = remove_ruling(marks)
    ink = even_contrast(remove_surroundings(unruled))
    return {"dark on light": grey, "paper removed": marks, "lines erased": unruled, "ink": ink}


def one_digit(picture: Image.Image) -> np.ndarray:
    images = prepare(picture).images
    if len(images) > 1:
        raise InputError(f"expected one digit, found {len(images)}")
    return images[0]


def load_digit(path: str | Path) -> np.ndarray:
    """A picture of one digit as the lecture's network takes it: 784 numbers from 0 to 1."""
    try:
        return one_digit(open_picture(path)).ravel() / np.float32(255)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _prepare_part(picture: Image.Image, part: Box) -> Prepared:
    factor = _shrink_factor(part)
    stages = find_ink(picture.reduce(factor, part))
    marks, left_over = split(stages["ink"])
    digits = [cut_out(stages["ink"], mark) for mark in marks]
    evened = [even_stroke(digit) for digit in digits]
    doubtful = is_noise(stages["lines erased"]) or misses_something(marks, left_over)
    x, y, right, bottom = part
    return Prepared(
        images=[centre(digit) for digit in evened],
        boxes=[
            (
                x + mark.left * factor,
                y + mark.top * factor,
                min(x + mark.right * factor, right),
                min(y + mark.bottom * factor, bottom),
            )
            for mark in marks
        ],
        plausible=not doubtful and all(map(looks_written, marks, evened)),
        stages={**stages, "cut out": digits[0], "even stroke": evened[0]},
    )


def _shrink_factor(part: Box) -> int:
    width, height = part[2] - part[0], part[3] - part[1]
    return math.ceil(max(math.sqrt(width * height / WORKING_PIXELS), max(width, height) / 2000))

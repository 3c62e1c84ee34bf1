"""scipy.misc, with which handouts load a student's own picture. SciPy has dropped it."""

from typing import Any

import numpy as np
from PIL import Image

FILTERS = {"nearest": 0, "lanczos": 1, "bilinear": 2, "bicubic": 3, "cubic": 3}  # Pillow's numbers


def imread(name: Any, flatten: bool = False, mode: str | None = None) -> np.ndarray:
    with Image.open(name) as file:
        if not mode and file.mode == "P":
            mode = "RGBA" if file.has_transparency_data else "RGB"
        picture = file.convert(mode or ("L" if file.mode == "1" else file.mode))
        return np.array(picture.convert("F") if flatten else picture)


def toimage(arr: Any) -> Image.Image:
    """Unless they are bytes already, the values are stretched to go from 0 to 255."""
    levels = np.asarray(arr)
    if levels.dtype != np.uint8:
        levels = levels.astype(float)
        levels = ((levels - levels.min()) * 255 / (np.ptp(levels) or 1) + 0.5).astype(np.uint8)
    return Image.fromarray(levels)


def imresize(arr: Any, size: Any, interp: str = "bilinear", mode: str | None = None) -> np.ndarray:
    """`size` is a height and a width, or a share such as 0.5, or a percentage such as 50."""
    picture = Image.fromarray(np.asarray(arr, np.float32)) if mode == "F" else toimage(arr)
    if np.ndim(size) == 0:
        share = size / 100 if isinstance(size, int | np.integer) else size
        size = int(picture.height * share), int(picture.width * share)
    return np.array(picture.resize((size[1], size[0]), FILTERS[interp]))


def imsave(name: Any, arr: Any, format: str | None = None) -> None:
    toimage(arr).save(name, format)

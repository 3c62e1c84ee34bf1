"""A picture with a box round each digit, what each line reads, and what the finder saw."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from PIL import Image

from mnist_cnn.figures.style import BLUE, ORANGE, shorten, show_picture
from mnist_cnn.finder.labels import BEST_SIZE
from mnist_cnn.finder.search import first_view, search
from mnist_cnn.finder.views import Picture
from mnist_cnn.pictures import Box
from mnist_cnn.reading.answers import Prediction
from mnist_cnn.reading.readers import included_finder

FULL_HEAT = 0.5  # a centre is shared among up to four cells


def draw_boxes(axes: Axes, picture: Image.Image, result: Prediction) -> None:
    width, height = (side * picture.info["shrunk"] for side in picture.size)
    small = picture.copy()
    small.thumbnail((1600, 1600))
    show_picture(axes, np.asarray(small), extent=(0, width, height, 0), vmin=0, vmax=255)
    size = min(12, 2.5 + 130 / max(len(result.lines), 13))
    rows = np.linspace(0, height, 2 * len(result.lines) + 1)[1::2]  # evenly, so none overlap
    for line, row in zip(result.lines, rows, strict=True):
        colour = BLUE if line.sure else ORANGE
        for digit in line.digits:
            left, top, right, bottom = digit.box
            box = Rectangle((left, top), right - left, bottom - top, fill=False, color=colour)
            axes.add_patch(box)

        words = f"{shorten(line.text, 30)} {line.verdict}"
        middle = (line.box[1] + line.box[3]) / 2
        leader = {"arrowstyle": "-", "color": colour, "alpha": 0.35, "relpos": (0, 0.5)}
        style: dict[str, Any] = {
            "color": colour,
            "size": size,
            "va": "center",
            "arrowprops": leader,
        }
        text = axes.annotate(words[:80], (line.box[2], middle), (1.08 * width, row), **style)
        text.set_in_layout(False)


def finders_maps(file: Path, box: Box) -> dict[str, tuple[np.ndarray, str]]:
    """Each with its colour map, from the finder's close look at the character in `box`."""
    picture, finder = Picture(file), included_finder()
    view = first_view(picture)
    looks = [(view, finder.run([view.grey])[0])]
    looks = search(finder, picture, *looks[0]).looks or looks
    _, maps = min(
        looks, key=lambda look: abs(np.log((box[3] - box[1]) * look[0].scale / BEST_SIZE))
    )
    heat = (maps.centres.sum(axis=2) / FULL_HEAT).clip(0, 1)
    return {
        "the finder's heat map": (255 * heat, "inferno"),
        "its clean ink": (255 * maps.ink, "gray"),
    }

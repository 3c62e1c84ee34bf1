"""A picture with a box round each digit, and what each line reads."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from PIL import Image

from mnist_cnn.figures.style import BLUE, ORANGE, shorten, show_picture
from mnist_cnn.reading.answers import Prediction

MOST_LABELLED = 400  # digits; more labels would be too small to read


def draw_boxes(axes: Axes, picture: Image.Image, result: Prediction) -> None:
    width, height = (side * picture.info["shrunk"] for side in picture.size)
    small = picture.copy()
    small.thumbnail((1600, 1600))
    show_picture(axes, np.asarray(small), extent=(0, width, height, 0), vmin=0, vmax=255)
    size = min(12, 2.5 + 130 / max(len(result.lines), 13))
    for line in result.lines:
        colour = BLUE if line.sure else ORANGE
        for digit in line.digits:
            left, top, right, bottom = digit.box
            box = Rectangle((left, top), right - left, bottom - top, fill=False, color=colour)
            axes.add_patch(box)
            if len(result.digits) <= MOST_LABELLED:
                axes.text(left, top, digit.text, color=colour, size=size, va="bottom")

        words = f"{shorten(line.text, 30)} {line.verdict}"
        middle = (line.box[1] + line.box[3]) / 2
        text = axes.text(1.02 * width, middle, words[:80], color=colour, size=size, va="center")
        text.set_in_layout(False)

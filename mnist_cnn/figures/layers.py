"""A network's layers from left to right, each drawn to its shape."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from mnist_cnn.figures.style import BLUE, GREY, ORANGE, saved_figure, shorten
from mnist_cnn.networks.describing import has_maps, layers_of
from mnist_cnn.networks.model import Model

PER_ROW = 9
MOST_SHEETS = 7  # a stack of feature maps shows one more for each doubling of their number
ROW_HEIGHT = 2.2


def draw_layers(model: Model, title: str, path: Path) -> None:
    layers = layers_of(model)
    rows, columns = math.ceil(len(layers) / PER_ROW), min(len(layers), PER_ROW)
    largest = max(model.image.shape[1:3])
    with saved_figure(path, max(1.35 * columns, 5), 0.5 + 2.8 * rows) as figure:
        figure.suptitle(f"{shorten(title, 40)}: {model.parameters:,} parameters", fontsize=14)
        axes = figure.subplots()
        axes.set(xlim=(-0.55, columns - 0.45), ylim=(0.8 - ROW_HEIGHT * rows + 0.2, 0.7), aspect=1)
        axes.axis("off")
        for number, (name, output, parameters) in enumerate(layers):
            x, y = number % PER_ROW, -ROW_HEIGHT * (number // PER_ROW)
            shape = output.shape[1:].as_list()
            _draw_shape(axes, x, y, shape, largest)
            count = f"{parameters:,}\nparameters" if parameters else ""
            words = f"{shorten(name, 12)}\n{'×'.join(map(str, shape))}"
            axes.text(x, y - 0.55, words, ha="center", va="top")
            axes.text(x, y - 0.88, count, ha="center", va="top", size=8, color="dimgrey")
            if number:
                axes.text(x - 0.5, y, "→", ha="center", va="center", color=GREY)


def _draw_shape(axes: Axes, x: float, y: float, shape: list[int], largest: int) -> None:
    """Feature maps are a stack of sheets, and a dense layer's units are a bar."""
    if has_maps(shape):
        height, width = (0.1 + 0.45 * min(side / largest, 1.1) for side in shape[:2])
        sheets = min(1 + round(math.log2(shape[2])), MOST_SHEETS)
        for sheet in reversed(range(sheets)):
            shift = 0.035 * (sheet - sheets / 2)
            corner = x - width / 2 + shift, y - height / 2 + shift
            axes.add_patch(Rectangle(corner, width, height, facecolor="#dce8fa", edgecolor=BLUE))
    else:
        height = min(0.1 * math.log2(1 + math.prod(shape)), 1)
        corner = x - 0.06, y - height / 2
        axes.add_patch(Rectangle(corner, 0.12, height, facecolor="#fbe3d2", edgecolor=ORANGE))

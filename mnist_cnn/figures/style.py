"""The look that all figures share."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from mnist_cnn.files import write_whole

BLUE, ORANGE, GREY = "#1d5fbf", "#c84600", "#aab2bd"
CHINESE_FONTS = (
    *("Microsoft YaHei", "SimHei", "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS"),
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "WenQuanYi Micro Hei", "WenQuanYi Zen Hei"),
)


@contextmanager
def saved_figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure, in inches, that is written to `path` at the end of the `with` block."""
    installed = set(get_font_names())
    style: dict[Any, Any] = {
        "font.family": ["DejaVu Sans", *(font for font in CHINESE_FONTS if font in installed)],
        "text.parse_math": False,  # a $ in a name is just a $
        "text.usetex": False,
        "axes.spines.top": False,
        "axes.spines.right": False,
    }
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield figure
        figure.savefig(drawn := io.BytesIO(), format=path.suffix[1:].lower())
    write_whole(path, drawn.getvalue())


def show_picture(axes: Axes, image: np.ndarray, title: str = "", **settings: Any) -> None:
    axes.imshow(image, **{"cmap": "gray", "interpolation": "antialiased", **settings})
    axes.set_title(title, fontsize=10)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=GREY)


def shorten(name: str, longest: int = 18) -> str:
    name = name.replace("\n", " / ")
    return name if len(name) <= longest else "…" + name[1 - longest :]

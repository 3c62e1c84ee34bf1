"""The look that all figures share."""

import io
import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from mnist_cnn.files import write_whole

BLUE, ORANGE, GREY = "#1d5fbf", "#c84600", "#aab2bd"
USUAL_FONT = "DejaVu Sans"  # it comes with Matplotlib, and has no Chinese
STYLE: dict[Any, Any] = {
    "font.family": USUAL_FONT,
    "text.parse_math": False,  # a $ in a name is just a $
    "text.usetex": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


@contextmanager
def saved_figure(path: Path, width: float, height: float) -> Iterator[Figure]:
    """A figure, in inches, that is written to `path` at the end of the `with` block."""
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        figure = Figure(figsize=(width, height), dpi=110, layout="constrained")
        yield figure
        texts = figure.findobj(Text)
        fonts, missing = fonts_for("".join(text.get_text() for text in texts))
        for text in texts:
            text.set_fontfamily(fonts)
        if missing:
            cure = "Install a font that has them, such as Noto Sans CJK for Chinese."
            logging.getLogger(__name__).warning(f"{path} shows boxes for {missing[:20]}. {cure}")
        warnings.filterwarnings("ignore", "Glyph .* missing")  # we have said so, once
        drawn = io.BytesIO()
        figure.savefig(drawn, format=path.suffix[1:].lower())
    write_whole(path, drawn.getvalue())


def fonts_for(text: str) -> tuple[list[str], str]:
    """The names of some installed fonts that can show a text, and the characters that none has."""
    missing = set(filter(str.isprintable, text)) - _characters_in(findfont(USUAL_FONT))
    names = [USUAL_FONT]
    # Matplotlib's own list of fonts may be older than the one that the user has just installed.
    for file in sorted(findSystemFonts()) if missing else []:
        with suppress(RuntimeError, OSError):  # such as a font of coloured emoji
            found = missing & _characters_in(file)
            if found and "lastresort" not in Path(file).name.lower():  # that one has only boxes
                fontManager.addfont(file)
                names.append(FT2Font(file).family_name)
                missing -= found
        if not missing:
            break
    return names, "".join(sorted(missing))


def _characters_in(font_file: str) -> set[str]:
    return set(map(chr, FT2Font(font_file).get_charmap()))


def show_picture(axes: Axes, image: np.ndarray, title: str = "", **settings: Any) -> None:
    axes.imshow(image, **{"cmap": "gray", "interpolation": "antialiased", **settings})
    axes.set_title(title, fontsize=10)
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set(visible=True, color=GREY)


def shorten(name: str, longest: int = 18) -> str:
    name = name.replace("\n", " / ")
    return name if len(name) <= longest else "…" + name[1 - longest :]

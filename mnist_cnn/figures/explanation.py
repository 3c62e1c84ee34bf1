"""One picture's whole way through the network."""

import math
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.style import BLUE, GREY, ORANGE, saved_figure, shorten, show_picture
from mnist_cnn.finder.labels import BEST_SIZE
from mnist_cnn.finder.search import Findings
from mnist_cnn.networks.describing import first_weights, has_maps
from mnist_cnn.pictures import open_picture
from mnist_cnn.reading.answers import Answer, Digit, percent
from mnist_cnn.reading.occlusion import occlusion_map
from mnist_cnn.reading.predictor import Predictor

WIDTH = 12  # inches
SIGNED = matplotlib.colormaps["RdBu_r"].with_extremes(bad=GREY)  # grey shows between the tiles
FULL_HEAT = 0.5  # a centre is shared among up to four cells


def draw_explanation(
    predictor: Predictor, file: Path, found: Findings | None, result: Answer, path: Path
) -> None:
    """`found` is what the finder saw in the file. A model of photos needs no finder."""
    digit = min(result.digits, key=lambda digit: digit.confidence)
    sheets, is_page = _sheets(predictor, digit), len(result.digits) > 1
    heights = [min(2.5 + 0.5 * len(result.lines), 9), 3.4] if is_page else [2.2]
    heights += [min(WIDTH * len(sheet) / len(sheet.T), 2) + 0.45 for sheet in sheets.values()]
    heights += [3.2]
    reading = shorten(result.text, 30) if len(result.lines) == 1 else f"{len(result.lines)} lines"
    title = f"{shorten(file.name, 40)} reads as {reading}"
    with saved_figure(path, WIDTH, sum(heights) + 0.6) as figure:
        figure.suptitle(title if result.sure else f"{title} (not sure)", fontsize=18)
        figure.set_layout_engine("constrained", w_pad=0.08, h_pad=0.05)
        rows = iter(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
        if is_page:
            _draw_page(next(rows), file, result)
        _draw_steps(next(rows), file, found, digit)
        for heading, sheet in sheets.items():
            largest = np.nanquantile(np.abs(sheet), 0.995)  # so that faint maps show too
            _show_signed(_headed(next(rows), heading).subplots(), sheet, largest, "nearest")
        _draw_answer(next(rows), predictor, digit)


def _draw_steps(row: SubFigure, file: Path, found: Findings | None, digit: Digit) -> None:
    picture = open_picture(file)
    picture.thumbnail((600, 600))
    stages = {"picture": (np.asarray(picture), "gray")}
    if found:
        _, top, _, bottom = digit.box
        best_scale = BEST_SIZE / max(bottom - top, 1)
        maps = min(found.levels, key=lambda level: abs(np.log(level.view.scale / best_scale))).maps
        stages["the finder's heat map"] = 255 * maps.centres.sum(axis=2) / FULL_HEAT, "inferno"
        stages["its clean ink"] = 255 * maps.ink, "gray"
    stages[f"{digit.image.shape[1]}×{digit.image.shape[0]}"] = digit.image, "gray"
    places = _headed(row, "From the picture to the network's input").subplots(1, len(stages))
    for axes, (name, (image, colours)) in zip(places, stages.items(), strict=True):
        show_picture(axes, image, name, cmap=colours, vmin=0, vmax=255)
        axes.set_anchor("N")


def _draw_page(row: SubFigure, file: Path, result: Answer) -> None:
    """A box round each digit, and what each line reads."""
    heading = "What was read. The rest follows the least certain digit"
    axes, beside = _headed(row, heading).subplots(1, 2)
    beside.set_visible(False)  # room for the readings
    picture = open_picture(file)
    width, height = picture.info["full_size"]
    picture.thumbnail((1600, 1600))
    show_picture(axes, np.asarray(picture), extent=(0, width, height, 0), vmin=0, vmax=255)
    size = min(12, 2.5 + 130 / max(len(result.lines), 13))
    places = np.linspace(0, height, 2 * len(result.lines) + 1)[1::2]  # evenly, so none overlap
    for line, y in zip(result.lines, places, strict=True):
        colour = BLUE if line.sure else ORANGE
        for left, top, right, bottom in (digit.box for digit in line.digits):
            box = Rectangle((left, top), right - left, bottom - top, fill=False, color=colour)
            axes.add_patch(box)
        words = f"{shorten(line.text, 30)} {line.verdict}"[:80]
        end = line.box[2], (line.box[1] + line.box[3]) / 2
        leader = {"arrowstyle": "-", "color": colour, "alpha": 0.35, "relpos": (0, 0.5)}
        text = axes.annotate(words, end, (1.08 * width, y), arrowprops=leader, in_layout=False)
        text.set(color=colour, size=size, va="center")


def _sheets(predictor: Predictor, digit: Digit) -> dict[str, np.ndarray]:
    """Each layer as one array to show, under its heading."""
    sheets = {}
    if (weights := first_weights(predictor.model, predictor.session)) is not None:
        height, width, count = weights.shape
        heading = f"The first layer's weights: {count} sets of {height}×{width}"
        sheets[f"{heading} (red is above zero, blue below)"] = _tiled(weights)
    for name, output in predictor.feature_maps(digit.image).items():
        if has_maps(output.shape):
            sheets[f"{name}: feature maps, {'×'.join(map(str, output.shape))}"] = _tiled(output)
    return sheets


def _tiled(maps: np.ndarray) -> np.ndarray:
    """Small maps go 32 to a row and large ones 16, in at most four rows."""
    height, width, count = maps.shape
    across = min(count, max(32 if width < 20 else 16, math.ceil(count / 4)))
    down = math.ceil(count / across)
    spaced = np.pad(maps, [(0, 1), (0, 1), (0, down * across - count)], constant_values=np.nan)
    rows = spaced.reshape(height + 1, width + 1, down, across).transpose(2, 0, 3, 1)
    return rows.reshape(down * (height + 1), across * (width + 1))[:-1, :-1]


def _draw_answer(row: SubFigure, predictor: Predictor, digit: Digit) -> None:
    left, right = row.subfigures(1, 2, squeeze=False, width_ratios=[2, 1.1]).flat
    axes, shown = _headed(left, "Probabilities").subplots(), digit.likeliest()
    names, chances = [predictor.design.classes[i] for i in shown], digit.probabilities[shown]
    colours = [BLUE if name == digit.text else GREY for name in names]
    axes.bar_label(axes.bar(range(len(shown)), chances, color=colours), [*map(percent, chances)])
    rotation = 30 if max(map(len, names)) > 7 else 0
    axes.set_xticks(range(len(shown)), map(shorten, names), rotation=rotation)
    axes.set_ylim(0, 1.1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))

    axes = _headed(right, "Which pixels mattered").subplots()
    show_picture(axes, digit.image, cmap="gray_r")
    effect = occlusion_map(predictor, digit.image)
    _show_signed(axes, effect, np.abs(effect).max(), "bicubic")
    axes.images[-1].set_alpha(0.7)
    axes.set_xlabel("hiding red weakens the answer;\nhiding blue strengthens it")


def _show_signed(axes: Axes, values: np.ndarray, largest: float, interpolation: str) -> None:
    limit = largest + 1e-9
    show_picture(axes, values, cmap=SIGNED, vmin=-limit, vmax=limit, interpolation=interpolation)


def _headed(part: SubFigure, text: str) -> SubFigure:
    part.suptitle(text, x=0.005, ha="left", fontsize=13, color=BLUE)
    return part

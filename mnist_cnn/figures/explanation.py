"""One picture's whole way through the network."""

import math
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.figure import SubFigure
from matplotlib.ticker import PercentFormatter

from mnist_cnn.figures.page import draw_boxes, finders_maps
from mnist_cnn.figures.style import BLUE, GREY, saved_figure, shorten, show_picture
from mnist_cnn.networks.describing import first_weights, has_maps
from mnist_cnn.pictures import open_picture
from mnist_cnn.reading.answers import Digit, Prediction, percent
from mnist_cnn.reading.inside import occlusion_map
from mnist_cnn.reading.predictor import Predictor

WIDTH = 12  # inches
SIGNED = matplotlib.colormaps["RdBu_r"].with_extremes(bad=GREY)  # grey shows between the tiles


def draw_explanation(predictor: Predictor, file: Path, result: Prediction, path: Path) -> None:
    digit = min(result.digits, key=lambda digit: digit.confidence)
    sheets, is_page = _sheets(predictor, digit), len(result.digits) > 1
    heights = [
        3.4 if is_page else 2.2,
        *(min(WIDTH * len(s) / len(s[0]), 2) + 0.45 for s in sheets.values()),
        3.2,
    ]
    if is_page:
        heights.insert(0, min(2.5 + 0.5 * len(result.lines), 9))
    with saved_figure(path, WIDTH, sum(heights) + 0.6) as figure:
        reading = (
            shorten(result.text, 30) if len(result.lines) == 1 else f"{len(result.lines)} lines"
        )
        title = f"{shorten(file.name, 40)} reads as {reading}"
        figure.suptitle(title if result.sure else f"{title} (not sure)", fontsize=18)
        figure.set_layout_engine("constrained", w_pad=0.08, h_pad=0.05)
        rows = list(figure.subfigures(len(heights), squeeze=False, height_ratios=heights).flat)
        if is_page:
            _heading(rows[0], "What was read. The rest follows the least certain digit")
            page, beside = rows.pop(0).subplots(1, 2)
            beside.set_visible(False)  # room for the readings
            draw_boxes(page, open_picture(file), result)
        top, *middle, bottom = rows
        draw_steps(top, predictor, file, digit)
        for row, (heading, sheet) in zip(middle, sheets.items(), strict=True):
            _heading(row, heading)
            largest = np.nanquantile(np.abs(sheet), 0.995) + 1e-9  # so that faint maps show too
            show_picture(
                row.subplots(),
                sheet,
                cmap=SIGNED,
                vmin=-largest,
                vmax=largest,
                interpolation="nearest",
            )
        _draw_answer(bottom, predictor, digit)


def draw_steps(row: SubFigure, predictor: Predictor, file: Path, digit: Digit) -> None:
    picture = open_picture(file)
    picture.thumbnail((600, 600))
    stages = {"picture": (np.asarray(picture), "gray")}
    if predictor.design.digits:
        stages |= finders_maps(file, digit.box)
    stages[f"{digit.image.shape[1]}×{digit.image.shape[0]}"] = digit.image, "gray"
    _heading(row, "From the picture to the network's input")
    for axes, name in zip(row.subplots(1, len(stages), squeeze=False)[0], stages, strict=True):
        image, colours = stages[name]
        show_picture(axes, image, name, cmap=colours, vmin=0, vmax=255)
        axes.set_anchor("N")


def tile(maps: np.ndarray, across: int) -> np.ndarray:
    """Lay maps of shape [height, width, count] side by side, with NaN in the gaps."""
    height, width, count = maps.shape
    down = math.ceil(count / across)
    spaced = np.pad(maps, [(0, 1), (0, 1), (0, down * across - count)], constant_values=np.nan)
    rows = spaced.reshape(height + 1, width + 1, down, across).transpose(2, 0, 3, 1)
    return rows.reshape(down * (height + 1), across * (width + 1))[:-1, :-1]


def _sheets(predictor: Predictor, digit: Digit) -> dict[str, np.ndarray]:
    """Each layer as one array to show, under its heading."""
    sheets, layers = {}, predictor.feature_maps(digit.image)
    legend = "red is above zero, blue below"
    if (weights := first_weights(predictor.model, predictor.session)) is not None:
        height, width, count = weights.shape
        heading = f"The first layer's weights: {count} sets of {height}×{width} ({legend})"
        sheets[heading] = _strip(weights)
    for name, output in layers.items():
        if has_maps(output.shape):
            sheets[f"{name}: feature maps, {'×'.join(map(str, output.shape))}"] = _strip(output)
    return sheets


def _strip(maps: np.ndarray) -> np.ndarray:
    """Small maps go 32 to a row and large ones 16, in at most four rows."""
    _, width, count = maps.shape
    return tile(maps, across=min(count, max(32 if width < 20 else 16, math.ceil(count / 4))))


def _draw_answer(row: SubFigure, predictor: Predictor, digit: Digit) -> None:
    left, right = row.subfigures(1, 2, squeeze=False, width_ratios=[2, 1.1]).flat
    _heading(left, "Probabilities")
    shown = digit.likeliest()
    names, chances = [predictor.design.classes[i] for i in shown], digit.probabilities[shown]
    axes = left.subplots()
    bars = axes.bar(
        range(len(shown)), chances, color=[BLUE if n == digit.text else GREY for n in names]
    )
    axes.bar_label(bars, [percent(p) for p in chances])
    axes.set_xticks(
        range(len(shown)), map(shorten, names), rotation=30 * (max(map(len, names)) > 7)
    )
    axes.set_ylim(0, 1.1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))

    _heading(right, "Which pixels mattered")
    axes, weight = right.subplots(), occlusion_map(predictor, digit.image)
    largest = np.abs(weight).max() + 1e-9
    show_picture(axes, digit.image, cmap="gray_r")
    axes.imshow(
        weight, cmap=SIGNED, vmin=-largest, vmax=largest, alpha=0.7, interpolation="bicubic"
    )
    axes.set_xlabel("hiding red weakens the answer;\nhiding blue strengthens it")


def _heading(part: SubFigure, text: str) -> None:
    part.suptitle(text, x=0.005, ha="left", fontsize=13, color=BLUE)

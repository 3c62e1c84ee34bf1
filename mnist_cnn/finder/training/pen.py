"""Digits, letters and shapes, drawn with a simulated pen.

A shape is some strokes with commas between them. A stroke is a smooth curve through points on a
grid of ten by ten: "07" is column 0, row 7. Strokes that share a point meet in a corner.
"""

from functools import cache

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import make_interp_spline

from mnist_cnn.finder.texts import Dice

DIGIT_SHAPES = {
    "0": ["40 12 05 18 49 88 95 81 40", "50 11 05 28 59 87 93 60 21", "30 04 18 49 87 93 60"],
    "1": [
        "40 49",
        "14 60, 60 69",
        "32 60, 60 69",
        "07 70, 70 79",
        "22 50, 50 59, 19 99",
        "09 44 60, 60 75 89",
    ],
    "2": [
        "02 40 82 55 09, 09 99",
        "10 80, 80 09, 09 99",
        "12 40 81 75 39 08 27 58 99",
        "23 11 50 82 55 19, 19 48 79 98",
    ],
    "3": [
        "11 40 82 34, 34 85 88 49 08",
        "10 80, 80 34, 34 85 88 49 08",
        "10 60 72 34, 34 96 68 09",
    ],
    "4": [
        "60 06, 06 96, 60 69",
        "10 05, 05 85, 80 79",
        "00 05, 05 95, 70 79",
        "40 06, 06 96, 63 69",
        "10 04 35 74 80, 80 89",
        "30 06, 06 45 74, 74 79",
        "20 14 45 73 80, 80 65 49",
        "50 15 06 36 95, 63 59",
    ],
    "5": [
        "20 14, 14 53 86 69 08, 20 90",
        "20 14, 14 64 87 49 07, 31 90",
        "90 30 12 44 76 59 08",
        "30 23, 23 66 58 19, 30 90",
    ],
    "6": ["70 22 06 39 88 85 45 17", "50 14 17 49 87 65 27", "81 50 12 06 39 78 85 56 49"],
    "7": [
        "00 90, 90 39",
        "00 80, 80 49, 25 95",
        "03 10, 10 80, 80 69",
        "02 10, 10 41 80, 80 49, 15 95",
        "11 40 71 65 59, 15 95",
    ],
    "8": [
        "44 12 40 82 44 17 49 87 44",
        "81 40 12 44 77 49 17 44 90",
        "44 22 40 72 44, 44 07 49 97 44",
    ],
    "9": [
        "81 40 02 34 81, 81 79",
        "81 40 02 44 82, 81 86 59 08",
        "82 40 12 34 82, 82 66 29",
        "71 40 12 44 72, 71 87 69 19",
        "80 30 02 35 83, 80 88, 88 49 07",
    ],
}
# Left out, because people do write digits so: O, I, l, Z, S, G, b, g, q and y.
OTHER_SHAPES = {
    "A": "09 40, 40 99, 26 76",
    "B": "10 19, 10 60 82 14, 14 85 88 19",
    "C": "91 50 12 16 49 98",
    "D": "10 19, 00 61 94 78 09",
    "E": "10 19, 10 90, 14 74, 19 99",
    "F": "10 19, 10 90, 14 74",
    "H": "10 19, 80 89, 14 84",
    "J": "30 90, 70 77 49 07",
    "K": "10 19, 80 15, 34 99",
    "L": "10 19, 19 99",
    "M": "09 10, 10 46, 46 80, 80 99",
    "N": "19 10, 10 89, 89 80",
    "P": "10 19, 10 70 82 64 15",
    "Q": "40 11 04 28 68 84 71 40, 56 99",
    "R": "10 19, 10 70 82 64 14, 34 99",
    "T": "00 90, 40 49",
    "U": "00 06 29 69 96 90",
    "V": "00 49, 49 90",
    "W": "00 29, 29 43, 43 79, 79 90",
    "X": "00 99, 90 09",
    "Y": "00 44, 90 44, 44 49",
    "a": "71 30 04 18 57 71, 71 77 99",
    "d": "75 34 07 39 77, 80 89",
    "e": "15 74 71 30 04 28 88",
    "f": "81 60 42 49, 14 84",
    "h": "10 19, 16 54 86 89",
    "k": "10 19, 74 17, 36 89",
    "m": "01 09, 03 21 43 49, 43 71 93 99",
    "n": "10 19, 13 50 83 89",
    "r": "20 29, 24 51 91",
    "t": "30 37 59 88, 03 73",
    "u": "10 17 49 86, 80 87 99",
    "w": "01 06 29 47 43, 43 57 79 96 81",
    "alpha": "91 66 38 05 31 64 98",
    "lambda": "10 31 67 99, 44 09",
    "pi": "01 91, 31 29, 71 77 99",
    "sigma": "90 10, 10 54, 54 19, 19 99",
    "root": "05 29, 29 40, 40 90",
    "infinity": "44 22 04 26 44 72 94 76 44",
    "plus": "40 49, 04 94",
    "divide": "04 94, 41 41, 48 48",
    "i": "43 49, 40 40",
    "exclamation": "40 46, 49 49",
    "three bars": "11 81, 24 74, 08 98",
    "two legs": "31 35 09, 50 65 99",
    "equals": "03 93, 06 96",
    "less": "90 04, 04 99",
    "hash": "30 29, 70 69, 03 93, 06 96",
    "asterisk": "40 49, 02 97, 92 07",
    "question": "12 40 82 45 46, 49 49",
    "percent": "90 09, 10 02 23 31 10, 76 68 89 97 76",
    "tick": "05 39, 39 90",
    "arrow": "04 94, 61 94, 94 67",
    "arrow up": "49 40, 13 40, 40 73",
    "box": "00 90, 90 99, 99 09, 09 00",
    "crossed box": "00 90, 90 99, 99 09, 09 00, 00 99, 90 09",
    "triangle": "40 99, 99 09, 09 40",
    "house": "40 94, 94 99, 99 09, 09 04, 04 40, 04 94",
    "heart": "43 20 02 15 49, 43 70 92 85 49",
    "star": "40 79, 79 03, 03 93, 93 19, 19 40",
    "face": "40 11 05 28 59 87 94 71 40, 33 33, 63 63, 26 47 76",
    "spiral": "44 55 36 24 42 74 68 28 04 30 81",
    "wave": "06 23 46 63 96",
}
STROKE = "40 49"  # a straight line, from which the signs are made too
COLON = "41 41, 48 48"
SCRIBBLE = ""  # a shape that is made up anew each time

CANVAS = 60  # pixels; the drawing is shrunk afterwards, which smooths its edges
MARGIN = 10
MOST_TREMBLE = 0.5  # how far each point may stray, in grid squares


def draw_shape(shape: str, dice: Dice) -> np.ndarray:
    """One attempt at a shape, as ink from 0 to 1. No two come out the same."""
    if shape == SCRIBBLE:
        return _draw(_scribble(dice), dice)
    is_digit = any(shape in shapes for shapes in DIGIT_SHAPES.values())
    width = dice.between(0.45, 0.9) if is_digit else dice.between(0.6, 1.3)
    tremble = dice.between(0, MOST_TREMBLE)
    # Each point of the grid strays, and not each point of a stroke, so that corners stay shut.
    strays = dice.rng.normal(0, tremble, (10, 10, 2))
    strokes = []
    for stroke in shape.split(","):
        points = np.array([[int(point[0]), int(point[1])] for point in stroke.split()])
        columns, rows = points.T
        strokes.append((points + strays[columns, rows]) * [width, 1])
    return _draw(strokes, dice)


def _scribble(dice: Dice) -> list[np.ndarray]:
    """Random strokes. One simple stroke might be a digit, so there are several, or a long one."""
    count = dice.whole(1, 4)
    lengths = [dice.whole(2, 4) for _ in range(count)] if count > 1 else [dice.whole(7, 20)]
    return [dice.rng.uniform(0, 9, (length, 2)) for length in lengths]


def _draw(strokes: list[np.ndarray], dice: Dice) -> np.ndarray:
    """Each stroke is [points, 2], in grid squares."""
    picture = Image.new("L", (CANVAS, CANVAS))
    canvas = ImageDraw.Draw(picture)
    nib = dice.whole(3, 7)
    wobble = dice.pick([0, 0, 0.6])  # pixels. A mouse makes no smooth curves
    farthest = max(stroke.max() for stroke in strokes)
    scale = (CANVAS - 2 * MARGIN) / max(9, farthest)
    for points in strokes:
        curve = _spline(len(points)) @ points * scale + MARGIN
        curve += dice.rng.normal(0, wobble, curve.shape)
        canvas.line(curve.ravel().tolist(), fill=255, width=nib)
        for x, y in curve:  # a round nib fills the joints and rounds the ends
            canvas.circle((x, y), (nib - 1) / 2, fill=255)
    return np.asarray(picture, np.float32) / 255


@cache
def _spline(count: int) -> np.ndarray:
    """The matrix that turns `count` points into many, along a smooth curve through them."""
    curve = make_interp_spline(range(count), np.eye(count), k=min(2, count - 1))
    return curve(np.linspace(0, count - 1, 3 * count - 2))

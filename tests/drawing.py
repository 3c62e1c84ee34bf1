"""Pictures for the tests, drawn from pen paths of our own."""

import numpy as np
from PIL import Image, ImageDraw
from scipy.interpolate import splev, splprep

# Each digit is a list of strokes, and each stroke some "x,y" points on a 60x100 grid.
PATHS = {
    "0": ["32,0 8,18 2,55 14,94 38,97 56,62 54,20 32,0"],
    "1": ["33,0 30,50 27,100"],
    "2": ["5,22 22,2 48,6 52,34 28,68 2,98", "2,98 30,96 62,97"],
    "3": ["6,12 28,0 50,12 46,36 22,47", "22,47 50,56 57,80 34,100 2,90"],
    "4": ["16,0 9,32 2,62", "2,62 32,61 62,60", "47,4 46,52 44,100"],
    "5": ["12,2 9,24 7,46", "7,46 32,38 55,56 52,88 26,100 2,90", "12,2 34,1 58,0"],
    "6": ["46,0 18,24 4,64 16,97 44,96 56,70 36,52 6,68"],
    "7": ["0,2 30,1 60,0", "60,0 40,46 22,100"],
    "8": ["30,46 8,24 28,0 52,20 30,46 4,76 28,100 56,78 30,46"],
    "9": ["54,14 32,0 5,16 8,44 34,46 54,14", "54,14 51,56 44,100"],
}


def draw(text, height=200, pen=0.06, margin=0.4, gap=0.35, ink="black", paper="white", paths=PATHS):
    """`pen`, `margin` and `gap` are shares of the digits' height."""
    unit = 3 * height / 100  # drawn three times too large, for smooth edges
    advance, edge = 60 + 100 * gap, 100 * margin
    size = (len(text) * advance - 100 * gap + 2 * edge) * unit, (100 + 2 * edge) * unit
    picture = Image.new("RGB", tuple(round(side) for side in size), paper)
    canvas, radius = ImageDraw.Draw(picture), pen * 50 * unit
    for place, digit in enumerate(text):
        for stroke in paths[digit]:
            points = np.array([point.split(",") for point in stroke.split()], float).T
            curve, _ = splprep(points, s=0, k=min(3, points.shape[1] - 1))
            xs, ys = splev(np.linspace(0, 1, 100), curve)
            line = list(zip((xs + edge + place * advance) * unit, (ys + edge) * unit, strict=True))
            canvas.line(line, ink, max(1, round(2 * radius)))
            for x, y in line:
                canvas.ellipse([x - radius, y - radius, x + radius, y + radius], ink)
    return picture.reduce(3)


BARE_ONE, FLAGGED_ONE = ["0,0 0,100"], ["0,22 24,0", "24,0 24,100"]
CLOSED_FOUR, ROUND_NINE = (
    ["44,0 0,66", "0,66 62,66", "44,0 44,100"],
    ["54,20 30,0 4,22 26,48 54,24", "54,20 54,70 36,100 8,92"],
)


def with_a_mouse(text, rng):
    """As in Paint: one even pen of any width, upright, on a white canvas. A point is one click."""
    height, wobble = rng.uniform(90, 260), rng.choice([0, 1, 2.5])
    pen = max(1, round(height * np.exp(rng.uniform(np.log(0.008), np.log(0.13)))))
    picture = Image.new("L", (round(height * (len(text) + 1.5)), round(1.7 * height)), 255)
    canvas, x, top = ImageDraw.Draw(picture), 0.3 * height, 0.3 * height
    gap, close = rng.uniform(0.12, 0.5), rng.uniform(0.04, 0.2)
    others = {"1": [BARE_ONE, BARE_ONE, FLAGGED_ONE], "4": [CLOSED_FOUR], "9": [ROUND_NINE]}
    for place, character in enumerate(text):
        if character == ".":
            size = max(2, pen * rng.uniform(1, 1.6))
            y = top + height * rng.uniform(0.92, 1.02)
            canvas.ellipse([x - pen / 2, y - size / 2, x - pen / 2 + size, y + size / 2], 0)
            x += size - pen
        else:
            styles = [PATHS[character], *others.get(character, [])]
            strokes = styles[rng.integers(len(styles))]
            scale = height / 100 * rng.uniform([0.85, 0.93], [1.15, 1.05])
            strays, lines = {}, []
            for stroke in strokes:
                names = stroke.split()
                points = np.array([point.split(",") for point in names], float)
                points += [strays.setdefault(name, rng.normal(0, wobble, 2)) for name in names]
                curve, _ = splprep(points.T, s=0, k=min(3, len(points) - 1))
                lines.append(np.transpose(splev(np.linspace(0, 1, 25), curve)) * scale)
            left, right = (extreme(np.vstack(lines)[:, 0]) for extreme in (min, max))
            for line in lines:
                line = (line + np.array([x - left, top])).round()
                canvas.line(line.ravel().tolist(), 0, pen)
                for point in line if pen > 2 else []:
                    canvas.circle(point, (pen - 1) / 2, 0)
            x += right - left
        x += pen + height * (close if "." in text[place : place + 2] else gap)
    return picture


def photograph(picture, seed=0, shadow=0.5, grain=4):
    """Grey paper with grain, lit from one side, with a soft-edged shadow across it."""
    rng = np.random.default_rng(seed)
    pixels = np.asarray(picture, float)
    y, x = np.mgrid[: picture.height, : picture.width] / max(picture.size)
    angle = rng.uniform(0, 2 * np.pi)
    across = (x - x.mean()) * np.cos(angle) + (y - y.mean()) * np.sin(angle)
    light = (0.7 + 0.15 * x) * (1 - shadow / (1 + np.exp(across * 30)))
    noisy = pixels * light[..., None] + rng.normal(0, grain, (*light.shape, 1))
    return Image.fromarray(noisy.clip(0, 255).astype(np.uint8))


def ruled(picture, spacing=70, colour=(150, 170, 210), width=2, squared=False, tilt=0):
    side = 2 * max(picture.size)
    paper = Image.new("RGB", (side, side), "white")
    canvas = ImageDraw.Draw(paper)
    for at in range(17, side, spacing):
        canvas.line([0, at, side, at], colour, width)
        if squared:
            canvas.line([at, 0, at, side], colour, width)
    corner = side // 4
    paper = paper.rotate(tilt, Image.Resampling.BILINEAR)
    paper = paper.crop((corner, corner, corner + picture.width, corner + picture.height))
    return Image.fromarray(np.minimum(np.asarray(paper), np.asarray(picture)))


def placed(picture, size, at, paper="white"):
    canvas = Image.new("RGB", size, paper)
    canvas.paste(picture, at)
    return canvas

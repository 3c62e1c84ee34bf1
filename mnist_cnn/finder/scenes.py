"""Generated pictures for the finder to learn from. We made them, so we know every answer."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from mnist_cnn.finder import camera
from mnist_cnn.finder.glyphs import LEVELS_PER_PIXEL, UNIT, Glyphs
from mnist_cnn.finder.hand import Character
from mnist_cnn.finder.labels import READABLE, SMALL_SIGNS, SMALLEST_NOTICED, UNREADABLE
from mnist_cnn.finder.layouts import LAYOUTS, SMALL_LAYOUTS, TIGHT_LAYOUTS, Polyline, Sheet
from mnist_cnn.finder.texts import Dice
from mnist_cnn.handwriting.ink import border_level

CLEAN_PEN = 0.1  # of a digit's height. The clean ink is never thinner, as MNIST's hardly is


class Annotation(NamedTuple):
    """One character of a scene. Lengths are in pixels."""

    label: str
    x: float
    y: float
    size: float
    window: tuple[slice, slice]  # the rows and columns around it
    ink: np.ndarray  # its clean ink there
    distance: np.ndarray  # and how far each pixel there is from its skeleton
    visible: float  # the share of it that is inside the picture


@dataclass
class Scene:
    picture: np.ndarray  # [height, width]
    dividers: np.ndarray
    characters: list[Annotation] = field(default_factory=list)


def make_scene(glyphs: Glyphs, shape: tuple[int, int], dice: Dice) -> Scene:
    height, width = shape
    size = _choose_size(dice)
    tilt = dice.pick([0, 0, dice.normal(0.05), dice.normal(0.05), dice.normal(0.1)])
    page = Sheet(glyphs, dice, width / size, height / size)
    layout = dice.weighted(TIGHT_LAYOUTS | LAYOUTS)
    if height == width < 2 * READABLE[1] and dice.chance(0.7):
        layout = dice.weighted(SMALL_LAYOUTS)
    layout(page)
    if len(page.characters) > 2 and dice.chance(0.1):
        tilt = dice.between(-0.7, 0.7)

    # From the page to the picture: enlarge, turn, and move to about the middle.
    matrix = size * _rotation(tilt)
    room = np.abs([width, height] - size * np.array([3, 1.2])) / 8 + 2
    origin = np.array([width, height]) / 2 + room * dice.rng.uniform(-1, 1, 2)
    ink, annotations = np.zeros(shape, np.float32), []
    for character in page.characters:
        if annotation := _draw_character(ink, character, matrix, origin):
            annotations.append(annotation)
    nib = dice.spread(0.5, 4.5) * (size / 30) ** 0.5
    dividers = _draw_paths(shape, page.dividers, matrix, origin, nib)
    lines = np.maximum(dividers, _draw_paths(shape, page.lines, matrix, origin, nib))
    if dice.chance(0.03):  # nothing but writing on the back of the page
        ink, lines, annotations = np.zeros_like(ink), camera.from_behind(ink, dice) / 3, []
        dividers = np.zeros_like(ink)
    scene = Scene(camera.photograph(ink, lines, size, dice), dividers, annotations)

    if not annotations and dice.chance(0.7):
        return scene
    is_tight = layout in TIGHT_LAYOUTS
    if dice.chance(0.18):
        _lay_on_a_desk(scene, size, tilt, dice)
    if dice.chance(0.55 if is_tight else 0.25):
        # Without its top and bottom, the side of a box would look just like a 1.
        _crop(scene, size, size if page.dividers and not is_tight else 0, dice)
    return scene


def _choose_size(dice: Dice) -> float:
    """Mostly what it must read, but also writing that is too small or too large for that."""
    if dice.chance(0.14):
        return dice.spread(0.7 * SMALLEST_NOTICED, READABLE[0])
    if dice.chance(0.1):
        return dice.spread(UNREADABLE[1], 6 * UNREADABLE[1])
    return dice.spread(*READABLE) if dice.chance(0.5) else dice.spread(24, 37)


def _draw_character(
    ink: np.ndarray, character: Character, matrix: np.ndarray, origin: np.ndarray
) -> Annotation | None:
    glyph, scale = character.glyph, float(np.hypot(*matrix[0]))
    size, centre = scale * character.size, origin + matrix @ [character.x, character.y]
    stretch = np.array([[character.width, 0], [0, character.height]])
    slant = np.array([[1, -character.slant], [0, 1]])
    forward = matrix @ slant @ _rotation(character.turn) @ stretch / UNIT  # glyph → picture
    glyph_half = np.array(glyph.ink.shape[::-1]) / 2
    half = abs(forward) @ [glyph.width, glyph.height] * UNIT / 2 + 0.14 * size + 1
    left, top = np.maximum(centre - half, 0).astype(int)
    right, bottom = np.minimum(centre + half + 1, ink.shape[::-1]).astype(int)
    width, height = right - left, bottom - top
    if width <= 0 or height <= 0:
        return None

    # Look up each of the window's pixels in the glyph, and measure how far off its skeleton is.
    backward = np.linalg.inv(forward)
    affine = np.column_stack([backward, glyph_half + backward @ ([left, top] - centre)])

    def sampled(levels: np.ndarray, outside: int) -> np.ndarray:
        how = Image.Transform.AFFINE, affine.ravel().tolist(), Image.Resampling.BILINEAR
        picture = Image.fromarray(levels).transform((width, height), *how, fillcolor=outside)
        return np.asarray(picture, np.float32)

    if character.label in SMALL_SIGNS:  # a glyph that is shrunk so much has no room for its pen
        skeleton = np.argwhere(glyph.distance == 0)[:, ::-1] + 0.5 - glyph_half
        x, y = (skeleton @ forward.T + centre - 0.5).T.astype(np.float32)
        rows, columns = np.ogrid[top:bottom, left:right]
        distance = np.hypot(columns[..., None] - x, rows[..., None] - y).min(axis=2)
    else:
        zoom = scale * np.sqrt(character.width * character.height) / UNIT
        distance = sampled(glyph.distance, 255) * np.float32(zoom / LEVELS_PER_PIXEL)
    if character.pen or size < UNREADABLE[0]:
        radius = float(scale * character.pen or 0.12 * size) / 2
        stroke = (max(radius, 0.5) + 0.6 - distance).clip(0, 1) * min(1, 0.4 + 1.5 * radius)
    else:
        stroke = sampled(glyph.ink, 0) / 255
    window = np.s_[top:bottom, left:right]
    ink[window] = np.maximum(ink[window], stroke * character.darkness)
    clean = np.maximum(stroke, (CLEAN_PEN * size / 2 + 0.6 - distance).clip(0, 1))
    body = 2 * half - 0.28 * size
    seen = np.minimum(centre + body / 2, ink.shape[::-1]) - (centre - body / 2).clip(0)
    visible = float((seen.clip(0) / body).prod())
    return Annotation(character.label, centre[0], centre[1], size, window, clean, distance, visible)


def _draw_paths(
    shape: tuple[int, int],
    paths: list[Polyline],
    matrix: np.ndarray,
    origin: np.ndarray,
    nib: float,
) -> np.ndarray:
    if not paths:
        return np.zeros(shape, np.float32)
    picture = Image.new("L", (3 * shape[1], 3 * shape[0]))  # shrinking will smooth its edges
    for path in paths:
        points = 3 * (np.array(path) @ matrix.T + origin)
        ImageDraw.Draw(picture).line(points.ravel().tolist(), 255, max(1, round(3 * nib)))
    return camera.as_levels(picture.reduce(3))


def _around(characters: list[Annotation], shape: tuple[int, ...], dice: Dice) -> np.ndarray:
    """Left, top, right and bottom. In an empty scene, any place will do."""
    inked = np.zeros(shape, bool)
    for one in characters:
        inked[one.window] |= one.ink > 0.5
    if not inked.any():
        inked[dice.whole(0, len(inked) - 1), dice.whole(0, inked.shape[1] - 1)] = True
    rows, columns = (np.flatnonzero(inked.any(axis=axis)) for axis in (1, 0))
    return np.array([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1])


def _lay_on_a_desk(scene: Scene, size: float, tilt: float, dice: Dice) -> None:
    """Show the sheet's edges, or black bars."""
    shape = scene.picture.shape
    margins = np.array([max(size, 8) * dice.spread(0.15, 4) for _ in range(4)])
    left, top, right, bottom = _around(scene.characters, shape, dice) + margins * [-1, -1, 1, 1]
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    corners += dice.rng.normal(0, margins.min() / 2 if tilt else 0, (4, 2))
    sheet = Image.new("L", (2 * shape[1], 2 * shape[0]))
    ImageDraw.Draw(sheet).polygon((2 * corners).ravel().tolist(), 255)
    inside = camera.blur(camera.as_levels(sheet.reduce(2)), dice.pick([0, 0.6, 1.5]))
    scene.picture = (inside * scene.picture + (1 - inside) * camera.desk(shape, dice)).clip(0, 1)
    scene.dividers *= inside


def _crop(scene: Scene, size: float, least_margin: float, dice: Dice) -> None:
    """A picture may end just beside its writing. It is then padded, as it will be in use."""
    widest = dice.pick([0.04, 0.4, 1.5])
    margins = np.array([least_margin + size * dice.between(-0.06, widest) for _ in range(4)])
    kept = scene.characters
    if kept and not least_margin and dice.chance(0.2):  # cut through the neighbours
        start = dice.whole(0, len(kept) - 1)
        kept = kept[start : start + dice.whole(1, 4)]
    box = _around(kept, scene.picture.shape, dice) + margins * [-1, -1, 1, 1]
    left, top, right, bottom = box.round().astype(int).clip(0)
    inside = np.zeros(scene.picture.shape, bool)
    inside[top:bottom, left:right] = True
    if inside.any():
        paper = border_level(scene.picture[top:bottom, left:right])
        scene.picture = np.where(inside, scene.picture, paper)
        scene.dividers *= inside
        for at, one in enumerate(scene.characters):
            ink = one.ink * inside[one.window]
            share = ink.sum() / max(one.ink.sum(), 1e-6)
            scene.characters[at] = one._replace(ink=ink, visible=one.visible * share)


def _rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])

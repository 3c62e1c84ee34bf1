"""Generated pictures for the finder to learn from. We made them, so we know every answer.

A scene is made in four steps: fill a sheet (layouts.py), draw it (drawing.py), photograph it
(camera.py), and perhaps lay it on a desk or crop it. Lengths here are in pixels.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image, ImageDraw

from mnist_cnn.by_hand import rotation
from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.labels import READABLE, SMALLEST_NOTICED, UNREADABLE
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training import camera, layouts
from mnist_cnn.finder.training.drawing import (
    USUAL_PEN,
    Annotation,
    Placement,
    draw_character,
    draw_paths,
)
from mnist_cnn.finder.training.sheet import Sheet
from mnist_cnn.handwriting.ink import border_level

Shape = tuple[int, int]  # height, width


@dataclass(frozen=True)
class Scene:
    picture: np.ndarray  # [height, width], from 0 to 1
    dividers: np.ndarray  # 1 where the side of a box or of a cell was drawn
    rules: np.ndarray  # 1 where a ruled line runs across
    characters: list[Annotation]


def make_scene(glyphs: Glyphs, shape: Shape, dice: Dice) -> Scene:
    height, width = shape
    size = _choose_size(dice)
    layout = _choose_layout(shape, dice)
    sheet = Sheet(glyphs, dice, width / size, height / size)
    is_distant = size < UNREADABLE[0] and dice.chance(0.6)
    if is_distant:  # a whole page from afar, which must not be taken for one character
        sheet = Sheet(glyphs, dice, dice.between(4, 18), dice.between(4, 14))
    layout(sheet)
    if dice.chance(0.05):
        layouts.slash_zeros(sheet)
    scene = _draw(sheet, shape, size)

    if not scene.characters and dice.chance(0.7):
        return scene
    if not sheet.is_drawing and dice.chance(0.6 if is_distant else 0.18):
        scene = _on_a_desk(scene, size, dice)
    is_tight = layout in layouts.TIGHT_LAYOUTS
    if dice.chance(0.55 if is_tight else 0.25):
        # Without its top and bottom, the side of a box would look just like a 1.
        least_margin = size if sheet.dividers and not is_tight else 0
        scene = _cropped(scene, size, least_margin, dice)
    return scene


def _choose_size(dice: Dice) -> float:
    """Mostly what it must read, but also writing that is too small or too large for that."""
    if dice.chance(0.18):
        return dice.spread(0.5 * SMALLEST_NOTICED, READABLE[0])
    if dice.chance(0.1):
        return dice.spread(UNREADABLE[1], 6 * UNREADABLE[1])
    return dice.spread(*READABLE) if dice.chance(0.5) else dice.spread(24, 37)


def _choose_layout(shape: Shape, dice: Dice) -> Callable[[Sheet], None]:
    is_small = max(shape) < 2 * READABLE[1]
    if is_small and dice.chance(0.7):
        return dice.weighted(layouts.SMALL_LAYOUTS)
    return dice.weighted(layouts.TIGHT_LAYOUTS | layouts.WIDE_LAYOUTS)


def _choose_placement(sheet: Sheet, shape: Shape, size: float) -> Placement:
    """Near the middle of the picture. Paper may be tilted, and may be seen at a slant."""
    dice = sheet.dice
    picture_size = np.array(shape[::-1])
    room = abs(picture_size - [3 * size, 1.2 * size]) / 8 + 2
    middle = picture_size / 2 + room * dice.rng.uniform(-1, 1, 2)
    if sheet.is_drawing:
        return Placement(size * np.eye(2), middle)

    tilt = dice.normal(dice.pick([0, 0, 0.05, 0.05, 0.1]))
    slant = np.eye(2)
    if len(sheet.characters) > 2:
        if dice.chance(0.1):
            tilt = dice.between(-0.7, 0.7)
        if dice.chance(0.15):
            slant[0] = dice.spread(0.7, 1.4), dice.between(-0.35, 0.35)
    return Placement(size * rotation(tilt) @ slant, middle)


def _draw(sheet: Sheet, shape: Shape, size: float) -> Scene:
    dice = sheet.dice
    placement = _choose_placement(sheet, shape, size)
    ink = np.zeros(shape, np.float32)
    annotations = []
    for character in sheet.characters:
        if annotation := draw_character(character, placement, shape):
            ink[annotation.window] = np.maximum(ink[annotation.window], annotation.stroke)
            annotations.append(annotation)
    if sheet.strikes:
        pen = sheet.characters[0].pen or USUAL_PEN
        strikes = draw_paths(sheet.strikes, placement, shape, size * pen * dice.between(0.6, 1.1))
        ink = np.maximum(ink, strikes * ink.max())

    nib = dice.spread(0.5, 4.5) * (size / 30) ** 0.5
    dividers = draw_paths(sheet.dividers, placement, shape, nib)
    rules = draw_paths(sheet.rules, placement, shape, nib)
    rings = draw_paths(sheet.rings, placement, shape, nib)
    if sheet.is_drawing and dice.chance(0.85):
        return Scene(camera.screenshot(ink, dice), dividers, rules, annotations)
    if dice.chance(0.03):  # nothing but writing on the back of the page
        blank = np.zeros_like(ink)
        picture = camera.photograph(blank, camera.from_behind(ink, dice) / 3, size, dice)
        return Scene(picture, blank, blank, [])
    lines = np.max([dividers, rules, rings], axis=0)
    return Scene(camera.photograph(ink, lines, size, dice), dividers, rules, annotations)


def _on_a_desk(scene: Scene, size: float, dice: Dice) -> Scene:
    """Show the sheet's edges, or black bars."""
    height, width = shape = scene.picture.shape
    margins = np.array([max(size, 5) * dice.spread(0.15, 4) for _ in range(4)])
    left, top, right, bottom = _box_around(scene.characters, margins, shape, dice)
    corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
    if dice.chance(0.6):  # the sheet is not square to the camera
        corners += dice.rng.normal(0, margins.min() / 2, (4, 2))

    outline = Image.new("L", (2 * width, 2 * height))  # shrinking will smooth its edges
    ImageDraw.Draw(outline).polygon((2 * corners).ravel().tolist(), fill=255)
    paper = camera.as_levels(outline.reduce(2))
    paper = camera.blur(paper, dice.pick([0, 0.6, 1.5]))
    picture = paper * scene.picture + (1 - paper) * camera.desk(shape, dice)
    return Scene(picture.clip(0, 1), paper * scene.dividers, paper * scene.rules, scene.characters)


def _cropped(scene: Scene, size: float, least_margin: float, dice: Dice) -> Scene:
    """A picture may end just beside its writing. It is then padded, as it will be in use."""
    widest = dice.pick([0.04, 0.4, 1.5])
    margins = least_margin + size * dice.rng.uniform(-0.06, widest, 4)
    kept = scene.characters
    if kept and not least_margin and dice.chance(0.2):  # cut through the neighbours
        first = dice.whole(0, len(kept) - 1)
        kept = kept[first : first + dice.whole(1, 4)]
    box = _box_around(kept, margins, scene.picture.shape, dice)
    left, top, right, bottom = box.round().astype(int).clip(0)
    is_inside = np.zeros(scene.picture.shape, bool)
    is_inside[top:bottom, left:right] = True
    if not is_inside.any():
        return scene

    characters = []
    for character in scene.characters:
        ink = character.ink * is_inside[character.window]
        share_left = ink.sum() / max(character.ink.sum(), 1e-6)
        characters.append(character._replace(ink=ink, visible=character.visible * share_left))
    paper = border_level(scene.picture[top:bottom, left:right])
    return replace(
        scene,
        picture=np.where(is_inside, scene.picture, paper),
        dividers=is_inside * scene.dividers,
        rules=is_inside * scene.rules,
        characters=characters,
    )


def _box_around(
    characters: list[Annotation], margins: np.ndarray, shape: tuple[int, ...], dice: Dice
) -> np.ndarray:
    """Left, top, right and bottom, each moved out by its margin. Without ink, any place will do."""
    height, width = shape
    is_inked = np.zeros(shape, bool)
    for character in characters:
        is_inked[character.window] |= character.ink > 0.5
    if not is_inked.any():
        is_inked[dice.whole(0, height - 1), dice.whole(0, width - 1)] = True
    box = Image.fromarray(is_inked).getbbox()
    return np.array(box) + margins * [-1, -1, 1, 1]

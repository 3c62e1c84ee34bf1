"""The maps that the finder should give for a scene, and batches of them.

network.py says what each map means. A map whose name ends in `weight` says how much each place
counts in the loss. It is 0 wherever any answer will do.
"""

import math

import numpy as np
from skimage.measure import block_reduce

from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.labels import (
    BEST_SIZE,
    LABELS,
    LETTER,
    NOTHING,
    READABLE,
    SMALL_SIGNS,
    SMALLEST_NOTICED,
    STRIDE,
    UNREADABLE,
)
from mnist_cnn.finder.scenes import Scene, Shape, make_scene
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training.drawing import Annotation

Targets = dict[str, np.ndarray]
SHAPES = [(128, 192)] * 5 + [(96, 256), (192, 160), (64, 192), (48, 144), (48, 48), (64, 64)]
LEAST_COST = 8000  # however small a scene is, it takes as long to make as one of so many pixels
# The picture's edge may cut a character. A scrap is no writing, and a large part is all of it.
SCRAP, MOSTLY_VISIBLE = 0.35, 0.62
NEAR, FAR = 1.0, 1.8  # cells. Those near a centre have its label, and those far from all have none
LETTER_WEIGHT = 0.6  # words have many letters, and we need not tell them apart
FAINTEST_LINE = 0.15


def make_batch(glyphs: Glyphs, pixels: int, seed: int, step: int) -> Targets:
    """As many scenes of one shape as make up so many pixels. It depends on the seed and step."""
    shape = SHAPES[step % len(SHAPES)]
    count = max(2, pixels // max(math.prod(shape), LEAST_COST))
    batch = []
    for number in range(count):
        scene = make_scene(glyphs, shape, Dice(seed, step, number))
        batch.append(targets_of(scene))
    return {name: np.array([targets[name] for targets in batch]) for name in batch[0]}


def targets_of(scene: Scene) -> Targets:
    height, width = scene.picture.shape
    cells = height // STRIDE, width // STRIDE
    readable = [character for character in scene.characters if _must_be_read(character)]
    maps = {
        "picture": scene.picture,
        "dividers": block_reduce(scene.dividers, STRIDE, np.max) > FAINTEST_LINE,
        "rules": block_reduce(scene.rules, STRIDE, np.max) > FAINTEST_LINE,
        **_writing_maps(scene.characters, cells),
        **_centre_maps(readable, cells),
        **_ink_maps(readable, (height, width)),
    }
    return {name: values.astype(np.float32) for name, values in maps.items()}


def _must_be_read(character: Annotation) -> bool:
    smallest, largest = READABLE
    return character.visible > MOSTLY_VISIBLE and smallest <= character.size <= largest


def _writing_maps(characters: list[Annotation], cells: Shape) -> Targets:
    """Where there is writing, how large it is, and where the finder may read it or not."""
    writing, size = np.zeros(cells), np.zeros(cells)
    writing_weight = np.ones(cells)
    weight = np.ones(cells)  # for the centres, the labels and the ink
    for character in characters:
        if character.visible <= SCRAP:
            continue
        rows, columns = character.window
        around = _in_cells(rows), _in_cells(columns)
        if not _must_be_read(character) and UNREADABLE[0] < character.size < UNREADABLE[1]:
            weight[around] = 0
        if character.visible > MOSTLY_VISIBLE and SMALLEST_NOTICED <= character.size <= READABLE[1]:
            writing[around] = 1
            size[around] = np.log(character.size / BEST_SIZE)
        elif character.size < UNREADABLE[1]:
            writing_weight[around] = 0
    return {"writing": writing, "size": size, "writing_weight": writing_weight, "weight": weight}


def _centre_maps(characters: list[Annotation], cells: Shape) -> Targets:
    """Where each character's centre is, and which character it is."""
    centres = np.zeros((*cells, 2))
    labels = np.full(cells, LABELS.index(NOTHING))
    labels_weight = np.ones(cells)
    nearest = np.full(cells, np.inf)  # how far each cell is from the nearest centre so far
    rows, columns = np.indices(cells, sparse=True)
    for character in characters:
        down = abs(rows + 0.5 - character.y / STRIDE)
        across = abs(columns + 0.5 - character.x / STRIDE)
        # A centre is shared among the four cells around it, so that they add up to 1.
        channel = int(character.label in SMALL_SIGNS)
        centres[..., channel] += np.maximum(1 - down, 0) * np.maximum(1 - across, 0)

        distance = np.hypot(down, across)
        is_own = distance < np.minimum(nearest, NEAR)
        labels[is_own] = LABELS.index(character.label)
        labels_weight[is_own] = _weight_of(character)
        nearest = np.minimum(nearest, distance)
    labels_weight[(nearest >= NEAR) & (nearest <= FAR)] = 0
    return {"centres": centres.clip(0, 1), "labels": labels, "labels_weight": labels_weight}


def _ink_maps(characters: list[Annotation], shape: Shape) -> Targets:
    """The clean ink, and the way from each part of it to its character's centre."""
    ink, weight = np.zeros(shape), np.zeros(shape)
    centres = np.zeros((*shape, 2))  # of the character that each pixel belongs to
    nearest = np.full(shape, np.inf)
    for character in characters:
        window = character.window
        ink[window] = np.maximum(ink[window], character.ink)
        # Where two characters overlap, a pixel belongs to the one whose skeleton is nearer.
        is_own = character.distance < nearest[window]
        centres[window][is_own] = character.x, character.y
        weight[window][is_own] = _weight_of(character)
        nearest[window] = np.minimum(nearest[window], character.distance)

    # The offsets are for blocks of 2x2 pixels.
    has_ink = block_reduce(ink, 2, np.sum) > 0.3
    rows, columns = 2 * np.indices(has_ink.shape) + 1
    offsets = (centres[::2, ::2] - np.dstack([columns, rows])) / STRIDE  # [h/2, w/2, 2]
    return {"ink": ink, "offsets": offsets, "offsets_weight": has_ink * weight[::2, ::2]}


def _weight_of(character: Annotation) -> float:
    return LETTER_WEIGHT if character.label == LETTER else 1


def _in_cells(pixels: slice) -> slice:
    return slice(pixels.start // STRIDE, math.ceil(pixels.stop / STRIDE))

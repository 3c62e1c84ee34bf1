"""The maps that the finder should give for a scene, and batches of them."""

import numpy as np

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
from mnist_cnn.finder.scenes import Annotation, Scene, make_scene
from mnist_cnn.finder.texts import Dice

Targets = dict[str, np.ndarray]
SHAPES = [(128, 192)] * 5 + [(96, 256), (192, 160), (64, 192), (48, 144), (48, 48), (64, 64)]
# The picture's edge may cut a character. A scrap is no writing, and a large part is all of it.
SCRAP, MOSTLY_VISIBLE = 0.35, 0.62
NEAR, FAR = 1.0, 1.8  # cells. Those near a centre have its label, and those far from all have none
LETTER_WEIGHT = 0.6  # words have many letters, and we need not tell them apart


def make_batch(glyphs: Glyphs, pixels: int, seed: int, step: int) -> Targets:
    """As many scenes of one shape as make up so many pixels. It depends on the seed and step."""
    shape = SHAPES[step % len(SHAPES)]
    count = max(2, pixels // max(shape[0] * shape[1], 8000))
    scenes = [targets_of(make_scene(glyphs, shape, Dice(seed, step, at))) for at in range(count)]
    return {name: np.array([scene[name] for scene in scenes]) for name in scenes[0]}


def targets_of(scene: Scene) -> Targets:
    """Each map, and for some a weight, which is 0 wherever any answer will do."""
    height, width = scene.picture.shape
    cells = height // STRIDE, width // STRIDE
    dividers = scene.dividers.reshape(cells[0], STRIDE, cells[1], STRIDE).max(axis=(1, 3))
    maps = {
        "picture": scene.picture,
        "centres": np.zeros((*cells, 2)),
        "labels": np.full(cells, LABELS.index(NOTHING)),
        "labels_weight": np.ones(cells),
        "writing": np.zeros(cells),
        "writing_weight": np.ones(cells),
        "size": np.zeros(cells),
        "dividers": dividers > 0.15,
        "offsets": np.zeros((height // 2, width // 2, 2)),
        "offsets_weight": np.zeros((height // 2, width // 2)),
        "ink": np.zeros((height, width)),
        "weight": np.ones(cells),  # for the centres, the labels and the ink
    }
    readable = []
    for one in (one for one in scene.characters if one.visible > SCRAP):
        around = tuple(slice(s.start // STRIDE, -(-s.stop // STRIDE)) for s in one.window)
        is_whole = one.visible > MOSTLY_VISIBLE
        if is_whole and READABLE[0] <= one.size <= READABLE[1]:
            readable.append(one)
        elif UNREADABLE[0] < one.size < UNREADABLE[1]:
            maps["weight"][around] = 0
        if is_whole and SMALLEST_NOTICED <= one.size <= READABLE[1]:
            maps["writing"][around] = 1
            maps["size"][around] = np.log(one.size / BEST_SIZE)
        elif one.size < UNREADABLE[1]:
            maps["writing_weight"][around] = 0
    if readable:
        _mark_centres(maps, readable)
        _mark_ink(maps, readable)
    return {name: values.astype(np.float32) for name, values in maps.items()}


def _mark_centres(maps: Targets, characters: list[Annotation]) -> None:
    """A centre is shared among the four cells around it, so that they add up to 1."""
    rows, columns = maps["labels"].shape
    x, y = np.array([[one.x, one.y] for one in characters]).T / STRIDE - 0.5
    down = abs(np.arange(rows)[:, None, None] - y)  # [rows, 1, characters]
    across = abs(np.arange(columns)[:, None] - x)  # [columns, characters]
    shares = (1 - down).clip(0) * (1 - across).clip(0)
    is_sign = np.array([one.label in SMALL_SIGNS for one in characters])
    maps["centres"] = (shares @ np.column_stack([~is_sign, is_sign])).clip(0, 1)

    distances = np.hypot(down, across)
    nearest, distance = distances.argmin(axis=2), distances.min(axis=2)
    labels = np.array([LABELS.index(one.label) for one in characters])[nearest]
    maps["labels"] = np.where(distance < NEAR, labels, maps["labels"])
    weights = np.where(labels == LABELS.index(LETTER), LETTER_WEIGHT, 1)
    maps["labels_weight"] = np.where(distance < NEAR, weights, distance > FAR)


def _mark_ink(maps: Targets, characters: list[Annotation]) -> None:
    """Where two characters overlap, a pixel belongs to the one whose skeleton is nearer."""
    ink = maps["ink"]
    nearest, owner = np.full(ink.shape, np.inf), np.zeros(ink.shape, int)
    for number, one in enumerate(characters):
        ink[one.window] = np.maximum(ink[one.window], one.ink)
        owner[one.window][one.distance < nearest[one.window]] = number
        nearest[one.window] = np.minimum(nearest[one.window], one.distance)
    owner = owner[::2, ::2]
    centres = np.array([[one.x, one.y] for one in characters])
    places = np.moveaxis(2 * np.indices(owner.shape)[::-1] + 1, 0, 2)  # [h/2, w/2, 2]
    maps["offsets"] = (centres[owner] - places) / STRIDE
    weights = np.array([LETTER_WEIGHT if one.label == LETTER else 1 for one in characters])
    has_ink = (ink[::2, ::2] + ink[1::2, 1::2] + ink[::2, 1::2] + ink[1::2, ::2]) > 0.3
    maps["offsets_weight"] = has_ink * weights[owner]

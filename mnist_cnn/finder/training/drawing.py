"""Drawing what is on a sheet as pixels. Pictures are [height, width], where 1 is ink."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from mnist_cnn.by_hand import rotation
from mnist_cnn.finder.glyphs import LEVELS_PER_PIXEL, UNIT
from mnist_cnn.finder.labels import SMALL_SIGNS, UNREADABLE
from mnist_cnn.finder.training.hand import Character
from mnist_cnn.finder.training.sheet import Path

# In digit heights:
CLEAN_PEN = 0.1  # the clean ink is never thinner, as MNIST's hardly is
USUAL_PEN = 0.12
PEN_ROOM = 0.14  # kept free around a character, for a fat pen
SMOOTHING = 3  # lines are drawn this many times too large. Shrinking them smooths their edges


class Placement(NamedTuple):
    """Where a sheet lies in the picture."""

    matrix: np.ndarray  # [2, 2]: enlarges, turns and slants it
    middle: np.ndarray  # x and y of its middle

    @property
    def scale(self) -> float:
        """Pixels in a digit's height."""
        return float(np.hypot(*self.matrix[:, 1]))

    def in_picture(self, points: Path | tuple[float, float]) -> np.ndarray:
        return np.array(points) @ self.matrix.T + self.middle


class Annotation(NamedTuple):
    """One character as it was drawn. Lengths are in pixels."""

    label: str
    x: float
    y: float
    size: float
    window: tuple[slice, slice]  # the rows and columns around it. The next three are of that shape
    stroke: np.ndarray  # its ink as the picture shows it
    ink: np.ndarray  # its clean ink, which the finder should give back
    distance: np.ndarray  # how far each pixel is from its skeleton
    visible: float  # the share of it that is inside the picture


def draw_character(
    character: Character, placement: Placement, shape: tuple[int, int]
) -> Annotation | None:
    """None, if it falls outside a picture of this shape."""
    glyph, picture_size = character.glyph, shape[::-1]
    size = placement.scale * character.size
    centre = placement.in_picture((character.x, character.y))
    stretch = np.diag([character.width, character.height])
    slant = np.array([[1, -character.slant], [0, 1]])
    forward = placement.matrix @ slant @ rotation(character.turn) @ stretch / UNIT  # from its glyph

    half_body = abs(forward) @ [glyph.width, glyph.height] * UNIT / 2 + 1
    reach = half_body + PEN_ROOM * size
    left, top = np.maximum(centre - reach, 0).astype(int)
    right, bottom = np.minimum(centre + reach + 1, picture_size).astype(int)
    if right <= left or bottom <= top:
        return None
    window = np.s_[top:bottom, left:right]

    if character.label in SMALL_SIGNS:  # a glyph that is shrunk so much has no room for its pen
        distance = _distance_to_skeleton(glyph.distance, forward, centre, window)
    else:
        zoom = placement.scale * np.sqrt(character.width * character.height) / UNIT
        levels = _resampled(glyph.distance, forward, centre, window, outside=255)
        distance = levels * np.float32(zoom / LEVELS_PER_PIXEL)

    if character.pen or size < UNREADABLE[0]:
        nib = placement.scale * character.pen or USUAL_PEN * size
        paleness = min(1, 0.4 + 0.75 * nib)  # a pen that is thinner than a pixel looks pale
        stroke = paleness * _traced(distance, max(nib, 1))
    else:
        stroke = _resampled(glyph.ink, forward, centre, window, outside=0) / 255
    clean_ink = np.maximum(stroke, _traced(distance, CLEAN_PEN * size))

    seen = np.minimum(centre + half_body, picture_size) - np.maximum(centre - half_body, 0)
    visible = float(np.prod(seen.clip(0) / (2 * half_body)))
    x, y = centre
    shown = stroke * character.darkness
    return Annotation(character.label, x, y, size, window, shown, clean_ink, distance, visible)


def draw_paths(
    paths: list[Path], placement: Placement, shape: tuple[int, int], nib: float
) -> np.ndarray:
    """`nib` is the lines' width in pixels."""
    if not paths:
        return np.zeros(shape, np.float32)
    height, width = shape
    picture = Image.new("L", (SMOOTHING * width, SMOOTHING * height))
    canvas = ImageDraw.Draw(picture)
    for path in paths:
        points = SMOOTHING * placement.in_picture(path)
        canvas.line(points.ravel().tolist(), fill=255, width=max(1, round(SMOOTHING * nib)))
    return np.asarray(picture.reduce(SMOOTHING)) / np.float32(255)


def _traced(distance: np.ndarray, nib: float) -> np.ndarray:
    """Ink every pixel within half a nib of the skeleton, with a soft edge."""
    return np.clip(float(nib) / 2 + 0.6 - distance, 0, 1)


def _resampled(
    levels: np.ndarray,
    forward: np.ndarray,
    centre: np.ndarray,
    window: tuple[slice, slice],
    outside: int,
) -> np.ndarray:
    """For each pixel of the window, look up the level at the same place in the glyph."""
    rows, columns = window
    backward = np.linalg.inv(forward)
    glyph_middle = np.array(levels.shape[::-1]) / 2
    corner = glyph_middle + backward @ ([columns.start, rows.start] - centre)
    affine = np.column_stack([backward, corner]).ravel().tolist()
    size = columns.stop - columns.start, rows.stop - rows.start
    picture = Image.fromarray(levels).transform(
        size, Image.Transform.AFFINE, affine, Image.Resampling.BILINEAR, fillcolor=outside
    )
    return np.asarray(picture, np.float32)


def _distance_to_skeleton(
    levels: np.ndarray, forward: np.ndarray, centre: np.ndarray, window: tuple[slice, slice]
) -> np.ndarray:
    """For each pixel of the window, how far off the nearest point of the glyph's skeleton is."""
    glyph_middle = np.array(levels.shape[::-1]) / 2
    skeleton = np.argwhere(levels == 0)[:, ::-1] + 0.5 - glyph_middle  # [points, 2], as x and y
    x, y = (skeleton @ forward.T + centre - 0.5).astype(np.float32).T
    rows, columns = np.ogrid[window]
    distances = np.hypot(columns[..., None] - x, rows[..., None] - y)  # [height, width, points]
    return distances.min(axis=2)

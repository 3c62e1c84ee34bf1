"""Ways of writing that MNIST's American writers hardly used, made from their digits.

A place in a picture is an array of (row, column). Lengths are in pixels.
"""

import numpy as np

from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.distortions import sample

COLUMNS = np.arange(28, dtype=np.float32)
ROWS = COLUMNS[:, None]
SHARE_RESTYLED = {"1": 0.4, "6": 0.12, "7": 0.25, "9": 0.2}
SHARE_WITH_FLOURISH = 0.3  # of the restyled 1s get a foot, and of the 7s a hook


def add_styles(batch: Examples, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Restyle some of a batch. Returns its pictures, [n, 28, 28] from 0 to 1, and its labels."""
    images = batch.images[..., 0].astype(np.float32) / 255
    labels = batch.labels.copy()
    styles = {"1": continental_one, "7": continental_seven, "9": curled_nine}
    for at, chance in enumerate(rng.random(len(batch))):
        name = batch.classes[labels[at]]
        if chance >= SHARE_RESTYLED.get(name, 0):
            continue
        if name in styles:
            images[at] = centred(styles[name](images[at], rng))
        elif "9" in batch.classes:  # upside down, a 6 is a 9 with a curled tail
            images[at] = centred(images[at, ::-1, ::-1])
            labels[at] = batch.classes.index("9")
    return images, labels


def continental_one(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 1 with an up-stroke, and sometimes a foot."""
    angle = np.radians(rng.uniform(25, 68))  # of the up-stroke, from straight down
    length = min(rng.uniform(0.3, 1.4), 0.9 / np.cos(angle))  # in heights of the stem
    width = length * np.sin(angle)
    scale = min(1, rng.uniform(0.8, 1.1) / width)  # a wide 1 must be shorter, to fit
    image = upright(image, scale, lean=rng.uniform(-0.25, 0.15))

    top, bottom = stem(image, 0.05), stem(image, 0.95)
    pen = rng.uniform(1.8, 2.8)
    down_and_left = np.array([np.cos(angle), -np.sin(angle)])
    stroke = length * (bottom[0] - top[0]) * down_and_left
    bend = top + 0.25 * stroke - rng.uniform(0, 0.9)  # a hand rounds the corner
    image = with_line(image, top, bend, pen)
    image = with_line(image, bend, top + stroke, pen)
    if rng.random() < SHARE_WITH_FLOURISH:
        half_a_foot = np.array([rng.uniform(-0.7, 0.7), rng.uniform(3, 8)])
        image = with_line(image, bottom - half_a_foot, bottom + half_a_foot, pen)
    return image


def continental_seven(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 7 with a bar through it, and sometimes a hook where it starts."""
    if rng.random() < SHARE_WITH_FLOURISH:
        from_top_left = np.where(image < 0.5, np.inf, ROWS + 2 * COLUMNS)
        start = np.array(np.unravel_index(from_top_left.argmin(), image.shape)) + 0.5
        hook = rng.uniform([2, -3], [6, 0.5])
        image = with_line(image, start, start + hook, pen=2)
    middle = stem(image, rng.uniform(0.5, 0.65))
    along = np.array([rng.uniform(-0.25, 0.1), 1])  # nearly level
    left, right = rng.uniform(3, 7, size=2)
    return with_line(image, middle - left * along, middle + right * along, rng.uniform(1.6, 2.6))


def curled_nine(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 9 whose tail bends to the left and then up, like a g's."""
    start = stem(image, rng.uniform(0.75, 0.9))
    pen = rng.uniform(1.7, 2.6)
    room_on_the_left = max(start[1] - 6, 5)
    reach = rng.uniform(0.5, 1) * room_on_the_left
    lowest_row = stem(image, 1)[0]
    bend = np.array([lowest_row, start[1] - 0.35 * reach])
    tip = bend - [rng.uniform(0, 4.5), 0.65 * reach]

    image = np.where(start[0] >= ROWS, image, 0)  # without its straight tail
    image = with_line(image, start, bend, pen)
    return with_line(image, bend, tip, pen)


def upright(image: np.ndarray, scale: float, lean: float) -> np.ndarray:
    """Stand a 1 nearly straight, towards the right. Leaning, with an up-stroke, it would be a 7."""
    down, across = stem(image, 0.9) - stem(image, 0.1)
    slope = across / max(down, 1) - lean
    rows = np.broadcast_to((ROWS - 14) / scale, (28, 28))  # counted from the middle
    columns = COLUMNS - 6 + rows * slope  # six pixels make room for the up-stroke
    return sample(image[None], rows[None] + 14, columns[None])[0]


def stem(image: np.ndarray, depth: float) -> np.ndarray:
    """The middle of the ink as (row, column), at a depth from 0 (its top) to 1 (its bottom)."""
    ink = image.max(axis=1)
    (rows,) = (ink >= ink.max() / 2).nonzero()
    row = rows[round(depth * (len(rows) - 1))]
    return np.array([row, image[row] @ COLUMNS / (image[row].sum() + 1e-6)])


def with_line(image: np.ndarray, start: np.ndarray, end: np.ndarray, pen: float) -> np.ndarray:
    """Ink every pixel within half a pen's width of the line, with a soft edge."""
    down, across = (end - start).tolist()
    y, x = ROWS - float(start[0]), COLUMNS - float(start[1])
    along = (y * down + x * across) / (down**2 + across**2 + 1e-6)  # 0 at the start, 1 at the end
    nearest = along.clip(0, 1)
    distance = np.sqrt((y - nearest * down) ** 2 + (x - nearest * across) ** 2)
    return np.maximum(image, np.minimum(pen / 2 + 0.5 - distance, 1))


def centred(image: np.ndarray) -> np.ndarray:
    """Move the centre of mass to the middle, where MNIST has it."""
    down, right = (round(14 - place) for place in centre_of_mass(image))
    canvas = np.zeros((56, 56), np.float32)
    canvas[14 + down : 42 + down, 14 + right : 42 + right] = image
    return canvas[14:42, 14:42]

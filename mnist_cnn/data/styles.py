"""Ways of writing that MNIST's American writers hardly used, made from their digits."""

import numpy as np

from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.distortions import sample

COLUMNS = np.arange(28, dtype=np.float32)
ROWS = COLUMNS[:, None]


def add_styles(batch: Examples, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Restyle some of a batch. Returns its pictures, [n, 28, 28] from 0 to 1, and its labels."""
    images = batch.images[..., 0].astype(np.float32) / 255
    labels = batch.labels.copy()
    for i, chance in enumerate(rng.random(len(batch))):
        name = batch.classes[labels[i]]
        if name == "1" and chance < 0.4:
            images[i] = centred(continental_one(images[i], rng))
        elif name == "7" and chance < 0.25:
            images[i] = centred(continental_seven(images[i], rng))
        elif name == "9" and chance < 0.2:
            images[i] = centred(curled_nine(images[i], rng))
        elif name == "6" and chance < 0.12 and "9" in batch.classes:
            images[i] = centred(images[i, ::-1, ::-1])  # upside down, it is a 9 with a curled tail
            labels[i] = batch.classes.index("9")
    return images, labels


def continental_one(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 1 with an up-stroke, and sometimes a foot."""
    angle = np.radians(rng.uniform(25, 68))  # of the up-stroke, from straight down
    length = min(rng.uniform(0.3, 1.4), 0.9 / np.cos(angle))  # in heights of the stem
    scale = min(1, rng.uniform(0.8, 1.1) / (length * np.sin(angle)))  # a wide 1 must be shorter
    image = upright(image, scale, lean=rng.uniform(-0.25, 0.15))
    top, bottom, pen = stem(image, 0.05), stem(image, 0.95), rng.uniform(1.8, 2.8)
    stroke = length * (bottom[0] - top[0]) * np.array([np.cos(angle), -np.sin(angle)])
    bend = top + 0.25 * stroke - rng.uniform(0, 0.9)  # a hand rounds the corner
    image = with_line(with_line(image, top, bend, pen), bend, top + stroke, pen)
    if rng.random() < 0.3:
        half = np.array([rng.uniform(-0.7, 0.7), rng.uniform(3, 8)])
        image = with_line(image, bottom - half, bottom + half, pen)
    return image


def continental_seven(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 7 with a bar through it, and sometimes a hook where it starts."""
    if rng.random() < 0.3:
        corner = np.array(np.divmod(np.argmin(ROWS + 2 * COLUMNS + 99 * (image < 0.5)), 28)) + 0.5
        image = with_line(image, corner, corner + rng.uniform([2, -3], [6, 0.5]), pen=2)
    middle = stem(image, rng.uniform(0.5, 0.65))
    along = np.array([rng.uniform(-0.25, 0.1), 1])
    left, right = rng.uniform(3, 7, size=2)
    return with_line(image, middle - left * along, middle + right * along, rng.uniform(1.6, 2.6))


def curled_nine(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A 9 whose tail bends to the left and then up, like a g's."""
    start, pen = stem(image, rng.uniform(0.75, 0.9)), rng.uniform(1.7, 2.6)
    reach = rng.uniform(0.5, 1) * max(start[1] - 6, 5)
    bend = np.array([stem(image, 1)[0], start[1] - 0.35 * reach])
    tip = bend - [rng.uniform(0, 4.5), 0.65 * reach]
    shortened = np.where(start[0] >= ROWS, image, 0)
    return with_line(with_line(shortened, start, bend, pen), bend, tip, pen)


def upright(image: np.ndarray, scale: float, lean: float) -> np.ndarray:
    """Stand a 1 nearly straight, towards the right. Leaning, with an up-stroke, it would be a 7."""
    down, across = stem(image, 0.9) - stem(image, 0.1)
    rows = np.broadcast_to((ROWS - 14) / scale, (28, 28))
    columns = COLUMNS - 6 + rows * (across / max(down, 1) - lean)
    return sample(image[None], rows[None] + 14, columns[None])[0]


def stem(image: np.ndarray, depth: float) -> np.ndarray:
    """The middle of the ink as (row, column), at a depth from 0 (its top) to 1 (its bottom)."""
    ink = image.max(axis=1)
    (rows,) = (ink >= ink.max() / 2).nonzero()
    row = rows[round(depth * (len(rows) - 1))]
    return np.array([row, image[row] @ COLUMNS / (image[row].sum() + 1e-6)])


def with_line(image: np.ndarray, start: np.ndarray, end: np.ndarray, pen: float) -> np.ndarray:
    down, across = (end - start).tolist()
    y, x = ROWS - float(start[0]), COLUMNS - float(start[1])
    nearest = ((y * down + x * across) / (down**2 + across**2 + 1e-6)).clip(0, 1)
    distance = np.sqrt((y - nearest * down) ** 2 + (x - nearest * across) ** 2)
    return np.maximum(image, np.minimum(pen / 2 + 0.5 - distance, 1))


def centred(image: np.ndarray) -> np.ndarray:
    """Move the centre of mass to the middle, where MNIST has it."""
    mass = image.sum() + 1e-6
    down, right = (round(14 - float((image * axis).sum() / mass)) for axis in (ROWS, COLUMNS))
    canvas = np.zeros((56, 56), np.float32)
    canvas[14 + down : 42 + down, 14 + right : 42 + right] = image
    return canvas[14:42, 14:42]

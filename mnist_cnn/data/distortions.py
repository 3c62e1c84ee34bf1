"""Random changes that leave a digit the same digit, so that no picture is seen twice."""

import numpy as np


def distort(images: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Turn, slant, stretch, move, wobble and re-ink pictures of shape [n, 28, 28]."""
    count = len(images)

    def about(limit: float) -> np.ndarray:  # one random amount for each picture
        return (strength * rng.uniform(-limit, limit, (count, 1, 1))).astype(np.float32)

    x = np.arange(28, dtype=np.float32) - 13.5
    y = x[:, None]
    turn, slant, zoom = about(0.2), about(0.2), about(0.1)
    rows = y * (1 + zoom + about(0.05)) + (x * turn + about(1.5) + 13.5)
    columns = x * (1 + zoom + about(0.2)) + (y * (slant - turn) + about(1.5) + 13.5)
    down, across = wobble(count, 0.9 * strength, rng)
    moved = sample(images, rows + down, columns + across)
    return change_pen(moved, about(0.6))


def wobble(count: int, pixels: float, rng: np.random.Generator) -> np.ndarray:
    """Smooth random shifts, as of an unsteady hand: [2, count, 28, 28]."""
    spread = np.exp(-((np.arange(28)[:, None] - np.linspace(0, 27, 6)) ** 2) / 32)  # [28, 6]
    spread = (spread / np.linalg.norm(spread, axis=1, keepdims=True)).astype(np.float32)
    return spread @ (pixels * rng.standard_normal((2, count, 6, 6), np.float32) @ spread.T)


def sample(images: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Read pictures at places between their pixels, by blending the four nearest."""
    pixels = bordered(images).ravel()
    rows, columns = (rows + 1).clip(0, 29), (columns + 1).clip(0, 29)
    top, left = np.floor(rows), np.floor(columns)
    at = (top * 31 + left).astype(np.intp) + np.arange(len(images))[:, None, None] * 31 * 31
    down, right = rows - top, columns - left
    a, b, c, d = (pixels[offset:].take(at) for offset in (0, 1, 31, 32))
    upper, lower = a + right * (b - a), c + right * (d - c)
    return upper + down * (lower - upper)


def change_pen(images: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """Widen strokes (amount above 0) or thin them (below 0), by up to a pixel on each side."""
    sign = np.sign(amount)  # the darkest neighbour is the brightest one of the negative
    wide = bordered(sign * images)
    beside = np.maximum(wide[:, 1:29, :28], wide[:, 1:29, 2:30])
    in_line = np.maximum(wide[:, :28, 1:29], wide[:, 2:30, 1:29])
    changed = images + amount * np.maximum(np.maximum(beside, in_line) - wide[:, 1:29, 1:29], 0)
    return changed / np.maximum(changed.max(axis=(1, 2), keepdims=True), 0.1)  # thin, not faint


def bordered(images: np.ndarray) -> np.ndarray:
    """[n, 31, 31]: black all round, one pixel before and two after."""
    result = np.zeros((len(images), 31, 31), np.float32)
    result[:, 1:29, 1:29] = images
    return result

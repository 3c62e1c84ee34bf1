"""Random changes that leave a digit the same digit, so that no picture is seen twice."""

import numpy as np


def distort(images: np.ndarray, strength: float, rng: np.random.Generator) -> np.ndarray:
    """Turn, slant, stretch, move, wobble and re-ink pictures of shape [n, 28, 28]."""
    count = len(images)

    def about(limit: float) -> np.ndarray:  # one random amount for each picture
        return (strength * rng.uniform(-limit, limit, (count, 1, 1))).astype(np.float32)

    y, x = np.mgrid[:28, :28].astype(np.float32) - 13.5
    turn, slant, zoom = about(0.2), about(0.2), about(0.1)
    rows = y * (1 + zoom + about(0.05)) + x * turn + about(1.5)
    columns = x * (1 + zoom + about(0.2)) + y * (slant - turn) + about(1.5)
    down, across = strength * wobble(count, rng)
    moved = sample(images, rows + down + 13.5, columns + across + 13.5)
    return change_pen(moved, about(0.6))


def wobble(count: int, rng: np.random.Generator) -> np.ndarray:
    """Smooth random shifts of about a pixel, as of an unsteady hand: [2, count, 28, 28]."""
    spread = np.exp(-((np.arange(28)[:, None] - np.linspace(0, 27, 6)) ** 2) / 32)  # [28, 6]
    spread = (spread / np.linalg.norm(spread, axis=1, keepdims=True)).astype(np.float32)
    return 0.9 * spread @ rng.standard_normal((2, count, 6, 6), np.float32) @ spread.T


def sample(images: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Read pictures at places between their pixels, by blending the four nearest."""
    pixels = np.pad(images, [(0, 0), (1, 2), (1, 2)]).ravel()  # black all round: 31x31 each
    rows, columns = np.clip(rows + 1, 0, 29), np.clip(columns + 1, 0, 29)
    top, left = np.floor(rows), np.floor(columns)
    at = (top * 31 + left).astype(np.intp) + np.arange(len(images))[:, None, None] * 31 * 31
    down, right = rows - top, columns - left
    upper = pixels[at] * (1 - right) + pixels[1:][at] * right
    lower = pixels[31:][at] * (1 - right) + pixels[32:][at] * right
    return upper * (1 - down) + lower * down


def change_pen(images: np.ndarray, amount: np.ndarray) -> np.ndarray:
    """Widen strokes (amount above 0) or thin them (below 0), by up to a pixel on each side."""
    padded = np.pad(images, [(0, 0), (1, 1), (1, 1)])
    around = [padded[:, 1:-1, :-2], padded[:, 1:-1, 2:], padded[:, :-2, 1:-1], padded[:, 2:, 1:-1]]
    near = np.stack([images, *around])
    goal = np.where(amount > 0, near.max(axis=0), near.min(axis=0))
    changed = images + np.abs(amount) * (goal - images)
    return changed / np.maximum(changed.max(axis=(1, 2), keepdims=True), 0.1)  # thin, not faint

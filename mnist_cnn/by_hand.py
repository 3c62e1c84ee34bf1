"""The network's arithmetic in plain NumPy: slow, but with nothing hidden."""

import math

import numpy as np


def convolve(
    image: np.ndarray, kernels: np.ndarray, stride: int = 1, same: bool = False
) -> np.ndarray:
    """[height, width, channels] under [size, size, channels, filters] gives `filters` maps."""
    size, _, _, filters = kernels.shape
    if same:
        zeros = [same_padding(side, size, stride) for side in image.shape[:2]]
        image = np.pad(image, [*zeros, (0, 0)])
    height, width = ((side - size) // stride + 1 for side in image.shape[:2])
    maps = np.zeros((height, width, filters))
    for row in range(height):
        for column in range(width):
            top, left = row * stride, column * stride
            patch = image[top : top + size, left : left + size]  # [size, size, channels]
            maps[row, column] = (patch[..., None] * kernels).sum(axis=(0, 1, 2))
    return maps


def max_pool(maps: np.ndarray) -> np.ndarray:
    """The largest of each 2x2 window. At an odd edge the window is simply smaller."""
    height, width, channels = maps.shape
    pooled = np.zeros((math.ceil(height / 2), math.ceil(width / 2), channels))
    for row in range(0, height, 2):
        for column in range(0, width, 2):
            window = maps[row : row + 2, column : column + 2]
            pooled[row // 2, column // 2] = window.max(axis=(0, 1))
    return pooled


def relu(x: np.ndarray) -> np.ndarray:
    return np.maximum(x, 0)


def softmax(scores: np.ndarray) -> np.ndarray:
    highest = scores.max(axis=-1, keepdims=True)
    exponentials = np.exp(scores - highest)  # subtracting only avoids overflow
    return exponentials / exponentials.sum(axis=-1, keepdims=True)


def lecture_network(image: np.ndarray, weights: dict[str, np.ndarray]) -> np.ndarray:
    """The ten scores of one [28, 28, 1] picture with pixels from 0 to 1."""
    x = image
    for layer in ("conv1", "conv2"):
        sums = convolve(x, weights[f"{layer}/weights"], same=True) + weights[f"{layer}/biases"]
        x = max_pool(relu(sums))
    hidden = relu(x.ravel() @ weights["hidden/weights"] + weights["hidden/biases"])
    return hidden @ weights["output/weights"] + weights["output/biases"]


def same_padding(side: int, size: int, stride: int) -> tuple[int, int]:
    """SAME adds just enough zeros for ceil(side / stride) steps; an odd one goes at the end."""
    total = max((math.ceil(side / stride) - 1) * stride + size - side, 0)
    return total // 2, total - total // 2


def centre_of_mass(ink: np.ndarray) -> tuple[float, float]:
    """The row and the column at which the ink would balance."""
    mass = float(ink.sum()) + 1e-6
    row = float(ink.sum(axis=1) @ np.arange(ink.shape[0])) / mass
    column = float(ink.sum(axis=0) @ np.arange(ink.shape[1])) / mass
    return row, column


def rotation(angle: float) -> np.ndarray:
    """The 2x2 matrix that turns a point about the origin, by an angle in radians."""
    cos, sin = np.cos(angle), np.sin(angle)
    return np.array([[cos, -sin], [sin, cos]])

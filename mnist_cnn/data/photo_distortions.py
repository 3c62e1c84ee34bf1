"""Random changes that another photo of the same thing might have shown."""

import numpy as np
from PIL import Image

# The most that each change can be.
TURN = 0.25  # radians
ZOOM = 0.15
SHIFT = 0.1  # of the picture
BRIGHTNESS, CONTRAST, TINT = 0.15, 0.25, 0.06


def distort_photos(images: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Turn, zoom, move and relight pictures of [n, height, width, channels], from 0 to 1."""
    count, _, _, channels = images.shape
    levels = (255 * images + 0.5).astype(np.uint8)
    moved = np.array([_moved(image, rng) for image in levels], np.float32) / 255

    def up_to(limit: float, channels: int = 1) -> np.ndarray:
        return rng.uniform(-limit, limit, (count, 1, 1, channels)).astype(np.float32)

    mean = moved.mean(axis=(1, 2, 3), keepdims=True)
    light = mean * (1 + up_to(BRIGHTNESS) + up_to(TINT, channels))
    return ((moved - mean) * (1 + up_to(CONTRAST)) + light).clip(0, 1)


def _moved(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    height, width, _ = image.shape
    margin = max(height, width) // 3  # what comes into view repeats the edge
    padded = np.pad(image, [(margin, margin), (margin, margin), (0, 0)], mode="edge")

    # An affine map says where in the old picture each pixel of the new one lies.
    angle, zoom = rng.uniform(-TURN, TURN), 1 + rng.uniform(-ZOOM, ZOOM)
    turn = zoom * np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    middle = np.array([width, height]) / 2
    offset = margin + middle * (1 + 2 * rng.uniform(-SHIFT, SHIFT, 2)) - turn @ middle
    matrix = np.column_stack([turn, offset]).ravel().tolist()
    picture = Image.fromarray(padded.squeeze())
    moved = picture.transform(
        (width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
    )
    return np.asarray(moved).reshape(image.shape)

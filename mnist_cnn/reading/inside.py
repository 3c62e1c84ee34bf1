"""Which pixels mattered for an answer."""

from itertools import product

import numpy as np

from mnist_cnn.reading.predictor import Predictor


def occlusion_map(predictor: Predictor, image: np.ndarray) -> np.ndarray:
    """Which pixels mattered: hide a small square, and see how much the answer's lead shrinks.

    [height, width]: above 0 where the picture speaks for the answer, below 0 where against.
    """
    height, width = image.shape[:2]
    step = max(1, max(height, width) // 14)
    corners = product(range(-step, height, step), range(-step, width, step))
    squares = [np.s_[max(y, 0) : y + 2 * step, max(x, 0) : x + 2 * step] for y, x in corners]
    covered = np.repeat(image[None], len(squares) + 1, axis=0)  # the last one stays whole
    for picture, square in zip(covered, squares, strict=False):
        picture[square] = 0 if predictor.design.digits else image.mean(axis=(0, 1))

    scores = predictor.model.scores(predictor.session, covered)
    answer = scores[-1].argmax()
    leads = scores[:, answer] - np.delete(scores, answer, axis=1).max(axis=1)
    result = np.zeros((height, width))
    for lead, square in zip(leads, squares, strict=False):
        result[square] += leads[-1] - lead
    return result

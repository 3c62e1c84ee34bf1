"""Which pixels mattered: hide a small square, and see how much the answer's lead shrinks."""

import numpy as np

from mnist_cnn.reading.predictor import Predictor

SQUARES_ACROSS = 14


def occlusion_map(predictor: Predictor, image: np.ndarray) -> np.ndarray:
    """[height, width], for a prepared image. It is above 0 where that speaks for the answer."""
    height, width = image.shape[:2]
    cover = 0 if predictor.design.digits else image.mean(axis=(0, 1))  # paper, or the mean colour

    squares, copies = [], []
    for square in _overlapping_squares(height, width):
        covered = image.copy()
        covered[square] = cover
        if not np.array_equal(covered, image):
            squares.append(square)
            copies.append(covered)

    scores = predictor.model.scores(predictor.session, np.array([image, *copies]))
    answer = scores[0].argmax()
    best_rival = np.delete(scores, answer, axis=1).max(axis=1)
    whole_lead, *leads = scores[:, answer] - best_rival

    result = np.zeros((height, width))
    for square, lead in zip(squares, leads, strict=True):
        result[square] += whole_lead - lead
    return result


def _overlapping_squares(height: int, width: int) -> list[tuple[slice, slice]]:
    """The rows and the columns of each. Every pixel lies in four of them."""
    step = max(1, max(height, width) // SQUARES_ACROSS)
    squares = []
    for top in range(-step, height, step):
        for left in range(-step, width, step):
            rows = slice(max(top, 0), top + 2 * step)
            columns = slice(max(left, 0), left + 2 * step)
            squares.append((rows, columns))
    return squares

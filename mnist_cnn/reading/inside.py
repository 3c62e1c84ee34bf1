"""A look inside the network, for figures and for the pad."""

from itertools import product

import numpy as np

from mnist_cnn.reading.predictor import Predictor


def importance(predictor: Predictor, image: np.ndarray) -> np.ndarray:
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


def first_convolution(predictor: Predictor, image: np.ndarray) -> dict[str, np.ndarray] | None:
    """The padded input, kernels and biases of the first layer, if that is a plain convolution."""
    model = predictor.model
    if not model.layers:
        return None
    steps = [model.layers[0].output.op]
    while steps[-1].type != "Conv2D" and steps[-1].inputs:  # follow the layer back to its sums
        steps.append(steps[-1].inputs[0].op)
    sums = steps[-1]
    if sums.type != "Conv2D" or steps[-2].type != "BiasAdd" or max(sums.get_attr("strides")) > 1:
        return None
    fetches = {"input": sums.inputs[0], "kernels": sums.inputs[1], "biases": steps[-2].inputs[1]}
    parts = model.run(predictor.session, fetches, image[None])
    extra = len(parts["kernels"]) - 1 if sums.get_attr("padding") == b"SAME" else 0
    sides = extra // 2, extra - extra // 2
    return {**parts, "input": np.pad(parts["input"][0], [sides, sides, (0, 0)])}

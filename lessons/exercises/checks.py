"""The checks behind the exercises. You need not read or change this file."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import ndimage, signal, special

Answer = Callable[..., Any]


class WrongError(Exception):
    """What is wrong with an answer, in words for the student."""


def check(answer: Answer) -> None:
    try:
        CHECKS[answer.__name__](answer)
    except NotImplementedError:
        sys.exit(f"Not yet: fill in {answer.__name__}(), then run this file again.")
    except WrongError as error:
        sys.exit(f"Not yet: {error}")
    except Exception as error:
        said = getattr(getattr(error, "__context__", None), "message", None) or str(error)
        sys.exit(f"Not yet: your code raised {type(error).__name__}: {said.strip()[:300]}")
    print("Correct!")


def expect(case: str, got: Any, wanted: Any, hint: str, within: float = 1e-4) -> None:
    if got is None:
        raise WrongError("your function returned nothing. Is a `return` missing?")
    if np.shape(got) != np.shape(wanted):
        raise WrongError(
            f"for {case}, the shape should be {np.shape(wanted)}, not {np.shape(got)}. {hint}"
        )
    if not np.allclose(got, wanted, rtol=0, atol=within):
        raise WrongError(f"for {case}, expected\n{wanted}\nbut got\n{got}\n{hint}")


def row_sums(answer: Answer) -> None:
    import tensorflow.compat.v1 as tf

    with tf.Graph().as_default(), tf.Session() as session:
        x, sums = answer()
        if x.shape.as_list() != [None, 3]:
            raise WrongError(f"the placeholder's shape is {x.shape}. Which size means 'any'?")
        rows = [[1, 2, 3], [4, 5, 6.5]]
        expect(str(rows), session.run(sums, {x: rows}), [6, 15.5], "Sum along axis 1.")


def convolve(answer: Answer) -> None:
    rng = np.random.default_rng(0)
    for side, size, stride in ((4, 2, 1), (6, 3, 2), (7, 3, 2)):
        picture, kernel = rng.integers(0, 5, (side, side)), rng.integers(-2, 3, (size, size))
        wanted = signal.correlate2d(picture, kernel, "valid")[::stride, ::stride]
        case = f"a {side}x{side} picture, a {size}x{size} kernel and stride {stride}"
        hint = "There are (h - f) // s + 1 places each way. At each, multiply and add."
        expect(case, answer(picture, kernel, stride), wanted, hint)


def max_pool(answer: Answer) -> None:
    even, odd = np.arange(16).reshape(4, 4) * 7 % 16, -np.arange(1, 10).reshape(3, 3)
    expect(f"\n{even}\n", answer(even), [[12, 14], [15, 13]], "Windows do not overlap.")
    expect(f"\n{odd}\n", answer(odd), [[-1, -3], [-7, -9]], "Ignore the cells beyond the edge.")


def cross_entropy(answer: Answer) -> None:
    for scores, hint in (
        (np.array([2.0, 1.0, -1.0]), "It is minus the natural logarithm of one probability."),
        (
            np.array([1000.0, 0.0, 0.0]),
            "Subtract the largest score, and use log(a/b) = log a - log b.",
        ),
    ):
        for label in (0, 1):
            wanted = -special.log_softmax(scores)[label]
            expect(f"scores {scores} and label {label}", answer(scores, label), wanted, hint)


def count_parameters(answer: Answer) -> None:
    for sizes, wanted in (((5, 32, 64, 1024), 3_274_634), ((3, 8, 16, 100), 80_758)):
        expect(str(sizes), answer(*sizes), wanted, "Every filter and every unit has a bias too.")


def dropout(answer: Answer) -> None:
    for keep_prob in (0.8, 0.25):
        got, case = answer(np.full(100_000, 2.0), keep_prob), f"keep_prob {keep_prob}"
        expect(case, None if got is None else np.size(got), 100_000, "Zero them; remove none.")
        expect(f"the share kept at {case}", np.mean(got != 0), keep_prob, "Keep that share.", 0.02)
        expect(f"a kept 2 at {case}", np.max(got), 2 / keep_prob, "Divide by keep_prob.")


def centre_of_mass(answer: Answer) -> None:
    for ink in (np.array([[0, 0, 1.0], [0, 0, 0]]), np.array([[1.0, 0, 0], [0, 0.5, 0.25]])):
        hint = "Average the row numbers, then the column numbers, weighted by the ink."
        expect(f"\n{ink}\n", answer(ink), np.array(ndimage.center_of_mass(ink)), hint)


def brightness(answer: Answer) -> None:
    picture = np.random.default_rng(0).random((28, 28))
    expect("a random picture", answer(picture), picture.sum(), "Should dropout be on?", 0.01)


CHECKS = {
    test.__name__: test
    for test in (
        *(row_sums, convolve, max_pool, cross_entropy),
        *(count_parameters, dropout, centre_of_mass, brightness),
    )
}

"""Pictures that are not one digit. A network that has seen them can say "none of these".

Most are what a wrong cut through a number gives: two digits, or a part of one.
"""

import numpy as np
from scipy import ndimage

from mnist_cnn.data import pen
from mnist_cnn.data.dataset import NO_DIGIT
from mnist_cnn.handwriting.centring import centre, trimmed

NARROWEST_PART = 0.35  # of its height; a narrower part of a digit looks just like a 1
WIDEST_SLIVER = 3  # pixels of a neighbour that a digit can carry and still be one digit


def extra_examples(
    images: np.ndarray, labels: np.ndarray, count: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Non-digits, and true digits that look much like them, made from a batch of [n, 28, 28].

    Returns grey levels from 0 to 255, and labels.
    """
    makers, shares = list(KINDS), list(KINDS.values())
    made: list[np.ndarray] = []
    truths = []
    while len(made) < count:
        first, second = rng.integers(len(images), size=2)
        if min(images[first].max(), images[second].max()) < 0.5:  # blank: nothing to cut up
            ink, truth = scribble(images[first], NO_DIGIT, images[second], rng)
        else:
            make = makers[rng.choice(len(makers), p=shares)]
            ink, truth = make(trimmed(images[first]), labels[first], trimmed(images[second]), rng)
        if ink.size and ink.max() > 0.5:
            made.append(centre(trimmed(ink))[..., 0])
            truths.append(truth)
    return np.array(made), np.array(truths)


Made = tuple[np.ndarray, int]  # ink of any size, and its label
Random = np.random.Generator
Whole = int | np.integer


def two_digits(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    gap = rng.integers(-2, 6)
    if min(digit.shape[1], other.shape[1]) < 8:  # a 1 that overlaps its neighbour would vanish
        gap = rng.integers(1, 8)
    return side_by_side(digit, other, gap, rng), NO_DIGIT


def digit_and_a_half(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    width = max(2 * WIDEST_SLIVER, round(other.shape[1] * rng.uniform(0.4, 0.8)))
    return with_neighbour(digit, other, width, rng), NO_DIGIT


def digit_and_a_sliver(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    """Still that digit: no cut between touching digits is perfect."""
    if label == 1 or other.shape[1] < 10:
        return digit, label
    return with_neighbour(digit, other, rng.integers(1, WIDEST_SLIVER + 1), rng), label


def two_halves(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    left, right = (round(part.shape[1] * rng.uniform(0.4, 0.6)) for part in (digit, other))
    return side_by_side(digit[:, left:], other[:, : right + 1], rng.integers(-1, 3), rng), NO_DIGIT


def half_a_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    width = round(digit.shape[1] * rng.uniform(0.35, 0.6))
    if label == 1 or width < NARROWEST_PART * len(digit):
        return two_digits(digit, label, other, rng)
    if label in (3, 7, 8) or rng.random() < 0.5:  # their right halves are a 3, a 7 and a 3
        return digit[:, :width], NO_DIGIT
    return digit[:, -width:], NO_DIGIT


def dash_and_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    dash = np.ones((2, rng.integers(7, 14)), np.float32)
    return side_by_side(dash, digit, rng.integers(1, 5), rng), NO_DIGIT


def point_and_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    point = np.zeros((22, 3), np.float32)
    point[-rng.integers(3, 8) :] = 1  # a tall point is a comma
    left, right = (digit, point) if rng.random() < 0.5 else (point, digit)
    return side_by_side(left, right, rng.integers(2, 6), rng), NO_DIGIT


def one_above_another(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    if digit.shape[1] < 8 and other.shape[1] < 8:  # that would be a 1 with a gap in it
        return two_digits(digit, label, other, rng)
    return side_by_side(digit.T, other.T, rng.integers(0, 6), rng).T, NO_DIGIT


def framed_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    frame = pen.FRAMES[rng.integers(len(pen.FRAMES))]
    ink = trimmed(pen.draw_shape(frame, rng.uniform(0.85, 1.2), rng)).copy()
    top, left = (np.subtract(ink.shape, digit.shape) // 2).clip(0)
    place = ink[top : top + len(digit), left : left + digit.shape[1]]
    np.maximum(place, digit[: len(place), : place.shape[1]], out=place)
    return ink, NO_DIGIT


def worn_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    """Still that digit: blurred like small writing in a photo, or broken by an erased line."""
    if rng.random() < 0.5:
        return ndimage.gaussian_filter(np.pad(digit, 3), rng.uniform(0.6, 1.2)) * 1.3, label
    broken, row = digit.copy(), rng.integers(len(digit))
    broken[row] = 0
    return broken, label


def turned(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    if label == 0:  # a 0 is a 0 any way round
        return scribble(digit, label, other, rng)
    if label in (3, 7, 9) and rng.random() < 0.4:  # in a mirror, the others look like digits
        return digit[:, ::-1], NO_DIGIT
    return np.rot90(digit, rng.choice([1, 3])), NO_DIGIT


def drawn_digit(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    shapes = pen.DIGIT_SHAPES[str(label)]
    return pen.draw_shape(shapes[rng.integers(len(shapes))], rng.uniform(0.45, 1), rng), label


def drawn_shape(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    shapes = list(pen.OTHER_SHAPES.values())
    return pen.draw_shape(shapes[rng.integers(len(shapes))], rng.uniform(0.6, 1.3), rng), NO_DIGIT


def scribble(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    return pen.draw_scribble(rng), NO_DIGIT


def blot(digit: np.ndarray, label: int, other: np.ndarray, rng: Random) -> Made:
    """A filled shape, or speckles."""
    if rng.random() < 0.4:
        grains = rng.integers(5, 21)
        return (rng.random((grains, grains)) < rng.uniform(0.1, 0.7)).astype(np.float32), NO_DIGIT
    y, x = np.ogrid[-1:1:20j, -1 : 1 : rng.integers(10, 30) * 1j]
    squareness = rng.choice([1.5, 2, 2, 4, 20])
    return (abs(x) ** squareness + abs(y) ** squareness <= 1.1).astype(np.float32), NO_DIGIT


KINDS = {  # each with its share of the extra examples
    two_digits: 0.14,
    digit_and_a_half: 0.08,
    two_halves: 0.04,
    half_a_digit: 0.08,
    dash_and_digit: 0.02,
    point_and_digit: 0.03,
    one_above_another: 0.02,
    framed_digit: 0.02,
    turned: 0.05,
    drawn_shape: 0.18,
    scribble: 0.05,
    blot: 0.01,
    digit_and_a_sliver: 0.05,
    worn_digit: 0.04,
    drawn_digit: 0.19,
}


def with_neighbour(digit: np.ndarray, other: np.ndarray, width: Whole, rng: Random) -> np.ndarray:
    """The digit, touched on one side by `width` columns of another."""
    if rng.random() < 0.5:
        return side_by_side(digit, other[:, :width], rng.integers(-1, 2), rng)
    return side_by_side(other[:, -width:], digit, rng.integers(-1, 2), rng)


def side_by_side(left: np.ndarray, right: np.ndarray, gap: Whole, rng: Random) -> np.ndarray:
    """Two patches of ink, roughly level. With a gap below zero they overlap."""
    start = max(0, left.shape[1] + int(gap))
    canvas = np.zeros((36, left.shape[1] + start + right.shape[1]), np.float32)
    for patch, column in ((left, 0), (right, start)):
        top = (36 - len(patch)) // 2 + rng.integers(-2, 3)
        place = canvas[top : top + len(patch), column : column + patch.shape[1]]
        np.maximum(place, patch, out=place)
    return canvas

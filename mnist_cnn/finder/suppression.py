"""Choosing among all that the levels of a pyramid have found.

One character may be found on several levels. And from too near, the loop of a 9 is a 0, and a
speck is a 1. From too far, a small 3 is a point.
"""

import math
from collections import Counter

import numpy as np

from mnist_cnn.finder.characters import LIKELY, Character
from mnist_cnn.finder.labels import BEST_SIZE, SYMBOL

SIZE_TOLERANCE = 0.6  # the width of a bell curve around the best size, in the size's logarithm
LIKING_FOR_LARGE = 0.15  # a whole character should beat a part of it
FEWEST_IN_A_BLOCK = 3  # digits. Two might be the loops of an 8
OVERLAP = 0.5  # of the smaller box
SAME_SIZE = 1.5  # sizes within this factor of each other are one kind of writing,
SAME_CONTRAST = 2.0  # if their contrasts are within this one


def non_maximum_suppression(characters: list[Character]) -> list[Character]:
    """From the best down, keep each character, and drop what other levels found in its place."""
    ranked = sorted(characters, key=score, reverse=True)
    boxes = np.array([character.box for character in ranked])
    scales = np.array([character.scale for character in ranked])
    sizes = np.array([character.size for character in ranked])
    are_signs = np.array([character.is_small_sign for character in ranked])

    kept = []
    is_dropped = np.zeros(len(ranked), bool)
    for rank, character in enumerate(ranked):
        if is_dropped[rank]:
            continue
        kept.append(character)
        is_rival = (scales != character.scale) & (overlaps(character.box, boxes) > OVERLAP)
        # A point may lie inside the box of the digit that it follows.
        is_neighbour = (are_signs != are_signs[rank]) & _are_alike(sizes, sizes[rank], SAME_SIZE)
        is_dropped |= is_rival & ~is_neighbour
    return kept


def without_blocks(characters: list[Character]) -> list[Character]:
    """From afar, a block of writing may pass for one character. From near, it is many."""
    clear = [character for character in characters if character.is_clear_digit]
    if len(clear) < FEWEST_IN_A_BLOCK:
        return characters
    xs = np.array([character.x for character in clear])
    ys = np.array([character.y for character in clear])
    sizes = np.array([character.size for character in clear])
    scales = np.array([character.scale for character in clear])

    kept = []
    for character in characters:
        left, top, right, bottom = character.box
        is_inside = (left < xs) & (xs < right) & (top < ys) & (ys < bottom)
        is_a_part = is_inside & (SAME_SIZE * sizes < character.size)
        parts_on_each_level = Counter(scales[is_a_part])
        if max(parts_on_each_level.values(), default=0) < FEWEST_IN_A_BLOCK:
            kept.append(character)
    return kept


def score(character: Character) -> float:
    """How much to trust a finding. The finder is at its best with writing of the best size."""
    off_size = math.log(character.size * character.scale / BEST_SIZE)
    bell = math.exp(-((off_size / SIZE_TOLERANCE) ** 2) / 2)
    return character.clarity * bell * character.size**LIKING_FOR_LARGE


def overlaps(box: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """The area that a box shares with each of some others, as a share of the smaller of the two."""
    left, top, right, bottom = box
    lefts, tops, rights, bottoms = boxes.T
    shared_width = np.minimum(right, rights) - np.maximum(left, lefts)
    shared_height = np.minimum(bottom, bottoms) - np.maximum(top, tops)
    shared = np.maximum(shared_width, 0) * np.maximum(shared_height, 0)
    area = (right - left) * (bottom - top)
    areas = (rights - lefts) * (bottoms - tops)
    return shared / np.minimum(area, areas)


def prominence(characters: list[Character]) -> np.ndarray:
    """For each character, how much its kind of writing stands out. The main kind gets 1.

    A character weighs (size × contrast)². Specks are small, and what shows through from the back
    of a page is pale. So even all of them together weigh little.
    """
    sizes = np.array([character.size for character in characters])
    contrasts = np.array([character.contrast for character in characters])
    are_signs = np.array([character.is_small_sign for character in characters], bool)
    clarities = np.array([character.clarity for character in characters])
    weights = clarities * (sizes * contrasts) ** 2 * ~are_signs

    totals = np.zeros(len(characters))
    for at, character in enumerate(characters):
        is_same_kind = _are_alike(sizes, character.size, SAME_SIZE)
        if not character.is_small_sign:  # a small sign always looks pale
            is_same_kind &= _are_alike(contrasts, character.contrast, SAME_CONTRAST)
        totals[at] = weights[is_same_kind].sum()
    # From afar, a shadow's edge is a huge symbol. That must not make all else look like specks.
    is_writing = np.array([character.label != SYMBOL for character in characters], bool)
    main = totals[is_writing & (clarities > LIKELY)].max(initial=0) or totals.max(initial=0)
    return totals / main if main else np.ones(len(characters))


def _are_alike(values: np.ndarray, value: float, factor: float) -> np.ndarray:
    return (values <= factor * value) & (value <= factor * values)

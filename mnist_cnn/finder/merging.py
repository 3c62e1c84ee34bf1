"""Joining what several views of one picture have found."""

import numpy as np

from mnist_cnn.finder.decoding import LIKELY, Detection
from mnist_cnn.finder.labels import SMALL_SIGNS, SYMBOL

OVERLAP = 0.5  # of the smaller box, or of its ink
SAME_SIZE = 1.5  # sizes within this factor of each other are one size of writing
CLEAR = 0.9
# Compared with the main writing:
PALE, SHOW_THROUGH = 0.55, 0.3
SMALL, SPECK = 0.45, 0.1
NEXT_TO = 1.0  # what is this near to it is a part of it


def merge(old: list[Detection], new: list[Detection]) -> list[Detection]:
    """Where two views have found the same ink, the better finding is kept."""
    beaten = set()
    if old and new:
        for first, second in np.argwhere(_box_overlaps(old, new) > OVERLAP):
            small, large = sorted([old[first], new[second]], key=lambda one: one.size)
            if large.size > SAME_SIZE * small.size:
                if _lies_on(small, large):
                    beaten.add(_loser(small, large))
            elif (small.label in SMALL_SIGNS) == (large.label in SMALL_SIGNS):
                is_better = CLEAR * new[second].clarity > old[first].clarity
                beaten.add(old[first] if is_better else new[second])
    return [one for one in old + new if one not in beaten]


def _loser(small: Detection, large: Detection) -> Detection:
    """From too close, the loop of a 9 is a 0. From too far, a small 3 is a point."""
    if large.label in SMALL_SIGNS and small.label in "23456789" and small.clarity > CLEAR:
        return large
    return small if large.clarity > CLEAR * small.clarity else large


def without_clutter(characters: list[Detection]) -> list[Detection]:
    """What is unlike the main writing may be a smear, or show through from behind.

    It is read if it is clear on the whole. Otherwise it only raises a doubt, or not even that.
    """
    tall = [one for one in characters if one.label not in SMALL_SIGNS and one.presence > LIKELY]
    if not (clear := [one for one in tall if one.clarity > CLEAR and one.label != SYMBOL]):
        return characters
    contrast = np.quantile([one.contrast for one in clear], 0.75)
    size = np.median([one.size for one in clear])
    main = [one for one in clear if one.contrast > PALE * contrast and one.size > SMALL * size]
    places = np.array([one.x + 1j * one.y for one in main])
    apart = [one for one in tall if not np.any(abs(places - one.x - 1j * one.y) < NEXT_TO * size)]
    pale = [one for one in apart if one.contrast < PALE * contrast]
    other_sizes = [one for one in apart if not SMALL < one.size / size < 1 / SMALL]
    for one in tall:
        if one.label == SYMBOL and one.presence < CLEAR:  # as where two ruled lines cross
            one.presence = LIKELY
    read: set[Detection] = set()
    for group in (pale, [one for one in other_sizes if one not in pale]):
        if group and np.mean([one.clarity * (one.label != SYMBOL) for one in group]) > CLEAR:
            read.update(group)
        else:
            for one in group:
                one.presence = LIKELY

    def is_nothing(one: Detection) -> bool:
        is_behind = one.contrast < SHOW_THROUGH * contrast and one.clarity < CLEAR
        is_speck = one.size < SPECK * size and one.presence <= LIKELY
        return bool((is_behind and one.label not in SMALL_SIGNS) or is_speck)

    return [one for one in characters if one in read or not is_nothing(one)]


def _box_overlaps(some: list[Detection], others: list[Detection]) -> np.ndarray:
    """The area that each two boxes share, as a share of the smaller one."""
    a, b = np.array([[one.box] for one in some]), np.array([one.box for one in others])
    shared = np.minimum(a[..., 2:], b[:, 2:]) - np.maximum(a[..., :2], b[:, :2])
    areas = (a[..., 2:] - a[..., :2]).prod(axis=-1), (b[:, 2:] - b[:, :2]).prod(axis=-1)
    return shared.clip(0).prod(axis=-1) / np.minimum(*areas)


def _lies_on(small: Detection, large: Detection) -> bool:
    """Whether the large character has ink inside the small one's box."""
    if not large.ink.any():
        return True
    corner, span = large.box[:2], large.box[2:] - large.box[:2]
    corners = (small.box.reshape(2, 2) - corner) / span * large.ink.shape[::-1]
    left, top, right, bottom = corners.clip(0).astype(int).ravel()
    return bool(large.ink[top : bottom + 1, left : right + 1].max(initial=0) > OVERLAP)

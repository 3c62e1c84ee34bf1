"""A short run has no time for all of MNIST, and most of its digits are easy. So keep the hard ones.

This is only for labels that are known to be right: a wrong label would look the hardest of all.
"""

import math

import numpy as np

from mnist_cnn.data.dataset import Examples


def harder_part(examples: Examples, share: float) -> Examples:
    """This share of each class."""
    if share >= 1:
        return examples
    margins = margins_of(examples)
    kept = []
    for label in np.unique(examples.labels):
        members = np.flatnonzero(examples.labels == label)
        hardest_first = members[np.argsort(margins[members])]
        kept.append(hardest_first[: math.ceil(share * len(members))])
    return examples.take(np.sort(np.concatenate(kept)))


def margins_of(examples: Examples) -> np.ndarray:
    """How much nearer each picture is to its own class's average than to any other class's."""
    pixels = examples.images.reshape(len(examples), -1).astype(np.float32)  # [n, pixels]
    is_member = examples.labels[:, None] == np.unique(examples.labels)  # [n, classes]
    weights = (is_member / is_member.sum(axis=0)).astype(np.float32)
    averages = weights.T @ pixels  # [classes, pixels]

    # Squared distances, less each picture's own squared length, which is the same for every class.
    distances = np.sum(averages**2, axis=1) - 2 * (pixels @ averages.T)  # [n, classes]
    to_the_nearest_other = np.where(is_member, np.inf, distances).min(axis=1)
    return to_the_nearest_other - distances[is_member]

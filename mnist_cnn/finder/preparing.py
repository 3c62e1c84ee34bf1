"""Preparing pictures of single characters for training, just as prediction prepares them."""

from collections.abc import Iterator, Sequence

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.search import Findings, search_many
from mnist_cnn.finder.views import batches_of_pictures
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.pictures import Source

MNIST_SIZE = 28, 28  # a picture of this size is always one digit


def prepare_characters(
    sources: Sequence[Source], must_be_digits: Sequence[bool]
) -> Iterator[np.ndarray | InputError]:
    """For each picture, an image of [28, 28, 1], or else the reason why there is none."""
    flags = iter(must_be_digits)
    for batch in batches_of_pictures(sources):
        for found in search_many(batch):
            must_be_a_digit = next(flags)
            try:
                yield found if isinstance(found, InputError) else prepared(found, must_be_a_digit)
            except InputError as error:
                yield error.with_traceback(None)


def prepared(found: Findings, must_be_a_digit: bool = False) -> np.ndarray:
    """The finder's clean ink. A shape that it takes for several characters is prepared by hand."""
    characters = found.characters
    if must_be_a_digit:  # a full stop after it does no harm
        characters = [character for character in characters if not character.is_small_sign]
    if len(characters) == 1 and not characters[0].is_small_sign:
        return characters[0].cut_out()
    digits = sum(character.is_clear_digit for character in characters)
    if must_be_a_digit and digits > 1 and found.picture.size != MNIST_SIZE:
        raise InputError(f"expected one digit, found {digits}")
    return one_character(found.picture.image)

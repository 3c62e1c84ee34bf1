"""Reading a batch of pictures: the finder cuts the characters out, and the model reads them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.errors import InputError
from mnist_cnn.finder.running import included_finder
from mnist_cnn.finder.search import Search
from mnist_cnn.finder.views import Picture
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Answer
from mnist_cnn.reading.characters import was_taught
from mnist_cnn.reading.pages import NothingFound, Page
from mnist_cnn.storage.record import Record

Classifier = Callable[[Any], np.ndarray]  # from prepared images to their probabilities
Result = Answer | InputError
MOST_STROKES = 12  # a drawing with more characters than this is not one taught shape


def read_handwriting(pictures: list[Picture], record: Record, classify: Classifier) -> list[Result]:
    pages: list[Page | InputError] = []
    first_maps = included_finder().run([picture.first_view.grey for picture in pictures])
    for picture, maps in zip(pictures, first_maps, strict=True):
        try:
            pages.append(Page(Search(picture, maps), record))
        except InputError as error:
            pages.append(error.with_traceback(None))  # which would hold on to the picture
    images = [page.images if isinstance(page, Page) else [] for page in pages]
    probabilities = classify([image for own in images for image in own])
    each_pages = np.split(probabilities, np.cumsum([len(own) for own in images])[:-1])

    results = []
    for picture, page, own in zip(pictures, pages, each_pages, strict=True):
        result = page.read(own) if isinstance(page, Page) else page
        with suppress(InputError):  # not even the way by hand finds any ink
            result = _as_one_character(picture, result, record, classify) or result
        if isinstance(result, Answer) and picture.image.info["has_more_pages"]:
            result = result.doubted(answers.MORE_PAGES)
        results.append(result)
    return results


def _as_one_character(
    picture: Picture, result: Result, record: Record, classify: Classifier
) -> Answer | None:
    """The finder may take a shape that it has never seen for several characters, or for none."""
    digits = result.digits if isinstance(result, Answer) else []
    is_one = isinstance(result, Answer) and [result.text] == [one.text for one in digits]
    may_be_a_shape = picture.is_plain or record.design.classes != DIGITS
    must_be_one = picture.size == MNIST_SHAPE[:2] and not is_one
    must_be_one |= isinstance(result, NothingFound) and may_be_a_shape
    is_settled = isinstance(result, Answer) and is_one and result.sure
    if not must_be_one and (not record.taught or is_settled or len(digits) > MOST_STROKES):
        return None
    image, classes = one_character(picture.image), record.design.classes
    digit = answers.most_likely(classify([image])[0], classes, image, (0, 0, *picture.size))
    if was_taught(digit, record):
        return answers.alone(digit)
    return answers.alone(digit, answers.NOT_A_DIGIT) if must_be_one else None

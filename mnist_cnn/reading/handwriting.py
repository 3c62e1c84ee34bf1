"""A picture's whole way: search → page → the student's model → answer."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.errors import InputError
from mnist_cnn.finder.search import Findings
from mnist_cnn.finder.views import Picture
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Answer, Digit
from mnist_cnn.reading.characters import images_of, read_characters, was_taught
from mnist_cnn.reading.numbers import read_page
from mnist_cnn.reading.pages import NothingFound, Page, lay_out
from mnist_cnn.storage.record import Record

Classifier = Callable[[Any], np.ndarray]  # from prepared images to their probabilities
Result = Answer | InputError
MOST_STROKES = 12  # a drawing with more characters than this is not one taught shape


def read_handwriting(
    searches: list[Findings | InputError], record: Record, classify: Classifier
) -> list[Result]:
    """An answer or an error for each picture. The model reads all their digits in one batch."""
    pages: dict[int, Page] = {}
    results: dict[int, Result] = {}
    for number, found in enumerate(searches):
        try:
            if isinstance(found, InputError):
                raise found
            pages[number] = lay_out(found, record.design.classes)
        except InputError as error:
            results[number] = error.with_traceback(None)  # which would hold on to the picture

    images = {number: images_of(page) for number, page in pages.items()}
    probabilities = classify([image for own in images.values() for image in own])
    for number, page in pages.items():
        own, probabilities = np.split(probabilities, [len(images[number])])
        readings = read_characters(page, images[number], own, record)
        results[number] = read_page(page, readings)

    for number, found in enumerate(searches):
        if isinstance(found, Findings):
            result = _or_as_a_whole(results[number], found.picture, record, classify)
            results[number] = _with_its_pages(result, found.picture)
    return [results[number] for number in range(len(searches))]


def _or_as_a_whole(
    result: Result, picture: Picture, record: Record, classify: Classifier
) -> Result:
    """The finder may take a shape that it has never seen for several characters, or for none."""
    must_be_one = _must_be_one_character(result, picture, record)
    if not must_be_one and not _may_be_a_taught_shape(result, record):
        return result
    try:
        digit = _read_by_hand(picture, record, classify)
    except InputError:  # not even the way by hand finds any ink
        return result
    if was_taught(digit, record):
        return answers.alone(digit)
    return answers.alone(digit, answers.NOT_A_DIGIT) if must_be_one else result


def _must_be_one_character(result: Result, picture: Picture, record: Record) -> bool:
    if picture.size == MNIST_SHAPE[:2]:
        return not _is_one_character(result)
    if not isinstance(result, NothingFound):
        return False
    # On a plain background there surely is something. And the finder knows only digits well.
    return picture.ink is not None or record.design.classes != DIGITS


def _may_be_a_taught_shape(result: Result, record: Record) -> bool:
    if not record.taught:
        return False
    if isinstance(result, InputError):
        return True
    is_settled = _is_one_character(result) and result.sure
    return not is_settled and len(result.digits) <= MOST_STROKES


def _is_one_character(result: Result) -> bool:
    if isinstance(result, InputError) or len(result.digits) != 1:
        return False
    return result.text == result.digits[0].text


def _read_by_hand(picture: Picture, record: Record, classify: Classifier) -> Digit:
    image = one_character(picture.image)
    (probabilities,) = classify([image])
    width, height = picture.size
    return answers.most_likely(probabilities, record.design.classes, image, (0, 0, width, height))


def _with_its_pages(result: Result, picture: Picture) -> Result:
    if isinstance(result, Answer) and picture.image.info["has_more_pages"]:
        return result.doubted(answers.MORE_PAGES)
    return result

"""What each character says. The finder only cuts a digit out: the student's model reads it."""

from dataclasses import replace

import numpy as np

from mnist_cnn.data.dataset import DIGITS
from mnist_cnn.finder.characters import Character
from mnist_cnn.handwriting.likeness import looks_like
from mnist_cnn.pictures import Box
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Digit, Reading
from mnist_cnn.reading.pages import Page
from mnist_cnn.reading.roles import Role
from mnist_cnn.storage.record import Record

SMALLEST_DIGIT = 7  # pixels in the user's picture
LIKE_A_DIGIT = 0.5
FINDERS_WEIGHT = 0.08  # so an answer is sure only if the finder gives it over half


def images_of(page: Page) -> list[np.ndarray]:
    """What the model is to be shown: [28, 28, 1] for each character that it reads."""
    return [character.cut_out(page.tilt) for character in page.with_role(Role.FOR_THE_MODEL)]


def read_characters(
    page: Page, images: list[np.ndarray], probabilities: np.ndarray, record: Record
) -> dict[Character, Reading]:
    """`probabilities` are the model's, with a row for each of the images."""
    readings: dict[Character, Reading] = {}
    for letter in page.with_role(Role.WORD):
        readings[letter] = word_at(letter, page)
    for sign in page.with_role(Role.SIGN):
        alike = ".," if sign.label in ".," else sign.label  # a comma is as good as a point
        chance = sum(sign.chances[label] for label in alike)
        readings[sign] = Reading(sign.label, sign.presence * chance, _box(sign, page))

    characters = page.with_role(Role.FOR_THE_MODEL)
    for character, image, row in zip(characters, images, probabilities, strict=True):
        digit = answers.most_likely(row, record.design.classes, image, _box(character, page))
        digit = with_second_opinion(digit, character, record)
        if character.size < SMALLEST_DIGIT:
            digit = replace(digit, doubt=answers.TOO_SMALL)
        readings[character] = digit
    return readings


def word_at(character: Character, page: Page) -> Reading:
    return Reading("?", 1.0, _box(character, page), runner_up="?", doubt=answers.WORDS)


def was_taught(digit: Digit, record: Record) -> bool:
    """Whether it looks like one of the user's own drawings of that class."""
    return looks_like(digit.image, record.taught.get(digit.text, []))


def with_second_opinion(digit: Digit, character: Character, record: Record) -> Digit:
    """The finder may lower the confidence, or doubt that this is a digit. It changes no answer."""
    if was_taught(digit, record):
        return digit
    if digit.text not in DIGITS:  # the finder cannot judge letters or shapes
        is_added = digit.text in record.added_classes
        return replace(digit, doubt=answers.NOT_A_DIGIT) if is_added else digit

    classes = record.design.classes
    finders = np.array([character.chances.get(name, 0) for name in classes])
    both = finders * digit.probabilities + 1e-12
    agreement = both[classes.index(digit.text)] / both.sum()
    # The model sees only the ink that the finder kept, so it cannot outvote a finder that is torn.
    agreement = min(agreement, character.chances[digit.text] ** FINDERS_WEIGHT)
    chance_of_digit = sum(character.chances[name] for name in DIGITS)
    confidence = float(agreement * chance_of_digit * character.presence)

    best, second = (classes[at] for at in np.argsort(-both)[:2])
    return replace(
        digit,
        confidence=min(digit.confidence, confidence),
        runner_up=second if best == digit.text else best,
        doubt="" if chance_of_digit > LIKE_A_DIGIT else answers.NOT_A_DIGIT,
    )


def _box(character: Character, page: Page) -> Box:
    """In whole pixels, and inside the picture."""
    width, height = page.picture_size
    left, top, right, bottom = map(round, character.box.tolist())
    return max(left, 0), max(top, 0), min(right, width), min(bottom, height)

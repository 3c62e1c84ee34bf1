"""What each character says. The finder only cuts it out: the student's model reads it."""

from dataclasses import replace

import numpy as np
from PIL import Image

from mnist_cnn.data.dataset import DIGITS
from mnist_cnn.finder.decoding import Detection
from mnist_cnn.handwriting.centring import centre, trimmed
from mnist_cnn.handwriting.likeness import looks_like
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Digit
from mnist_cnn.storage.record import Record

NOTICEABLE_TILT = np.radians(8)  # a network copes with less than this
LIKE_A_DIGIT = 0.5
FINDERS_WEIGHT = 0.08  # so an answer is sure only if the finder gives it over half


def cut_out(character: Detection, tilt: float) -> np.ndarray:
    """Its clean ink, upright and centred: [28, 28, 1]."""
    ink = character.ink
    if abs(tilt) > NOTICEABLE_TILT:
        turned = Image.fromarray(ink).rotate(np.degrees(tilt), Image.Resampling.BICUBIC, True)
        ink = np.asarray(turned)
    return centre(trimmed(ink))


def was_taught(digit: Digit, record: Record) -> bool:
    return looks_like(digit.image, record.taught.get(digit.text, []))


def with_second_opinion(digit: Digit, character: Detection, record: Record) -> Digit:
    """The finder may lower the confidence, or doubt that this is a digit. It changes no answer."""
    if was_taught(digit, record):
        return digit
    if digit.text not in DIGITS:  # the finder cannot judge letters or shapes
        is_added = record.parent and digit.text in record.taught and not record.data
        return replace(digit, doubt=answers.NOT_A_DIGIT) if is_added else digit

    theirs = np.array([character.chances.get(name, 0) for name in record.design.classes])
    both = theirs * digit.probabilities + 1e-12
    agreed = both[record.design.classes.index(digit.text)] / both.sum()
    is_a_digit = sum(character.chances[name] for name in DIGITS)
    # The model sees only the ink that the finder kept, so it cannot outvote a finder that is torn.
    agreed = min(agreed, character.chances[digit.text] ** FINDERS_WEIGHT)
    rivals = [record.design.classes[at] for at in np.argsort(-both)[:2]]
    return replace(
        digit,
        confidence=min(digit.confidence, float(agreed * is_a_digit * character.presence)),
        runner_up=next(name for name in rivals if name != digit.text),
        doubt="" if is_a_digit > LIKE_A_DIGIT else answers.NOT_A_DIGIT,
    )

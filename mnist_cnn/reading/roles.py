"""What part a character plays in its line. The finder's label and its neighbours decide that."""

from enum import Enum

from mnist_cnn.finder.characters import Character
from mnist_cnn.finder.labels import LETTER, SIGNS
from mnist_cnn.reading.lines import Line

CLEAR_SLASH = 0.7  # the finder's chance of it
NOBODY = ""  # the neighbour at either end of a line


class Role(Enum):
    FOR_THE_MODEL = "a digit, or whatever else the student's model reads"
    SIGN = "a sign in a number, as in -3.5 or 12:30"
    WORD = "a letter of a word"
    PUNCTUATION = "a sign that changes no number, such as a full stop"
    MISPLACED = "a sign where none belongs, which raises a doubt"


def find_roles(line: Line, model_reads_letters: bool) -> dict[Character, Role]:
    labels = [NOBODY, *(character.label for character in line), NOBODY]
    roles = {}
    for at, character in enumerate(line):
        before, after = labels[at], labels[at + 2]
        is_in_a_word = character.label == LETTER and LETTER in (before, after)
        if character.label in tuple(SIGNS):
            roles[character] = _role_of_sign(character, before, after)
        elif is_in_a_word and not model_reads_letters:
            roles[character] = Role.WORD
        else:
            roles[character] = Role.FOR_THE_MODEL
    return roles


def _role_of_sign(sign: Character, before: str, after: str) -> Role:
    """`before` and `after` are its neighbours' labels."""
    digit_follows = after not in (NOBODY, LETTER, *SIGNS)
    is_between = digit_follows and before != NOBODY
    if sign.label == "/":  # unless it is clearly between two numbers, it is a leaning 1
        is_clear = is_between and sign.chances["/"] > CLEAR_SLASH
        return Role.SIGN if is_clear else Role.FOR_THE_MODEL
    if sign.label == "-":  # as in -5, -.5 and 1-2
        return Role.SIGN if digit_follows or after in (".", ",") else Role.MISPLACED
    if before == LETTER:  # as in No. 5
        return Role.PUNCTUATION
    if sign.label == ":":
        return Role.SIGN if is_between else Role.MISPLACED
    return Role.SIGN if digit_follows else Role.PUNCTUATION  # a point or a comma

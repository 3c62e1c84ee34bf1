"""EMNIST's files hold their pictures transposed, and numbers in place of their letters."""

import re
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase, digits

from mnist_cnn.data.dataset import Examples

MERGED = digits + ascii_uppercase + "abdefghnqrt"  # the small letters that differ from capitals
NAMES = {
    "letters": " " + ascii_uppercase,  # they count from 1
    "balanced": MERGED,
    "bymerge": MERGED,
    "byclass": digits + ascii_uppercase + ascii_lowercase,
}


def if_emnist(file: Path, examples: Examples) -> Examples:
    name = re.match(r"emnist[-_](letters|balanced|bymerge|byclass|digits|mnist)", file.name.lower())
    if not name:
        return examples
    characters = dict(zip(map(str, range(99)), NAMES.get(name[1], digits), strict=False))
    classes = tuple(characters.get(number, number) for number in examples.classes)
    return replace(examples, images=examples.images.transpose(0, 2, 1, 3), classes=classes)

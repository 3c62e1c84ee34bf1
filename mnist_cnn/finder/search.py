"""Searching a picture for writing of any size.

1. The finder runs on each level of an image pyramid (pyramid.py).
2. Non-maximum suppression keeps the best finding in each place (suppression.py).
3. Writing that hardly stands out, such as specks, is dropped.
4. On a plain background, any mark that is left over is reported as unread (marks.py).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.finder.characters import CLEAR, LIKELY, Character
from mnist_cnn.finder.marks import Marks, find_marks, unread_marks
from mnist_cnn.finder.pyramid import Level, image_pyramid, level_of
from mnist_cnn.finder.running import included_finder
from mnist_cnn.finder.suppression import non_maximum_suppression, prominence, without_blocks
from mnist_cnn.finder.views import Picture, first_view

# Prominence, where the main writing's is 1:
TOWERING = 30  # only a shape that is no writing can have more than 1
WORTH_READING = 0.08
WORTH_A_THOUGHT = 0.005  # if it is a clear digit
GOOD_SIZES = 23, 50  # pixels. Writing of these sizes needs no other level
NARROWEST_RULING = 1.1  # digit heights. A wider mark that is no character is a line, box or ring


@dataclass(frozen=True)
class Findings:
    picture: Picture
    characters: list[Character]  # these are to be read
    unread: list[Character]  # these may be writing too, so they raise a doubt
    levels: list[Level]

    def ruling(self) -> tuple[np.ndarray, np.ndarray]:
        """Points on the ruled lines that run down, and on those that run across. Each is [n, 2].

        They come from the level that found the most characters.
        """
        scales = [character.scale for character in self.characters]
        level = max(self.levels, key=lambda level: scales.count(level.view.scale))
        return level.places(level.maps.dividers > LIKELY), level.places(level.maps.rules > LIKELY)


def search_many(pictures: Sequence[Picture | InputError]) -> list[Findings | InputError]:
    """Their first views go through the finder together, which is far faster than one by one."""
    views = [first_view(picture) for picture in pictures if isinstance(picture, Picture)]
    all_maps = included_finder().run([view.grey for view in views])
    first_looks = zip(views, all_maps, strict=True)
    results: list[Findings | InputError] = []
    for picture in pictures:
        if isinstance(picture, InputError):
            results.append(picture)
            continue
        try:
            results.append(_search(picture, level_of(*next(first_looks))))
        except InputError as error:
            results.append(error.with_traceback(None))  # which would hold on to the picture
    return results


def search(picture: Picture) -> Findings:
    (result,) = search_many([picture])
    if isinstance(result, InputError):
        raise result
    return result


def without_clutter(
    found: list[Character], is_plain: bool
) -> tuple[list[Character], list[Character]]:
    """The characters to read, and those to doubt. The rest are dropped."""
    characters: list[Character] = []
    unread: list[Character] = []
    for character, share in zip(found, prominence(found), strict=True):
        if share >= TOWERING:
            is_read = False
        elif share >= WORTH_READING:
            is_read = character.is_likely
        elif share >= WORTH_A_THOUGHT and character.is_clear_digit:
            is_read = is_plain  # on a photo, it may show through from the back
        else:
            continue
        (characters if is_read else unread).append(character)
    return characters, unread


def _search(picture: Picture, first: Level) -> Findings:
    marks = find_marks(picture)
    levels: list[Level] = []
    found: list[Character] = []
    for level in image_pyramid(picture, first):
        levels.append(level)
        found += level.characters
        if marks and _reads_everything(level, marks):
            return Findings(picture, level.characters, [], levels)

    best = non_maximum_suppression(without_blocks(found))
    characters, unread = without_clutter(best, is_plain=marks is not None)
    if marks and characters:
        for mark in unread_marks(marks, characters):
            if mark.width < NARROWEST_RULING * mark.size:
                unread.append(mark)
    return Findings(picture, characters, unread, levels)


def _reads_everything(level: Level, marks: Marks) -> bool:
    """Whether every mark is part of a character that is clear, and of a good size."""
    for character in level.characters:
        is_good_size = GOOD_SIZES[0] < character.size * character.scale < GOOD_SIZES[1]
        if not is_good_size or character.presence < CLEAR:
            return False
    return bool(level.characters) and not unread_marks(marks, level.characters)

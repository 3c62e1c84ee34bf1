"""A sheet of paper, as lists of what is on it. A layout fills it, and scenes.py draws it.

Lengths are in digit heights. (0, 0) is the middle of the sheet, and y grows downwards.
"""

from dataclasses import dataclass, field, replace

from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training.hand import Character, Hand, any_hand

Path = list[tuple[float, float]]  # points, joined by straight lines
MOST_CHARACTERS = 90  # more would only take longer to draw
LEFT, MIDDLE, RIGHT = 0, 0.5, 1  # which part of a text is put at the given place


@dataclass
class Sheet:
    glyphs: Glyphs
    dice: Dice
    width: float
    height: float
    characters: list[Character] = field(default_factory=list)
    rules: list[Path] = field(default_factory=list)  # ruled lines that run across
    dividers: list[Path] = field(default_factory=list)  # those that part one cell from the next
    rings: list[Path] = field(default_factory=list)
    strikes: list[Path] = field(default_factory=list)  # the writer's strokes through characters
    is_drawing: bool = False  # made on a screen, so no camera sees it

    def hand(self, chance_of_print: float = 0.06) -> Hand:
        return any_hand(self.glyphs, self.dice, chance_of_print)

    def put(
        self, hand: Hand, text: str, x: float, y: float, size: float = 1, anchor: float = LEFT
    ) -> float:
        """Write a text with the middle of its line at `y`. Returns its width."""
        characters, width = hand.write(text)
        left = x - anchor * size * width
        baseline = y + size / 2
        for character in characters:
            placed = replace(
                character,
                x=left + size * character.x,
                y=baseline + size * character.y,
                size=size * character.size,
                width=size * character.width,
                height=size * character.height,
                pen=size * character.pen,
            )
            self.characters.append(placed)
        return size * width

    def box(self, left: float, top: float, right: float, bottom: float) -> None:
        for y in (top, bottom):
            self.rules.append([(left, y), (right, y)])
        for x in (left, right):
            self.dividers.append([(x, top), (x, bottom)])

    def underline(self, left: float, right: float, middle_of_line: float) -> None:
        y = middle_of_line + self.dice.between(0.38, 0.85)
        self.rules.append([(left, y), (right, y + self.dice.normal(0.04))])

    def is_full(self) -> bool:
        return len(self.characters) > MOST_CHARACTERS

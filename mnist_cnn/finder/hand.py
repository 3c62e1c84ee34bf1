"""A made-up writer, who turns text into characters along a line.

Lengths are in digit heights. The numbers here are the ranges that a scene is drawn from.
"""

from dataclasses import dataclass

import numpy as np

from mnist_cnn.finder import pen
from mnist_cnn.finder.glyphs import PEN_ATTEMPTS, Glyph, Glyphs, has
from mnist_cnn.finder.labels import LETTER, SIGNS, SYMBOL
from mnist_cnn.finder.texts import ANY_DIGIT, ANY_SYMBOL, SYMBOLS, Dice

STROKE = "40 49"  # the pen's straight line, from which the signs are made
COLON = "41 41, 48 48"


@dataclass
class Character:
    glyph: Glyph
    label: str
    x: float  # of its centre
    y: float
    size: float
    width: float = 1.0  # how much the glyph is stretched
    height: float = 1.0
    slant: float = 0.0
    turn: float = 0.0  # radians
    pen: float = 0.0  # its width; 0 keeps the glyph's own strokes
    darkness: float = 1.0

    @property
    def extent(self) -> float:
        """How much of its line it takes up."""
        across, down = self.glyph.width * self.width, self.glyph.height * self.height
        return abs(across * np.cos(self.turn)) + abs(down * np.sin(self.turn)) + self.pen / 2


class Hand:
    def __init__(self, glyphs: Glyphs, dice: Dice, printed: bool = False) -> None:
        self.glyphs, self.dice, self.printed = glyphs, dice, printed
        self.font = dice.pick(glyphs.fonts)
        self.source = dice.pick(["real"] * 8 + ["pen", "font"])
        self.collection = dice.whole(0, len(glyphs.collections) - 1)
        self.pen = 0.0
        if not dice.chance(0.22):
            self.pen = dice.pick([dice.spread(0.012, 0.24), dice.spread(0.04, 0.15)])
        self.slant = dice.between(-0.15, 0.5) if dice.chance(0.3) else dice.normal(0.07)
        self.width = dice.spread(0.7, 1.35) if dice.chance(0.85) else dice.spread(0.5, 1.7)
        self.gap = dice.pick([dice.between(-0.18, 0.1), *dice.rng.uniform(0.03, [0.3, 0.5, 1.2])])
        self.tremble = dice.spread(0.3, 1.9)
        self.darkness = dice.spread(0.22, 1) if dice.chance(0.1) else 1.0
        if printed:
            self.source, self.pen, self.slant, self.width, self.tremble = "font", 0, 0, 1, 0
            self.gap = dice.between(0.06, 0.2)

    def write(self, text: str) -> tuple[list[Character], float]:
        """The characters, from x = 0 on a baseline at y = 0, and the width of them all."""
        characters: list[Character] = []
        x = 0.0
        is_word = any(letter.isalpha() for letter in text)
        for place, letter in enumerate(text):
            character = self._character(letter, is_word)
            width = character.extent
            if place:
                x += self._gap(characters[-1], character)
            character.x = x + width / 2 - self.slant * (character.y + 0.5)
            characters.append(character)
            x += width
        return characters, x

    def _gap(self, before: Character, after: Character) -> float:
        if after.label == LETTER:
            return float(np.clip(self.gap / 3, -0.03, 0.12)) + 0.06 * self.printed
        gap = self.gap + self.dice.normal(0.06 * self.tremble)
        if {before.label, after.label} & set(".,/"):  # these are squeezed in, or given room
            gap = self.dice.pick([gap * self.dice.between(0.1, 1), self.dice.between(0, 0.6)])
        narrowest = min(before.glyph.width * before.width, after.glyph.width * after.width)
        return max(gap, -0.2 if narrowest > 0.4 else 0.02 + self.pen / 2)

    def _character(self, letter: str, is_word: bool) -> Character:
        dice = self.dice
        if letter in SIGNS and not self.printed:
            return self._sign(letter)
        if letter == ANY_DIGIT:
            glyph, label = self._digit()
        elif letter == ANY_SYMBOL:
            glyph, label = self._symbol(), SYMBOL
        else:
            fonts = [self.font] if has(self.font, letter) else self.glyphs.fonts
            font = next((font for font in fonts if has(font, letter)), None)
            glyph = self.glyphs.printed(font, letter) if font else self._symbol()
            label = LETTER if is_word else letter
        size = float(np.exp(dice.normal(0.09 * self.tremble)))
        if letter == ANY_DIGIT and not self.printed and dice.chance(0.05):  # a bare stroke is a 1
            glyph, label, size = self._drawn(STROKE), "1", size * dice.between(0.85, 1.3)
        if letter == ANY_DIGIT and not self.printed and dice.chance(0.08):
            size *= dice.between(1.1, 1.45) if label in "1479" else dice.between(0.55, 0.85)
        return Character(
            glyph,
            label,
            x=0,
            y=-glyph.rise * size + dice.normal(0.05 * self.tremble),
            size=size,
            width=size * self.width * np.exp(dice.normal(0.08 * self.tremble)),
            height=size,
            slant=self.slant + dice.normal(0.05 * self.tremble),
            turn=dice.normal(0.05 * self.tremble),
            pen=min(self.pen, 0.11) if is_word else self.pen,
            darkness=self.darkness * np.exp(-abs(dice.normal(0.15 * self.tremble))),
        )

    def _digit(self) -> tuple[Glyph, str]:
        dice, digit = self.dice, str(self.dice.whole(0, 9))
        if self.source == "font":
            return self.glyphs.printed(self.font, digit), digit
        if self.source == "pen":
            return self._drawn(dice.pick(pen.DIGIT_SHAPES[digit])), digit
        examples = self.glyphs.collections[self.collection]
        number = dice.whole(0, len(examples) - 1)
        label = examples.classes[examples.labels[number]]
        return self.glyphs.written(self.collection, number), label

    def _symbol(self) -> Glyph:
        dice = self.dice
        symbol = dice.pick(dice.pick(SYMBOLS))
        fonts = [font for font in self.glyphs.fonts if has(font, symbol)]
        if fonts and (self.printed or dice.chance(0.5)):
            glyph = self.glyphs.printed(dice.pick(fonts), symbol)
            if max(glyph.width, glyph.height) > 0.6:
                return glyph
        if dice.chance(0.25):
            return self.glyphs.drawn("", dice.whole(0, 30 * PEN_ATTEMPTS))
        return self._drawn(dice.pick(list(pen.OTHER_SHAPES.values())))

    def _sign(self, sign: str) -> Character:
        """One stroke, which for a point is very short. A colon is two dots."""
        dice, nib = self.dice, self.pen or self.dice.between(0.08, 0.15)
        if sign in ".:":
            nib = min(nib * dice.between(0.9, 1.7) + dice.between(0, 0.06), 0.26)
        length, rise, turn = {
            ".": (dice.spread(0.02, 0.13), dice.pick([0.03, 0.08, 0.2, 0.35]), dice.normal(1)),
            ",": (dice.between(0.24, 0.5), -0.03, dice.between(0, 0.7)),
            "-": (dice.between(0.25, 0.8), dice.between(0.25, 0.62), np.pi / 2 + dice.normal(0.1)),
            "/": (dice.between(1.22, 1.8), 0.47, dice.between(0.28, 0.6)),
            ":": (dice.between(0.4, 0.75), 0.45, dice.normal(0.08)),
        }[sign]
        glyph = self._drawn(COLON if sign == ":" else STROKE)
        y, darkness = -rise + dice.normal(0.05), self.darkness * dice.between(0.3, 1.15)
        return Character(glyph, sign, 0, y, 1, length, length, self.slant, turn, nib, darkness)

    def _drawn(self, shape: str) -> Glyph:
        return self.glyphs.drawn(shape, self.dice.whole(0, PEN_ATTEMPTS))

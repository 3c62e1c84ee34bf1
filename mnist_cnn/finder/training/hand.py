"""A made-up writer, who turns text into characters along a line.

Lengths are in digit heights, and y grows downwards. The many numbers here are the ranges that
each random choice is made from. They only have to cover how people really write.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mnist_cnn.finder.glyphs import PEN_ATTEMPTS, Glyph, Glyphs
from mnist_cnn.finder.labels import LETTER, SIGNS, SYMBOL
from mnist_cnn.finder.texts import ANY_DIGIT, ANY_SYMBOL, SYMBOLS, Dice
from mnist_cnn.finder.training import pen

QUARTER_TURN = np.pi / 2


@dataclass(frozen=True)
class Character:
    glyph: Glyph  # its shape
    label: str  # what the finder should call it
    x: float = 0.0  # of its centre
    y: float = 0.0
    size: float = 1.0  # the height of a digit in this writing
    width: float = 1.0  # how much the glyph is stretched
    height: float = 1.0
    slant: float = 0.0
    turn: float = 0.0  # radians
    pen: float = 0.0  # its width; 0 keeps the glyph's own strokes
    darkness: float = 1.0

    @property
    def extent(self) -> float:
        """How much of its line it takes up."""
        across = self.glyph.width * self.width * np.cos(self.turn)
        down = self.glyph.height * self.height * np.sin(self.turn)
        return abs(across) + abs(down) + self.pen / 2


@dataclass(frozen=True)
class Hand:
    """One writer's habits."""

    glyphs: Glyphs
    dice: Dice
    font: Path  # for letters
    source: str  # of the digits: "real", "pen" or "font"
    gap: float  # between two characters
    pen: float = 0.0
    slant: float = 0.0
    width: float = 1.0
    tremble: float = 0.0  # how much one character differs from the next
    darkness: float = 1.0
    bare_ones: float = 0.0  # the share of digits that are a 1 of a single straight stroke
    more_zeros: float = 0.0  # and the share that are a 0, besides the usual tenth
    is_print: bool = False

    def write(self, text: str) -> tuple[list[Character], float]:
        """The characters, from x = 0 on a baseline at y = 0, and the width of them all."""
        is_word = any(letter.isalpha() for letter in text)
        characters: list[Character] = []
        left = 0.0
        for letter in text:
            character = self._character(letter, is_word)
            if characters:
                left += self._gap(characters[-1], character)
            lean = self.slant * (character.y + 0.5)
            characters.append(replace(character, x=left + character.extent / 2 - lean))
            left += character.extent
        return characters, left

    def _gap(self, before: Character, after: Character) -> float:
        dice = self.dice
        if after.label == LETTER:
            joined_up = float(np.clip(self.gap / 3, -0.03, 0.12))
            return joined_up + 0.06 if self.is_print else joined_up

        labels = {before.label, after.label}
        if labels & set(".,") and dice.chance(0.35):  # as close as it can be without touching
            return self.pen / 2 + dice.between(-0.05, 0.05)
        gap = self.gap + dice.normal(0.06 * self.tremble)
        if labels & set(".,/"):  # these are squeezed in, or given room
            gap = dice.pick([gap * dice.between(0.1, 1), dice.between(0, 0.6)])

        # Wide characters may overlap. A narrow one would vanish into its neighbour.
        narrowest = min(before.glyph.width * before.width, after.glyph.width * after.width)
        least_gap = -0.2 if narrowest > 0.4 else 0.02 + self.pen / 2
        return max(gap, least_gap)

    def _character(self, letter: str, is_word: bool) -> Character:
        dice, tremble = self.dice, self.tremble
        if letter in SIGNS and not self.is_print:
            return self._sign(letter)

        size = dice.factor(0.09 * tremble)
        if letter == ANY_DIGIT:
            glyph, label = self._digit()
            if not self.is_print and dice.chance(0.08):  # some have long tails, and others shrink
                size *= dice.between(1.1, 1.45) if label in "1479" else dice.between(0.55, 0.85)
        elif letter == ANY_SYMBOL:
            glyph, label = self._symbol(), SYMBOL
        else:
            glyph, label = self._letter(letter), LETTER if is_word else letter

        # No two characters come out quite alike. Each of these is scaled by the hand's tremble.
        off_the_line = dice.normal(0.05 * tremble)
        stretch = dice.factor(0.08 * tremble)
        extra_slant = dice.normal(0.05 * tremble)
        turn = dice.normal(0.05 * tremble)
        pressure = min(1, dice.factor(0.2 * tremble))
        return Character(
            glyph,
            label,
            y=-glyph.rise * size + off_the_line,
            size=size,
            width=size * self.width * stretch,
            height=size,
            slant=self.slant + extra_slant,
            turn=turn,
            pen=min(self.pen, 0.11) if is_word else self.pen,
            darkness=self.darkness * pressure,
        )

    def _digit(self) -> tuple[Glyph, str]:
        """Any digit's shape, and which digit it is."""
        dice = self.dice
        if dice.chance(self.bare_ones):
            return self._drawn(pen.STROKE), "1"
        digit = "0" if dice.chance(self.more_zeros) else str(dice.whole(0, 9))
        if self.source == "real":
            return self.glyphs.written(digit, dice), digit
        if self.source == "font":
            return self.glyphs.printed(self.font, digit), digit
        return self._drawn(dice.pick(pen.DIGIT_SHAPES[digit])), digit

    def _letter(self, letter: str) -> Glyph:
        fonts = self.glyphs.fonts_with(letter)
        if not fonts:
            return self._symbol()
        return self.glyphs.printed(self.font if self.font in fonts else fonts[0], letter)

    def _symbol(self) -> Glyph:
        """Something that is no digit: a printed sign, a scribble, or a shape from the pen."""
        dice = self.dice
        group = dice.pick(SYMBOLS)
        symbol = dice.pick(group)
        fonts = self.glyphs.fonts_with(symbol)
        if fonts and (self.is_print or dice.chance(0.5)):
            glyph = self.glyphs.printed(dice.pick(fonts), symbol)
            if max(glyph.width, glyph.height) > 0.6:
                return glyph
        if dice.chance(0.3):
            return self.glyphs.drawn(pen.SCRIBBLE, dice.whole(0, 30 * PEN_ATTEMPTS))
        shapes = list(pen.OTHER_SHAPES.values())
        return self._drawn(dice.pick(shapes))

    def _sign(self, sign: str) -> Character:
        """One stroke, which for a point is very short. A colon is two dots."""
        dice = self.dice
        nib = self.pen or dice.between(0.08, 0.15)
        darkness = self.darkness * dice.between(0.3, 1.15)
        if sign == "." and nib < 0.03:  # from afar, a fine dot fades more than a fine line does
            darkness = self.darkness * dice.spread(0.15, 0.8)
        if sign in ".:":  # a dot may be a mere touch of the pen, or be pressed on
            pressed = nib * dice.between(1, 1.7) + dice.between(0, 0.06)
            nib = min(dice.pick([max(nib, 0.03), pressed]), 0.26)

        # For each sign: the stroke's length, its centre's height above the baseline, and its turn.
        length, rise, turn = {
            ".": (dice.spread(0.01, 0.13), dice.pick([0.03, 0.03, 0.1, 0.2, 0.35]), dice.normal(1)),
            ",": (dice.between(0.24, 0.62), dice.between(-0.12, 0.03), dice.between(0, 0.7)),
            "-": (
                dice.between(0.25, 0.8),
                dice.between(0.25, 0.6),
                QUARTER_TURN + dice.normal(0.1),
            ),
            "/": (dice.between(1.22, 1.8), 0.47, dice.between(0.28, 0.6)),
            ":": (dice.between(0.4, 0.75), 0.45, dice.normal(0.08)),
        }[sign]
        return Character(
            self._drawn(pen.COLON if sign == ":" else pen.STROKE),
            sign,
            y=-rise + dice.normal(0.05),
            width=length,
            height=length,
            slant=self.slant,
            turn=turn,
            pen=nib,
            darkness=darkness,
        )

    def _drawn(self, shape: str) -> Glyph:
        return self.glyphs.drawn(shape, self.dice.whole(0, PEN_ATTEMPTS))


def any_hand(glyphs: Glyphs, dice: Dice, chance_of_print: float) -> Hand:
    """Somebody who writes on paper, or else a printer."""
    font = dice.pick(glyphs.fonts)
    if dice.chance(chance_of_print):
        return Hand(glyphs, dice, font, "font", gap=dice.between(0.06, 0.2), is_print=True)

    widest_gap = dice.pick([0.3, 0.5, 1.2])
    any_pen = dice.pick([dice.spread(0.012, 0.24), dice.spread(0.04, 0.15)])
    source = dice.weighted({"real": 8, "pen": 1, "font": 1})
    is_cramped = dice.chance(0.25)
    gap = dice.between(-0.18, 0.1) if is_cramped else dice.between(0.03, widest_gap)
    keeps_the_glyphs_pen = dice.chance(0.22)
    leans = dice.chance(0.3)
    slant = dice.between(-0.15, 0.5) if leans else dice.normal(0.07)
    has_a_usual_width = dice.chance(0.85)
    width = dice.spread(0.7, 1.35) if has_a_usual_width else dice.spread(0.5, 1.7)
    tremble = dice.spread(0.3, 1.9)
    is_pale = dice.chance(0.1)
    darkness = dice.spread(0.22, 1) if is_pale else 1
    likes_bare_ones = dice.chance(0.05)
    return Hand(
        glyphs,
        dice,
        font,
        source,
        gap,
        pen=0 if keeps_the_glyphs_pen else any_pen,
        slant=slant,
        width=width,
        tremble=tremble,
        darkness=darkness,
        bare_ones=0.4 if likes_bare_ones else 0.04,
    )


def mouse_hand(glyphs: Glyphs, dice: Dice) -> Hand:
    """Somebody who draws with a mouse: upright, with one even pen, and often with bare 1s."""
    return Hand(
        glyphs,
        dice,
        font=dice.pick(glyphs.fonts),
        source=dice.weighted({"real": 4, "pen": 5, "font": 1}),
        gap=dice.spread(0.02, 0.8),
        pen=dice.spread(0.008, 0.2),
        slant=dice.pick([0, dice.normal(0.06)]),
        width=dice.spread(0.75, 1.25),
        tremble=dice.pick([0, dice.spread(0.2, 1.2)]),
        bare_ones=dice.pick([0.05, 0.05, 0.3, 0.7]),
    )

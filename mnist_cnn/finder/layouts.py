"""Where things stand in a scene: lines of writing, tables, form boxes and so on.

To teach the finder a new kind of picture, add a layout here, or an effect in camera.py.
Lengths are in digit heights, and (0, 0) is the middle of the picture.
"""

from dataclasses import dataclass, field

import numpy as np

from mnist_cnn.finder import texts
from mnist_cnn.finder.glyphs import Glyph, Glyphs, has
from mnist_cnn.finder.hand import STROKE, Character, Hand
from mnist_cnn.finder.labels import SYMBOL
from mnist_cnn.finder.texts import ANY_DIGIT, ANY_SYMBOL, Dice

Polyline = list[tuple[float, float]]
MOST_CHARACTERS = 90  # more would only take longer to draw


@dataclass
class Sheet:
    glyphs: Glyphs
    dice: Dice
    width: float
    height: float
    characters: list[Character] = field(default_factory=list)
    lines: list[Polyline] = field(default_factory=list)  # printed or ruled: not writing
    dividers: list[Polyline] = field(default_factory=list)  # lines that part one cell from the next

    def hand(self, printed: float = 0.06) -> Hand:
        return Hand(self.glyphs, self.dice, self.dice.chance(printed))

    def put(
        self, hand: Hand, text: str, x: float, y: float, size: float = 1, anchor: float = 0
    ) -> float:
        """Write with the middle of the line at `y`. Returns the width. An anchor of 0.5 centres."""
        characters, width = hand.write(text)
        for one in characters:
            one.x, one.y = x + size * (one.x - anchor * width), y + size * (one.y + 0.5)
            one.size, one.width, one.height = size * one.size, size * one.width, size * one.height
            one.pen *= size
        self.characters += characters
        return size * width

    def box(self, left: float, top: float, right: float, bottom: float) -> None:
        self.lines += [[(left, top), (right, top)], [(left, bottom), (right, bottom)]]
        self.dividers += [[(left, top), (left, bottom)], [(right, top), (right, bottom)]]

    def printed(self, shape: str) -> Glyph:
        return self.glyphs.printed(next(f for f in self.glyphs.fonts if has(f, shape)), shape)

    def is_full(self) -> bool:
        return len(self.characters) > MOST_CHARACTERS


def one_character(page: Sheet) -> None:
    """Alone, or in a box or a ring, or on a line."""
    dice = page.dice
    page.put(page.hand(), ANY_SYMBOL if dice.chance(0.2) else ANY_DIGIT, 0, 0, anchor=0.5)
    left, top, right, bottom = (dice.spread(0.48, 1.8) for _ in range(4))
    if dice.chance(0.14):
        page.box(-left, -top, right, bottom)
    elif dice.chance(0.08):
        angles = dice.between(0, 7) + np.linspace(0, dice.between(5.4, 6.6), 30)
        radii = dice.between(0.78, 1.4) + np.linspace(0, dice.normal(0.06), 30)
        page.lines.append(list(zip(radii * np.cos(angles), radii * np.sin(angles), strict=True)))
    elif dice.chance(0.1):
        _underline(page, -left, right, 0)


def one_number(page: Sheet) -> None:
    dice = page.dice
    longest = int(np.clip(page.width, 2, 7))
    half = page.put(page.hand(), texts.number(dice, longest), 0, 0, anchor=0.5) / 2
    left, right = -half - dice.spread(0.05, 1.2), half + dice.spread(0.05, 1.2)
    if dice.chance(0.2):
        page.box(left, -dice.between(0.55, 1.4), right, dice.between(0.45, 1))
    elif dice.chance(0.25):
        _underline(page, left, right, 0)


def labelled_number(page: Sheet) -> None:
    """A printed label, and a number that was written beside it."""
    dice = page.dice
    x, gap = dice.between(-0.3, 0.2) * page.width, dice.spread(0.3, 3)
    small = dice.spread(0.35, 1)
    scale = dice.pick([1, 1 / small])  # either may be of the size that the finder reads
    page.put(page.hand(printed=0.8), texts.word(dice), x, dice.normal(0.2), scale * small, anchor=1)
    width = page.put(page.hand(), texts.number(dice), x + gap, 0, scale)
    if dice.chance(0.5):
        _underline(page, x + 0.2, x + gap + width + 1, scale / 2 - 0.5)


def lines(page: Sheet) -> None:
    """Numbers and words, in one hand or in several, and not always of one size."""
    dice, hand, printer = page.dice, page.hand(), page.hand(printed=0.6)
    spacing, words = dice.spread(1.15, 3), dice.pick([0, 0, 0, 0.25, 0.5, 0.9])
    longest, is_mixed = dice.pick([1, 2, 3, 6, 8]), dice.chance(0.15)
    has_lines = dice.chance(0.15)
    left, right = _span(dice, page.width)
    top, bottom = _span(dice, page.height)
    for y in np.arange(top, bottom + 0.01, spacing):
        x, slope = left + dice.normal(0.3), dice.normal(0.03)
        while x <= max(right, left + 1) and not page.is_full():
            size = dice.spread(0.35, min(spacing, 2)) if is_mixed else 1
            hand = page.hand() if is_mixed else hand
            if dice.chance(words):
                x += page.put(printer, texts.word(dice), x, y, size * dice.between(0.5, 1.1))
                x += dice.between(0.35, 0.9)
            else:
                x += page.put(hand, texts.number(dice, longest), x, y + slope * x, size)
                x += max(hand.gap, 0) + dice.spread(0.5, 2.5)
        if has_lines:
            _underline(page, left - 3, x + 3, y)


def table(page: Sheet) -> None:
    dice, hand, printer = page.dice, page.hand(printed=0.2), page.hand(printed=0.85)
    hand.gap = min(hand.gap, 0.35)
    longest, empty = dice.pick([1, 1, 2, 3]), dice.between(0, 0.6)
    width = dice.between(1.3, 2.3) if longest == 1 else longest + dice.between(0.5, 3)
    height, words = dice.between(1.3, 2.6), dice.pick([0, 0.1, 0.4]) * (width > 3)
    (left, right), (top, bottom) = _span(dice, page.width + 4), _span(dice, page.height + 3)
    xs, ys = np.arange(left, right + width + 0.01, width), np.arange(top, bottom + height, height)
    for y in ys[:-1] + height / 2:
        for x in xs[:-1] + width / 2:
            if dice.chance(empty) or page.is_full():
                continue
            is_word, before = dice.chance(words), len(page.characters)
            text = texts.word(dice) if is_word else texts.number(dice, longest)
            text = ANY_DIGIT if longest == 1 else text
            size = dice.between(0.45, 0.85) if is_word else 1
            place = x + dice.normal(0.05 * width), y + dice.normal(0.06 * height)
            if page.put(printer if is_word else hand, text, *place, size, anchor=0.5) > width:
                del page.characters[before:]
    gap = dice.pick([0, 0, 0, 0.06])  # lines may be double
    wobble = dice.pick([0, 0, 0.06])  # a grid may be drawn by hand
    page.lines += [[(x, y + dice.normal(wobble)) for x in xs] for y in {*ys, *(ys + gap)}]
    if len(xs) < 4 or dice.chance(0.9):
        page.dividers += [[(x + dice.normal(wobble), y) for y in ys] for x in xs]


def form_boxes(page: Sheet) -> None:
    """A box for each digit: apart, joined, or a comb."""
    dice, hand = page.dice, page.hand()
    hand.width = min(hand.width, 1)
    width, half = dice.between(1.05, 2.3), dice.between(0.6, 1.1)
    apart, tooth = dice.pick([0, dice.between(0.1, 0.4)]), dice.pick([0, dice.between(0.3, 1.5)])
    count = dice.whole(2, 8)
    for x in (np.arange(count) - count / 2) * (width + apart):
        if tooth:
            page.lines.append([(x, half), (x + width, half)])
            page.dividers += [[(side, half), (side, half - tooth)] for side in (x, x + width)]
        else:
            page.box(x, -half, x + width, half)
        if dice.chance(0.85):
            page.put(hand, ANY_DIGIT, x + width / 2 + dice.normal(0.1), dice.normal(0.1), 1, 0.5)


def fraction(page: Sheet) -> None:
    dice, hand = page.dice, page.hand()
    above = page.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), 0, -dice.between(0.68, 1.1), 1, 0.5)
    below = page.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), 0, dice.between(0.68, 1.1), 1, 0.5)
    length = max(above, below) + dice.between(0.1, 1.3)
    turn = np.pi / 2 + dice.pick([0, dice.normal(0.05)])
    bar = dice.pick([page.printed("|"), page.glyphs.drawn(STROKE, dice.whole(0, 99))])
    pen = dice.pick([hand.pen or 0.1, dice.spread(0.03, 0.14)])
    page.characters.append(Character(bar, SYMBOL, 0, 0, 1, 1, length / bar.height, 0, turn, pen))


def sideways(page: Sheet) -> None:
    """A number that has been turned on its side is not to be read as digits."""
    page.put(page.hand(), ANY_DIGIT * page.dice.whole(1, 5), 0, 0, anchor=0.5)
    way = page.dice.pick([-1, 1])
    if [one.label for one in page.characters] == ["0"]:  # it is a 0 any way round
        return
    for one in page.characters:
        one.x, one.y, one.label = -way * one.y, way * one.x, SYMBOL
        one.turn += way * np.pi / 2


def scroll_bar(page: Sheet) -> None:
    """A screenshot may show one: far off, in another shade, and far straighter than a 1."""
    dice, x = page.dice, -min(page.width / 4, 1.2)
    page.put(page.hand(), ANY_DIGIT, x, 0, anchor=0.5)
    width, height = dice.spread(0.03, 0.2), dice.between(0.8, 1.7)
    x, y, darkness = x + dice.between(1.3, 3.5), dice.normal(0.3), dice.between(0.3, 0.8)
    bar = Character(page.printed("■"), SYMBOL, x, y, height, width, height, darkness=darkness)
    page.characters.append(bar)


def two_sizes(page: Sheet) -> None:
    dice, hand = page.dice, page.hand()
    ratio = dice.spread(0.17, 0.7)
    large = dice.pick([1, 1, 1 / ratio])  # either may be of the size that the finder reads
    sizes = dice.pick([(large, large * ratio), (large * ratio, large)])
    gap = dice.pick([dice.between(-0.05, 0.2), dice.between(0.1, 1)]) * large / 2
    for size, side in zip(sizes, (-1, 1), strict=True):
        y = dice.between(-0.5, 0.5) * (large - size)
        page.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), side * gap, y, size, anchor=side < 0)


def blot(page: Sheet) -> None:
    glyph, width = page.printed(page.dice.pick("●■▲")), page.dice.between(0.5, 1.3)
    page.characters.append(Character(glyph, SYMBOL, 0, 0, 1, width))


def empty(page: Sheet) -> None:
    if page.dice.chance(0.2):
        table(page)
        page.characters.clear()


# Each with how often it should come up. The first kind is often cropped close around its writing.
TIGHT_LAYOUTS = {one_character: 14, one_number: 26, fraction: 4, two_sizes: 4, scroll_bar: 3}
LAYOUTS = {lines: 36, table: 15, form_boxes: 5, labelled_number: 5, empty: 6, sideways: 1, blot: 1}
SMALL_LAYOUTS = {one_character: 5, one_number: 1, two_sizes: 1}  # for a small, square picture


def _underline(page: Sheet, left: float, right: float, y: float) -> None:
    y += page.dice.between(0.38, 0.85)
    page.lines.append([(left, y), (right, y + page.dice.normal(0.04))])


def _span(dice: Dice, length: float) -> tuple[float, float]:
    """Most of a length, or only a part of it."""
    if dice.chance(0.5):
        return -length / 2 + dice.between(0, 1.2), length / 2
    start, end = sorted(dice.rng.uniform(-length / 2.6, length / 2.6, 2))
    return start, end

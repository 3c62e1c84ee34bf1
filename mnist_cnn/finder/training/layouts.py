"""Where things stand in a scene: lines of writing, tables, form boxes and so on.

A layout is a function that fills an empty sheet. To teach the finder a new kind of picture, add
one here and to the lists at the end, or add an effect to camera.py.

Lengths are in digit heights, and (0, 0) is the middle of the picture. The many numbers are the
ranges that each random choice is made from.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from mnist_cnn.finder import texts
from mnist_cnn.finder.labels import SYMBOL
from mnist_cnn.finder.texts import ANY_DIGIT, ANY_SYMBOL, Dice
from mnist_cnn.finder.training import pen
from mnist_cnn.finder.training.hand import QUARTER_TURN, Character, mouse_hand
from mnist_cnn.finder.training.sheet import MIDDLE, RIGHT, Sheet


def one_character(sheet: Sheet) -> None:
    """Alone, or in a box or a ring, or on a line."""
    dice = sheet.dice
    text = ANY_SYMBOL if dice.chance(0.2) else ANY_DIGIT
    sheet.put(sheet.hand(), text, 0, 0, anchor=MIDDLE)
    left, top, right, bottom = (dice.spread(0.48, 1.8) for _ in range(4))
    if dice.chance(0.14):
        sheet.box(-left, -top, right, bottom)
    elif dice.chance(0.08):
        angles = dice.between(0, 7) + np.linspace(0, dice.between(5.4, 6.6), 30)
        radii = dice.between(0.78, 1.4) + np.linspace(0, dice.normal(0.06), 30)
        xs, ys = radii * np.cos(angles), radii * np.sin(angles)
        sheet.rings.append(list(zip(xs, ys, strict=True)))
    elif dice.chance(0.1):
        sheet.underline(-left, right, 0)


def one_number(sheet: Sheet) -> None:
    """Alone, or in a box, or on a line."""
    dice = sheet.dice
    text = texts.number(dice, longest=int(np.clip(sheet.width, 2, 7)))
    width = sheet.put(sheet.hand(), text, 0, 0, anchor=MIDDLE)
    left = -width / 2 - dice.spread(0.05, 1.2)
    right = width / 2 + dice.spread(0.05, 1.2)
    if dice.chance(0.2):
        sheet.box(left, -dice.between(0.55, 1.4), right, dice.between(0.45, 1))
    elif dice.chance(0.25):
        sheet.underline(left, right, 0)


def mouse_drawing(sheet: Sheet) -> None:
    """A digit, a number or a doodle, as it is drawn in Paint or on the pad."""
    dice = sheet.dice
    sheet.is_drawing = True
    if sheet.width < 2.5:  # there is room for little
        text = dice.weighted({"#": 6, "##": 3, "*": 1})
    else:
        text = dice.weighted({"#": 1, "##": 3, "###": 3, "#.#": 4, "#.##": 2, "##.#": 2, "*": 1})
    if dice.chance(0.15):
        text = texts.number(dice)
    sheet.put(mouse_hand(sheet.glyphs, dice), text, 0, 0, anchor=MIDDLE)


def labelled_number(sheet: Sheet) -> None:
    """A printed label, and a number that was written beside it."""
    dice = sheet.dice
    label_end = dice.between(-0.3, 0.2) * sheet.width
    start = label_end + dice.spread(0.3, 3)
    ratio = dice.spread(0.35, 1)
    size = dice.pick([1, 1 / ratio])  # either may be of the size that the finder reads
    printer = sheet.hand(chance_of_print=0.8)
    sheet.put(printer, texts.word(dice), label_end, dice.normal(0.2), size * ratio, RIGHT)
    width = sheet.put(sheet.hand(), texts.number(dice), start, 0, size)
    if dice.chance(0.5):
        sheet.underline(label_end + 0.2, start + width + 1, size / 2 - 0.5)


def lines(sheet: Sheet) -> None:
    """Numbers and words, in one hand or in several, and not always of one size."""
    dice = sheet.dice
    hand, printer = sheet.hand(), sheet.hand(chance_of_print=0.6)
    spacing = dice.spread(1.15, 3)
    chance_of_word = dice.pick([0, 0, 0, 0.25, 0.5, 0.9])
    longest = dice.pick([1, 2, 3, 6, 8])
    is_mixed, is_underlined = dice.chance(0.15), dice.chance(0.15)
    left, right = _part_of(sheet.width, dice)
    top, bottom = _part_of(sheet.height, dice)

    for y in np.arange(top, bottom + 0.01, spacing):
        x, slope = left + dice.normal(0.3), dice.normal(0.03)
        while x <= max(right, left + 1) and not sheet.is_full():
            size = 1.0
            if is_mixed:
                hand, size = sheet.hand(), dice.spread(0.35, min(spacing, 2))
            if dice.chance(chance_of_word):
                x += sheet.put(printer, texts.word(dice), x, y, size * dice.between(0.5, 1.1))
                x += dice.between(0.35, 0.9)
            else:
                x += sheet.put(hand, texts.number(dice, longest), x, y + slope * x, size)
                x += max(hand.gap, 0) + dice.spread(0.5, 2.5)
        if is_underlined:
            sheet.underline(left - 3, x + 3, y)


def table(sheet: Sheet) -> None:
    """Ruled both ways, or only across."""
    dice = sheet.dice
    hand, printer = sheet.hand(chance_of_print=0.2), sheet.hand(chance_of_print=0.85)
    hand = replace(hand, gap=min(hand.gap, 0.35))
    longest = dice.pick([1, 1, 2, 2, 3])
    width = dice.between(1.3, 2.3) if longest == 1 else longest + dice.between(0.5, 3)
    height = dice.between(1.3, 2.6)
    chance_of_blank = dice.between(0, 0.6)
    chance_of_word = dice.pick([0, 0.1, 0.4]) if width > 3 else 0
    left, right = _part_of(sheet.width + 4, dice)
    top, bottom = _part_of(sheet.height + 3, dice)
    xs = np.arange(left, right + width + 0.01, width)  # where the ruled lines are
    ys = np.arange(top, bottom + height, height)

    for row in ys[:-1] + height / 2:
        for column in xs[:-1] + width / 2:
            if dice.chance(chance_of_blank) or sheet.is_full():
                continue
            writer, text, size = hand, ANY_DIGIT, 1.0
            if dice.chance(chance_of_word):
                writer, text, size = printer, texts.word(dice), dice.between(0.45, 0.85)
            elif longest > 1:
                text = texts.number(dice, longest)
            x, y = column + dice.normal(0.05 * width), row + dice.normal(0.06 * height)
            first = len(sheet.characters)
            if sheet.put(writer, text, x, y, size, MIDDLE) > width:  # it does not fit
                del sheet.characters[first:]
            elif writer is hand and dice.chance(0.03):
                _strike_out(sheet, first)

    doubling = dice.pick([0, 0, 0, 0.06])
    wobble = dice.pick([0, 0, 0.06])  # a grid may be drawn by hand
    for y in {*ys, *(ys + doubling)}:
        sheet.rules.append([(x, y + dice.normal(wobble)) for x in xs])
    if len(xs) < 3 or dice.chance(0.8):
        for x in xs:
            sheet.dividers.append([(x + dice.normal(wobble), y) for y in ys])


def ruled_list(sheet: Sheet) -> None:
    """Full rows of numbers between ruled lines. Those lines are no fraction bars."""
    dice, hand = sheet.dice, sheet.hand()
    hand = replace(hand, gap=min(hand.gap, 0.35))
    length = dice.whole(1, 3)
    width, height = length + dice.between(0.8, 4), dice.between(1.4, 2.5)
    columns, rows = dice.whole(2, 4), dice.whole(2, 6)
    left = -width * dice.between(0.3, columns - 0.3)
    top = -height * dice.between(0.5, rows - 0.5)
    for row in range(rows + 1):
        y = top + row * height
        sheet.rules.append([(left, y), (left + columns * width, y)])
    for row, column in product(range(rows), range(columns)):
        if dice.chance(0.9):
            x = left + (column + 0.5) * width + dice.normal(0.15)
            y = top + (row + 0.5) * height + dice.normal(0.08)
            sheet.put(hand, ANY_DIGIT * length, x, y, anchor=MIDDLE)


def form_boxes(sheet: Sheet) -> None:
    """A box for each digit: apart, joined, or a comb."""
    dice, hand = sheet.dice, sheet.hand()
    hand = replace(hand, width=min(hand.width, 1))
    width, bottom = dice.between(1.05, 2.3), dice.between(0.6, 1.1)
    step = width + dice.pick([0, dice.between(0.1, 0.4)])
    tooth = dice.pick([0, dice.between(0.3, 1.5)])  # its length, if this is a comb
    count = dice.whole(2, 8)
    for place in range(count):
        left = (place - count / 2) * step
        right = left + width
        if tooth:
            sheet.rules.append([(left, bottom), (right, bottom)])
            for x in (left, right):
                sheet.dividers.append([(x, bottom), (x, bottom - tooth)])
        else:
            sheet.box(left, -bottom, right, bottom)
        if dice.chance(0.85):
            x = (left + right) / 2 + dice.normal(0.1)
            sheet.put(hand, ANY_DIGIT, x, dice.normal(0.1), anchor=MIDDLE)


def fraction(sheet: Sheet) -> None:
    """Its bar is a symbol, so that a fraction is not taken for two lines."""
    dice, hand = sheet.dice, sheet.hand()
    widths = []
    for side in (-1, 1):
        text = ANY_DIGIT * dice.pick([1, 1, 2])
        widths.append(sheet.put(hand, text, 0, side * dice.between(0.68, 1.1), anchor=MIDDLE))
    length = max(widths) + dice.between(0.1, 1.3)
    bar = dice.pick([sheet.glyphs.shape("|"), sheet.glyphs.drawn(pen.STROKE, dice.whole(0, 99))])
    turn = QUARTER_TURN + dice.pick([0, dice.normal(0.05)])
    nib = dice.pick([hand.pen or 0.1, dice.spread(0.03, 0.14)])
    sheet.characters.append(Character(bar, SYMBOL, height=length / bar.height, turn=turn, pen=nib))


def power(sheet: Sheet) -> None:
    """A number with a small one raised beside it, as in 5²."""
    dice = sheet.dice
    sheet.is_drawing = dice.chance(0.4)
    hand = mouse_hand(sheet.glyphs, dice) if sheet.is_drawing else sheet.hand()
    sheet.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), 0, 0.15, anchor=RIGHT)
    x, y = dice.between(0.03, 0.3), -dice.between(0.2, 0.6)
    sheet.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), x, y, size=dice.between(0.4, 0.75))


def correction(sheet: Sheet) -> None:
    """A number that was struck out, often with another beside it."""
    dice, hand = sheet.dice, sheet.hand()
    hand = replace(hand, gap=min(hand.gap, 0.35))
    sheet.put(hand, ANY_DIGIT * dice.whole(1, 3), 0, 0, anchor=RIGHT)
    _strike_out(sheet, first=0)
    if dice.chance(0.7):
        sheet.put(hand, ANY_DIGIT * dice.whole(1, 3), dice.between(0.3, 1), dice.normal(0.15))


def slashed_number(sheet: Sheet) -> None:
    hand = replace(sheet.hand(), more_zeros=0.4)
    sheet.put(hand, texts.number(sheet.dice, longest=4), 0, 0, anchor=MIDDLE)
    slash_zeros(sheet)


def sideways(sheet: Sheet) -> None:
    """A number that has been turned on its side is not to be read as digits."""
    dice = sheet.dice
    sheet.put(sheet.hand(), ANY_DIGIT * dice.whole(1, 5), 0, 0, anchor=MIDDLE)
    if [character.label for character in sheet.characters] == ["0"]:  # a 0 any way round
        return
    way = dice.pick([-1, 1])
    for at, upright in enumerate(sheet.characters):
        x, y = -way * upright.y, way * upright.x
        turn = upright.turn + way * QUARTER_TURN
        sheet.characters[at] = replace(upright, label=SYMBOL, x=x, y=y, turn=turn)


def scroll_bar(sheet: Sheet) -> None:
    """A screenshot may show one: far off, in another shade, and far straighter than a 1."""
    dice = sheet.dice
    x = -min(sheet.width / 4, 1.2)
    sheet.put(sheet.hand(), ANY_DIGIT, x, 0, anchor=MIDDLE)
    height = dice.between(0.8, 1.7)
    bar = Character(
        sheet.glyphs.shape("■"),
        SYMBOL,
        x=x + dice.between(1.3, 3.5),
        y=dice.normal(0.3),
        size=height,
        width=dice.spread(0.03, 0.2),
        height=height,
        darkness=dice.between(0.3, 0.8),
    )
    sheet.characters.append(bar)


def two_sizes(sheet: Sheet) -> None:
    dice, hand = sheet.dice, sheet.hand()
    ratio = dice.spread(0.17, 0.7)
    large = dice.pick([1, 1, 1 / ratio])  # either may be of the size that the finder reads
    small = large * ratio
    gap = large * dice.pick([dice.between(-0.05, 0.2), dice.between(0.1, 1)])
    sizes = dice.pick([(large, small), (small, large)])
    for size, x, anchor in zip(sizes, (-gap / 2, gap / 2), (RIGHT, 0), strict=True):
        y = dice.between(-0.5, 0.5) * (large - size)
        sheet.put(hand, ANY_DIGIT * dice.pick([1, 1, 2]), x, y, size, anchor)


def blot(sheet: Sheet) -> None:
    glyph = sheet.glyphs.shape(sheet.dice.pick("●■▲"))
    sheet.characters.append(Character(glyph, SYMBOL, width=sheet.dice.between(0.5, 1.3)))


def empty(sheet: Sheet) -> None:
    if sheet.dice.chance(0.2):
        table(sheet)
        sheet.characters.clear()
        sheet.strikes.clear()


def slash_zeros(sheet: Sheet) -> None:
    """The slash is no part of the clean ink, so the student's model is shown a plain 0."""
    dice = sheet.dice
    for zero in sheet.characters:
        if zero.label == "0":
            down = zero.size * dice.between(0.33, 0.65)
            across = zero.extent * dice.between(0.2, 0.6) + zero.slant * down
            sheet.strikes.append(
                [(zero.x + across, zero.y - down), (zero.x - across, zero.y + down)]
            )


def _strike_out(sheet: Sheet, first: int) -> None:
    """Cross out the characters from this one on. They then count as symbols, and not as digits."""
    dice, struck = sheet.dice, sheet.characters[first:]
    sheet.characters[first:] = [replace(character, label=SYMBOL) for character in struck]
    left = struck[0].x - struck[0].extent / 2 - dice.between(0.03, 0.3)
    right = struck[-1].x + struck[-1].extent / 2 + dice.between(0.03, 0.3)
    middle = struck[0].y

    # One stroke through one digit might be the bar of a 7, or the slash of a 0.
    count = dice.pick([2, 2, 3, 5]) if len(struck) == 1 else dice.pick([1, 1, 1, 2, 2, 4])
    steepest = dice.pick([0.15, 0.3, 0.5])
    for stroke in range(count):
        y = middle + dice.normal(0.08 if count == 1 else 0.15)
        rise = dice.between(0, steepest) * (-1) ** stroke  # each leans the other way
        sheet.strikes.append([(left, y + rise), (right, y - rise)])


def _part_of(length: float, dice: Dice) -> tuple[float, float]:
    """The start and the end of most of a length, or of only a part of it."""
    if dice.chance(0.5):
        return -length / 2 + dice.between(0, 1.2), length / 2
    start, end = sorted(dice.rng.uniform(-length / 2.6, length / 2.6, 2))
    return start, end


# Each with how often it should come up. The first kind is often cropped close around its writing.
TIGHT_LAYOUTS = {
    one_character: 12,
    one_number: 24,
    mouse_drawing: 20,
    fraction: 3,
    slashed_number: 5,
    power: 2,
    correction: 4,
    two_sizes: 3,
    scroll_bar: 2,
}
WIDE_LAYOUTS = {
    lines: 36,
    table: 18,
    ruled_list: 7,
    form_boxes: 5,
    labelled_number: 5,
    empty: 6,
    sideways: 1,
    blot: 1,
}
SMALL_LAYOUTS = {one_character: 5, mouse_drawing: 4, one_number: 1, two_sizes: 1}  # small squares

"""A seeded regression set: many kinds of picture, each in endless variations.

Each scene takes a Writer, and returns a picture and what it says: None, if no answer should be
sure. The finder's own scenes share no code with these. To see how well every kind is
read after changing the finder, run `python -m benchmarks.scenes`.
"""

from functools import partial

import numpy as np
from drawing import draw, photograph, placed, ruled, with_a_mouse
from matplotlib.font_manager import findfont
from PIL import Image, ImageChops, ImageDraw, ImageFont, ImageOps
from skimage.transform import estimate_transform

WORDS = "Room Page ID Result Week Price Points Team Level Weight".split()


class Writer:
    """Writes with MNIST's digits or with a simulated pen, in one size and colour."""

    def __init__(self, examples, seed):
        self.examples, self.rng = examples, np.random.default_rng(seed)
        self.height = self.whole(40, 120)
        self.pen = self.rng.uniform(0.03, 0.1) if self.rng.random() < 0.4 else None

    def whole(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def share(self, low, high):
        """Some pixels, in digit heights."""
        return round(self.height * self.rng.uniform(low, high))

    def number(self, fewest=1, most=1):
        return "".join(map(str, self.rng.integers(10, size=self.whole(fewest, most))))

    def digit(self, name, height):
        if self.pen:
            ink = ImageOps.invert(draw(name, 60, self.pen, margin=0.2).convert("L"))
        else:
            at = self.rng.choice(np.flatnonzero(self.examples.labels == int(name)))
            ink = Image.fromarray(self.examples.images[at, ..., 0]).resize((112, 112))
        ink = ink.crop(ink.point(lambda level: level > 60).getbbox())
        scale = height / max(ink.height, 0.8 * ink.width)
        return ink.resize((max(1, round(ink.width * scale)), round(ink.height * scale)))

    def ink(self, text, gap=(0.15, 0.45)):
        """One line, light on dark, with a margin of a fifth of a digit."""
        height, pen = self.height, max(2, round(self.height * (self.pen or 0.12)))
        line = Image.new("L", (3 * height * (len(text) + 1), 2 * height))
        canvas, x, foot = ImageDraw.Draw(line), height // 2, 3 * height // 2
        for character in text:
            if character == ".":
                size = pen + self.share(0.04, 0.08)
                top = foot - size - self.share(0, 0.1)
                canvas.ellipse([x, top, x + size, top + size], 255)
                x += size
            elif character == ",":
                tail = x, foot + self.share(0.12, 0.25)
                canvas.line([x + height // 10, foot - self.share(0.08, 0.15), *tail], 255, pen)
                x += height // 10 + pen // 2
            elif character == "-":
                y, length = foot - self.share(0.35, 0.6), self.share(0.35, 0.7)
                canvas.line([x, y, x + length, y + self.share(-0.05, 0.05)], 255, pen)
                x += length
            elif character == "/":
                lean, over = self.share(0.35, 0.7), self.share(0.1, 0.25)
                canvas.line([x, foot + over, x + lean, foot - height - over], 255, pen)
                x += lean
            elif character == ":":
                size = pen + self.share(0.03, 0.07)
                for top in (foot - self.share(0.7, 0.85), foot - size - self.share(0.05, 0.2)):
                    canvas.ellipse([x, top, x + size, top + size], 255)
                x += size
            elif character == " ":
                x += self.share(1.1, 2)
            else:
                digit = self.digit(character, self.share(0.9, 1.05))
                line.paste(255, (x, foot - digit.height + self.share(-0.05, 0.05)), digit)
                x += digit.width + (self.share(0.1, 0.2) if digit.width < height / 3 else 0)
            x += self.share(*gap)
        return ImageOps.expand(line.crop(line.getbbox()), height // 5)

    def write(self, text, margin=(0.3, 1), colour=None, paper="white", **options):
        ink = ImageOps.expand(self.ink(text, **options), self.share(*margin))
        colour = colour or str(self.rng.choice(["black", "navy", "#333", "#a00"]))
        return ImageOps.colorize(ink, paper, colour)

    def thin(self):
        return self.whole(1, max(2, self.height // 25))


def beside(*pictures):
    size = sum(picture.width for picture in pictures), max(p.height for p in pictures)
    row, x = Image.new("RGB", size, "white"), 0
    for picture in pictures:
        row.paste(picture, (x, (row.height - picture.height) // 2))
        x += picture.width
    return row


def stacked(pictures, indents):
    size = max(p.width for p in pictures) + max(indents), sum(p.height for p in pictures)
    page, y = Image.new("RGB", size, "white"), 0
    for picture, indent in zip(pictures, indents, strict=True):
        page.paste(picture, (indent, y))
        y += picture.height
    return page


def padded(picture, pixels):
    return ImageOps.expand(picture, pixels, "white")


def tilted(picture, degrees, paper="white"):
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=paper)


def number(w):
    return w.write(text := w.number(2, 6)), text


def point(w):
    return w.write(text := f"{w.number(1, 2)}.{w.number(1, 2)}", gap=(0.12, 0.3)), text


def comma(w):
    return w.write(text := f"{w.number(1, 2)},{w.number(1, 2)}", gap=(0.12, 0.3)), text


def minus(w):
    return w.write(text := f"-{w.number(1, 3)}"), text


def two_numbers(w):
    return w.write(text := f"{w.number(1, 3)} {w.number(2, 3)}"), text


def touching(w):
    return w.write(text := w.number(2, 3), gap=(-0.08, -0.02)), text


def border(w):
    picture = w.write(text := w.number(), margin=(0, 0.5))
    return ImageOps.expand(picture, w.whole(1, 8), str(w.rng.choice(["black", "grey"]))), text


def small_in_box(w):
    picture = w.write(text := w.number(), margin=(0.2, 3))
    return padded(ImageOps.expand(picture, w.thin(), "black"), w.share(0.2, 1)), text


def box_touch(w):
    picture = w.write(text := w.number(), margin=(0.3, 0.31))
    bottom = picture.height - w.height // 2 - w.share(0, 0.05)
    picture = padded(picture, w.height)
    box = [w.height, w.height, picture.width - w.height, bottom + w.height]
    ImageDraw.Draw(picture).rectangle(box, outline="black", width=w.thin())
    return picture, text


def ring(w):
    picture = w.write(text := w.number(), margin=(1, 1.5))
    x, y, radius, start = picture.width / 2, picture.height / 2, w.share(0.9, 1.15), w.whole(0, 359)
    box = [x - radius, y - radius, x + radius, y + radius]
    ImageDraw.Draw(picture).arc(box, start, start + w.whole(325, 360), "black", w.thin() + 1)
    return picture, text


def cell(w, text, width, height):
    ink = w.write(text, margin=(0, 0)) if text else Image.new("RGB", (1, 1), "white")
    return placed(ink, (width, height), ((width - ink.width) // 2, (height - ink.height) // 2))


def boxes_one_empty(w):
    text, side, line, apart = w.number(2, 4), w.share(1.6, 2.2), w.thin(), w.share(0, 0.15)
    boxes = [ImageOps.expand(cell(w, one, side, side), line, "black") for one in [*text, ""]]
    return padded(beside(*(padded(box, apart) for box in boxes)), w.height // 2), text


def comb_field(w):
    text, side, line = w.number(3, 6), w.share(1.4, 1.9), w.thin()
    picture = padded(beside(*(cell(w, one, side, side) for one in text)), side)
    canvas, tooth = ImageDraw.Draw(picture), w.share(0.5, 1.4)
    canvas.line([side, 2 * side, picture.width - side, 2 * side], "black", line)
    for x in range(side, picture.width - side + 1, side):
        canvas.line([x, 2 * side, x, 2 * side - tooth], "black", line)
    return picture, text


def answer_line(w):
    picture = padded(w.write(text := w.number(1, 3), margin=(0, 0)), 2 * w.height)
    y, inset = picture.height - 2.2 * w.height + w.share(-0.04, 0.3), w.share(0.3, 1.4)
    ImageDraw.Draw(picture).line([inset, y, picture.width - inset, y], "black", w.thin())
    return picture, text


def two_pens(w):
    first, second = w.number(2, 2)
    pale = str(w.rng.choice(["#bbb", "#999", "orange", "#6cf", "gold"]))
    pair = [w.write(first, (0, 0.1), "black"), w.write(second, (0, 0.1), pale)]
    return padded(beside(*pair), w.height // 2), first + second


def two_sizes(w):
    first, second = w.number(), str(w.whole(2, 9))
    w.height = w.whole(100, 200)
    large, margin = w.write(first, margin=(0, 0)), w.height // 2
    w.height = w.share(0.25, 0.5)
    return padded(beside(large, w.write(second)), margin), first + second


def paper_on_desk(w):
    paper = str(w.rng.choice(["white", "#eed", "#fe7", "#fbd"]))
    desk = str(w.rng.choice(["#432", "#111", "#567", "#853"]))
    sheet = w.write(text := w.number(), margin=(0.4, 2.5), paper=paper)
    picture = ImageOps.expand(tilted(sheet, w.whole(-10, 10), desk), w.share(0.5, 3), desk)
    return photograph(picture, w.whole(0, 99), shadow=0.15), text


def letterbox(w):
    picture, bar = w.write(text := w.number(), margin=(0.5, 1.5)), w.share(0.5, 3)
    return ImageOps.expand(picture, (0, bar) if w.whole(0, 1) else (bar, 0), "black"), text


def tilted_on_ruled_paper(w):
    picture = w.write(text := w.number(3, 6), margin=(1, 1.5), colour="navy")
    picture = tilted(picture, angle := w.whole(-8, 8))
    picture = ruled(picture, w.share(0.8, 1.6), squared=w.rng.random() < 0.4, tilt=angle)
    return photograph(picture, w.whole(0, 99), shadow=0.3), text


def steep(w):
    picture = w.write(text := w.number(4, 6))
    return tilted(picture, w.rng.choice([-1, 1]) * w.whole(12, 32)), text


def page(w):
    lines = [" ".join(w.number(2, 3) for _ in range(w.whole(1, 2))) for _ in range(w.whole(2, 4))]
    rows = [tilted(w.write(line, (0, 0.2), "navy"), w.rng.uniform(-2, 2)) for line in lines]
    sheet = padded(stacked(rows, [w.share(0, 1.5) for _ in rows]), w.height)
    return photograph(tilted(sheet, w.whole(-8, 8)), w.whole(0, 99)), "\n".join(lines)


def column(w):
    lines = [w.number() for _ in range(w.whole(2, 5))]
    rows = [w.write(line, (0, 0.3), "black") for line in lines]
    return padded(stacked(rows, [w.share(0, 0.3) for _ in rows]), w.height), "\n".join(lines)


def grid(w):
    rows = [[w.number(2, 2) for _ in range(3)] for _ in range(w.whole(2, 3))]
    width, height, line = w.share(3.4, 4), w.share(1.5, 2), w.thin()
    table = [[ImageOps.expand(cell(w, t, width, height), line, "#333") for t in r] for r in rows]
    sheet = padded(stacked([beside(*row) for row in table], [0] * len(rows)), w.height)
    picture = photograph(tilted(sheet, w.whole(-5, 5)), w.whole(0, 99), shadow=0.2)
    return picture, "\n".join(map(" ".join, rows))


def small_on_a_large_photo(w):
    w.height = w.whole(22, 40)
    picture = w.write(text := w.number(3, 6))
    sheet = placed(picture, (2400, 1800), (w.whole(50, 1800), w.whole(50, 1600)))
    light = photograph(Image.new("RGB", (600, 450), "white"), w.whole(0, 99)).resize(sheet.size)
    return ImageChops.multiply(sheet, light), text


def date(w):
    text = "/".join(w.number(1, 2) for _ in range(w.whole(2, 3)))
    return w.write(text, gap=(0.1, 0.3)), text


def time(w):
    return w.write(text := f"{w.number(1, 2)}:{w.number(2, 2)}", gap=(0.12, 0.3)), text


def close_point(w):
    w.pen = w.rng.uniform(0.05, 0.09)
    return w.write(text := f"{w.number(1, 2)}.{w.number(1, 2)}", gap=(0.03, 0.08)), text


def joined_boxes(w):
    text, side, line = w.number(4, 8), w.share(1.35, 1.8), w.thin()
    boxes = [ImageOps.expand(cell(w, one, side, side), line, "black") for one in text]
    return padded(beside(*boxes), w.height // 2), text


def printed(w, text, height):
    family = str(w.rng.choice(["DejaVu Sans", "DejaVu Serif", "STIXGeneral"]))
    font = ImageFont.truetype(findfont(family), round(1.37 * height))
    picture = Image.new("RGB", (round(font.getlength(text)) + 4, 2 * height), "white")
    ImageDraw.Draw(picture).text((2, 1.5 * height), text, "black", font, anchor="ls")
    return picture


def label(w):
    word = printed(w, str(w.rng.choice(WORDS)), w.share(0.45, 0.9))
    picture = beside(word, w.write(text := w.number(2, 4), margin=(0.4, 1)))
    return padded(picture, w.height // 2), f"? {text}"


def faint_line(w):
    lines = [w.number(2, 3) for _ in range(3)]
    colours = ["black", "black", str(w.rng.choice(["#bbb", "#ccc", "#ddd"]))]
    rows = [w.write(line, (0.1, 0.3), colour) for line, colour in zip(lines, colours, strict=True)]
    return padded(stacked(rows, [0, 0, 0]), w.height), "\n".join(lines)


def large_beside_small(w):
    w.height = w.whole(25, 40)
    lines = [f"{w.number(2, 3)} {w.number(2, 3)}" for _ in range(2)]
    small = stacked([w.write(line, (0.1, 0.2), "black") for line in lines], [0, 0])
    w.height, digit = w.whole(170, 260), str(w.whole(2, 9))
    large = w.write(digit, (0, 0.1), "black")
    picture = placed(small, (small.width + large.width + 80, large.height + 200), (20, 20))
    picture.paste(large, (small.width + 50, 120))
    return picture, "\n".join([*lines, digit])


def other_sign(w):
    sign = printed(w, str(w.rng.choice(list("÷+=×%i!?"))), w.height)
    left, right = (w.write(w.number(1, 2), (0, 0), "black") for _ in range(2))
    return padded(beside(left, sign, right) if w.whole(0, 1) else sign, w.height), None


def fraction(w):
    above, below = (w.write(w.number(), (0, 0.1), "black") for _ in range(2))
    width = max(above.width, below.width) + w.share(0, 0.5)
    bar = Image.new("RGB", (width, w.thin() + w.share(0.03, 0.08)), "black")
    parts = [above, bar, below]
    return padded(stacked(parts, [(width - part.width) // 2 for part in parts]), w.height), None


def sideways(w):
    return w.write(w.number(2, 4)).rotate(w.rng.choice([90, 270]), expand=True), None


def mouse_digit(w):
    return with_a_mouse(text := w.number(), w.rng), text


def mouse_ones(w):
    text = "".join(w.rng.permutation(["1", *w.rng.choice(list("111110123456789"), w.whole(1, 3))]))
    return with_a_mouse(text, w.rng), text


def mouse_decimal(w):
    return with_a_mouse(text := f"{w.number(1, 2)}.{w.number(1, 2)}", w.rng), text


def large_with_a_speck(w):
    w.height = w.whole(300, 700)
    picture = w.write(text := w.number(), margin=(0.1, 0.4))
    x, y = w.rng.choice([0.03, 0.94]) * picture.width, w.rng.uniform(0.05, 0.9) * picture.height
    width, height = w.share(0.004, 0.02), w.share(0.01, 0.06)
    ImageDraw.Draw(picture).ellipse([x, y, x + width, y + height], "#333")
    return photograph(picture, w.whole(0, 99), shadow=0.2), text


def slashed_zero(w):
    text = "".join(w.rng.permutation(["0", *w.number(1, 2)]))
    parts = [w.write(digit, (0, 0), "black") for digit in text]
    for part, digit in zip(parts, text, strict=True):
        if digit == "0":
            inset, pen = w.share(0.1, 0.25), max(2, round(w.height * (w.pen or 0.09)))
            corners = [part.width - inset, inset, inset, part.height - inset]
            ImageDraw.Draw(part).line(corners, "black", pen)
    return padded(beside(*parts), w.height // 2), text


def power(w):
    base = padded(w.write(w.number(1, 2), (0, 0), "black"), w.height)
    at = base.width - w.share(1.05, 1.2), w.share(0.55, 0.9)
    w.height = w.share(0.45, 0.65)
    raised = w.write(str(w.whole(2, 9)), (0, 0), "black")
    return ImageChops.darker(base, placed(raised, base.size, at)), None


def struck_out(w):
    wrong, pen = w.write(w.number(2, 3), (0, 0), "black"), max(2, w.share(0.04, 0.09))
    for _ in range(w.whole(1, 2)):
        y, rise = wrong.height / 2 + w.share(-0.1, 0.1), w.share(-0.25, 0.25)
        ImageDraw.Draw(wrong).line([0, y + rise, wrong.width, y - rise], "black", pen)
    return padded(beside(wrong, w.write(w.number(2, 2), (0, 0.3), "black")), w.height // 2), None


def at_a_slant(picture, w):
    """As a phone sees a sheet on a desk, when it is held in front of it or beside it."""
    width, height = picture.size
    corners = np.array([[0, 0], [0, height], [width, height], [width, 0]], float)
    seen, shrink = corners.copy(), w.rng.uniform(0.06, 0.15)
    first = w.whole(0, 3)  # the far side begins at this corner
    a, b = first, (first + 1) % 4
    seen[a], seen[b] = (
        seen[a] + shrink * (seen[b] - seen[a]),
        seen[b] + shrink * (seen[a] - seen[b]),
    )
    matrix = estimate_transform("projective", seen + w.height, corners).params
    size, how = (width + 2 * w.height, height + 2 * w.height), Image.Transform.PERSPECTIVE
    numbers = (matrix / matrix[2, 2]).ravel()[:8]
    return picture.transform(size, how, numbers, Image.Resampling.BICUBIC, fillcolor="#888")


def slanted_page(w):
    lines = [" ".join(w.number(2, 3) for _ in range(3)) for _ in range(w.whole(3, 4))]
    w.height = w.whole(35, 60)
    rows = [w.write(line, (0.1, 0.2), "navy") for line in lines]
    sheet = at_a_slant(padded(stacked(rows, [0] * len(rows)), w.height), w)
    return photograph(sheet, w.whole(0, 99), shadow=0.2), "\n".join(lines)


def mark_sheet(w, dividers=True, blank_row=False, slant=False):
    """A ruled table of two-digit numbers. Like `table`, it is not among SCENES."""
    w.height = w.whole(28, 50)
    columns, count = w.whole(2, 5), w.whole(4, 8)
    rows = [[w.number(2, 2) for _ in range(columns)] for _ in range(count)]
    if blank_row:
        rows[w.whole(0, count - 2)] = [""] * columns
    width, height, line = w.share(3.5, 5.5), w.share(1.6, 2.4), w.whole(1, 3)
    strips = [beside(*(cell(w, text, width, height) for text in row)) for row in rows]
    sheet = ImageOps.expand(stacked(strips, [0] * count), (0, 0, line, line), "white")
    canvas = ImageDraw.Draw(sheet)
    for y in range(0, sheet.height, height):
        canvas.rectangle([0, y, sheet.width, y + line - 1], "#333")
    for x in range(0, sheet.width, width) if dividers else []:
        canvas.rectangle([x, 0, x + line - 1, sheet.height], "#333")
    sheet = padded(sheet, 2 * w.height)
    sheet = at_a_slant(sheet, w) if slant else tilted(sheet, w.rng.uniform(-3, 3))
    return photograph(sheet, w.whole(0, 99), shadow=0.2), rows


def table(w):
    """Not among SCENES, because what it says is a list of rows."""
    w.height = w.whole(28, 60)
    columns, longest, is_ruled = w.whole(2, 5), w.whole(1, 3), w.rng.random() < 0.6
    rows = [[w.number(1, longest) for _ in range(columns)] for _ in range(w.whole(3, 7))]
    for row in rows[1:]:
        for at in w.rng.choice(columns, w.whole(0, columns // 2), replace=False):
            row[at] = ""
    has_headings = w.rng.random() < 0.5
    width, height = (
        w.share(4.5, 5.5) if has_headings else w.share(longest + 2, longest + 3.5),
        w.share(1.6, 2.3),
    )
    pictures = [[cell(w, text, width, height) for text in row] for row in rows]
    if has_headings:
        words = [printed(w, str(word), w.height // 2) for word in w.rng.choice(WORDS, columns)]
        places = [((width - word.width) // 2, (height - word.height) // 2) for word in words]
        pictures.insert(
            0, [placed(word, (width, height), at) for word, at in zip(words, places, strict=True)]
        )
        rows.insert(0, ["?"] * columns)
    line, colour = w.whole(1, 2), "#333" if is_ruled else "white"
    strips = [beside(*(ImageOps.expand(one, line, colour) for one in row)) for row in pictures]
    sheet = tilted(padded(stacked(strips, [0] * len(rows)), w.height), w.rng.uniform(-4, 4))
    return photograph(sheet, w.whole(0, 99), shadow=0.2), rows


SCENES = {
    scene.__name__: scene
    for scene in (
        *(number, point, comma, minus, two_numbers, touching, two_pens, two_sizes),
        *(border, small_in_box, box_touch, ring, boxes_one_empty, comb_field, answer_line),
        *(paper_on_desk, letterbox, tilted_on_ruled_paper, steep),
        *(page, column, grid, small_on_a_large_photo),
        *(date, time, close_point, joined_boxes, label, faint_line, large_beside_small),
        *(other_sign, fraction, sideways),
        *(mouse_digit, mouse_ones, mouse_decimal, large_with_a_speck, slashed_zero),
        *(power, struck_out, slanted_page),
    )
}
TABLES = {
    "table": table,
    "ruled_across": partial(mark_sheet, dividers=False),
    "blank_row": partial(mark_sheet, blank_row=True),
    "blank_row_ruled_across": partial(mark_sheet, dividers=False, blank_row=True),
    "slanted": partial(mark_sheet, slant=True),
    "slanted_ruled_across": partial(mark_sheet, dividers=False, slant=True),
}


def variations(name, examples, count, first_seed=0):
    """Pairs of a picture and what it says."""
    kind = list(SCENES).index(name)
    seeds = range(first_seed, first_seed + count)
    return [SCENES[name](Writer(examples, [kind, seed])) for seed in seeds]

"""The steps from a picture to lines of marks, in order."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.ink import FAINTEST, has_light_ink, remove_paper, to_grey
from mnist_cnn.handwriting.marks import TALL, Mark, importance, together
from mnist_cnn.handwriting.paper import Sheet, find_sheet
from mnist_cnn.handwriting.splitting import split_at_gaps
from mnist_cnn.handwriting.views import View, find_views
from mnist_cnn.pictures import Box, Source, open_picture

# In pixels:
FIRST_LOOK = 200_000  # a larger picture is shrunk to this at first
CLOSEST_LOOK = 8_000_000
WHOLE_PAGE = 1_500_000  # a closer look that would be larger leaves the empty margins out
SHORTEST_SIDE = 80  # a smaller picture is enlarged
TOO_SMALL, WANTED = 24, 34  # digit heights

MOST_ENLARGED = 3
WORTH_ANOTHER_LOOK = 1.2  # times closer
MARGIN, SAME_DIGIT, WIDEST = 4, 0.3, 1.2  # in digit heights
MAX_DIGITS = 3000


@dataclass(eq=False)
class Page:
    views: list[View]
    region: Box  # the part of the user's picture that the views show
    scale: float  # the views' pixels for each of the picture's
    stages: dict[str, np.ndarray] = field(repr=False)  # the picture after each step, for figures
    has_more_pages: bool

    def box(self, view: View, corners: Box) -> Box:
        """From a view's pixels back to the picture's."""
        left, top, right, bottom = self.region
        x, y = view.unturned(corners)
        x, y = (x / self.scale + left).clip(left, right), (y / self.scale + top).clip(top, bottom)
        return round(x.min()), round(y.min()), round(x.max()), round(y.max())


def prepare(source: Source, opened: Image.Image | None = None) -> Page:
    """Look at the whole picture first, and then more closely if the writing is small."""
    picture = opened or open_picture(source)
    width, height = (round(side * picture.info["shrunk"]) for side in picture.size)
    whole = 0, 0, width, height
    scale = min(
        max(1, SHORTEST_SIDE / min(width, height)), MOST_ENLARGED, _scale_for(FIRST_LOOK, whole)
    )
    if (width, height) == (28, 28):
        scale = 1
    elif scale < 1:  # shrinking by a whole number is the quickest
        scale = 1 / picture.info["shrunk"] / math.ceil(1 / scale / picture.info["shrunk"])
    page = _look(picture, whole, scale)

    for _ in range(2):
        if not (closer := _closer_look(page, whole)):
            break
        if closer[1] * picture.info["shrunk"] > WORTH_ANOTHER_LOOK:
            picture = open_picture(source, least=math.ceil(closer[1] * min(width, height)))
        page = _look(picture, *closer)
    if not page.views:
        raise InputError("no ink found")
    if sum(len(line.tall) for line in page.views[0].lines) > MAX_DIGITS:
        raise InputError(f"too much writing: the limit is {MAX_DIGITS:,} digits on a page")
    return page


def one_digit(source: Source) -> np.ndarray:
    """For a picture that is known to hold one digit, so that no network is needed: [28, 28, 1]."""
    view = prepare(source).views[0]
    parts = [digit for line in view.lines for digit in split_at_gaps(line)]
    main = parts[importance(parts).argmax()]
    near = [part for part in parts if _distance(main, part) < SAME_DIGIT * main.height]
    digit = together(near)
    found = sum(part.height > TALL * digit.height and not part.at_edge for part in parts)
    if found > 1 and (near != parts or digit.width > WIDEST * digit.height):
        raise InputError(f"expected one digit, found {found}")
    return view.image(digit)


def load_digit(path: str | Path) -> np.ndarray:
    """A picture of one digit as the lecture's network takes it: 784 numbers from 0 to 1."""
    try:
        return one_digit(path).ravel() / np.float32(255)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def is_chalk(picture: Image.Image) -> bool:
    """Whether the writing is lighter than what it is written on."""
    grey = to_grey(picture.reduce(math.ceil(1 / _scale_for(FIRST_LOOK, (0, 0, *picture.size)))))
    if np.ptp(grey) < FAINTEST:
        return bool(grey.mean() < 0.5)
    return _is_light_on_dark(grey, find_sheet(grey))


def _is_light_on_dark(grey: np.ndarray, sheet: Sheet | None) -> bool:
    step = math.ceil(math.sqrt(grey.size / FIRST_LOOK / 2))
    return not sheet.is_light if sheet else has_light_ink(grey[::step, ::step])


def _look(picture: Image.Image, region: Box, scale: float) -> Page:
    left, top, right, bottom = region
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    box = tuple(
        min(side / picture.info["shrunk"], most)
        for side, most in zip(region, picture.size * 2, strict=True)
    )
    how = Image.Resampling.BICUBIC if scale * picture.info["shrunk"] > 0.6 else Image.Resampling.BOX
    grey = to_grey(picture.resize(size, how, box, reducing_gap=1))  # type: ignore[arg-type]

    sheet = find_sheet(grey)
    if _is_light_on_dark(grey, sheet):
        grey = 1 - grey
    ink = remove_paper(grey, sheet.inside if sheet else None)
    views = find_views(ink, is_one_digit=picture.size == (28, 28))
    stages = {"dark on light": grey, "paper removed": ink}
    return Page(views, region, scale, stages, picture.info["has_more_pages"])


def _closer_look(page: Page, whole: Box) -> tuple[Box, float] | None:
    """The region and the scale at which the digits would be large enough."""
    if whole[2:] == (28, 28):
        return None
    if not page.views:  # perhaps the writing is too fine to have shown
        scale = min(1, _scale_for(WHOLE_PAGE, whole))
        return (whole, scale) if scale > WORTH_ANOTHER_LOOK * page.scale else None
    view = page.views[0]
    if view.height >= TOO_SMALL:
        return None
    scale, region = min(page.scale * WANTED / view.height, MOST_ENLARGED), whole
    if scale > _scale_for(WHOLE_PAGE, whole):
        writing = together([mark for line in view.lines for mark in line.marks])
        margin = max(round(MARGIN * view.height), TOO_SMALL)
        around = writing.left - margin, writing.top - margin
        region = page.box(view, (*around, writing.right + margin, writing.bottom + margin))
    scale = min(scale, _scale_for(CLOSEST_LOOK, region))
    return (region, scale) if scale > WORTH_ANOTHER_LOOK * page.scale else None


def _distance(a: Mark, b: Mark) -> int:
    return max(a.gap(b), a.top - b.bottom, b.top - a.bottom)


def _scale_for(pixels: int, region: Box) -> float:
    return math.sqrt(pixels / max(1, (region[2] - region[0]) * (region[3] - region[1])))

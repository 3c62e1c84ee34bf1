"""Reading handwritten digits: at a glance if that is enough, and otherwise with every step."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.glance import glance
from mnist_cnn.handwriting.prepare import Page, prepare
from mnist_cnn.pictures import Box, Source, open_picture
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Digit
from mnist_cnn.reading.finder import Attempt, Judge, find_digits, first_attempts
from mnist_cnn.reading.pages import read_page
from mnist_cnn.reading.readers import Answer, Reader

Rows = dict[int, np.ndarray]  # probabilities, by the id of their image
PLAINLY_A_DIGIT = 0.98


class Glimpse(NamedTuple):
    picture: Image.Image
    image: np.ndarray
    box: Box


class Survey(NamedTuple):
    page: Page
    attempts: list[Attempt]


@dataclass
class DigitReader(Reader):
    """The finder says where the digits are. If it is another model, this one then reads them."""

    finder: Judge

    def prepare(self, picture: Source) -> Glimpse | Survey:
        opened = open_picture(picture)
        seen = glance(opened)
        return Glimpse(opened, *seen) if seen else _survey(picture, opened)

    def read(self, batch: list[Glimpse | Survey]) -> list[Answer]:
        results: dict[int, Answer] = {}
        surveys = {at: one for at, one in enumerate(batch) if isinstance(one, Survey)}
        glimpses = {at: one for at, one in enumerate(batch) if isinstance(one, Glimpse)}
        images = [glimpse.image for glimpse in glimpses.values()]
        rows, own_rows = _rows(self.finder, images), self._own_rows(images)
        for at, (picture, image, box) in glimpses.items():
            if rows[id(image)].max() > PLAINLY_A_DIGIT:
                digit = self._digit(own_rows, image, rows[id(image)], box)
                results[at] = answers.of_lines([answers.of_parts([digit], box)])
                continue
            try:
                surveys[at] = _survey(picture, picture)
            except InputError as error:
                results[at] = InputError(str(error))
        results.update(zip(surveys, self._read_surveys(list(surveys.values())), strict=True))
        return [results[at] for at in range(len(batch))]

    def _read_surveys(self, surveys: list[Survey]) -> Iterator[Answer]:
        find_digits([survey.attempts for survey in surveys], self.finder)
        chosen = [
            image for survey in surveys for one in survey.attempts for image in one.digit_images()
        ]
        read = partial(self._digit, self._own_rows(chosen))
        for page, attempts in surveys:
            try:
                yield read_page(page, attempts, read)
            except InputError as error:
                yield InputError(str(error))

    def _digit(self, own_rows: Rows, image: np.ndarray, finders_row: np.ndarray, box: Box) -> Digit:
        digit = answers.of_row(
            own_rows.get(id(image), finders_row), self.design.classes, image, box
        )
        return replace(digit, confidence=min(digit.confidence, float(finders_row[int(digit.text)])))

    def _own_rows(self, images: list[np.ndarray]) -> Rows:
        return {} if self.finder == self.probabilities else _rows(self.probabilities, images)

    def _pixels_held(self, prepared: Glimpse | Survey) -> int:
        if isinstance(prepared, Glimpse):
            return prepared.picture.width * prepared.picture.height
        return sum(view.ink.size for view in prepared.page.views)


def _survey(source: Source, opened: Image.Image) -> Survey:
    page = replace(prepare(source, opened), stages={})
    return Survey(page, first_attempts(page))


def _rows(judge: Judge, images: list[np.ndarray]) -> Rows:
    return dict(zip(map(id, images), judge(np.array(images)), strict=True)) if images else {}

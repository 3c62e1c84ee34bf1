"""From pictures to answers, in batches. There is a reader for photos, and one for handwriting."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from mnist_cnn.data.dataset import DIGITS, MNIST_SHAPE
from mnist_cnn.errors import InputError
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.running import Finder
from mnist_cnn.finder.search import first_view, search
from mnist_cnn.finder.views import Picture, View
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.pictures import Source, resized
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Digit, Line, Prediction
from mnist_cnn.reading.characters import was_taught
from mnist_cnn.reading.pages import NothingFound, Page
from mnist_cnn.storage.record import Record

Answer = Prediction | InputError
BATCH_PICTURES, BATCH_PIXELS = 64, 4_000_000  # a batch ends at whichever comes first
MOST_STROKES = 12  # a drawing with more characters than this is not one taught shape


@dataclass
class PictureReader:
    record: Record
    probabilities: Callable[[np.ndarray], np.ndarray]  # the model's, for a batch of images

    def prepare(self, source: Source) -> tuple[Any, int]:
        """The part of the work that needs no network, and how many pixels that holds on to."""
        raise NotImplementedError

    def read(self, batch: list[Any]) -> list[Answer]:
        raise NotImplementedError

    def read_many(self, sources: Iterable[Source]) -> Iterator[Answer]:
        """A second thread prepares the next batch while the networks read this one."""
        waiting = iter(sources)
        with ThreadPoolExecutor(max_workers=1) as helper:
            coming = helper.submit(self._prepare_batch, waiting)
            while batch := coming.result():
                coming = helper.submit(self._prepare_batch, waiting)
                good = [one for one in batch if not isinstance(one, InputError)]
                results = iter(self.read(good) if good else [])
                for one in batch:
                    yield one if isinstance(one, InputError) else next(results)

    def _prepare_batch(self, sources: Iterator[Source]) -> list[Any]:
        batch, held = [], 0
        for source in sources:
            try:
                prepared, pixels = self.prepare(source)
            except InputError as error:
                prepared, pixels = InputError(str(error)), 0  # a traceback would hold the picture
            batch.append(prepared)
            held += pixels
            if len(batch) == BATCH_PICTURES or held > BATCH_PIXELS:
                break
        return batch

    def _whole(self, row: np.ndarray, image: np.ndarray, width: int, height: int) -> Digit:
        box = 0, 0, width, height
        return answers.of_probabilities(row, self.record.design.classes, image, box)


class PhotoReader(PictureReader):
    """The whole picture, only resized."""

    def prepare(self, source: Source) -> tuple[Any, int]:
        image, opened = resized(source, self.record.design.shape)
        size = [round(side * opened.info["shrunk"]) for side in opened.size]
        return (image, size, opened.info["has_more_pages"]), 0

    def read(self, batch: list[Any]) -> list[Answer]:
        rows = self.probabilities(np.array([image for image, _, _ in batch]))
        return [
            answers.of_one(self._whole(row, image, *size)).with_more_pages(has_more_pages)
            for row, (image, size, has_more_pages) in zip(rows, batch, strict=True)
        ]


class HandwritingReader(PictureReader):
    """The finder cuts the characters out, and the model reads them."""

    def prepare(self, source: Source) -> tuple[Any, int]:
        picture = Picture(source)
        return (picture, first_view(picture)), picture.image.width * picture.image.height

    def read(self, batch: list[tuple[Picture, View]]) -> list[Answer]:
        first_maps = included_finder().run([view.grey for _, view in batch])
        pages = [self._page(*one, maps) for one, maps in zip(batch, first_maps, strict=True)]
        images = [page.images if isinstance(page, Page) else [] for page in pages]
        everything = np.array([image for own in images for image in own])
        rows = self.probabilities(everything) if len(everything) else everything
        each_pages_rows = np.split(rows, np.cumsum([len(own) for own in images])[:-1])

        results: list[Answer] = []
        for (picture, _), page, own_rows in zip(batch, pages, each_pages_rows, strict=True):
            answer = page.read(own_rows) if isinstance(page, Page) else page
            answer = self._as_one_character(picture, answer) or answer
            if isinstance(answer, Prediction):
                answer = answer.with_more_pages(picture.has_more_pages)
            results.append(answer)
        return results

    def read_table(self, source: Source) -> list[list[Line | None]]:
        (picture, view), _ = self.prepare(source)
        page = self._page(picture, view, included_finder().run([view.grey])[0])
        if isinstance(page, InputError):
            raise page
        if picture.has_more_pages:
            page.doubt = answers.MORE_PAGES
        images = np.array(page.images)
        return page.read_table(self.probabilities(images) if len(images) else images)

    def _page(self, picture: Picture, view: View, maps: Maps) -> Page | InputError:
        try:
            findings = search(included_finder(), picture, view, maps)
            return Page(findings, self.record, (picture.width, picture.height))
        except InputError as error:
            return type(error)(str(error))

    def _as_one_character(self, picture: Picture, answer: Answer) -> Prediction | None:
        """The finder may take a shape that it has never seen for several characters, or none."""
        digits = answer.digits if isinstance(answer, Prediction) else []
        is_one = isinstance(answer, Prediction) and [answer.text] == [one.text for one in digits]
        must_be_one = not is_one and (picture.height, picture.width) == MNIST_SHAPE[:2]
        is_a_shape = isinstance(answer, NothingFound) and (
            picture.is_plain or self.record.design.classes != DIGITS
        )
        may_be_taught = self.record.taught and len(digits) <= MOST_STROKES
        if may_be_taught and isinstance(answer, Prediction):
            may_be_taught = not (is_one and answer.sure)
        if not (must_be_one or is_a_shape or may_be_taught):
            return None
        try:
            image = one_character(picture.image)
        except InputError:
            return None
        digit = self._whole(
            self.probabilities(image[None])[0], image, picture.width, picture.height
        )
        if was_taught(digit, self.record):
            return answers.of_one(digit)
        return answers.of_one(digit, answers.NOT_A_DIGIT) if must_be_one or is_a_shape else None


@cache
def included_finder() -> Finder:
    return Finder()

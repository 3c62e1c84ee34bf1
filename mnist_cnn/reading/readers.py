"""From pictures to answers, in batches. There is a reader for each kind of model."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.marks import together
from mnist_cnn.handwriting.prepare import prepare
from mnist_cnn.handwriting.splitting import split_at_gaps
from mnist_cnn.networks.design import Design
from mnist_cnn.pictures import Box, Source, resized
from mnist_cnn.reading import answers
from mnist_cnn.reading.answers import Prediction
from mnist_cnn.reading.finder import Judge

Answer = Prediction | InputError
Cutouts = list[tuple[Box, list[tuple[np.ndarray, Box]]]]  # lines, each with its images
BATCH_PICTURES, BATCH_PIXELS = 64, 4_000_000  # a batch ends at whichever comes first


@dataclass
class Reader:
    """Shows the network some cut-outs from each picture."""

    design: Design
    probabilities: Judge

    def prepare(self, picture: Source) -> Any:
        """The part of the work that needs no network."""
        raise NotImplementedError

    def read(self, batch: list[Any]) -> list[Answer]:
        images = [image for lines, _ in batch for _, cutouts in lines for image, _ in cutouts]
        rows = iter(self.probabilities(np.array(images)))
        results: list[Answer] = []
        for lines, doubt in batch:
            found = []
            for box, cutouts in lines:
                parts = [answers.of_row(next(rows), self.design.classes, *c) for c in cutouts]
                found.append(answers.of_parts([*parts], box).doubted(doubt))
            results.append(answers.of_lines(found))
        return results

    def read_many(self, pictures: Iterable[Source]) -> Iterator[Answer]:
        """A second thread prepares the next batch while the network reads this one."""
        waiting = iter(pictures)
        with ThreadPoolExecutor(max_workers=1) as helper:
            coming = helper.submit(self._prepare_batch, waiting)
            while batch := coming.result():
                coming = helper.submit(self._prepare_batch, waiting)
                good = [one for one in batch if not isinstance(one, InputError)]
                results = iter(self.read(good) if good else [])
                for one in batch:
                    yield one if isinstance(one, InputError) else next(results)

    def _prepare_batch(self, pictures: Iterator[Source]) -> list[Any]:
        batch, pixels = [], 0
        for picture in pictures:
            try:
                batch.append(self.prepare(picture))
                pixels += self._pixels_held(batch[-1])
            except InputError as error:
                batch.append(InputError(str(error)))  # its traceback would hold the whole picture
            if len(batch) == BATCH_PICTURES or pixels > BATCH_PIXELS:
                break
        return batch

    def _pixels_held(self, prepared: Any) -> int:
        return 0


class PhotoReader(Reader):
    """The whole picture, only resized."""

    def prepare(self, picture: Source) -> tuple[Cutouts, str]:
        image, opened = resized(picture, self.design.shape)
        width, height = (round(side * opened.info["shrunk"]) for side in opened.size)
        box, doubt = (0, 0, width, height), answers.MORE_PAGES * opened.info["has_more_pages"]
        return [(box, [(image, box)])], doubt


class GapReader(Reader):
    """Handwritten characters, told apart by their gaps alone."""

    def prepare(self, picture: Source) -> tuple[Cutouts, str]:
        page = prepare(picture)
        view, lines = page.views[0], []
        for line in view.lines:
            marks = split_at_gaps(line)
            cutouts = [(view.image(mark), page.box(view, mark.box)) for mark in marks]
            lines.append((page.box(view, together(marks).box), cutouts))
        return lines, answers.MORE_PAGES * page.has_more_pages

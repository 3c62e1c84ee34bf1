"""One graph and one session, many predictions."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from mnist_cnn.by_hand import softmax
from mnist_cnn.data.dataset import prefetched
from mnist_cnn.errors import InputError
from mnist_cnn.finder.search import Search
from mnist_cnn.finder.views import Picture
from mnist_cnn.pictures import Source, resized
from mnist_cnn.reading.answers import MORE_PAGES, Answer, alone, most_likely
from mnist_cnn.reading.handwriting import Result, read_handwriting
from mnist_cnn.reading.pages import Page
from mnist_cnn.storage.finding import PRETRAINED, Checkpoint, choose_checkpoint
from mnist_cnn.storage.loading import load

BATCH_PICTURES, BATCH_PIXELS = 64, 4_000_000  # a batch ends at whichever comes first


class Predictor:
    """Loads a model once: the named one, or else your own in checkpoints/, or the shipped one."""

    def __init__(self, checkpoint: str | Path | Checkpoint | None = None) -> None:
        if not isinstance(checkpoint, Checkpoint):
            checkpoint = choose_checkpoint(checkpoint, Path("checkpoints"))
        self.checkpoint, self.record, self.model, weights = load(checkpoint)
        self.design, self.session = self.record.design, self.model.open_session(weights)
        self.model.graph.finalize()

    def predict(self, picture: Source) -> Answer:
        """Read a file, a Pillow image or an array. Raises InputError if that cannot be done."""
        (result,) = self._read([self._open(picture)])
        if isinstance(result, InputError):
            raise result
        return result

    def predict_many(self, pictures: Iterable[Source]) -> Iterator[Result]:
        """An answer or an error for each picture. Batches make it several times faster."""
        for batch in prefetched(self._batches(pictures)):
            results = iter(self._read([one for one in batch if not isinstance(one, InputError)]))
            yield from (one if isinstance(one, InputError) else next(results) for one in batch)

    def read_table(self, picture: Source) -> list[list[Answer | None]]:
        """A row for each row of writing, and in it an answer, or None, for each column."""
        if not self.design.digits:
            raise InputError("a table needs a model of handwriting, and this one is of photos")
        page = Page(Search(opened := Picture(picture)), self.record)
        page.doubt = MORE_PAGES if opened.image.info["has_more_pages"] else page.doubt
        return page.read_table(self.probabilities(page.images))

    def probabilities(self, images: np.ndarray | list[np.ndarray]) -> np.ndarray:
        """[n, classes], for prepared images of shape [n, height, width, channels]."""
        if not len(images):
            return np.zeros((0, len(self.design.classes)))
        scores = self.model.scores(self.session, np.asarray(images)) / self.record.temperature
        if not np.isfinite(scores).all():
            raise InputError(f"{self.checkpoint.prefix}: its weights hold NaN; train it again")
        return softmax(scores.astype(float))

    def feature_maps(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Every layer's output for one prepared image."""
        layers = {layer.name: layer.output for layer in self.model.layers}
        outputs = self.model.run(self.session, layers, image[None])
        return {name: output[0] for name, output in outputs.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return self.session.run(self.model.variables)

    def occlusion_map(self, image: np.ndarray) -> np.ndarray:
        """Which pixels mattered: hide a small square, and see how the answer's lead shrinks."""
        height, width = image.shape[:2]
        step = max(1, max(height, width) // 14)
        corners = product(range(-step, height, step), range(-step, width, step))
        squares = [np.s_[max(y, 0) : y + 2 * step, max(x, 0) : x + 2 * step] for y, x in corners]
        cover = np.asarray(0 if self.design.digits else image.mean(axis=(0, 1)), image.dtype)
        squares = [square for square in squares if (image[square] != cover).any()]
        covered = np.repeat(image[None], len(squares) + 1, axis=0)  # the last one stays whole
        for picture, square in zip(covered, squares, strict=False):
            picture[square] = cover

        scores = self.model.scores(self.session, covered)
        answer = scores[-1].argmax()
        leads = scores[:, answer] - np.delete(scores, answer, axis=1).max(axis=1)
        result = np.zeros((height, width))  # above 0 where the picture speaks for the answer
        for lead, square in zip(leads, squares, strict=False):
            result[square] += leads[-1] - lead
        return result

    def _open(self, source: Source) -> Any:
        """The part of the work that needs no network."""
        return Picture(source) if self.design.digits else resized(source, self.design.shape)

    def _batches(self, sources: Iterable[Source]) -> Iterator[list[Any]]:
        batch: list[Any] = []
        for source in sources:
            try:
                batch.append(self._open(source))
            except InputError as error:
                batch.append(InputError(str(error)))  # its traceback would hold on to the picture
            pixels = sum(one.pixels for one in batch if isinstance(one, Picture))
            if len(batch) == BATCH_PICTURES or pixels > BATCH_PIXELS:
                yield batch
                batch = []
        yield batch

    def _read(self, batch: list[Any]) -> list[Result]:
        if batch and self.design.digits:
            return read_handwriting(batch, self.record, self.probabilities)
        results: list[Result] = []
        probabilities = self.probabilities([image for image, _ in batch])
        for own, (image, info) in zip(probabilities, batch, strict=True):
            width, height = info["full_size"]
            whole = most_likely(own, self.design.classes, image, (0, 0, width, height))
            results.append(alone(whole, MORE_PAGES if info["has_more_pages"] else ""))
        return results


@cache
def shipped() -> Predictor:
    return Predictor(PRETRAINED)


def predict(picture: Source, checkpoint: str | Path | None = None) -> Answer:
    """Read one picture. For several, make a Predictor, which loads the model only once."""
    return Predictor(checkpoint).predict(picture)

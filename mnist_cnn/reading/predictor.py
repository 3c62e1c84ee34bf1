"""One graph and one session, many predictions."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.by_hand import softmax
from mnist_cnn.data.dataset import prefetched
from mnist_cnn.errors import InputError
from mnist_cnn.finder.search import Findings, search, search_many
from mnist_cnn.finder.views import batches_of_pictures, load_picture
from mnist_cnn.pictures import Source, resized
from mnist_cnn.reading.answers import MORE_PAGES, STRANGE, Answer, alone, most_likely
from mnist_cnn.reading.characters import images_of, read_characters
from mnist_cnn.reading.handwriting import Result, read_handwriting
from mnist_cnn.reading.pages import lay_out
from mnist_cnn.reading.tables import Table, read_table
from mnist_cnn.storage.finding import PRETRAINED, Checkpoint, choose_checkpoint
from mnist_cnn.storage.known_photos import likeness
from mnist_cnn.storage.loading import load

PHOTOS_AT_A_TIME = 32


class Predictor:
    """Loads a model once: the named one, or else your own in checkpoints/, or the shipped one."""

    def __init__(self, checkpoint: str | Path | Checkpoint | None = None) -> None:
        if not isinstance(checkpoint, Checkpoint):
            checkpoint = choose_checkpoint(checkpoint, Path("checkpoints"))
        self.checkpoint, self.record, self.model, weights, self.known = load(checkpoint)
        if self.known:
            with self.model.graph.as_default():  # one tensor, so that one run gives both
                closest = likeness(self.model.features, self.known)
                self._scores_and_likeness = tf.concat([self.model.logits, closest[:, None]], 1)
        self.design, self.session = self.record.design, self.model.open_session(weights)
        self.model.graph.finalize()

    def predict(self, picture: Source) -> Answer:
        """Read a file, a Pillow image or an array. Raises InputError if that cannot be done."""
        batch = next(self._batches([picture]))
        return _answer_in(self._read(batch))

    def predict_many(self, pictures: Iterable[Source]) -> Iterator[Result]:
        """An answer or an error for each picture. Batches make it several times faster."""
        for batch in prefetched(self._batches(pictures)):
            yield from self._read(batch)

    def read_table(self, picture: Source) -> Table:
        """A row for each row of writing, and in it an answer, or None, for each column."""
        if not self.design.digits:
            raise InputError("a table needs a model of handwriting, and this one is of photos")
        found = search(load_picture(picture))
        page = lay_out(found, self.design.classes)
        images = images_of(page)
        readings = read_characters(page, images, self.probabilities(images), self.record)
        doubt = MORE_PAGES if found.picture.image.info["has_more_pages"] else ""
        return read_table(page, readings, doubt)

    def read_findings(self, found: Findings) -> Answer:
        """The same as `predict`, for a picture that has been searched already."""
        return _answer_in(read_handwriting([found], self.record, self.probabilities))

    def probabilities(self, images: np.ndarray | list[np.ndarray]) -> np.ndarray:
        """[n, classes], for prepared images of shape [n, height, width, channels]."""
        if not len(images):
            return np.zeros((0, len(self.design.classes)))
        return self._calibrated(self.model.scores(self.session, np.asarray(images)))

    def feature_maps(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Every layer's output for one prepared image."""
        layers = {layer.name: layer.output for layer in self.model.layers}
        outputs = self.model.run(self.session, layers, image[None])
        return {name: output[0] for name, output in outputs.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return self.session.run(self.model.variables)

    def _calibrated(self, scores: np.ndarray) -> np.ndarray:
        if not np.isfinite(scores).all():
            raise InputError(f"{self.checkpoint.prefix}: its weights hold NaN; train it again")
        return softmax(scores.astype(float) / self.record.temperature)

    def _batches(self, sources: Iterable[Source]) -> Iterator[list[Any]]:
        """The part of the work that needs no network: opening the pictures."""
        if self.design.digits:
            yield from batches_of_pictures(sources)
            return
        photos = map(self._open_photo, sources)
        while batch := list(islice(photos, PHOTOS_AT_A_TIME)):
            yield batch

    def _open_photo(self, source: Source) -> tuple[np.ndarray, dict] | InputError:
        try:
            return resized(source, self.design.shape)
        except InputError as error:
            return InputError(str(error))  # its traceback would hold on to the picture

    def _read(self, batch: list[Any]) -> list[Result]:
        if self.design.digits:
            return read_handwriting(search_many(batch), self.record, self.probabilities)
        photos = [item for item in batch if not isinstance(item, InputError)]
        answers = iter(self._read_photos(photos) if photos else [])
        return [item if isinstance(item, InputError) else next(answers) for item in batch]

    def _read_photos(self, photos: list[tuple[np.ndarray, dict]]) -> list[Answer]:
        images = np.array([image for image, _ in photos])
        if self.known:
            both = self.model.compute(self.session, self._scores_and_likeness, images)
            probabilities = self._calibrated(both[:, :-1])
            are_strange = both[:, -1] < self.known.limit
        else:  # an older model, which remembers no photos
            probabilities, are_strange = self.probabilities(images), np.zeros(len(images), bool)

        answers = []
        for (image, info), row, is_strange in zip(photos, probabilities, are_strange, strict=True):
            width, height = info["full_size"]
            whole = most_likely(row, self.design.classes, image, (0, 0, width, height))
            answer = alone(whole, STRANGE if is_strange else "")
            answers.append(answer.doubted(MORE_PAGES) if info["has_more_pages"] else answer)
        return answers


def _answer_in(results: list[Result]) -> Answer:
    (result,) = results
    if isinstance(result, InputError):
        raise result
    return result


@cache
def shipped() -> Predictor:
    return Predictor(PRETRAINED)


def predict(picture: Source, checkpoint: str | Path | None = None) -> Answer:
    """Read one picture. For several, make a Predictor, which loads the model only once."""
    return Predictor(checkpoint).predict(picture)

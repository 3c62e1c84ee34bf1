"""One graph and one session, many predictions."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

from mnist_cnn.by_hand import softmax
from mnist_cnn.errors import InputError
from mnist_cnn.pictures import Source
from mnist_cnn.reading.answers import Line, Prediction
from mnist_cnn.reading.readers import HandwritingReader, PhotoReader, PictureReader
from mnist_cnn.storage.finding import PRETRAINED, Checkpoint, choose_checkpoint
from mnist_cnn.storage.loading import load


class Predictor:
    """Loads a model once: the named one, or else your own in checkpoints/, or the shipped one."""

    def __init__(self, checkpoint: str | Path | Checkpoint | None = None) -> None:
        if not isinstance(checkpoint, Checkpoint):
            checkpoint = choose_checkpoint(checkpoint, Path("checkpoints"))
        loaded = load(checkpoint)
        self.checkpoint, self.design = loaded.checkpoint, loaded.checkpoint.record.design
        self.model, self.session = loaded.model, loaded.open_session()
        reader: type[PictureReader] = HandwritingReader if self.design.digits else PhotoReader
        self._reader = reader(self.checkpoint.record, self.probabilities)

    def predict(self, picture: Source) -> Prediction:
        """Read a file, a Pillow image or an array. Raises InputError if that cannot be done."""
        prepared, _ = self._reader.prepare(picture)
        (answer,) = self._reader.read([prepared])
        if isinstance(answer, InputError):
            raise answer
        return answer

    def predict_many(self, pictures: Iterable[Source]) -> Iterator[Prediction | InputError]:
        """An answer or an error for each picture. Batches make it several times faster."""
        return self._reader.read_many(pictures)

    def read_table(self, picture: Source) -> list[list[Line | None]]:
        """A row for each row of writing, and in it an answer, or None, for each column."""
        if not isinstance(self._reader, HandwritingReader):
            raise InputError("a table needs a model of handwriting, and this one is of photos")
        return self._reader.read_table(picture)

    def probabilities(self, images: np.ndarray) -> np.ndarray:
        """[n, classes], for prepared images of shape [n, height, width, channels]."""
        scores = self.model.scores(self.session, images) / self.checkpoint.record.temperature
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


@cache
def shipped() -> Predictor:
    return Predictor(PRETRAINED)


def predict(picture: Source, checkpoint: str | Path | None = None) -> Prediction:
    """Read one picture. For several, make a Predictor, which loads the model only once."""
    return Predictor(checkpoint).predict(picture)

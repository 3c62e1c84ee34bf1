"""One graph and one session, many predictions."""

import math
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.prepare import Prepared, prepare
from mnist_cnn.pictures import Source, open_picture, resize
from mnist_cnn.reading.answers import SURE, Digit, Prediction
from mnist_cnn.storage.finding import Checkpoint, choose_checkpoint
from mnist_cnn.storage.loading import load

BATCH = 64  # pictures


class Predictor:
    """Loads a model once: the named one, or else your own in checkpoints/, or the shipped one."""

    def __init__(self, checkpoint: str | Path | Checkpoint | None = None) -> None:
        if not isinstance(checkpoint, Checkpoint):
            checkpoint = choose_checkpoint(checkpoint, Path("checkpoints"))
        loaded = load(checkpoint)
        self.checkpoint, self.design = loaded.checkpoint, loaded.checkpoint.record.design
        self.model, self.session = loaded.model, loaded.open_session()

    def predict(self, picture: Source) -> Prediction:
        """Read a file, a Pillow image or an array. Raises InputError if that cannot be done."""
        prepared = self.prepare(picture)
        return self._answer(prepared, self.probabilities(np.array(prepared.images)))

    def predict_many(self, pictures: Iterable[Source]) -> Iterator[Prediction | InputError]:
        """An answer or an error for each picture. Batches make it several times faster."""
        for batch in self._prepare_batches(iter(pictures)):
            images = [image for one in batch if isinstance(one, Prepared) for image in one.images]
            rows = iter(self.probabilities(np.array(images)) if images else [])
            for one in batch:
                yield self._answer(one, rows) if isinstance(one, Prepared) else one

    def prepare(self, source: Source) -> Prepared:
        picture = open_picture(source)
        if self.design.digits:
            prepared = prepare(picture)
        else:
            prepared = Prepared(
                [resize(picture, self.design.shape)], [(0, 0, *picture.size)], True, {}
            )
        scale = picture.info["shrunk"]
        boxes = (np.array(prepared.boxes) * scale).round().astype(int).tolist()
        return replace(prepared, boxes=[tuple(box) for box in boxes])

    def probabilities(self, images: np.ndarray) -> np.ndarray:
        """[n, classes], for prepared images of shape [n, height, width, channels]."""
        scores = self.model.scores(self.session, images) / self.checkpoint.record.temperature
        if not np.isfinite(scores).all():
            raise InputError(f"{self.checkpoint.prefix}: its weights hold NaN; train it again")
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
        return odds / odds.sum(axis=1, keepdims=True)

    def feature_maps(self, image: np.ndarray) -> dict[str, np.ndarray]:
        """Every layer's output for one prepared image."""
        layers = {layer.name: layer.output for layer in self.model.layers}
        outputs = self.model.run(self.session, layers, image[None])
        return {name: output[0] for name, output in outputs.items()}

    def weights(self) -> dict[str, np.ndarray]:
        return self.session.run(self.model.variables)

    def _prepare_batches(self, pictures: Iterator[Source]) -> Iterator[list[Prepared | InputError]]:
        """A second thread prepares the next batch while the network reads this one."""
        with ThreadPoolExecutor(max_workers=1) as helper:
            coming = helper.map(self._try_prepare, islice(pictures, BATCH))
            while batch := list(coming):
                coming = helper.map(self._try_prepare, islice(pictures, BATCH))
                yield batch

    def _try_prepare(self, picture: Source) -> Prepared | InputError:
        try:
            return replace(self.prepare(picture), stages={})
        except InputError as error:
            return InputError(str(error))  # without the traceback, which holds the whole picture

    def _answer(self, prepared: Prepared, rows: Iterable[np.ndarray]) -> Prediction:
        names, digits = self.design.classes, []
        for image, box, row in zip(prepared.images, prepared.boxes, rows, strict=False):
            best, second = np.argsort(-row, kind="stable")[:2]
            digits.append(Digit(names[best], float(row[best]), names[second], box, row, image))
        confidence = math.prod(digit.confidence for digit in digits)
        weakest = min(digits, key=lambda digit: digit.confidence)
        return Prediction(
            text="".join(digit.text for digit in digits),
            confidence=confidence,
            sure=prepared.plausible and confidence >= SURE,
            runner_up="".join(d.runner_up if d is weakest else d.text for d in digits),
            plausible=prepared.plausible,
            digits=digits,
        )


def predict(picture: Source, checkpoint: str | Path | None = None) -> Prediction:
    """Read one picture. For several, make a Predictor, which loads the model only once."""
    return Predictor(checkpoint).predict(picture)

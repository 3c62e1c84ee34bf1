"""All that the pad's server remembers: the model in use, a scratch copy, and a run."""

import threading
import uuid
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.handwriting.prepare import one_digit
from mnist_cnn.pad.examples import Examples
from mnist_cnn.pad.inside import look_inside
from mnist_cnn.pad.learning import Command, Learning
from mnist_cnn.pad.scratch import Scratch
from mnist_cnn.pictures import open_picture
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.settings import NETWORKS, Choices, checked
from mnist_cnn.storage.finding import PRETRAINED, Checkpoint

LIMITS = {"steps": 20_000, "batch_size": 500, "learning_rate": 10}
DIGITS_WATCHED = 8
PHOTO_KEPT = 512, 512  # pixels


class Classroom:
    """Hold `lock` while using it. One request at a time also spares memory."""

    def __init__(self, predictor: Predictor, root: Path, command: Command) -> None:
        self.root, self.command, self.lock = root, command, threading.RLock()
        self.learning: Learning | None = None
        self.drawing: np.ndarray | None = None  # the digits that were read last
        self._first = predictor.checkpoint.named
        self._use(predictor)

    def models(self) -> dict[str, Path]:
        files = [file for depth in ("", "*/", "*/*/") for file in self.root.glob(f"{depth}*.index")]
        folders = sorted({file.parent for file in files if file.parent.name != "finished"})
        saved = [folder for folder in folders if not folder.name.startswith(".")]
        places = {self._first.resolve(): self._first} | {f.resolve(): f for f in saved}
        places.pop(PRETRAINED.resolve(), None)
        return {"shipped": PRETRAINED} | {
            without_home(p) if p.is_absolute() else p.as_posix(): p for p in places.values()
        }

    def choose(self, name: str) -> None:
        if name not in (models := self.models()):
            raise InputError("choose a model from the list")
        self._use(Predictor(models[name]))

    def describe(self) -> dict[str, Any]:
        models, place = self.models(), self.predictor.checkpoint.named.resolve()
        return {
            "version": self.version,
            "name": str(self.predictor.checkpoint),
            "classes": self.predictor.design.classes,
            "models": list(models),
            "chosen": next((name for name, path in models.items() if path.resolve() == place), ""),
        }

    def answer(self, picture: bytes, inside: int | None) -> dict[str, Any]:
        """`inside` is the number of the digit whose feature maps the page wants."""
        result = self.predictor.predict(picture)
        answer = result.as_json()
        if inside is not None:
            index = inside % len(result.digits)
            answer["inside"] = {"index": index, **look_inside(self.predictor, result.digits[index])}
            self.drawing = np.array([digit.image for digit in result.digits[:DIGITS_WATCHED]])
        return answer

    def digit_in(self, picture: bytes, index: int) -> np.ndarray:
        digits = self.predictor.predict(picture).digits
        return digits[index % len(digits)].image

    @property
    def scratch(self) -> Scratch:
        self._scratch: Scratch | None = self._scratch or Scratch(self.predictor)
        return self._scratch

    def learn(self, choices: Choices, paused: bool) -> None:
        if not set(choices) <= {"model", "recipe", *LIMITS} or choices.get("model") not in NETWORKS:
            raise InputError("the pad trains only the listed networks, with the listed settings")
        choices = checked(choices)
        for name, most in LIMITS.items():
            if choices.get(name, 0) > most:
                raise InputError(f"on the pad, `{name}` is at most {most:,}")
        self._start(choices, paused=paused)

    def keep(self, label: str, picture: bytes, index: int | None) -> None:
        """Save a correction: one digit of the drawing or, without an index, all of it as one."""
        if not self.predictor.design.digits:
            kept = open_picture(picture)
            kept.thumbnail(PHOTO_KEPT)
        else:
            image = one_digit(picture) if index is None else self.digit_in(picture, index)
            kept = Image.fromarray(255 - image[..., 0])
        self.examples.add(label, kept)

    def teach(self) -> None:
        """A model that was taught here starts again from its parent, so removed examples go."""
        if not self.examples.files():
            raise InputError("save some examples first")
        checkpoint = self.predictor.checkpoint
        record, parent = checkpoint.record, str(checkpoint.named)
        if checkpoint.prefix.parent == PRETRAINED:
            parent = "shipped"
        elif record.parent and record.own_data[-1:] == [without_home(self.examples.folder)]:
            is_there = (
                record.parent == "shipped" or Path(f"{record.parent}.index").expanduser().exists()
            )
            parent = record.parent if is_there else parent
        self._start(
            {"start_from": parent, "data": str(self.examples.folder)}, on_finish=self._switch
        )

    def close(self) -> None:
        if self.learning:
            self.learning.close()

    def _start(self, choices: Choices, **how: Any) -> None:
        if self.learning and not self.learning.is_over:
            raise InputError("one training runs at a time; stop the other first")
        self.learning = Learning(choices, self.root, self.command, **how)

    def _switch(self, checkpoint: Checkpoint) -> None:
        with self.lock:
            self._use(Predictor(checkpoint))

    def _use(self, predictor: Predictor) -> None:
        self.predictor, self.version, self._scratch = predictor, uuid.uuid4().hex, None
        self.examples = Examples(self.root.parent, predictor.design)

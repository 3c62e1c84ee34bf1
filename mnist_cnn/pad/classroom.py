"""All that the pad's server remembers: the model in use, a scratch copy of it, and a run."""

import hashlib
import threading
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.pad.corrections import Corrections
from mnist_cnn.pad.form import choices_from, recipe_defaults
from mnist_cnn.pad.inside import look_inside
from mnist_cnn.pad.learning import Learning
from mnist_cnn.pad.model_in_use import ModelInUse
from mnist_cnn.pad.scratch import Scratch
from mnist_cnn.pictures import open_picture
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.settings import Choices
from mnist_cnn.storage.finding import PRETRAINED, SHIPPED, Checkpoint, find_parent
from mnist_cnn.storage.saving import after_the_last
from mnist_cnn.training.report import Command, is_much_worse

DIGITS_WATCHED = 8
DRAWINGS_KEPT = 200
PHOTO_KEPT = 512, 512  # pixels


class Classroom:
    """Hold `lock` while using it. One request at a time also spares memory."""

    def __init__(self, predictor: Predictor, root: Path, command: Command) -> None:
        self.root, self.command, self.lock = root, command, threading.RLock()
        self.model = ModelInUse(predictor, root)
        self.corrections = Corrections(root.parent)
        self.learning: Learning | None = None
        self._scratch: Scratch | None = None
        self._drawings: dict[str, np.ndarray] = {}  # each tab knows the key of its own

    def describe(self) -> dict[str, Any]:
        predictor = self.model.predictor
        return {
            "version": self.model.version,
            "name": str(predictor.checkpoint),
            "classes": predictor.design.classes,
            "models": list(self.model.choices()),
            "chosen": self.model.name_of(predictor.checkpoint.named),
            "recipes": recipe_defaults(),
        }

    def state(self, drawing: str) -> dict[str, Any]:
        with self.lock:
            version, in_use = self.model.version, self.model.predictor.checkpoint
        learning = self.learning
        run = learning.status(self._drawings.get(drawing), in_use) if learning else None
        return {"version": version, "notice": self.model.notice, "run": run}

    def answer(self, picture: bytes, inside: int | None) -> dict[str, Any]:
        """`inside` is the number of the digit whose feature maps the page wants."""
        predictor = self.model.predictor
        result = predictor.predict(picture)
        answer = result.as_json()
        if inside is not None and result.digits:
            index = inside % len(result.digits)
            answer["inside"] = {"index": index, **look_inside(predictor, result.digits[index])}
            images = np.array([digit.image for digit in result.digits[:DIGITS_WATCHED]])
            answer["drawing"] = key = hashlib.sha256(images.tobytes()).hexdigest()[:16]
            self._drawings = dict(list(self._drawings.items())[-DRAWINGS_KEPT:]) | {key: images}
        return answer

    def digit_in(self, picture: bytes, index: int) -> np.ndarray:
        if not (digits := self.model.predictor.predict(picture).digits):
            raise InputError("no digits found")
        return digits[index % len(digits)].image

    @property
    def scratch(self) -> Scratch:
        predictor = self.model.predictor
        if not self._scratch or self._scratch.copy_of is not predictor:
            self._scratch = Scratch(predictor)
        return self._scratch

    def learn(self, form: dict[str, str], paused: bool) -> None:
        choices = choices_from(form)
        self._start(choices, choices["model"], paused=paused)

    def control(self, action: str) -> None:
        run = self.learning
        if run and not run.is_over:
            run.control(action)
        elif run and action == "forget":
            self.learning = None
        elif run and action == "use" and run.result:
            self.model.use(run.result)
        elif run and action in ("resume", "step") and run.phase == "stopped":
            self.learning = run.resumed(paused=action == "step")

    def to_keep(self, picture: bytes, index: int | None) -> Image.Image:
        """A correction as it will be stored: all of the drawing or, with an index, one digit."""
        if self.model.predictor.design.digits:
            image = one_character(picture) if index is None else self.digit_in(picture, index)
            return Image.fromarray(255 - image[..., 0])
        kept = open_picture(picture)
        kept.thumbnail(PHOTO_KEPT)
        return kept

    def teach(self) -> str:
        """A model that was taught here starts again from its parent, so removed examples go.

        Returns what to tell the student, if no training is needed.
        """
        start, design = self.model.predictor.checkpoint, self.model.predictor.design
        folder = self.corrections.folder(design)
        was_taught = without_home(folder) in start.record.own_data
        parent = find_parent(start.record) if was_taught else None
        if not self.corrections.files(design):
            if not parent:
                raise InputError("save some examples first")
            self.model.use(parent)
            return "No examples are left, so the pad is back on the model from before the teaching."
        start = parent or start
        name = SHIPPED if start.prefix.parent == PRETRAINED else str(start.named)
        run = self._start(
            {"start_from": name, "data": str(folder)}, "taught", on_finish=self._taught
        )
        if was_taught and not parent:
            run.said.append(
                "The model from before the teaching is gone,"
                " so removed examples may still be known."
            )
        return ""

    def close(self) -> None:
        if self.learning:
            self.learning.close()

    def _start(self, choices: Choices, name: str, **how: Any) -> Learning:
        """Each run gets a new folder, so it never replaces a model."""
        if self.learning and not self.learning.is_over:
            raise InputError("one training runs at a time; stop the other first")
        folder = after_the_last(self.root / "pad", f"{name}-")
        self.learning = Learning(
            choices | {"checkpoint": str(folder)}, self.root, self.command, **how
        )
        self.learning.began_with = self.model.version
        return self.learning

    def _taught(self, checkpoint: Checkpoint) -> None:
        record = checkpoint.record
        with self.lock:
            assert self.learning and record.before
            if is_much_worse(record.test_accuracy, record.before[0]):
                self.learning.said.append("It has become much worse, so the pad has not switched.")
            elif self.model.version == self.learning.began_with:  # or another was chosen meanwhile
                self.model.use(checkpoint)

"""All that the pad's server remembers: the model in use, a copy of its graph, and a run."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mnist_cnn.errors import InputError
from mnist_cnn.finder.preparing import prepared
from mnist_cnn.finder.search import search
from mnist_cnn.finder.views import load_picture
from mnist_cnn.pad.background_run import BackgroundRun
from mnist_cnn.pad.corrections import Corrections
from mnist_cnn.pad.graph_copy import GraphCopy
from mnist_cnn.pad.inside import look_inside
from mnist_cnn.pad.model_in_use import ModelInUse
from mnist_cnn.pictures import open_picture
from mnist_cnn.reading.answers import MORE_PAGES
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.settings import Choices
from mnist_cnn.storage.finding import SHIPPED, Checkpoint, find_parent, saves
from mnist_cnn.storage.saving import next_folder
from mnist_cnn.training.report import Command, is_much_worse

DIGITS_WATCHED = 8
DRAWINGS_KEPT = 200
UNTAUGHT = "No examples are left, so the pad is back on the model from before the teaching."
PHOTO_KEPT = 512, 512  # pixels


class PadState:
    """Hold `lock` while using it."""

    def __init__(self, predictor: Predictor, root: Path, command: Command) -> None:
        self.root, self.command, self.lock = root, command, threading.RLock()
        self.model = ModelInUse(predictor, root)
        self.run: BackgroundRun | None = None
        self._graph_copy: GraphCopy | None = None
        self._corrections: dict[str, Corrections] = {}
        self._drawings: dict[str, np.ndarray] = {}  # each tab knows the key of its own
        self._version_at_start = self.model.version  # of the last run
        self._untaught_version = ""  # of the model that the pad last went back to

    def find_stopped_run(self) -> None:
        """Offer the pad's latest unfinished run again, if it can still be resumed."""
        prefixes = [prefix for folder in self.root.glob("pad/*") for prefix in saves(folder)]
        if not prefixes:
            return
        latest = max(prefixes, key=lambda prefix: prefix.parent.stat().st_mtime)
        choices = {"resume": True, "checkpoint": str(latest.parents[2])}
        with suppress(InputError):
            self.run = BackgroundRun(choices, self.root, self.command, self._switch_if_taught)

    def graph_copy(self) -> GraphCopy:
        predictor = self.model.predictor()
        if not self._graph_copy or self._graph_copy.original is not predictor:
            self._graph_copy = GraphCopy(predictor)
        return self._graph_copy

    def corrections(self) -> Corrections:
        new = Corrections(self.root.parent, self.model.predictor().design)
        return self._corrections.setdefault(new.folder.name, new)

    def status(self, drawing: str) -> dict[str, Any]:
        in_use = self.model.predictor().checkpoint
        run = self.run and self.run.status(self._drawings.get(drawing), in_use)
        is_untaught = (
            self.model.version == self._untaught_version and not self.corrections().files()
        )
        lesson = UNTAUGHT if is_untaught else ""
        return {
            "version": self.model.version,
            "notice": self.model.notice,
            "run": run,
            "lesson": lesson,
        }

    def answer(
        self, picture: bytes, inside: int | None, is_live: bool, has_more_pages: bool
    ) -> dict[str, Any]:
        """`inside` is the number of the digit to look at. A live view has no time for its maps."""
        predictor = self.model.predictor()
        result = predictor.predict(picture)
        if has_more_pages:  # of the file that this picture was made from
            result = result.doubted(MORE_PAGES)
        answer = result.as_json()
        if inside is not None and result.digits:
            index = inside % len(result.digits)
            seen = look_inside(predictor, result.digits[index], with_maps=not is_live)
            answer["inside"] = {"index": index, **seen}
            images = np.array([digit.image for digit in result.digits[:DIGITS_WATCHED]])
            answer["drawing"] = key = hashlib.sha256(images.tobytes()).hexdigest()[:16]
            self._drawings = dict(list(self._drawings.items())[-DRAWINGS_KEPT:]) | {key: images}
        return answer

    def digit_in(self, picture: bytes, index: int) -> np.ndarray:
        if not (digits := self.model.predictor().predict(picture).digits):
            raise InputError("no digits found")
        return digits[index % len(digits)].image

    def to_keep(self, picture: bytes, index: int | None) -> Image.Image:
        """A correction as it will be stored: all of the drawing or, with an index, one digit."""
        if self.model.predictor().design.digits:
            if index is None:
                image = prepared(search(load_picture(picture)))
            else:
                image = self.digit_in(picture, index)
            return Image.fromarray(255 - image[..., 0])
        kept = open_picture(picture)
        kept.thumbnail(PHOTO_KEPT)
        return kept

    def start(self, choices: Choices, name: str, paused: bool = False) -> BackgroundRun:
        """Each run gets a new folder, so it never replaces a model."""
        if self.run and not self.run.is_over:
            raise InputError("one training runs at a time; stop the other first")
        choices = choices | {"checkpoint": str(next_folder(self.root / "pad", f"{name}-"))}
        self._version_at_start = self.model.version
        self.run = BackgroundRun(choices, self.root, self.command, self._switch_if_taught)
        self.run.control("step" if paused else "resume")
        return self.run

    def control(self, action: str) -> None:
        if self.run and action == "forget" and self.run.is_over:
            self.run = None
        elif self.run and action == "use" and self.run.result:
            self.model.use(self.run.result)
        elif self.run:
            self.run.control(action)

    def teach(self) -> None:
        """A model that was taught here starts again from its parent, so removed examples go."""
        start, examples = self.model.predictor().checkpoint, self.corrections()
        # By the folder's name alone, because the project may have moved since then.
        was_taught = examples.folder.name in [Path(path).name for path in start.record.own_data]
        parent = self._parent_of(start) if was_taught else None
        if not examples.files():
            if not parent:
                raise InputError("save some examples first")
            self.model.use(parent)
            self._untaught_version = self.model.version
            return
        start = parent or start
        name = SHIPPED if start.is_shipped else str(start.named)
        run = self.start({"start_from": name, "data": str(examples.folder)}, "taught")
        if was_taught and not parent:
            run.said.append("The untaught model is gone, so removed examples may still be known.")

    def _parent_of(self, child: Checkpoint) -> Checkpoint | None:
        """Where its record says, or else wherever in the list of models it now is."""
        listed = self.model.listed().values()
        twins = (other for other in listed if other.fingerprint == child.record.parent_fingerprint)
        return find_parent(child.record) or next(twins, None)

    def _switch_if_taught(self, run: BackgroundRun) -> None:
        with self.lock:
            if not run.result or not (before := run.result.record.before):
                return
            if is_much_worse(run.result.record.test_accuracy, before[0]):
                run.said.append("It has become much worse, so the pad has not switched.")
            elif self.model.version == self._version_at_start:  # or another was chosen meanwhile
                self.model.use(run.result)

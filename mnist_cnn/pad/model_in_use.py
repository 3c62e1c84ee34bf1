"""The model that the pad answers with. It is known by its contents, and not only by its name."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home, write_whole
from mnist_cnn.reading.predictor import Predictor
from mnist_cnn.storage.finding import PRETRAINED, SHIPPED, Checkpoint, find_checkpoint, find_moved
from mnist_cnn.training.report import is_much_worse

CHOICE = ".pad-model.json"  # in the folder of checkpoints


class ModelInUse:
    def __init__(self, predictor: Predictor, root: Path) -> None:
        self.root, self._predictor, self._first = root, predictor, predictor.checkpoint.named
        self.notice = ""  # why it is no longer the model that was chosen

    def predictor(self) -> Predictor:
        """If the model has been trained again, this is the new one, unless that is much worse."""
        old = self._predictor.checkpoint
        try:
            new = find_checkpoint(old.named)
            is_worse = is_much_worse(new.record.test_accuracy, old.record.test_accuracy)
            if is_worse and (moved := find_moved(old.prefix, old.fingerprint)):
                self.use(moved)
                self.notice = f"{old.named} now holds a much worse model. The pad keeps this one."
            elif new != old:
                self._predictor, self.notice = Predictor(new), ""
        except (InputError, OSError):
            self.notice = f"{old.named} can no longer be read. The pad uses the copy in its memory."
        return self._predictor

    @property
    def version(self) -> str:
        checkpoint = self._predictor.checkpoint
        return f"{checkpoint.fingerprint} {self._name_of(checkpoint.named)}"

    def describe(self) -> dict[str, Any]:
        checkpoint = self.predictor().checkpoint
        names = {"name": str(checkpoint), "chosen": self._name_of(checkpoint.named)}
        classes = checkpoint.record.design.classes
        return names | {"version": self.version, "classes": classes, "models": [*self._choices()]}

    def choose(self, name: str) -> None:
        if name not in (choices := self._choices()):
            raise InputError("choose a model from the list")
        self.use(find_checkpoint(choices[name]))

    def use(self, checkpoint: Checkpoint) -> None:
        self._predictor, self.notice = Predictor(checkpoint), ""
        with suppress(OSError):  # in a folder that is only for reading, the choice is not kept
            self.root.mkdir(parents=True, exist_ok=True)
            write_whole(self.root / CHOICE, json.dumps(self._name_of(checkpoint.named)).encode())

    def _choices(self) -> dict[str, Path]:
        files = [file for depth in ("", "*/", "*/*/") for file in self.root.glob(f"{depth}*.index")]
        folders = sorted({file.parent for file in files if file.parent.name != "finished"})
        saved = [folder for folder in folders if not folder.name.startswith(".")]
        places = [PRETRAINED, self._first, *saved, self._predictor.checkpoint.named]
        return {self._name_of(place): place for place in places}

    def _name_of(self, place: Path) -> str:
        place, home = place.resolve(), self.root.resolve().parent
        if place == PRETRAINED.resolve():
            return SHIPPED
        is_near = place.is_relative_to(home)
        return place.relative_to(home).as_posix() if is_near else without_home(place)


def remembered(root: Path) -> Checkpoint | None:
    """The model that was chosen when the pad last ran, if it is still there."""
    with suppress(OSError, ValueError, TypeError):
        name = json.loads((root / CHOICE).read_bytes())
        return find_checkpoint(name if name == SHIPPED else root.parent / Path(name).expanduser())
    return None

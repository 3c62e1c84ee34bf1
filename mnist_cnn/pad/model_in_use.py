"""The model that the pad answers with. It is known by its contents, and not only by its name."""

import json
import time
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
        self.root, self._predictor = root, predictor
        self._first = self._chosen = predictor.checkpoint.named
        self.notice = ""  # why it is not the model that was chosen. Each look at that renews it

    def predictor(self) -> Predictor:
        """If the model has been trained again, this is the new one, unless that is much worse."""
        old = self._predictor.checkpoint
        self.notice = ""
        try:
            new = find_checkpoint(self._chosen)
            is_worse = is_much_worse(new.record.test_accuracy, old.record.test_accuracy)
            kept = find_moved(old.prefix, old.fingerprint) if is_worse else None
            if kept:
                self.notice = f"{new.named} now holds a much worse model. The pad keeps this one."
            if (kept or new) != old:
                self._load(kept or new)
        except (InputError, OSError):
            self.notice = f"{self._chosen} can no longer be read. The pad uses the copy in memory."
        return self._predictor

    @property
    def version(self) -> str:
        checkpoint = self._predictor.checkpoint
        return f"{checkpoint.fingerprint} {self._name_of(checkpoint.named)}"

    def describe(self) -> dict[str, Any]:
        checkpoint = self.predictor().checkpoint
        design = checkpoint.record.design
        return {
            "name": str(checkpoint),
            "chosen": self._name_of(checkpoint.named),
            "version": self.version,
            "classes": design.classes,
            "digits": design.digits,
            "models": {name: _entry(name, saved) for name, saved in self.listed().items()},
        }

    def choose(self, name: str) -> None:
        listed = self.listed()
        if name not in listed:
            raise InputError("choose a model from the list")
        self.use(listed[name])

    def use(self, checkpoint: Checkpoint) -> None:
        self._load(checkpoint)
        self._chosen, self.notice = checkpoint.named, ""

    def listed(self) -> dict[str, Checkpoint]:
        """The models that the page offers, by their names there. Unfinished ones are among them."""
        folders = set()
        for depth in ("", "*/", "*/*/"):
            folders |= {file.parent for file in self.root.glob(f"{depth}*.index")}
            folders |= {inner.parent for inner in self.root.glob(f"{depth}unfinished")}
        checkpoints = {}
        for place in (PRETRAINED, self._first, *sorted(folders)):
            is_a_part = place.name == "finished" or place.parent.name == "unfinished"
            if not is_a_part and not place.name.startswith("."):
                with suppress(InputError, OSError):  # it is damaged
                    checkpoints[self._name_of(place)] = find_checkpoint(place)
        in_use = self._predictor.checkpoint
        return checkpoints | {self._name_of(in_use.named): in_use}

    def _load(self, checkpoint: Checkpoint) -> None:
        self._predictor = Predictor(checkpoint)
        with suppress(OSError):  # in a folder that is only for reading, the choice is not kept
            self.root.mkdir(parents=True, exist_ok=True)
            write_whole(self.root / CHOICE, json.dumps(self._name_of(checkpoint.named)).encode())

    def _name_of(self, place: Path) -> str:
        place, home = place.resolve(), self.root.resolve().parent
        if place == PRETRAINED.resolve():
            return SHIPPED
        is_near = place.is_relative_to(home)
        return place.relative_to(home).as_posix() if is_near else without_home(place)


def _entry(name: str, checkpoint: Checkpoint) -> str:
    """Such as "checkpoints/dense: 97.60%, 2026-03-01 14:05"."""
    record, facts = checkpoint.record, []
    if record.test_accuracy is not None:
        facts.append(f"{record.test_accuracy:.2%}")
    elif record.recipe:
        facts.append(f"unfinished at step {record.step:,}")
    with suppress(OSError):
        if not checkpoint.is_shipped:
            saved_at = Path(f"{checkpoint.prefix}.index").stat().st_mtime
            facts.append(time.strftime("%Y-%m-%d %H:%M", time.localtime(saved_at)))
    return f"{name}: {', '.join(facts)}" if facts else name


def remembered(root: Path) -> Checkpoint | None:
    """The model that was chosen when the pad last ran, if it is still there."""
    with suppress(OSError, ValueError, TypeError):
        name = json.loads((root / CHOICE).read_bytes())
        return find_checkpoint(name if name == SHIPPED else root.parent / Path(name).expanduser())
    return None

"""model.ckpt.json: what a checkpoint is, and how it was trained."""

import json
import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from mnist_cnn.data.dataset import DIGITS
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.networks.design import Design
from mnist_cnn.settings import DEFAULTS, LAYER_DEFAULTS, NETWORKS, Choices, checked

FORMAT = 4  # docs/checkpoints.md describes each one; every later release must still read them


@dataclass(frozen=True)
class Record:
    """Each field is a field of the stored file. The defaults suit another program's checkpoint."""

    # The network, and how to use it
    design: Design = field(default_factory=Design)
    parameters: int = 0
    graph: str | None = None  # the stored graph's SHA-256; None in format 1, which has no graph
    code: str | None = None  # a fingerprint of the whole network, with its starting weights
    temperature: float = 1.0  # scores are divided by this, so that confidence means what it says
    features: str | None = None  # the SHA-256 of what it remembers of photos: see known_photos.py
    # For each class, thumbnails of the user's own drawings: see handwriting/likeness.py.
    taught: dict[str, list[str]] = field(default_factory=dict, repr=False)
    credit: str = ""  # for weights that others have trained

    # The run
    recipe: str | None = None  # None for a checkpoint that came without a record
    settings: dict[str, Any] = field(default_factory=dict)  # the Recipe's fields, as they were used
    seed: int = 0
    precision: str = "float32"
    step: int = 0
    seconds: float = 0.0
    test_accuracy: float | None = None  # None until the run is finished
    tested: int | None = None  # how many pictures that is from

    # Its data. Fingerprints are explained in data/splitting.py
    data: str | None = None  # None is the bundled MNIST
    image_size: int | None = None
    held_out: str | None = field(default=None, repr=False)  # the test pictures' fingerprints
    known_by: str = field(default="", repr=False)  # those of some training pictures
    own_data: list[str] = field(default_factory=list)  # examples that were mixed into `data`

    # The model that it started from
    parent: str | None = None
    parent_fingerprint: str | None = None  # which tells it from another model at the same path
    before: list[float | None] | None = None  # the parent's scores: see training/report.py
    lost_data: bool = False  # the parent's data was missing, so `data` is not its usual data

    @property
    def added_classes(self) -> list[str]:
        """The shapes that a model of MNIST's digits was taught later, from only a few drawings."""
        if not self.parent or self.data:
            return []
        return [name for name in self.taught if name not in DIGITS]

    def choices(self) -> Choices:
        """The value that each setting had in this run."""
        values = {
            **LAYER_DEFAULTS,
            "mirror": False,
            "examples": None,
            **self.settings,
            **self.design.options,
            "recipe": self.recipe,
            "model": self.design.network,
            "data": self.own_data[-1] if self.own_data else self.data,
            "digits": self.design.digits,
            "image_size": self.image_size or DEFAULTS["image_size"],
            "seed": self.seed,
            "precision": self.precision,
        }
        return {name: values[name] for name in DEFAULTS if name in values}

    def with_paths_from(self, choices: Choices) -> "Record":
        """The data or the network's file may have moved since the user first named them."""
        record = self
        if "data" in choices and self.own_data:
            record = replace(self, own_data=[*self.own_data[:-1], without_home(choices["data"])])
        elif "data" in choices:
            record = replace(self, data=without_home(choices["data"]))
        network = choices.get("model", "lecture")
        if network in NETWORKS:
            return record
        return replace(record, design=replace(self.design, network=without_home(network)))


def write_record(prefix: Path, record: Record) -> None:
    text = json.dumps({"format": FORMAT, **asdict(record)}, indent=2, ensure_ascii=False)
    Path(f"{prefix}.json").write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_record(prefix: Path) -> Record:
    """A checkpoint without a record is taken to be from the lecture's original code."""
    path = Path(f"{prefix}.json")
    if not path.exists():
        return Record()
    try:
        fields = msgspec.convert(json.loads(path.read_bytes()), dict)
        version = msgspec.convert(fields.get("format"), int)
        if version > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer mnist-cnn")
        record = msgspec.convert(fields, Record)  # checks the type of every field
        _check(record, version)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: cannot read this record: {error}") from error
    return replace(record, settings=_in_todays_words(record.settings, version))


def _in_todays_words(stored: dict[str, Any], version: int) -> dict[str, Any]:
    settings = dict(stored)
    if factor := settings.pop("muon", None):  # format 2 had it as a number, beside Adam
        settings.update(optimizer="muon", muon_factor=factor)
    if version < 4 and settings.get("photo_distortion"):  # it had only one strength
        settings.update(distortion=1.0, eased_to=1.0)
    return settings


def _check(record: Record, version: int) -> None:
    design = record.design
    if not record.recipe or not 0 < record.temperature < math.inf:
        raise ValueError("it needs a recipe, and a temperature above 0")
    if len(design.shape) != 3 or min(design.shape) < 1 or len(design.classes) < 2:
        raise ValueError("it needs the pictures' shape, and two or more classes")
    if version >= 2 and not record.graph:
        raise ValueError("it does not name its graph")
    if not record.graph and design.network not in NETWORKS:  # loading must never run a named file
        raise ValueError(f"unknown network {design.network}")
    if not set(design.options) <= set(LAYER_DEFAULTS):
        raise ValueError(f"unknown options {design.options}")
    checked({**design.options, "seed": record.seed, "precision": record.precision})

"""model.ckpt.json: what a checkpoint is, and how it was trained."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from mnist_cnn.errors import InputError
from mnist_cnn.networks.design import Design

FORMAT = 1  # docs/checkpoints.md describes it; every later release must still read it


@dataclass(frozen=True)
class Record:
    design: Design = field(default_factory=Design)
    recipe: str | None = None  # None for a checkpoint that came without a record
    settings: dict[str, Any] = field(default_factory=dict)  # the Recipe's fields, as they were used
    data: str | None = None  # None is the bundled MNIST
    image_size: int | None = None
    seed: int = 0
    precision: str = "float32"
    step: int | None = None
    parameters: int | None = None
    seconds: float = 0.0
    test_accuracy: float | None = None  # None until the run is finished
    temperature: float = 1.0  # scores are divided by this, so that confidence means what it says


def write_record(prefix: Path, record: Record) -> None:
    text = json.dumps({"format": FORMAT, **asdict(record)}, indent=2, ensure_ascii=False)
    Path(f"{prefix}.json").write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def read_record(prefix: Path) -> Record:
    """A checkpoint without a record is taken to be from the lecture's original code."""
    path = Path(f"{prefix}.json")
    if not path.exists():
        return Record()
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format")) != FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer mnist-cnn")
        design = fields.pop("design")
        design.update(shape=tuple(map(int, design["shape"])), classes=tuple(design["classes"]))
        record = Record(Design(**design), **fields)
        if not (record.temperature > 0 and record.recipe):
            raise ValueError("it needs a recipe, and a temperature above 0")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: cannot read this record: {error}") from error
    return record

"""Training in one call, for notebooks and programs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mnist_cnn.storage.curves import Step
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.run import Run


def start_run(checkpoint: str | Path | None = None, **choices: Any) -> Run:
    """A run to drive yourself. `choices` are those in settings.py, such as recipe="quick"."""
    return Run(make_plan({"checkpoint": checkpoint, **choices}))


def train(
    checkpoint: str | Path | None = None,
    *,
    on_step: Callable[[Step], object] | None = None,
    **choices: Any,
) -> Checkpoint:
    """Train and save a model."""
    with start_run(checkpoint, **choices) as run:
        for step in run.steps():
            if on_step:
                on_step(step)
        return run.finish()

"""Training in one call, for notebooks and programs."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from mnist_cnn.storage.curves import Step
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint, folder_of
from mnist_cnn.training.choices import check, default_folder
from mnist_cnn.training.plan import plan_run
from mnist_cnn.training.run import Run


def train(
    checkpoint: str | Path | None = None,
    *,
    resume: bool = False,
    on_step: Callable[[Step], object] | None = None,
    **choices: Any,
) -> Checkpoint:
    """Train and save a model. `choices` are train.py's flags, such as recipe="quick"."""
    check(choices)
    folder = folder_of(Path(checkpoint or default_folder(choices, Path("checkpoints"))))
    with plan_run(choices, folder, resume) as plan, Run(plan) as run:
        for step in run.steps():
            if on_step:
                on_step(step)
        run.finish()
    return find_checkpoint(folder)

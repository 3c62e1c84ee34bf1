"""What a finished run should tell the student, in the same words for every front end."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.storage.curves import Point
from mnist_cnn.storage.finding import Checkpoint, find_checkpoint
from mnist_cnn.storage.record import Record

Command = Callable[..., str]  # writes a command as this user would type it
ENOUGH_TO_TELL = 10  # held-out examples
OVERFIT_GAP = 0.06  # between the training and the held-out accuracy
OVERFIT_RISE = 1.25  # of the held-out loss from its lowest, if it is over
SMALL_LOSS = 0.1


class Scores(NamedTuple):
    usual: float  # the accuracy on the usual test part
    own: float | None  # and on the user's held-out examples, if there are any


def before_and_after(record: Record, after: Scores, own_test: Examples | None) -> list[str]:
    """For a run that started from another model. `own_test` is None if the user brought nothing."""
    if not record.before:
        return []
    usual, own = record.before
    name = "its usual test pictures" if record.data else "MNIST's test digits"
    if record.lost_data:
        name = (
            f"{record.tested:,} pictures from {Path(record.data or '').name},"
            " held out from training"
        )
    lines = [f"On {name}: {usual:.2%} before, {after.usual:.2%} after."]
    if own_test and own is not None:
        places = 0 if len(own_test) < 1000 else 2
        yours = f"On {len(own_test):,} of yours, held out from training"
        lines.append(f"{yours}: {own:.{places}%} before, {after.own:.{places}%} after.")
    if own_test is not None and len(own_test) < ENOUGH_TO_TELL:
        lines.append(
            "You have too few examples to tell how well it learned them. Try it on new ones."
        )
    return lines


def is_much_worse(new: float | None, old: float | None) -> bool:
    """Whether one accuracy means half as many mistakes again as another, and a whole point less."""
    return new is not None and old is not None and old - new > max(0.01, (1 - old) / 2)


def about_the_replaced(new: Checkpoint, previous: Path, command: Command) -> list[str]:
    """Where the folder's earlier model went and, if that was much better, how to get it back."""
    lines = [f"The model that was there before is now in {previous}."]
    with suppress(InputError):  # it may be damaged
        old = find_checkpoint(previous).record
        if is_much_worse(new.record.test_accuracy, old.test_accuracy):
            lines.append(
                f"That one was much better: {old.test_accuracy:.2%},"
                f" against {new.record.test_accuracy:.2%}."
                f" To use it: {command('predict', '3.png', folder=previous)}"
            )
            lines.append(f"To put it back, copy its files into {previous.parent}.")
    return lines


def overfitting(curves: list[Point]) -> str:
    """A warning, or nothing."""
    losses = [point.held_out_loss for point in curves if point.held_out_loss is not None]
    if not losses or curves[-1].held_out_accuracy is None:
        return ""
    recent = curves[-10:]
    training, held_out = sum(p.accuracy for p in recent) / len(recent), curves[-1].held_out_accuracy
    has_risen = losses[-1] > OVERFIT_RISE * min(losses) + SMALL_LOSS
    if training - held_out < (OVERFIT_GAP / 3 if has_risen else OVERFIT_GAP):
        return ""
    return (
        f"This run overfits: {training:.0%} right on its training pictures, but {held_out:.0%} on"
        " held-out ones. More pictures, and more varied ones, help the most."
    )

"""What a finished run should tell the student, in the same words for every front end."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from statistics import fmean

from mnist_cnn.data.dataset import Examples
from mnist_cnn.errors import InputError
from mnist_cnn.storage.curves import Point
from mnist_cnn.storage.finding import find_checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.plan import Plan

Command = Callable[..., str]  # writes a command as this user would type it
Accuracies = list[float | None]  # on the usual test part, and on the user's held-out examples
ENOUGH_TO_TELL = 10  # held-out examples
POOR = 0.94  # an accuracy on validation photos
OVERFIT_GAP = 0.06  # between the training and the held-out accuracy
OVERFIT_RISE, SMALL_LOSS = 1.25, 0.1  # a third of that gap will do if the held-out loss has risen


def before_and_after(record: Record, after: Accuracies, own_test: Examples | None) -> Iterator[str]:
    """For a run that started from another model. `own_test` is None if the user brought nothing."""
    if not (before := record.before):
        return
    name = "its usual test pictures" if record.data else "MNIST's test digits"
    if record.lost_data:
        name = f"{record.tested:,} held-out pictures from {Path(record.data or '').name}"
    yield f"On {name}: {before[0]:.2%} before, {after[0]:.2%} after."
    if own_test and before[1] is not None:
        places = 0 if len(own_test) < 1000 else 2
        yours = f"On {len(own_test):,} of yours, held out from training"
        yield f"{yours}: {before[1]:.{places}%} before, {after[1]:.{places}%} after."
    if own_test is not None and len(own_test) < ENOUGH_TO_TELL:
        yield "You have too few examples to tell how well it learned them. Try it on new ones."


def is_much_worse(new: float | None, old: float | None) -> bool:
    """Whether one accuracy means half as many mistakes again as another, and a whole point less."""
    return new is not None and old is not None and old - new > max(0.01, (1 - old) / 2)


def replaced_model(
    accuracy: float | None, previous: Path | None, command: Command
) -> Iterator[str]:
    """Where the folder's earlier model went and, if that was much better, how to get it back."""
    if not previous:
        return
    yield f"The model that was there before is now in {previous}."
    with suppress(InputError):  # it may be damaged
        if is_much_worse(accuracy, old := find_checkpoint(previous).record.test_accuracy):
            use = command("predict", "3.png", folder=previous)
            yield f"That one was much better: {old:.2%}, against {accuracy:.2%}. To use it: {use}"
            yield f"To put it back, copy its files into {previous.parent}."


def pretrained_may_help(plan: Plan, has_frozen_layers: bool, curves: list[Point]) -> Iterator[str]:
    accuracy = curves[-1].held_out_accuracy if curves else None
    are_photos = not plan.data.digits and plan.data.train.files is not None
    if are_photos and not has_frozen_layers and accuracy is not None and accuracy < POOR:
        yield (
            f"It gets only {accuracy:.0%} of the validation photos right. A network that has seen a"
            " million photos usually does far better, and sooner: train with --model=mobilenet."
        )


def overfitting(curves: list[Point]) -> Iterator[str]:
    losses = [point.held_out_loss for point in curves if point.held_out_loss is not None]
    if not losses or (held_out := curves[-1].held_out_accuracy) is None:
        return
    training = fmean(point.accuracy for point in curves[-10:])
    has_risen = losses[-1] > OVERFIT_RISE * min(losses) + SMALL_LOSS
    if training - held_out >= (OVERFIT_GAP / 3 if has_risen else OVERFIT_GAP):
        gap = f"{training:.0%} right on its training pictures, but {held_out:.0%} on held-out ones"
        yield f"This run overfits: {gap}. More pictures, and more varied ones, help the most."

"""What a finished run should tell the student, in the same words for every front end."""

from typing import NamedTuple

from mnist_cnn.storage.curves import Point

ENOUGH_TO_TELL = 10  # held-out examples
OVERFIT_GAP = 0.06  # between the training and the held-out accuracy
OVERFIT_RISE = 1.25  # of the held-out loss from its lowest, if it is over
SMALL_LOSS = 0.1


class Scores(NamedTuple):
    usual: float  # the accuracy on the usual test part
    own: float | None  # and on the user's held-out examples, if there are any


def before_and_after(
    before: Scores, after: Scores, usual_name: str, held_out: int | None
) -> list[str]:
    """`held_out` is None if the user brought no examples."""
    lines = [f"On {usual_name}: {before.usual:.2%} before, {after.usual:.2%} after."]
    if held_out:
        yours = f"On {held_out:,} of yours, held out from training"
        lines.append(f"{yours}: {before.own:.0%} before, {after.own:.0%} after.")
    if held_out is not None and held_out < ENOUGH_TO_TELL:
        lines.append(
            "You have too few examples to tell how well it learned them. Try it on new ones."
        )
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

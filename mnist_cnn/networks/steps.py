"""What a training loop needs at each step: a batch, and a learning rate."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Batch = TypeVar("Batch")


def prefetched(batch_at: Callable[[int], Batch], steps: range) -> Iterator[tuple[int, Batch]]:
    """Each step with its batch. A second thread makes the next while this one is in use."""
    with ThreadPoolExecutor(max_workers=1) as helper:
        coming = helper.submit(batch_at, steps.start)
        for step in steps:
            batch, coming = coming.result(), helper.submit(batch_at, step + 1)
            yield step, batch


def share_of_the_rate(step: int, steps: int, warm_up: float) -> float:
    """Up in a straight line during the warm-up, then down in a straight line to zero."""
    done = (step + 0.5) / steps
    return min(done / warm_up, (1 - done) / (1 - warm_up))

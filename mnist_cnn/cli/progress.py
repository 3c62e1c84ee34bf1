"""Showing how training is going: a bar on a terminal, occasional lines in a pipe."""

import math
import sys
import time
from collections import deque
from collections.abc import Iterator

from tqdm import tqdm

from mnist_cnn.cli.console import duration, note
from mnist_cnn.storage.curves import Point, average

BAR = "{percentage:3.0f}%|{bar}| {n}/{total}{postfix}, {remaining} left"


def show_progress(steps: Iterator[Point], done: int, total: int, advice: str = "") -> None:
    """`advice` is added to the estimate when the run will be long."""
    recent: deque[Point] = deque(maxlen=20)
    started, estimated = 0.0, False
    with tqdm(total=total, initial=done, disable=None, bar_format=BAR, smoothing=0.02) as bar:
        for count, step in enumerate(steps):
            started = started or time.monotonic()  # after the first step, which is much slower
            elapsed = time.monotonic() - started
            left = elapsed / max(count, 1) * (total - step.step)
            if elapsed > 2 and not estimated:
                estimated = True
                ending = f" Ctrl-C saves and stops.{advice}" if left > 60 else ""
                bar.write(f"This will take about {duration(left)}.{ending}", file=sys.stderr)
            recent.append(step)
            mean = average(list(recent))
            status = f"loss {mean.loss:.3f}"
            status += "" if math.isnan(mean.accuracy) else f", accuracy {mean.accuracy:.1%}"
            bar.set_postfix_str(status, refresh=False)
            bar.update()
            if bar.disable and count and step.step % -(-total // 10) == 0:
                note(f"step {step.step:,} of {total:,}: {status}, {duration(left)} left")

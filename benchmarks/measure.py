"""What the benchmarks share."""

import os
import platform
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil

Work = Callable[[], object]
# Importing mnist_cnn sets this. The others must run as they would for a user.
PLAIN = {name: value for name, value in os.environ.items() if name != "TF_ENABLE_ONEDNN_OPTS"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # peak
    output: str


def run_python(
    *arguments: object, allow_failure: bool = False, env: dict[str, str] | None = None
) -> Cost:
    started, peak = time.perf_counter(), 0
    child = psutil.Popen(
        [sys.executable, *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=env or PLAIN,
    )
    done = threading.Event()

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            with suppress(psutil.Error):  # on Windows, a virtual environment's Python is a child
                peak = max(peak, sum(p.memory_info().rss for p in [child, *_children(child)]))

    threading.Thread(target=watch).start()
    output, errors = child.communicate()
    done.set()
    if child.returncode and not allow_failure:
        sys.exit(errors)
    return Cost(time.perf_counter() - started, peak / 2**20, output)


def seconds(work: Work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str, ours: Work, rival_name: str, rival: Work, turns: int = 3) -> None:
    """They take turns, because a computer's speed drifts."""
    pairs = [(seconds(ours), seconds(rival)) for _ in range(turns)]
    taken, ratios = statistics.median(a for a, _ in pairs), [a / b for a, b in pairs]
    print(f"{name}: {taken:.3g} s, {spread(ratios)} of the time of {rival_name}", flush=True)


def spread(values: list[float], digits: int = 2) -> str:
    """The median, then the lowest and the highest."""
    low, middle, high = min(values), statistics.median(values), max(values)
    return f"{middle:.{digits}f} ({low:.{digits}f} to {high:.{digits}f})"


def machine(*packages: str) -> str:
    cpu = platform.processor() or platform.machine()
    if (details := Path("/proc/cpuinfo")).exists():
        names = re.findall(r"model name\s*: (.*)", details.read_text(encoding="utf-8"))
        cpu = names[0] if names else cpu
    versions = ", ".join(f"{name} {version(name)}" for name in ("tensorflow", "numpy", *packages))
    python = platform.python_version()
    return f"{cpu}, {os.cpu_count()} cores, {platform.system()}, Python {python}, {versions}"


def _children(process: psutil.Process) -> list[psutil.Process]:
    return process.children() if psutil.WINDOWS else []

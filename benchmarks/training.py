"""Training speed: the lecture, Keras, PyTorch and ours, taking turns."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import psutil
from archspec.cpu.detect import detected_info

from benchmarks.measure import PLAIN, run_python, seconds, spread
from mnist_cnn.cli.console import table

TURNS = 5  # many short ones, because a computer's speed drifts from one minute to the next
NO_ONEDNN = {**os.environ, "TF_ENABLE_ONEDNN_OPTS": "0"}  # as on a Mac
CONTENDERS = {
    "ours, float32": ("ours float32", None),
    "PyTorch, float32": ("pytorch float32", None),
    "ours, no oneDNN": ("ours float32", NO_ONEDNN),
    "Keras fit": ("keras float32", None),
}
if "avx512_bf16" in detected_info().features:
    CONTENDERS["ours, bfloat16"] = "ours bfloat16", None
    CONTENDERS["PyTorch, bfloat16"] = "pytorch bfloat16", None
Times = dict[str, list[float]]


@contextmanager
def started(*arguments: str, env: dict[str, str] | None = None) -> Iterator[psutil.Popen]:
    """A process that has printed its first line. It is stopped before it can save anything."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with psutil.Popen(
        [sys.executable, *arguments], env=env or PLAIN, text=True, **pipes
    ) as process:
        if not process.stdout.readline():
            sys.exit(f"This failed to start: python {' '.join(arguments)}")
        try:
            yield process
        finally:
            process.kill()


def lecture_step(lecture: psutil.Popen) -> float:
    """Let it run up to its next line, which is 100 steps away."""
    lecture.resume()
    taken = seconds(partial(next, lecture.stdout))
    lecture.suspend()
    return taken / 100


def time_steps() -> Times:
    times = defaultdict(list)
    with ExitStack() as stack:
        contenders = {
            name: stack.enter_context(started("-m", "benchmarks.contenders", *how.split(), env=env))
            for name, (how, env) in CONTENDERS.items()
        }
        lectures = {}
        for name, env in {"lecture.py": None, "lecture.py, no oneDNN": NO_ONEDNN}.items():
            lectures[name] = stack.enter_context(started("scripts/lecture.py", env=env))
            lecture_step(lectures[name])  # which leaves it suspended
        for _ in range(TURNS):
            for name, lecture in lectures.items():
                times[name].append(1000 * lecture_step(lecture))
            for name, contender in contenders.items():
                print(file=contender.stdin, flush=True)
                times[name].append(1000 * float(contender.stdout.readline()))
    return times


def project_lecture() -> float:
    began = time.perf_counter()
    with started("scripts/lecture.py") as lecture:
        start_up = time.perf_counter() - began
        return start_up + 20_000 * statistics.mean(lecture_step(lecture) for _ in range(2))


def time_whole_runs(scratch: Path, other: Path | None) -> Times:
    times = defaultdict(list)
    checkouts = {"quick": Path(), **({f"quick of {other}": other} if other else {})}
    for seed in range(3):
        times["lecture.py, projected"].append(project_lecture())
        for name, checkout in checkouts.items():
            flags = (
                "--recipe=quick",
                f"--seed={seed}",
                f"--checkpoint={scratch}/{len(name)}",
                "--json",
            )
            run = run_python(checkout / "scripts/train.py", *flags)
            times[name].append(run.seconds)
            accuracy = json.loads(run.output)["test_accuracy"]
            print(f"{name}, seed {seed}: {accuracy:.2%}, peak memory {run.megabytes:.0f} MB")
    return times


def print_ratios(title: str, times: Times, *rivals: str) -> None:
    rows = [["", title, *(f"times the speed of {rival}" for rival in rivals)]]
    for name, own in times.items():
        ratios = ([a / b for a, b in zip(times[rival], own, strict=True)] for rival in rivals)
        rows.append([name, spread(own, 1), *map(spread, ratios)])
    print(f"\n{table(rows)}\n", flush=True)


def measure(scratch: Path, other: Path | None) -> None:
    print_ratios("one step, ms", time_steps(), "lecture.py", "PyTorch, float32")
    times = time_whole_runs(scratch, other)
    print_ratios("whole process, s", times, *(name for name in times if name != "quick"))

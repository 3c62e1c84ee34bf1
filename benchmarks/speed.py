"""Training speed: the lecture, Keras, PyTorch and ours, in turn, for several rounds."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from itertools import islice

from benchmarks.measure import Cost, machine, run_python, spread
from mnist_cnn.cli.console import table

CONTENDERS = [
    "ours float32",
    "pytorch float32",
    "keras float32",
    "ours bfloat16",
    "pytorch bfloat16",
]


def time_lecture() -> tuple[float, float]:
    """Seconds to start, and seconds for a step. It is stopped before it can save anything."""
    started, command = time.perf_counter(), [sys.executable, "scripts/lecture.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as lecture:
        assert lecture.stdout
        first, _, third = (time.perf_counter() for _ in islice(lecture.stdout, 3))  # 0, 100, 200
        lecture.kill()
    return first - started, (third - first) / 200


def time_step(contender: str, onednn: bool = True) -> float:
    return float(
        run_python("-m", "benchmarks.contenders", *contender.split(), onednn=onednn).output
    )


def run_quick(seed: int, onednn: bool = True) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        flags = "--recipe=quick", f"--seed={seed}", f"--checkpoint={folder}", "--json"
        return run_python("scripts/train.py", *flags, onednn=onednn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    steps, whole, accuracies = defaultdict(list), defaultdict(list), []
    for seed in range(parser.parse_args().rounds):
        start, step = time_lecture()
        steps["lecture.py"].append(step)
        for name in [*CONTENDERS, "batches only"]:
            steps[name].append(time_step(name))
        steps["ours float32, no oneDNN"].append(time_step("ours float32", onednn=False))
        quick = run_quick(seed)
        accuracies.append(f"{json.loads(quick.output)['test_accuracy']:.2%}")
        whole["lecture.py, projected"].append(start + 20_000 * step)
        whole["--recipe=quick"].append(quick.seconds)
        whole["--recipe=quick, no oneDNN"].append(run_quick(seed, onednn=False).seconds)

    print(machine("keras", "torch"))
    for title, times, unit in (("one step, ms", steps, 1000), ("whole process, s", whole, 1)):
        lecture, rows = next(iter(times.values())), [["", title, "times the lecture's speed"]]
        for name, own in times.items():
            ratios = [theirs / mine for theirs, mine in zip(lecture, own, strict=True)]
            rows.append([name, spread([unit * t for t in own], 1), spread(ratios)])
        print("\n" + table(rows))
    print(f"\nquick, by seed: {', '.join(accuracies)}; peak memory {quick.megabytes:.0f} MB")


if __name__ == "__main__":
    main()

"""Judging one answer. The student's code runs in its own process, and only results come back."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

import psutil
from checking.calling import as_json
from checking.expect import WrongError
from checking.judging import verdict

from lessons.marking.submissions import EXERCISES

LONGEST_REPLY = 5_000_000  # characters
ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join([str(EXERCISES), str(EXERCISES.parent.parent)]),
    "CUDA_VISIBLE_DEVICES": "-1",  # a GPU rounds differently, and one check would take all of it
    "MPLBACKEND": "agg",  # no windows
}


def judge(file: Path, function: str, seconds: float) -> str:
    """What the check says, on one line."""
    command = [sys.executable, "-B", "-m", "checking.calling", str(file), function]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        psutil.Popen(command, cwd=folder, env=os.environ | ENVIRONMENT, **pipes) as process,
    ):
        # It first loads TensorFlow, which is slow on a busy computer. That time does not count.
        if not process.stdout.readline():
            raise OSError("the checks cannot start; see docs/install.md")
        timer = threading.Timer(seconds, _kill, [process])
        started = monotonic()
        timer.start()
        said = verdict(function, partial(_ask, process), seed=None)
        is_late = monotonic() - started >= seconds
        timer.cancel()
        _kill(process)
        with suppress(OSError):  # a closed pipe is a BrokenPipeError, but on Windows it is EINVAL
            process.stdin.close()
    return f"still running after {seconds:g} s" if is_late else " ".join(said.split())


def _ask(process: psutil.Popen, *arguments: Any) -> Any:
    """Call the student's function."""
    try:
        process.stdin.write(f"{as_json(arguments)}\n".encode())
        process.stdin.flush()
        reply = dict(json.loads(process.stdout.readline(LONGEST_REPLY)))
    except (OSError, ValueError, TypeError) as error:
        raise WrongError("it ended without an answer.") from error
    if "result" not in reply:
        raise WrongError(reply.get("wrong"))
    return reply["result"]


def _kill(process: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for victim in [*process.children(recursive=True), process]:
            victim.kill()

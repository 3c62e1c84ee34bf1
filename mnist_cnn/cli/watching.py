"""The two ways of asking `predict` again: pressing Enter, and saving the picture."""

import os
import sys
import time
from collections.abc import Callable, Iterator

from mnist_cnn.cli.console import note

Files = list[str]
PAUSE = 0.05  # seconds between looks at the files


def after_each_line(list_files: Callable[[], Files]) -> Iterator[Files]:
    while True:
        yield list_files()
        note("Edit the picture, save it, then press Enter (q quits).")
        typed = sys.stdin.buffer.readline()
        if not typed or typed.strip().lower() == b"q":
            return


def after_each_save(list_files: Callable[[], Files]) -> Iterator[Files]:
    note("Watching: save the picture for a new answer (Ctrl-C quits).")
    last_seen: dict[str, object] = {}
    last_answered: dict[str, object] = {}
    while True:
        ready = []
        for file in list_files():
            version = _version(file)
            is_being_written = version != last_seen.get(file)
            if not is_being_written and version != last_answered.get(file):
                ready.append(file)
                last_answered[file] = version
            last_seen[file] = version
        yield ready
        time.sleep(PAUSE)


def _version(file: str) -> object:
    """Something that changes whenever the file is saved."""
    try:
        status = os.stat(file)
    except OSError:
        return "missing"
    return status.st_mtime_ns, status.st_size, status.st_ino

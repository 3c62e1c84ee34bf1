"""Saving so that a kill, a full disk or a virus scanner never costs a model.

Files are written into a scratch folder, which then gets its real name in a single step.
"""

import itertools
import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from mnist_cnn.errors import InputError
from mnist_cnn.files import patiently
from mnist_cnn.storage.finding import NAME, files_of, finishing, saves

Writer = Callable[[Path], None]  # writes a checkpoint's files at the given prefix
SCRATCH = ".mnist-cnn-scratch"


@contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Hold a folder for one run, having checked that it can be written."""
    lock = FileLock(folder / ".mnist-cnn-lock", blocking=False)
    try:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
            _scratch(folder).mkdir()
            for leftover in folder.glob(f"{SCRATCH}*"):
                _delete(leftover)
            if finishing(folder):
                _put_in_place(folder)
        except Timeout as error:
            raise InputError(f"{folder}: another run is training here; see `checkpoint`") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot write here: {error.strerror}") from error
        if (folder / "finished").exists() or (folder / "unfinished").is_file():
            raise InputError(f"{folder}: saving needs the names 'finished' and 'unfinished' in it")
        yield
    finally:
        lock.release()


def set_aside(folder: Path) -> Path | None:
    """Move the folder's unfinished run, if it has one, into a folder of its own."""
    if not saves(folder):
        return None
    place = after_the_last(folder, "stopped-")
    move_saves(folder, place)
    return place


def move_saves(source: Path, target: Path) -> None:
    (target / "unfinished").mkdir(parents=True, exist_ok=True)
    for prefix in saves(source):
        patiently(prefix.parent.rename)(after_the_last(target / "unfinished", ""))
    with suppress(OSError):  # they may hold other things too
        (source / "unfinished").rmdir()
        source.rmdir()


def save_unfinished(folder: Path, write: Writer) -> None:
    older = saves(folder)
    (folder / "unfinished").mkdir(exist_ok=True)
    _create(folder, after_the_last(folder / "unfinished", ""), write)
    for prefix in older:
        _remove(folder, prefix.parent)


def save_finished(folder: Path, write: Writer) -> Path | None:
    """Make this the folder's model. Returns where the one before it was set aside."""
    previous = None
    if old_files := files_of(folder / NAME):
        previous = after_the_last(folder, "previous-")
        _create(folder, previous, lambda prefix: _copy(old_files, prefix.parent))
    try:
        _create(folder, folder / "finished", write)  # from here on, readers get the new model
    finally:
        if previous and not finishing(folder):  # the old model is still in place
            _remove(folder, previous)
    with suppress(PermissionError):  # then it stays in finished/, and the next run moves it
        _put_in_place(folder)
    return previous


def _put_in_place(folder: Path) -> None:
    for file in files_of(folder / NAME):
        patiently(file.unlink)()
    _copy(files_of(folder / "finished" / NAME), folder)
    for prefix in saves(folder):
        _remove(folder, prefix.parent)
    with suppress(OSError):
        (folder / "unfinished").rmdir()
    _remove(folder, folder / "finished")


def _create(folder: Path, target: Path, write: Writer) -> None:
    scratch = _scratch(folder)
    try:
        scratch.mkdir()
        write(scratch / NAME)
        for file in scratch.iterdir():
            _flush(file)
        try:
            patiently(scratch.rename)(target)
        except PermissionError:  # another program will not let go, but we may still read
            target.mkdir()
            _copy(list(scratch.iterdir()), target)
    finally:
        _delete(scratch)


def _remove(folder: Path, target: Path) -> None:
    """Renamed first, so that it is never seen half gone. If that is refused, it can stay."""
    with suppress(PermissionError):
        _delete(patiently(target.rename)(_scratch(folder)))


def _delete(scratch: Path) -> None:
    with suppress(OSError):  # the next run sweeps up
        patiently(shutil.rmtree)(scratch)


def _copy(files: list[Path], target: Path) -> None:
    """The record goes last, because readers take it as the sign of a whole checkpoint."""
    for file in sorted(files, key=lambda file: file.suffix == ".json"):
        _flush(patiently(shutil.copyfile)(file, target / file.name))


@patiently
def _flush(file: Path) -> None:
    with file.open("ab") as opened:
        os.fsync(opened.fileno())


def _scratch(folder: Path) -> Path:
    return folder / f"{SCRATCH}-{uuid.uuid4().hex[:8]}"


def after_the_last(folder: Path, stem: str) -> Path:
    """`stem` and a number higher than any other there, so that the numbers give the order."""
    endings = (path.name.removeprefix(stem) for path in folder.glob(f"{stem}*"))
    numbers = itertools.chain([0], map(int, filter(str.isdecimal, endings)))
    return folder / f"{stem}{max(numbers) + 1}"

"""Saving so that a kill or a full disk, at any moment, leaves the last good model loadable.

Files are always written into a scratch folder, which then gets a new name in a single step.
"""

import itertools
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from mnist_cnn.errors import InputError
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
            _empty_scratch(folder).rmdir()
            if finishing(folder):
                _put_in_place(folder)
        except Timeout as error:
            raise InputError(f"{folder}: another run is training here; see --checkpoint") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot write here: {error.strerror}") from error
        if (folder / "finished").exists() or (folder / "unfinished").is_file():
            raise InputError(f"{folder}: saving needs the names 'finished' and 'unfinished' in it")
        yield
    finally:
        lock.release()


def save_unfinished(folder: Path, write: Writer) -> None:
    older = saves(folder)
    number = int(older[-1].parent.name) + 1 if older else 1
    (folder / "unfinished").mkdir(exist_ok=True)
    _create(folder, _unused(folder / "unfinished", "{}", number), write)
    for prefix in older:
        _remove(folder, prefix.parent)


def save_finished(folder: Path, write: Writer) -> Path | None:
    """Make this the folder's model. Returns where the one before it was set aside."""
    previous = None
    if old_files := files_of(folder / NAME):
        previous = _unused(folder, "previous-{}", 1)
        _create(folder, previous, lambda prefix: _copy(old_files, prefix.parent))
    try:
        _create(folder, folder / "finished", write)  # from here on, readers get the new model
    finally:
        if previous and not finishing(folder):  # the old model is still in place
            _remove(folder, previous)
    _put_in_place(folder)
    return previous


def _put_in_place(folder: Path) -> None:
    for file in files_of(folder / NAME):
        file.unlink()
    _copy(files_of(folder / "finished" / NAME), folder)
    for prefix in saves(folder):
        _remove(folder, prefix.parent)
    if (folder / "unfinished").is_dir() and not any((folder / "unfinished").iterdir()):
        (folder / "unfinished").rmdir()
    _remove(folder, folder / "finished")


def _create(folder: Path, target: Path, write: Writer) -> None:
    scratch = _empty_scratch(folder)
    try:
        write(scratch / NAME)
        for file in scratch.iterdir():
            _flush(file)
        scratch.rename(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _remove(folder: Path, target: Path) -> None:
    shutil.rmtree(target.rename(folder / SCRATCH))  # renamed first, so it is never seen half gone


def _copy(files: list[Path], target: Path) -> None:
    for file in files:
        _flush(shutil.copyfile(file, target / file.name))


def _flush(file: Path) -> None:
    with file.open("ab") as opened:
        os.fsync(opened.fileno())


def _empty_scratch(folder: Path) -> Path:
    shutil.rmtree(folder / SCRATCH, ignore_errors=True)
    (folder / SCRATCH).mkdir()
    return folder / SCRATCH


def _unused(folder: Path, pattern: str, first: int) -> Path:
    paths = (folder / pattern.format(number) for number in itertools.count(first))
    return next(path for path in paths if not path.exists())

"""Saving so that a kill, a full disk or a virus scanner never costs a model.

Files are written into a scratch folder, which then gets its real name in a single step.
"""

import os
import shutil
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from mnist_cnn.errors import InputError
from mnist_cnn.files import with_retries
from mnist_cnn.storage.finding import NAME, files_of, finished, numbered, saves

Writer = Callable[[Path], None]  # writes a checkpoint's files at the given prefix
SCRATCH = ".mnist-cnn-scratch"


@contextmanager
def lock(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder, and tidy up after one that was killed there."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / ".mnist-cnn-lock", blocking=False))
            _scratch(folder).mkdir()  # better to find out now that nothing can be written
            for leftover in folder.glob(f"{SCRATCH}*"):
                _delete(leftover)
            if finished(folder):
                _put_in_place(folder)
        except Timeout as error:
            raise InputError(f"{folder}: another run is training here; see `checkpoint`") from error
        except OSError as error:
            raise InputError(f"{folder}: cannot write here: {error.strerror}") from error
        if (folder / "finished").exists() or (folder / "unfinished").is_file():
            raise InputError(f"{folder}: saving needs the names 'finished' and 'unfinished' in it")
        yield


def next_folder(folder: Path, stem: str) -> Path:
    """After previous-1 and previous-2 comes previous-3."""
    return folder / f"{stem}{max(numbered(folder, stem), default=0) + 1}"


def move_saves(source: Path, target: Path) -> None:
    """Move an unfinished run from one folder to another."""
    (target / "unfinished").mkdir(parents=True, exist_ok=True)
    for prefix in saves(source):
        with_retries(prefix.parent.rename)(next_folder(target / "unfinished", ""))
    with suppress(OSError):  # they may hold other things too
        (source / "unfinished").rmdir()
        source.rmdir()


def save_unfinished(folder: Path, write: Writer) -> None:
    older = saves(folder)
    (folder / "unfinished").mkdir(exist_ok=True)
    _create(folder, next_folder(folder / "unfinished", ""), write)
    for prefix in older:
        _remove(folder, prefix.parent)


def save_finished(folder: Path, write: Writer) -> Path | None:
    """Make this the folder's model. Returns where the one before it was set aside."""
    previous = None
    if old_files := files_of(folder / NAME):
        previous = next_folder(folder, "previous-")
        _create(folder, previous, lambda prefix: _copy(old_files, prefix.parent))
    try:
        _create(folder, folder / "finished", write)  # from here on, readers get the new model
    finally:
        if previous and not finished(folder):  # the old model is still in place
            _remove(folder, previous)
    with suppress(PermissionError):  # then it stays in finished/, and the next run moves it
        _put_in_place(folder)
    return previous


def _put_in_place(folder: Path) -> None:
    for file in files_of(folder / NAME):
        with_retries(file.unlink)()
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
            with_retries(scratch.rename)(target)
        except PermissionError:  # another program will not let go, but we may still read
            target.mkdir()
            _copy(list(scratch.iterdir()), target)
    finally:
        _delete(scratch)


def _remove(folder: Path, target: Path) -> None:
    """Renamed first, so that it is never seen half gone. If that is refused, it can stay."""
    with suppress(PermissionError):
        _delete(with_retries(target.rename)(_scratch(folder)))


def _delete(scratch: Path) -> None:
    with suppress(OSError):  # the next run sweeps up
        with_retries(shutil.rmtree)(scratch)


def _copy(files: list[Path], target: Path) -> None:
    """The record goes last, because readers take it as the sign of a whole checkpoint."""
    for file in sorted(files, key=lambda file: file.suffix == ".json"):
        _flush(with_retries(shutil.copyfile)(file, target / file.name))


@with_retries
def _flush(file: Path) -> None:
    with file.open("ab") as opened:
        os.fsync(opened.fileno())


def _scratch(folder: Path) -> Path:
    return folder / f"{SCRATCH}-{uuid.uuid4().hex[:8]}"

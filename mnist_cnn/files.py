"""Handling files on a computer where other programs handle them too."""

import os
import re
import tempfile
import uuid
from pathlib import Path

import tenacity

PATIENCE = 10  # seconds
PLAIN_PATH = re.compile(r"([A-Za-z]:\\|/)[\w ./\\~+-]*", re.ASCII)

# On Windows, virus scanners and OneDrive hold a new file for a moment, and it cannot be renamed.
with_retries = tenacity.retry(
    retry=tenacity.retry_if_exception_type(PermissionError),
    wait=tenacity.wait_exponential(0.02, max=1),
    stop=lambda attempts: (attempts.seconds_since_start or 0) > PATIENCE,
    reraise=True,
)


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    draft = path.with_name(f".mnist-cnn-{uuid.uuid4().hex[:8]}")
    try:
        draft.write_bytes(content)
        with_retries(os.replace)(draft, path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        with_retries(draft.unlink)(missing_ok=True)


def plain_folder() -> tempfile.TemporaryDirectory[str]:
    """A temporary folder that TensorFlow can use. Python copies files to and from it.

    TensorFlow reads brackets in a path as a pattern. On Windows it also fails on network drives
    and on non-English letters, which the usual temporary folder has if the user's name does.
    """
    places = (tempfile.gettempdir(), os.environ.get("PUBLIC", ""), "/tmp")
    usable = [place for place in places if PLAIN_PATH.fullmatch(place) and os.path.isdir(place)]
    return tempfile.TemporaryDirectory(dir=(usable or places)[0], ignore_cleanup_errors=True)


def without_home(path: str | Path) -> str:
    """A full path that does not give away the user's name: models get handed in."""
    full, home = Path(path).expanduser().resolve(), Path.home().resolve()
    if full.is_relative_to(home):
        full = "~" / full.relative_to(home)
    return full.as_posix()

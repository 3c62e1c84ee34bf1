"""The one kind of error that is the user's to fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, folder or setting cannot be used. The message is one line that names the cause.

    It writes a setting as `steps`, which the commands show as --steps.
    """


@contextmanager
def errors_in(file: object) -> Iterator[None]:
    """Put a file's name before any InputError that is raised inside the `with` block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from error

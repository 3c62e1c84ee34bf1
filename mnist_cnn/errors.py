"""The one kind of error that is the user's to fix."""


class InputError(ValueError):
    """A file, folder or setting cannot be used. The message is one line that names the cause.

    It writes a setting as `steps`, which the commands show as --steps.
    """

"""Starting a command, and ending it with one clear line if it fails."""

import importlib
import io
import os
import re
import sys
from pathlib import Path

from mnist_cnn.cli.console import Console, note
from mnist_cnn.errors import InputError
from mnist_cnn.settings import SETTINGS

COMMANDS = (
    "train",
    "predict",
    "evaluate",
    "compare",
    "explain",
    "draw",
    "export",
    "tf1",
    "train_finder",
)
SETTING = re.compile(f"`({'|'.join(SETTINGS)}|output|port)`")  # as our messages write them


def main() -> int:
    """The installed `mnist-cnn` command."""
    name, *arguments = sys.argv[1:] or [""]
    if name in COMMANDS:
        return run(name, arguments)
    wants_help = name in ("--help", "-h")
    usage = f"usage: mnist-cnn {'|'.join(COMMANDS)} [--help]"
    print(usage, file=sys.stdout if wants_help else sys.stderr)
    return 0 if wants_help else 2


def run(name: str, arguments: list[str], checkout: Path | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # old Windows code pages lack most characters
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        command = importlib.import_module(f"mnist_cnn.cli.{name}")
        return command.main(arguments, Console(name, checkout))
    except InputError as error:
        note("error: " + SETTING.sub(r"--\1", str(error)))
    except ImportError as error:
        note(f"error: a package that mnist-cnn needs did not load: {error}")
        note("Install requirements.txt with this Python. For help, see docs/install.md.")
    except BrokenPipeError:  # our reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        note(f"error: {error.filename or name}: {error.strerror or error}")
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if not isinstance(error, MemoryError) and type(error).__name__ != "ResourceExhaustedError":
            raise
        note("error: out of memory; try less data or smaller pictures")
    return 1

"""Starting a command, and ending it with one clear line if it fails.

Each command is a file here, with USAGE, FLAGS and a function `main(flags, names, console)`.
"""

import importlib
import io
import os
import re
import sys
import textwrap
from pathlib import Path
from types import ModuleType

from absl import flags

from mnist_cnn.cli.console import Console, note
from mnist_cnn.errors import InputError
from mnist_cnn.settings import SETTINGS, SWITCH, Choices, Setting, as_text

COMMANDS = "train predict evaluate compare explain draw export tf1 train_finder".split()
SETTING = re.compile(f"`({'|'.join(SETTINGS)})`")  # as our messages write them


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
    console, own = Console(checkout), arguments[:1] if name == "tf1" else arguments
    try:
        command = importlib.import_module(f"mnist_cnn.cli.{name}")
        if {"--help", "-h"} & set(own):
            print(f"usage: {console.command(name)} [FLAGS] {command.USAGE}")
            for heading, group in command.FLAGS.items():
                print(f"\n{heading}:", *map(_help, group), sep="\n")
            return 0
        given, names = _parse(own, command)
        return command.main(given, names + arguments[len(own) :], console) or 0  # a handout's too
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


def _parse(arguments: list[str], command: ModuleType) -> tuple[Choices, list[str]]:
    """The flags that were given, by name, and the other arguments."""
    settings = [setting for group in command.FLAGS.values() for setting in group]
    values = flags.FlagValues()
    for setting in settings:
        define = flags.DEFINE_boolean if setting.kind is SWITCH else flags.DEFINE_string
        define(setting.name, None, setting.help, flag_values=values)
    try:
        _, *names = values(["", *arguments])
    except flags.Error as error:
        raise InputError(f"{error} (see --help)") from error
    if names and not command.USAGE:
        raise InputError(f"unexpected '{names[0]}': this command takes only flags (see --help)")
    given = [setting for setting in settings if values[setting.name].present]
    return {setting.name: setting.parse(values[setting.name].value) for setting in given}, names


def _help(setting: Setting) -> str:
    text = setting.help
    if setting.kind.wording.startswith("one of"):
        text += f": {setting.kind.wording.removeprefix('one of ')}"
    if setting.default is not None and setting.kind is not SWITCH:
        text += f" (default {as_text(setting.default)})"
    return textwrap.fill(f"  --{setting.name:<15}{text}", 80, subsequent_indent=" " * 19)

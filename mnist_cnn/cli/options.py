"""A command's own absl flags, and its --help."""

import sys
import textwrap
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from absl import flags

from mnist_cnn.cli.console import Console
from mnist_cnn.errors import InputError

CHECKPOINT_HELP = "the model: a folder, a prefix or one of its files (default: checkpoints/)"
KINDS: dict[type, Callable[..., object]] = {
    str: flags.DEFINE_string,
    int: flags.DEFINE_integer,
    float: flags.DEFINE_float,
    bool: flags.DEFINE_boolean,
    list: flags.DEFINE_list,
}


def parse(
    arguments: list[str], console: Console, usage: str, definitions: Mapping[str, tuple[type, str]]
) -> tuple[dict[str, Any], list[str]]:
    """The flags that were given, by name, and the other arguments."""
    if {"--help", "-h"} & set(arguments):
        print(f"usage: {console.command(console.name)} [FLAGS] {usage}\n")
        for name, (_, text) in definitions.items():
            print(textwrap.fill(f"  --{name:<15}{text}", 80, subsequent_indent=" " * 19))
        sys.exit(0)
    values = flags.FlagValues()
    for name, (kind, text) in definitions.items():
        KINDS[kind](name, None, text, flag_values=values)
    try:
        _, *others = values([console.name, *arguments])
    except flags.Error as error:
        raise InputError(f"{error} (see --help)") from error
    given = {name: value for name, value in values.flag_values_dict().items() if value is not None}
    for name in given.keys() & {"checkpoint", "data", "output"}:
        if not given[name]:
            raise InputError(f"--{name} is empty")
        given[name] = str(Path(given[name]).expanduser())  # shells leave --flag=~/path as it is
    return given, others


def figure_path(name: str) -> Path:
    path = Path(name)
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"--output must end in .png, .svg or .pdf, not '{path.name}'")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    return path

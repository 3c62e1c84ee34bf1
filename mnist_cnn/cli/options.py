"""A command's own absl flags, and its --help."""

import sys
import textwrap
from collections.abc import Iterable
from pathlib import Path

from absl import flags

from mnist_cnn.cli.console import Console
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting, as_text

Flags = dict[str, list[Setting]]  # under the headings that --help shows

CHECKPOINT = Setting(
    "checkpoint", PATH, "the model: a folder, one of its files, or shipped (default: checkpoints/)"
)
JSON = Setting("json", SWITCH, "print the result as JSON")


def parse(
    arguments: list[str], console: Console, usage: str, groups: Flags
) -> tuple[Choices, list[str]]:
    """The flags that were given, by name, and the other arguments."""
    if {"--help", "-h"} & set(arguments):
        print(f"usage: {console.command(console.name)} [FLAGS] {usage}")
        for heading, group in groups.items():
            print(f"\n{heading}:", *map(_help, group), sep="\n")
        sys.exit(0)

    settings = [setting for group in groups.values() for setting in group]
    values = flags.FlagValues()
    for setting in settings:
        define = flags.DEFINE_boolean if setting.kind is SWITCH else flags.DEFINE_string
        define(setting.name, None, setting.help, flag_values=values)
    try:
        _, *others = values([console.name, *arguments])
    except flags.Error as error:
        raise InputError(f"{error} (see --help)") from error
    given = [setting for setting in settings if values[setting.name].present]
    return {setting.name: setting.parse(values[setting.name].value) for setting in given}, others


def figure_path(name: str) -> Path:
    return output_path(name, ".png", ".svg", ".pdf")


def output_path(name: str, *endings: str) -> Path:
    path = Path(name)
    if path.suffix.lower() not in endings:
        raise InputError(f"--output must end in {' or '.join(endings)}, not '{path.name}'")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    return path


def protect(inputs: Iterable[Path], output: Path | None) -> None:
    if (
        output
        and output.exists()
        and any(file.exists() and output.samefile(file) for file in inputs)
    ):
        raise InputError(f"{output}: --output would overwrite a file that this command reads")


def _help(setting: Setting) -> str:
    text = setting.help
    if setting.kind.wording.startswith("one of"):
        text += f": {setting.kind.wording.removeprefix('one of ')}"
    if setting.default is not None and setting.kind is not SWITCH:
        text += f" (default {as_text(setting.default)})"
    return textwrap.fill(f"  --{setting.name:<15}{text}", 80, subsequent_indent=" " * 19)

"""Printing what the network read."""

import json
from itertools import zip_longest
from typing import TYPE_CHECKING

from mnist_cnn.cli.console import note, printable, table
from mnist_cnn.errors import InputError
from mnist_cnn.reading.answers import Answer, Digit, percent
from mnist_cnn.settings import Choices

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor

SHADES = " .:-=+*#%@"  # plain ASCII, which every terminal can show


def print_answers(predictor: "Predictor", files: list[str], flags: Choices) -> int:
    """Print a line for each file. Returns the exit status: 1 if any could not be read."""
    status, as_json = 0, flags.get("json", False)
    for file, result in zip(files, predictor.predict_many(files), strict=True):
        if isinstance(result, InputError):
            print_error(file, str(result), as_json)
            status = 1
            continue
        print(json.dumps({"file": file, **result.as_json()}) if as_json else line(file, result))
        for digit in result.digits if flags.get("show") else []:
            print(sketch(digit, predictor.design.classes))
    return status


def print_error(file: str, cause: str, as_json: bool) -> None:
    if as_json:
        print(json.dumps({"file": file, "error": cause}))
    else:
        note(f"{file}: {cause}")


def line(file: str, result: Answer) -> str:
    """One line of text for each line of writing."""
    if len(result.lines) == 1:
        return printable(f"{file}: {result.text} {result.verdict}")
    said = []
    for number, line in enumerate(result.lines, start=1):
        said.append(f"{file}, line {number}: {line.text} {line.verdict}")
    if not result.sure:
        said.append(f"{file}: {result.verdict}")
    return "\n".join(map(printable, said))


def sketch(digit: Digit, classes: tuple[str, ...]) -> str:
    """The picture that the network saw, beside a bar for each of the ten likeliest classes."""
    step = -(-digit.image.shape[1] // 32)
    levels = digit.image[::step, ::step].mean(axis=2).astype(int) * len(SHADES) // 256
    rows = ["|" + "".join(SHADES[level] * 2 for level in row) + "|" for row in levels]
    chances = [(classes[i], digit.probabilities[i]) for i in digit.likeliest()]
    bars = table([[name, percent(p).rjust(5), "#" * round(10 * p)] for name, p in chances])
    beside = zip_longest(rows, bars.splitlines(), fillvalue="")
    return "\n".join(f"{row:{len(rows[0])}} {bar}".rstrip() for row, bar in beside)

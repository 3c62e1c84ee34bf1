"""What all commands share: where models are, the flags that name files, and talking to the user."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting
from mnist_cnn.storage.finding import PRETRAINED, SHIPPED, Checkpoint, choose_checkpoint

CHECKPOINT = Setting("checkpoint", PATH, "the model: a folder, a file, or shipped", "checkpoints/")
JSON = Setting("json", SWITCH, "print the result as JSON")
FIGURE = ".png", ".svg", ".pdf"


class Console:
    def __init__(self, checkout: Path | None) -> None:
        self.checkout = checkout  # None when installed
        self.checkpoints = _short(checkout / "checkpoints") if checkout else Path("checkpoints")

    def chosen_model(self, flags: Choices) -> Checkpoint:
        return choose_checkpoint(flags.get("checkpoint"), self.checkpoints)

    def command(self, name: str, *arguments: str, folder: Path | None = None) -> str:
        """A command as this user would type it, with --checkpoint where it is needed."""
        words = ["mnist-cnn", name]
        if self.checkout:
            on_path = shutil.which("python") == sys.executable
            python = "python" if on_path else str(_short(Path(sys.executable)))
            words = [python, str(_short(self.checkout / "scripts" / f"{name}.py"))]
        if folder and folder.resolve() != self.checkpoints.resolve():
            words.append(f"--checkpoint={SHIPPED if folder == PRETRAINED else folder}")
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return quote([*words, *arguments])


def output_path(name: str, endings: tuple[str, ...], inputs: Iterable[Path]) -> Path:
    path = Path(name)
    if path.suffix.lower() not in endings:
        raise InputError(f"--output must end in {' or '.join(endings)}, not '{path.name}'")
    if not path.parent.is_dir():
        raise InputError(f"{path.parent}: no such folder")
    if path.exists() and any(file.exists() and path.samefile(file) for file in inputs):
        raise InputError(f"{path}: --output would overwrite a file that this command reads")
    return path


def note(*lines: str) -> None:
    for line in lines:
        print(printable(line), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Keep a line break or an escape code in a file's name from acting on the terminal."""
    return text.translate({code: "?" for code in (*range(32), *range(127, 160))})


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def table(rows: list[list[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path

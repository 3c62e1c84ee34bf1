"""Talking to the user: notes, and commands for them to type next."""

import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from mnist_cnn.storage.finding import PRETRAINED, SHIPPED


@dataclass(frozen=True)
class Console:
    name: str  # of the running command
    checkout: Path | None  # None when installed

    @property
    def checkpoints(self) -> Path:
        return short(self.checkout / "checkpoints") if self.checkout else Path("checkpoints")

    def command(self, name: str, *arguments: str, folder: Path | None = None) -> str:
        """A command as this user would type it, with --checkpoint where it is needed."""
        words = ["mnist-cnn", name]
        if self.checkout:
            on_path = shutil.which("python") == sys.executable
            python = "python" if on_path else str(short(Path(sys.executable)))
            words = [python, str(short(self.checkout / "scripts" / f"{name}.py"))]
        if folder == PRETRAINED:
            words.append(f"--checkpoint={SHIPPED}")
        elif folder and folder.resolve() != self.checkpoints.resolve():
            words.append(f"--checkpoint={folder}")
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        return quote([*words, *arguments])


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Keep a line break or an escape code in a file's name from acting on the terminal."""
    return text.translate({code: "?" for code in (*range(32), *range(127, 160))})


def short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} hours"


def table(rows: list[list[str]]) -> str:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

"""The drawings that a student has corrected, in a folder that `train --data` reads."""

import hashlib
import io
import os
import re
from contextlib import suppress
from pathlib import Path

from PIL import Image

from mnist_cnn.data.dataset import DIGITS
from mnist_cnn.errors import InputError
from mnist_cnn.files import patiently, write_whole
from mnist_cnn.networks.design import Design

MAX_EXAMPLES = 1000
FOLDER_NAME = re.compile(
    r"(?!(con|prn|aux|nul|com\d|lpt\d)$)[\w+-]([\w +.-]*[\w+-])?", re.IGNORECASE
)


class Corrections:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.removed: list[tuple[Path, bytes, float]] = []  # each file, its bytes, and its time

    def folder(self, design: Design) -> Path:
        """Models with other classes get another folder."""
        if design.digits and design.classes == DIGITS:
            return self.home / "my_digits"
        classes = hashlib.sha256(repr((design.classes, design.digits)).encode()).hexdigest()[:6]
        return self.home / f"my_examples_{classes}"

    def files(self, design: Design) -> dict[str, Path]:
        """By their names on the page, such as 7/a1b2c3.png; the oldest first."""
        found = sorted(self.folder(design).glob("*/*.png"), key=lambda file: file.stat().st_mtime)
        return {f"{file.parent.name}/{file.name}": file for file in found}

    def add(self, design: Design, label: str, picture: Image.Image) -> None:
        if label not in design.classes:
            raise InputError("the label must be one of the model's classes")
        twins = [name for name in design.classes if name.casefold() == label.casefold()]
        if not FOLDER_NAME.fullmatch(label) or len(twins) > 1:
            raise InputError(f"'{label}' cannot be a folder's name on every computer")
        if len(self.files(design)) >= MAX_EXAMPLES:
            raise InputError(f"the limit is {MAX_EXAMPLES:,} examples")
        picture.save(content := io.BytesIO(), "PNG")
        name = f"{hashlib.sha256(content.getvalue()).hexdigest()[:12]}.png"
        _write(self.folder(design) / label / name, content.getvalue())

    def find(self, design: Design, name: str) -> Path:
        if not (file := self.files(design).get(name)):
            raise InputError("there is no such example")
        return file

    def remove(self, design: Design, name: str) -> None:
        file = self.find(design, name)
        self.removed.append((file, file.read_bytes(), file.stat().st_mtime))
        _delete(file)

    def put_back(self) -> None:
        if self.removed:
            file, content, time = self.removed[-1]
            _write(file, content)
            os.utime(file, (time, time))
            self.removed.pop()


def _write(file: Path, content: bytes) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    write_whole(file, content)
    for other in list(file.parent.parent.glob(f"*/{file.name}")):
        if other != file:  # the same drawing, with the label that it had before
            _delete(other)


def _delete(file: Path) -> None:
    patiently(file.unlink)()
    with suppress(OSError):  # training refuses a class without pictures
        file.parent.rmdir()

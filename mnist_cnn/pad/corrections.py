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
from mnist_cnn.files import with_retries, write_whole
from mnist_cnn.networks.design import Design

MAX_EXAMPLES = 1000
FOLDER_NAME = re.compile(r"(?i)(?!(con|prn|aux|nul|com\d|lpt\d)$)[\w+-]([\w +.-]*[\w+-])?")


class Corrections:
    def __init__(self, home: Path, design: Design) -> None:
        """Models with other classes get another folder."""
        key = hashlib.sha256(repr((design.classes, design.digits)).encode()).hexdigest()[:6]
        is_for_digits = design.digits and design.classes == DIGITS
        self.folder = home / ("my_digits" if is_for_digits else f"my_examples_{key}")
        self.classes = design.classes
        self.removed: list[tuple[Path, bytes, float]] = []  # each file, its bytes, and its time

    def files(self) -> dict[str, Path]:
        """By their names on the page, such as 7/a1b2c3.png; the oldest first."""
        found = sorted(self.folder.glob("*/*.png"), key=lambda file: file.stat().st_mtime)
        return {f"{file.parent.name}/{file.name}": file for file in found}

    def add(self, label: str, picture: Image.Image) -> None:
        if label not in self.classes:
            raise InputError("the label must be one of the model's classes")
        twins = [name for name in self.classes if name.casefold() == label.casefold()]
        if not FOLDER_NAME.fullmatch(label) or len(twins) > 1:
            raise InputError(f"'{label}' cannot be a folder's name on every computer")
        if len(self.files()) >= MAX_EXAMPLES:
            raise InputError(f"the limit is {MAX_EXAMPLES:,} examples")
        picture.save(content := io.BytesIO(), "PNG")
        name = f"{hashlib.sha256(content.getvalue()).hexdigest()[:12]}.png"
        self._write(self.folder / label / name, content.getvalue())

    def find(self, name: str) -> Path:
        if not (file := self.files().get(name)):
            raise InputError("there is no such example")
        return file

    def remove(self, name: str) -> None:
        file = self.find(name)
        self.removed.append((file, file.read_bytes(), file.stat().st_mtime))
        _delete(file)

    def put_back(self) -> None:
        if self.removed:
            file, png, time = self.removed[-1]
            self._write(file, png)
            os.utime(file, (time, time))
            self.removed.pop()

    def _write(self, file: Path, png: bytes) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, png)
        for twin in set(self.folder.glob(f"*/{file.name}")) - {file}:
            _delete(twin)  # the same drawing, with the label that it had before


def _delete(file: Path) -> None:
    with_retries(file.unlink)()
    with suppress(OSError):  # training refuses a class without pictures
        file.parent.rmdir()

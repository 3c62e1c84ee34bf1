"""Pictures of pages, each with what it says in a .txt file of the same name."""

import re
import unicodedata
from pathlib import Path

from mnist_cnn.errors import InputError
from mnist_cnn.pictures import SUFFIXES

NUMBERS = re.compile(r"[0-9.,\-/:? ]+")
MAX_LABEL = 100_000  # bytes


def list_pages(folder: Path) -> list[tuple[str, Path]]:
    """Every picture in the folder itself with its text, or none if no picture has a .txt."""
    files = sorted(file for file in folder.iterdir() if not file.name.startswith("."))
    texts = {file.stem: file for file in files if file.suffix.lower() == ".txt"}
    pictures = [file for file in files if file.suffix.lower() in SUFFIXES]
    if not any(picture.stem in texts for picture in pictures):
        return []
    for picture in pictures:
        if picture.stem not in texts:
            raise InputError(f"{picture}: has no {picture.stem}.txt beside it")
    return [(_read_label(texts[picture.stem]), picture) for picture in pictures]


def _read_label(file: Path) -> str:
    if file.stat().st_size > MAX_LABEL:
        raise InputError(f"{file}: too long to be the text of one page")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not UTF-8 text; save it as UTF-8") from error
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")  # as keyboards vary
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for number, line in enumerate(lines, start=1):
        if line and not NUMBERS.fullmatch(line):
            raise InputError(
                f"{file}, line {number}: only digits, spaces and . , - / : ? can be read"
            )
    if not any(lines):
        raise InputError(f"{file}: it is empty")
    return "\n".join(filter(None, lines))

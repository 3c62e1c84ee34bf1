"""Pictures of whole pages, each with its text in a .txt file of the same name."""

import re
import unicodedata
from pathlib import Path

from mnist_cnn.data.formats.files import files_in, only_pictures
from mnist_cnn.errors import InputError

MAX_TEXT = 100_000  # bytes in the .txt file of one page


def list_pages(folder: Path) -> dict[Path, str]:
    """Every picture in the folder itself with its text, or none if no picture has a .txt."""
    files = files_in(folder)
    texts = {file.stem: file for file in files if file.suffix.lower() == ".txt"}
    pictures = only_pictures(files)
    unlabelled = [picture for picture in pictures if picture.stem not in texts]
    if unlabelled == pictures:
        return {}
    if unlabelled:
        raise InputError(f"{unlabelled[0]}: has no {unlabelled[0].stem}.txt beside it")
    return {picture: _text_in(texts[picture.stem]) for picture in pictures}


def _text_in(file: Path) -> str:
    if file.stat().st_size > MAX_TEXT:
        raise InputError(f"{file}: too long to be the text of one page")
    try:
        text = file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: not UTF-8 text; save it as UTF-8") from error
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")  # as keyboards vary
    lines = [" ".join(line.split()) for line in text.splitlines()]
    for number, line in enumerate(lines, start=1):
        if not re.fullmatch(r"[0-9.,\-/:? ]*", line):
            raise InputError(f"{file}, line {number}: only digits and . , - / : ? can be read")
    if not any(lines):
        raise InputError(f"{file}: it is empty")
    return "\n".join(filter(None, lines))

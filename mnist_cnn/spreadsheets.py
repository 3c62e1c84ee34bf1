"""Writing CSV files and Excel workbooks that a spreadsheet shows as they were meant."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from mnist_cnn.files import write_whole

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})([.,]\d+)?")  # longer ones are shown as 1E+11
MOST_DIGITS = 15  # a spreadsheet rounds after these
LOOKS_NUMERIC = re.compile(r"[\d.,:/eE%+\- ]*\d[\d.,:/eE%+\- ]*")  # or like a date
SAFE_WHOLE_NUMBER = re.compile(r"0|[1-9]\d{0,10}")
THOUSANDS_OR_NOT = re.compile(r"-?[1-9]\d{0,2},\d{3}")  # such as 1,234
DOUBT_COLOUR = "FFE699"
WIDEST_COLUMN = 40  # characters


class Text(NamedTuple):
    """A cell that must stay text, such as a name."""

    text: str
    is_doubted: bool = False


class Numeral(NamedTuple):
    """A cell that was read from handwriting. It becomes a number, if that loses nothing."""

    text: str
    is_doubted: bool = False


class Id(Text):
    """Text that a program will read back. In CSV it gets no apostrophe, unless it is a formula."""


Cell = Text | Numeral | int | float | None
Rows = Sequence[Sequence[Cell]]


def write_sheet(rows: Rows, file: Path) -> None:
    """A workbook if the file's name ends in .xlsx, and else CSV."""
    is_workbook = file.suffix.lower() == ".xlsx"
    write_whole(file, _as_workbook(rows) if is_workbook else encoded(as_csv(rows)))


def as_csv(rows: Rows) -> str:
    content = io.StringIO()
    writer = csv.writer(content, lineterminator="\n")
    writer.writerows(map(_for_csv, row) for row in rows)
    return content.getvalue()


def encoded(content: str) -> bytes:
    """As UTF-8. Excel needs a byte order mark to see that."""
    return content.encode("utf-8" if content.isascii() else "utf-8-sig", errors="replace")


def as_name(text: str) -> str:
    """With an apostrophe first, if a spreadsheet would run it or change it, as it does 007."""
    would_change = LOOKS_NUMERIC.fullmatch(text) and not SAFE_WHOLE_NUMBER.fullmatch(text)
    return f"'{text}" if would_change or FORMULA.match(text) else text


def as_number(text: str) -> str:
    """A reading: -81 may become a number, but 007, 12/05 and -8-1 must stay as they are."""
    return text if _is_plain_number(text) else as_name(text)


def _is_plain_number(text: str) -> bool:
    return bool(PLAIN_NUMBER.fullmatch(text)) and sum(map(str.isdigit, text)) <= MOST_DIGITS


def _for_csv(cell: Cell) -> object:
    if isinstance(cell, Id) and not FORMULA.match(cell.text):
        return cell.text
    if isinstance(cell, Text):
        return as_name(cell.text)
    return as_number(cell.text) if isinstance(cell, Numeral) else cell


def _as_workbook(rows: Rows) -> bytes:
    from openpyxl import Workbook  # it loads slowly
    from openpyxl.styles import PatternFill

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    for row_number, row in enumerate(rows, start=1):
        for column_number, cell in enumerate(row, start=1):
            place = sheet.cell(row_number, column_number)
            _fill_in(place, cell)
            if getattr(cell, "is_doubted", False):
                place.fill = PatternFill("solid", fgColor=DOUBT_COLOUR)
            column = sheet.column_dimensions[place.column_letter]
            column.width = max(column.width, min(len(str(place.value)) + 2, WIDEST_COLUMN))
    content = io.BytesIO()
    workbook.save(content)
    return content.getvalue()


def _fill_in(place: Any, cell: Cell) -> None:
    """`place` is a cell of openpyxl's."""
    if not isinstance(cell, Text | Numeral):
        place.value = cell
        return
    is_number = isinstance(cell, Numeral) and _is_plain_number(cell.text)
    if is_number and not THOUSANDS_OR_NOT.fullmatch(cell.text):
        whole, _, decimals = cell.text.replace(",", ".").partition(".")
        place.value = float(f"{whole}.{decimals}") if decimals else int(whole)
        place.number_format = f"0.{'0' * len(decimals)}" if decimals else "0"  # 6.60 keeps its 0
    elif cell.text:
        place.value = re.sub(r"[\x00-\x08\x0b-\x1f\ud800-\udfff]", "?", cell.text)  # XML bars these
        place.data_type = "s"  # or else one that begins with = would be a formula
        place.number_format = "@"

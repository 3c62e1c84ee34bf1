"""Writing CSV that a spreadsheet shows as it was meant."""

import re

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,10})([.,]\d+)?")  # longer ones are shown as 1E+11
MOST_DIGITS = 15  # a spreadsheet rounds after these
LOOKS_NUMERIC = re.compile(r"[\d.,:/eE%+\- ]*\d[\d.,:/eE%+\- ]*")  # or like a date
SAFE_WHOLE_NUMBER = re.compile(r"0|[1-9]\d{0,10}")


def as_name(text: str) -> str:
    """With an apostrophe first, if a spreadsheet would run it or change it, as it does 007."""
    would_change = LOOKS_NUMERIC.fullmatch(text) and not SAFE_WHOLE_NUMBER.fullmatch(text)
    return f"'{text}" if would_change or FORMULA.match(text) else text


def as_number(text: str) -> str:
    """A reading: -81 may become a number, but 007, 12/05 and -8-1 must stay as they are."""
    is_plain = PLAIN_NUMBER.fullmatch(text) and sum(map(str.isdigit, text)) <= MOST_DIGITS
    return text if is_plain else as_name(text)

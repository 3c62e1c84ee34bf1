"""The teacher's list of students, and finding on it the one that a file's name means."""

import csv
import re
import unicodedata
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

from mnist_cnn.data.formats.spreadsheet import SAVE_AS_UTF8, delimiter_of
from mnist_cnn.errors import InputError

# The headers that a column may have:
NAME = re.compile(
    r"((student|full|first|last|given|family|sur)[ _]?)?name|student|(学生)?姓名", re.I
)
NUMBER = re.compile(r"((student|sis user)[ _]?)?(id|no\.?|number|id number)|学号", re.I)
MOST_WORDS = 5  # in a name, that are tried in every order


@dataclass(frozen=True)
class Student:
    name: str
    numbers: tuple[str, ...] = ()  # Canvas gives each student two
    row: int = 0  # on the list, where two students may have one name


def read_class_list(file: Path) -> list[Student]:
    """A CSV file with a column of names, or of student numbers, or both."""
    try:
        lines = file.read_text(encoding="utf-8-sig").splitlines()
    except UnicodeDecodeError as error:
        raise InputError(SAVE_AS_UTF8) from error
    reader = csv.reader(lines, delimiter=delimiter_of(file), skipinitialspace=True)
    rows = ([" ".join(cell.split()) for cell in row] for row in reader)
    for header in rows:  # a title may stand above it
        name_columns = [at for at, cell in enumerate(header) if NAME.fullmatch(cell)]
        number_columns = [at for at, cell in enumerate(header) if NUMBER.fullmatch(cell)]
        if name_columns or number_columns:
            break
    else:
        raise InputError("it needs a header, with a column called name, or number, or both")

    students = []
    for row in rows:
        name = " ".join(_filled(row, name_columns))
        numbers = tuple(cell.removesuffix(".0") for cell in _filled(row, number_columns))  # pandas
        if name or numbers:
            students.append(Student(name, numbers, reader.line_num))
    if not students:
        raise InputError("it has a header, but no students")
    return students


def students_named(text: str, students: list[Student]) -> list[Student]:
    """All whom a text could mean. It is a match only if there is exactly one."""
    words = words_of(text)
    # A spreadsheet drops the zeros at the start of a number.
    phrases = {phrase.lstrip("0") for phrase in _phrases(words)}
    by_number = []
    for student in students:
        if any("".join(words_of(number)).lstrip("0") in phrases for number in student.numbers):
            by_number.append(student)

    named = [student for student in students if _is_named(student, phrases, "".join(words))]
    # The text "Li Ming" names Li Ming, and not Li.
    by_name = [student for student in named if not any(_is_part(student, other) for other in named)]
    both = [student for student in by_number if student in by_name]
    return both or list(dict.fromkeys(by_number + by_name))


def words_of(text: str) -> list[str]:
    """Runs of letters, and runs of digits, without capitals and accents."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    plain = "".join(part for part in parts if not unicodedata.combining(part))
    return re.findall(r"[^\W\d_]+|\d+", plain)


def _phrases(words: list[str]) -> set[str]:
    """Every run of neighbouring words, joined. Two numbers are never joined into one."""
    phrases = set(words)
    for start in range(len(words)):
        for end in range(start + 2, len(words) + 1):
            if not "".join(words[start:end]).isdigit():
                phrases.add("".join(words[start:end]))
    return phrases


def _is_named(student: Student, phrases: set[str], whole_text: str) -> bool:
    words = words_of(student.name)[:MOST_WORDS]
    if words and not "".join(words).isascii():  # Chinese puts no spaces around a name
        return any("".join(order) in whole_text for order in permutations(words))
    return bool(words) and any("".join(order) in phrases for order in permutations(words))


def _is_part(student: Student, other: Student) -> bool:
    words, longer = words_of(student.name), "".join(words_of(other.name))
    return len("".join(words)) < len(longer) and all(word in longer for word in words)


def _filled(row: list[str], columns: list[int]) -> list[str]:
    return [row[at] for at in columns if at < len(row) and row[at]]

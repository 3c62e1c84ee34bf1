"""Whose work each file or folder is. Where its name does not tell, we say so, and never guess."""

import re
import unicodedata
import zipfile
from pathlib import Path

from lessons.marking.class_list import Student, students_named, words_of
from lessons.marking.submissions import (
    EXERCISES,
    KINDS,
    NAMES,
    OTHER_ARCHIVES,
    UNREADABLE,
    Submission,
    is_clutter,
    unpack,
)

# How these two name what they hand over. The id tells apart two students of one name.
MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_")
CANVAS = re.compile(r"(?P<name>[^\W\d_][^_]*)_(LATE_|late_)?(?P<id>\d+)_\d{4,}_")
OUR_TITLES = [*NAMES, *(lesson.stem for lesson in EXERCISES.parent.glob("[0-9]*.md"))]
OUR_TITLE = re.compile("|".join(re.sub("[_-]", "[ _-]", title) for title in OUR_TITLES), re.I)
COPY = re.compile(r"^copy[ _]of|的?副本|\(\d+\)|[ _-]copy\d*$", re.I)
NOBODY = re.compile(r"((untitled|homework|hw|answers?|week|lesson|ex|未命名|作业)[ _-]?\d*)?", re.I)
OUR_MARKS = re.compile(r"marks(-\d+)?\.(csv|xlsx)")
MOST_UNPACKED = 500 * 2**20  # bytes in a ZIP of a whole class's work


def find_submissions(
    folder: Path, scratch: Path, class_list: list[Student]
) -> tuple[dict[Student, Submission], list[str]]:
    """Each student's work, and the names of the files that hold nobody's."""
    submissions = {student: Submission(scratch) for student in class_list}
    skipped = []
    for path in _entries(folder, scratch, class_list):
        is_work = path.is_dir() or path.suffix.lower() in KINDS + OTHER_ARCHIVES
        if not (is_work or _platforms_name(path.name) or _on_the_list(path, class_list)):
            skipped.append(path.name)
            continue
        student, problem = _owner_of(path, class_list)
        submission = submissions.setdefault(student, Submission(scratch))
        submission.notes += [problem] if problem else []
        submission.add(path)

    if not class_list:
        for student, submission in submissions.items():
            for other in _with_a_like_name(student, list(submissions)):
                submission.notes.insert(
                    0, f"may be the same student as {other.name}: give a class list"
                )
    return submissions, skipped


def _owner_of(path: Path, class_list: list[Student]) -> tuple[Student, str]:
    """The student, and any problem. Work that cannot be matched gets a row of its own."""
    unmatched = Student(f"NOT MATCHED: {path.name}")
    if class_list:
        matches = _on_the_list(path, class_list)
        if len(matches) == 1:
            return matches[0], ""
        names = " or ".join(
            " ".join([student.name, *student.numbers]).strip() for student in matches
        )
        return unmatched, f"could be {names}" if matches else "names nobody on the class list"
    if match := _platforms_name(path.name):
        return Student(match["name"], (match["id"],)), ""
    name = _name_in(path)
    if NOBODY.fullmatch(name):
        return unmatched, "its name does not say whose it is"
    return Student(name), ""


def _entries(folder: Path, scratch: Path, class_list: list[Student]) -> list[Path]:
    """What a folder holds. A ZIP or a folder of several students' work is opened too."""
    entries = []
    for path in sorted(folder.iterdir()):
        if is_clutter(path) or OUR_MARKS.fullmatch(path.name):
            continue
        if not _is_a_bundle(path, class_list):
            entries.append(path)
        elif path.is_dir():
            entries += _entries(path, scratch, class_list)
        else:
            unpacked, _ = unpack(path, scratch, MOST_UNPACKED)
            entries += _entries(unpacked, scratch, class_list)
    return entries


def _is_a_bundle(path: Path, class_list: list[Student]) -> bool:
    if _platforms_name(path.name) or _on_the_list(path, class_list):
        return False
    try:
        if path.is_dir():
            names = {inner.name for inner in path.iterdir()}
        else:
            with zipfile.ZipFile(path) as archive:
                names = {part for name in archive.namelist() for part in name.split("/")[:2]}
    except UNREADABLE:
        return False
    return any(_platforms_name(name) or _on_the_list(Path(name), class_list) for name in names)


def _on_the_list(path: Path, class_list: list[Student]) -> list[Student]:
    """A platform's own ids are no student numbers, unless the list comes from Canvas."""
    if moodle := MOODLE.match(path.name):
        return students_named(moodle["name"], class_list)
    if canvas := CANVAS.match(path.name):
        return students_named(f"{canvas['name']} {canvas['id']}", class_list)
    return students_named(_name_in(path), class_list)


def _platforms_name(name: str) -> re.Match[str] | None:
    return MOODLE.match(name) or CANVAS.match(name)


def _name_in(path: Path) -> str:
    """Of 2027001_ex2_convolution (1).py, that is 2027001."""
    name = unicodedata.normalize("NFC", path.name if path.is_dir() else path.stem)
    name = re.sub(rf"({OUR_TITLE.pattern})(-\d+$)?", "", name, flags=re.IGNORECASE)
    return COPY.sub("", name).strip(" _-“”")


def _with_a_like_name(student: Student, students: list[Student]) -> list[Student]:
    """Such as anna_hw1 and anna_hw2, or anna and anna_final."""

    def own_words(who: Student) -> set[str]:
        name = re.sub(r"(?i)(homework|hw|week|lesson|ex|作业)[ _-]?\d*(?![a-z])", " ", who.name)
        return set() if who.numbers or who.name.startswith("NOT") else set(words_of(name))

    words, alike = own_words(student), []
    for other in students:
        theirs = own_words(other)
        if other != student and words and theirs and (words <= theirs or theirs <= words):
            alike.append(other)
    return alike

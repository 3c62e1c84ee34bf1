"""Mark homework. FOLDER holds the students' folders, ZIPs, notebooks or Python files.

This RUNS the students' code, with your rights. Read it first, or use a spare account.
"""

import argparse
import ast
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

LESSONS = Path(__file__).resolve().parent
sys.path[:0] = [str(LESSONS.parent), str(LESSONS / "exercises")]

from checking.answer_file import needed_for
from checking.expect import CORRECT

from lessons.marking.class_list import Student, read_class_list
from lessons.marking.owners import find_submissions
from lessons.marking.running import judge
from lessons.marking.submissions import NAMES, Submission, code_of, function_of
from mnist_cnn.errors import errors_in
from mnist_cnn.spreadsheets import Cell, Text, write_sheet

WEEKS = {1: "12", 2: "34", 3: "56", 4: "78"}  # the lessons whose exercises each week has
OUR_MODULES = "mnist_cnn", "by_hand", "solutions"
MOST_NOTES = 12


def mark(submission: Submission, exercise: str, seconds: float) -> str:
    files = submission.answer_to(exercise)
    if not files:
        return "not handed in"
    if len(files) > 1:
        return f"{len(files)} different files answer this"
    return judge(files[0], function_of(exercise), seconds)


def suspicions(submission: Submission, exercise: str) -> list[str]:
    notes, function = [], function_of(exercise)
    solution = LESSONS / "solutions" / f"{exercise}.py"
    for file in submission.answer_to(exercise):
        source = file.read_bytes()
        if solution.exists() and code_of(source, function) == code_of(
            solution.read_bytes(), function
        ):
            notes.append(f"{exercise} is the same as our solution")
        if calls_our_code(source, function):
            notes.append(f"{exercise} calls our own code")
    return notes


def calls_our_code(source: bytes, function: str) -> bool:
    """Whether the function needs something that is imported from the project."""
    try:
        statements = needed_for(function, ast.parse(source).body)
    except (SyntaxError, ValueError):
        return False
    is_defined = bool(code_of(source, function))
    for node in ast.walk(ast.Module(statements, [])):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        # In a notebook, the lesson's own import of that name is replaced by the student's function.
        is_replaced = is_defined and function in [
            alias.asname or alias.name for alias in node.names
        ]
        if not is_replaced and any(module in ast.unparse(node) for module in OUR_MODULES):
            return True
    return False


def row_for(
    student: Student, submission: Submission, exercises: list[str], seconds: float
) -> list[Cell]:
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as workers:
        verdicts = list(workers.map(lambda name: mark(submission, name, seconds), exercises))
    notes = [note for exercise in exercises for note in suspicions(submission, exercise)]
    notes += submission.notes[:MOST_NOTES]
    if more := submission.notes[MOST_NOTES:]:
        notes.append(f"and {len(more)} more")
    correct = verdicts.count(CORRECT)
    name = student.name or student.numbers[0]
    print("; ".join([f"{name}: {correct} of {len(exercises)} correct", *notes]), file=sys.stderr)

    needs_a_look = bool(notes)
    return [
        Text(name, needs_a_look),
        correct,
        *map(Text, verdicts),
        Text("; ".join(notes), needs_a_look),
        Text(" ".join(student.numbers)),
    ]


def free_name(folder: Path) -> Path:
    """Earlier marks are never replaced."""
    for number in count(1):
        file = folder / ("marks.csv" if number == 1 else f"marks-{number}.csv")
        if not file.exists() and not file.with_suffix(".xlsx").exists():
            break
    return file


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--week", type=int, choices=WEEKS, help="mark only this week's exercises")
    parser.add_argument("--class_list", type=Path, help="a CSV file of names and student numbers")
    parser.add_argument("--seconds", type=float, default=60, help="time limit for each answer")
    flags = parser.parse_args()
    exercises = [name for name in NAMES if not flags.week or name[2] in WEEKS[flags.week]]
    with errors_in(flags.class_list):
        class_list = read_class_list(flags.class_list) if flags.class_list else []

    output = free_name(flags.folder)
    rows: list[list[Cell]] = [
        list(map(Text, ["student", "correct", *exercises, "notes", "number"]))
    ]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        students, skipped = find_submissions(flags.folder.resolve(), Path(scratch), class_list)
        for name in skipped:
            print(f"Skipped {name}: it is no student's folder, ZIP or code.", file=sys.stderr)
        if not students:
            sys.exit(f"{flags.folder}: it must hold a folder, a ZIP or a notebook for each student")
        print("Running the students' code.", file=sys.stderr)
        try:
            for student, submission in students.items():
                rows.append(row_for(student, submission, exercises, flags.seconds))
        finally:  # after Ctrl-C, the rows so far are kept
            for file in (output, output.with_suffix(".xlsx")):
                write_sheet(rows, file)
                print(file)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

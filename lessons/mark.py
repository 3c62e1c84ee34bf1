"""Mark homework. FOLDER holds a folder, a ZIP or a notebook for each student.

This RUNS the students' code, with your rights. Read it first, or use a spare account.
"""

import argparse
import ast
import csv
import json
import os
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

LESSONS = Path(__file__).resolve().parent
sys.path[:0] = [str(LESSONS.parent), str(LESSONS / "exercises")]

import psutil
from checking.calling import as_json
from checking.expect import CORRECT, WrongError
from checking.judging import verdict

from lessons.submissions import EXERCISES, NAMES, Submission, code_of, find_submissions, function_of
from mnist_cnn.spreadsheets import as_name

WEEKS = {1: "12", 2: "34", 3: "56", 4: "78"}  # the lessons whose exercises each week has
LONGEST_REPLY = 5_000_000  # characters
MOST_NOTES = 12


def mark(submission: Submission, exercise: str, seconds: float) -> str:
    """The student's code runs in a process of its own, and only its results come back."""
    files = submission.answer_to(exercise)
    if len(files) != 1:
        return f"{len(files)} different files answer this" if files else "not handed in"
    name, is_late = function_of(exercise), threading.Event()
    said = "Not yet: it ended without an answer."
    with (
        suppress(BrokenPipeError),  # from closing the input of a process that has gone
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        psutil.Popen(
            [sys.executable, "-B", "-m", "checking.calling", str(files[0]), name],
            cwd=folder,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(str, [EXERCISES, LESSONS.parent])),
            },
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        ) as process,
    ):

        def ask(*arguments: Any) -> Any:
            try:
                process.stdin.write(f"{as_json(arguments)}\n".encode())
                process.stdin.flush()
                reply = dict(json.loads(process.stdout.readline(LONGEST_REPLY)))
            except (OSError, ValueError, TypeError) as error:
                raise WrongError("it ended without an answer.") from error
            if "result" not in reply:
                raise WrongError(reply.get("wrong"))
            return reply["result"]

        def stop() -> None:
            is_late.set()
            with suppress(psutil.Error):
                for one in [*process.children(recursive=True), process]:
                    one.kill()

        timer = threading.Timer(seconds, stop)
        timer.start()
        said = verdict(name, ask, seed=None)
        said = f"still running after {seconds:g} s" if is_late.is_set() else said
        timer.cancel()
        stop()
    return " ".join(said.split())


def suspicions(submission: Submission, exercise: str) -> list[str]:
    notes, solution, name = [], LESSONS / "solutions" / f"{exercise}.py", function_of(exercise)
    for file in submission.answer_to(exercise):
        code = code_of(source := file.read_bytes(), name)
        if solution.exists() and code == code_of(solution.read_bytes(), name):
            notes.append(f"{exercise} is the same as our solution")
        if _calls_our_code(source, code):
            notes.append(f"{exercise} calls our own code")
    return notes


def _calls_our_code(source: bytes, function: str) -> bool:
    """Whether the function uses a name that was imported from the project."""
    with suppress(SyntaxError, ValueError):
        used = {node.id for node in ast.walk(ast.parse(function)) if isinstance(node, ast.Name)}
        for node in ast.walk(ast.parse(source)):
            is_import = isinstance(node, ast.Import | ast.ImportFrom)
            if is_import and any(
                word in ast.unparse(node) for word in ("mnist_cnn", "by_hand", "solutions")
            ):
                names = {
                    (one.asname or one.name).partition(".")[0] for one in getattr(node, "names", [])
                }
                if names & {*used, "*"} or not function:
                    return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--week", type=int, choices=WEEKS, help="mark only this week's exercises")
    parser.add_argument("--seconds", type=float, default=60, help="time limit for each answer")
    flags = parser.parse_args()
    exercises = [name for name in NAMES if not flags.week or name[2] in WEEKS[flags.week]]
    names = ("marks.csv" if number == 1 else f"marks-{number}.csv" for number in count(1))
    output = next(flags.folder / name for name in names if not (flags.folder / name).exists())

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        students, skipped = find_submissions(flags.folder.resolve(), Path(scratch))
        for name in skipped:
            print(
                f"Skipped {name}: it is no student's folder, ZIP, notebook or exercise.",
                file=sys.stderr,
            )
        if not students:
            sys.exit(f"{flags.folder}: it must hold a folder, a ZIP or a notebook for each student")
        print("Running the students' code.", file=sys.stderr)
        with (
            output.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
            ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as workers,
        ):
            sheet = csv.writer(file)
            sheet.writerow(["student", "correct", *exercises, "notes"])
            for student, submission in students.items():
                jobs = [workers.submit(mark, submission, name, flags.seconds) for name in exercises]
                verdicts = [job.result() for job in jobs]
                notes = [note for name in exercises for note in suspicions(submission, name)]
                notes += submission.notes[:MOST_NOTES]
                if more := submission.notes[MOST_NOTES:]:
                    notes.append(f"and {len(more)} more")
                correct = verdicts.count(CORRECT)
                sheet.writerow(
                    [as_name(student), correct, *map(as_name, [*verdicts, "; ".join(notes)])]
                )
                print(
                    "; ".join([f"{student}: {correct} of {len(exercises)} correct", *notes]),
                    file=sys.stderr,
                )
    print(output)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

"""Mark homework: FOLDER holds a folder for each student, with their exercise files in it.

This RUNS the students' code, with your rights. Read it first, or use a spare account.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

EXERCISES = Path(__file__).resolve().parent / "exercises"
sys.path.insert(0, str(EXERCISES.parent.parent))

from mnist_cnn.spreadsheets import as_name

CORRECT = "Correct!"
NOT_THEIRS = {"solutions", "__MACOSX", ".ipynb_checkpoints", ".venv"}


def mark(student: Path, exercise: Path, seconds: float) -> str:
    """What the check says, run in a process and a folder of its own."""
    files = [
        file
        for file in student.rglob("*.[pP][yY]")
        if file.name.lower() == exercise.name
        and NOT_THEIRS.isdisjoint(file.relative_to(student).parts)
    ]
    if len(files) != 1:
        return f"{len(files)} files have this name" if files else "not handed in"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        verdict = Path(folder, "verdict.txt")
        command = [sys.executable, "-B", EXERCISES / "checks.py", exercise, files[0], verdict]
        silent = subprocess.DEVNULL
        try:
            subprocess.run(
                list(map(str, command)),
                cwd=folder,
                timeout=seconds,
                stdin=silent,
                stdout=silent,
                stderr=silent,
            )
        except subprocess.TimeoutExpired:
            return f"still running after {seconds:g} s"
        return (
            verdict.read_text(encoding="utf-8")
            if verdict.exists()
            else "it ended without an answer"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="time limit for each file")
    flags = parser.parse_args()
    students = sorted(
        path
        for path in flags.folder.resolve().glob("*")
        if path.is_dir() and path.name not in NOT_THEIRS and not path.name.startswith(".")
    )
    if not students:
        sys.exit(f"{flags.folder}: it must hold a folder for each student")
    print("Running the students' code.", file=sys.stderr)

    exercises = sorted(EXERCISES.glob("ex*.py"))
    names = ("marks.csv" if number == 1 else f"marks-{number}.csv" for number in count(1))
    output = next(flags.folder / name for name in names if not (flags.folder / name).exists())
    with (
        output.open("w", encoding="utf-8-sig", errors="replace", newline="") as file,
        ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as workers,
    ):
        sheet = csv.writer(file)
        sheet.writerow(["student", "correct", *(exercise.stem for exercise in exercises)])
        for student in students:
            jobs = [
                workers.submit(mark, student, exercise, flags.seconds) for exercise in exercises
            ]
            verdicts = [" ".join(job.result().split()) for job in jobs]
            sheet.writerow(
                [as_name(student.name), verdicts.count(CORRECT), *map(as_name, verdicts)]
            )
            print(f"{student.name!a}: {verdicts.count(CORRECT)} correct", file=sys.stderr)
    print(output)


if __name__ == "__main__":
    try:
        main()
    except OSError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)

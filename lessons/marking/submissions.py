"""Finding one student's answers, in whatever form they were handed in."""

import ast
import json
import re
import tempfile
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

EXERCISES = Path(__file__).resolve().parent.parent / "exercises"
NAMES = sorted(file.stem for file in EXERCISES.glob("ex*.py"))
NOT_THEIRS = {"solutions", "checking", "__MACOSX", "__pycache__", "mnist_cnn", "venv", "checks.py"}
KINDS = (".py", ".ipynb", ".zip")
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
MOST_UNPACKED = 50 * 2**20  # bytes for each student
MOST_FILES = 2000
DEEPEST_ZIP = 2  # inside other ZIPs
UNREADABLE = (
    ValueError,
    KeyError,
    TypeError,
    OSError,
    RuntimeError,
    EOFError,
    zlib.error,
    zipfile.BadZipFile,
)


@dataclass
class Submission:
    scratch: Path
    files: list[Path] = field(default_factory=list)  # of Python code
    notes: list[str] = field(default_factory=list)
    unpacked: int = 0  # bytes

    def add(self, path: Path, depth: int = 0) -> None:
        suffix = path.suffix.lower()
        if is_clutter(path):
            return
        try:
            if path.is_dir():
                for inner in sorted(path.iterdir()):
                    self.add(inner, depth)
            elif suffix == ".zip" and depth < DEEPEST_ZIP:
                self._add_zip(path, depth)
            elif suffix == ".ipynb":
                self._add_notebook(path)
            elif suffix == ".py" and (exercise_in(path.name) or _answers_in(path)):
                self.files.append(path)
            elif suffix in OTHER_ARCHIVES:
                self.notes.append(f"cannot open {path.name}: unpack it here, or ask for a ZIP")
            else:
                self.notes.append(f"skipped {path.name}")
        except UNREADABLE as error:
            self.notes.append(f"skipped {path.name}: {error}")

    def answer_to(self, exercise: str) -> list[Path]:
        """The files that are named after it or, without a filled-in one, any that answer it."""
        function = function_of(exercise)
        blank = code_of((EXERCISES / f"{exercise}.py").read_bytes(), function)
        named = [file for file in self.files if exercise_in(file.name) == exercise]
        others = [file for file in self.files if exercise in _answers_in(file)]
        for files in (named, others):
            versions = {code_of(file.read_bytes(), function): file for file in files}
            if filled_in := [file for code, file in versions.items() if code not in (blank, "")]:
                return filled_in
        return (named or others)[:1]

    def _add_zip(self, path: Path, depth: int) -> None:
        folder, size = unpack(path, self.scratch, MOST_UNPACKED - self.unpacked)
        self.unpacked += size
        self.add(folder, depth + 1)

    def _add_notebook(self, path: Path) -> None:
        """For each exercise in it, a file with all of its code that ends in that answer."""
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        sources = [re.sub(r"^[%!].*", "", source, flags=re.MULTILINE) for source in sources]
        whole = "\n".join(filter(_is_python, sources))
        count = len(self.files)
        for exercise in NAMES:
            function = function_of(exercise)
            if cell := _cell_with_answer(sources, function):
                code = re.sub(rf"\bmy_{function}\b", function, f"{whole}\n{cell}")
                file = Path(tempfile.mkdtemp(dir=self.scratch), f"{exercise}.py")
                file.write_text(code, encoding="utf-8")
                self.files.append(file)
        if len(self.files) == count:
            self.notes.append(f"skipped {path.name}: no exercise is in it")


def unpack(path: Path, scratch: Path, most_bytes: int) -> tuple[Path, int]:
    """Returns the folder, and its size. Files that hold no code come out empty."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    with zipfile.ZipFile(path) as archive:
        members = []
        for member in archive.infolist():
            if not member.is_dir() and not re.search(r"(^|/)(\.|__MACOSX|venv/)", member.filename):
                members.append(member)
        wanted = [member for member in members if member.filename.lower().endswith(KINDS)]
        size = sum(member.file_size for member in wanted)
        if size > most_bytes or len(wanted) > MOST_FILES:
            raise ValueError(f"it unpacks to over {most_bytes // 2**20} MB or {MOST_FILES:,} files")
        archive.extractall(folder, wanted)
        for member in members[:MOST_FILES]:
            empty = (folder / member.filename).resolve()
            if member not in wanted and empty.is_relative_to(folder.resolve()):
                with suppress(OSError):  # it is only there to be named in a note
                    empty.parent.mkdir(parents=True, exist_ok=True)
                    empty.touch()
    return folder, size


def is_clutter(path: Path) -> bool:
    return path.name in NOT_THEIRS or path.name.startswith(".") or path.is_symlink()


def exercise_in(file_name: str) -> str | None:
    plain = re.sub(r"[ -]", "_", file_name.lower())
    return next((name for name in NAMES if name in plain), None)


@cache
def function_of(exercise: str) -> str:
    source = (EXERCISES / f"{exercise}.py").read_text(encoding="utf-8")
    return re.findall(r"^def (\w+)", source, re.MULTILINE)[0]


def code_of(source: bytes, function: str) -> str:
    """What a function does, without comments, docstrings, annotations or layout."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):
        return repr(source)
    body = []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef) and statement.name == function:
            body = statement.body[1:] if ast.get_docstring(statement) else statement.body
    return "\n".join(map(ast.unparse, body))


def _answers_in(file: Path) -> list[str]:
    """The exercises whose functions it defines."""
    defined = re.findall(rb"^(?:\xef\xbb\xbf)?def (\w+)", file.read_bytes(), re.MULTILINE)
    return [name for name in NAMES if function_of(name).encode() in defined]


def _cell_with_answer(cells: list[str], function: str) -> str:
    """A lesson may have a function of the same name. The student's is the one that is checked."""
    has_checks = any("check(" in cell for cell in cells)
    is_checked = any(f"check({function})" in cell for cell in cells)
    names = [f"my_{function}", function] if is_checked or not has_checks else [f"my_{function}"]
    for name in names:
        own = [cell for cell in cells if re.search(rf"^def {name}\(", cell, re.MULTILINE)]
        if own:
            return own[-1]
    return ""


def _is_python(source: str) -> bool:
    try:
        ast.parse(source)
    except (SyntaxError, ValueError):
        return False
    return True

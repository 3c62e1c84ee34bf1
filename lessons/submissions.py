"""Finding each student's answers, in whatever form they were handed in."""

import ast
import json
import re
import tempfile
import unicodedata
import zipfile
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

EXERCISES = Path(__file__).resolve().parent / "exercises"
NAMES = sorted(file.stem for file in EXERCISES.glob("ex*.py"))
NOT_THEIRS = {"solutions", "checking", "__MACOSX", "__pycache__", "mnist_cnn", "venv"}
KINDS = (".py", ".ipynb", ".zip")
MOST_UNPACKED = 50 * 2**20  # bytes for each student
MOST_FILES = 2000


@dataclass
class Submission:
    scratch: Path
    answers: dict[str, list[Path]] = field(default_factory=lambda: defaultdict(list))
    notes: list[str] = field(default_factory=list)
    unpacked: int = 0

    def add(self, path: Path, depth: int = 0) -> None:
        suffix = path.suffix.lower()
        if path.name in NOT_THEIRS or path.name.startswith(".") or path.is_symlink():
            return
        try:
            if path.is_dir():
                for inner in sorted(path.iterdir()):
                    self.add(inner, depth)
            elif suffix == ".zip" and depth < 2:
                self.add(self._unpack(path), depth + 1)
            elif suffix == ".ipynb":
                self._add_notebook(path)
            elif suffix == ".py" and (name := exercise_in(path.name)):
                self.answers[name].append(path)
            elif path.name != "checks.py":
                self.notes.append(f"skipped {path.name}")
        except (
            ValueError,
            KeyError,
            TypeError,
            OSError,
            RuntimeError,
            EOFError,
            zlib.error,
            zipfile.BadZipFile,
        ) as error:
            self.notes.append(f"skipped {path.name}: {error}")

    def answer_to(self, name: str) -> list[Path]:
        """Without twins, and without blank forms if there is more than those."""
        files = {code_of(file.read_bytes(), function_of(name)): file for file in self.answers[name]}
        blank = code_of((EXERCISES / f"{name}.py").read_bytes(), function_of(name))
        return [file for code, file in files.items() if code != blank] or list(files.values())

    def _unpack(self, path: Path) -> Path:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        with zipfile.ZipFile(path) as archive:
            members = [one for one in archive.infolist() if not one.is_dir()]
            members = [
                one for one in members if not re.search(r"(^|/)(\.|__MACOSX|venv/)", one.filename)
            ]
            wanted = [one for one in members if one.filename.lower().endswith(KINDS)]
            self.unpacked += sum(one.file_size for one in wanted)
            if self.unpacked > MOST_UNPACKED or len(wanted) > MOST_FILES:
                raise ValueError(
                    f"it unpacks to over {MOST_UNPACKED // 2**20} MB or {MOST_FILES:,} files"
                )
            archive.extractall(folder, wanted)
            self.notes += [
                f"skipped {Path(one.filename).name}" for one in members if one not in wanted
            ]
        return folder

    def _add_notebook(self, path: Path) -> None:
        """Only its imports, functions and constants are kept, so no lesson has to run again."""
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
        kept = "\n".join(map(_definitions, sources))
        has_checks = any("check(" in source for source in sources)  # its lesson has functions too
        found = False
        for name in NAMES:
            function = function_of(name)
            own = [s for s in sources if re.search(rf"^def {function}\(", s, re.MULTILINE)]
            is_checked = any(f"check({function})" in source for source in sources)
            if own and (is_checked or not has_checks):
                file = Path(tempfile.mkdtemp(dir=self.scratch), f"{name}.py")
                file.write_text(f"{kept}\n{_definitions(own[-1]) or own[-1]}", encoding="utf-8")
                self.answers[name].append(file)
                found = True
        if not found:
            self.notes.append(f"skipped {path.name}: no exercise is in it")


def find_submissions(folder: Path, scratch: Path) -> tuple[dict[str, Submission], list[str]]:
    """By the students' names. Also returns the files that belong to nobody."""
    students: dict[str, Submission] = defaultdict(lambda: Submission(scratch))
    skipped = []
    for path in sorted(folder.iterdir()):
        if path.name in NOT_THEIRS or re.fullmatch(r"\..*|marks(-\d+)?\.csv", path.name):
            continue
        name = path.name if path.is_dir() else re.sub(r" ?\(\d+\)$", "", path.stem)
        if path.is_file() and path.suffix.lower() != ".zip":  # 2027001_ex2_convolution.py
            lessons = [file.stem for file in EXERCISES.parent.glob("[0-9]*.md")]
            name = re.sub("|".join([*NAMES, *lessons]), "", name, flags=re.IGNORECASE).strip(" _-")
        if name and (path.is_dir() or path.suffix.lower() in KINDS):
            students[unicodedata.normalize("NFC", name)].add(path)
        else:
            skipped.append(path.name)
    return students, skipped


def exercise_in(file_name: str) -> str | None:
    plain = re.sub(r"[ -]", "_", file_name.lower())
    return next((name for name in NAMES if name in plain), None)


def function_of(exercise: str) -> str:
    source = (EXERCISES / f"{exercise}.py").read_text(encoding="utf-8")
    return re.findall(r"^def (\w+)", source, re.MULTILINE)[0]


def code_of(source: bytes, function: str) -> str:
    """What a function does, without comments, docstrings, annotations or layout."""
    try:
        functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    except (SyntaxError, ValueError):
        return repr(source)
    bodies = [
        one.body[bool(ast.get_docstring(one)) :] for one in functions if one.name == function
    ][-1:]
    return "\n".join(ast.unparse(statement) for body in bodies for statement in body)


def _definitions(cell: str) -> str:
    try:
        statements = ast.parse(re.sub(r"^[%!].*", "", cell, flags=re.MULTILINE)).body
    except SyntaxError:
        return ""
    kept = []
    for statement in statements:
        source = ast.unparse(statement)
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            kept.append(source)
        elif re.match(
            r"(import|from) (?!lessons)|\w+ = ([-\d.e]+|np\.random\.default_rng\(\d*\))$", source
        ):
            kept.append(f"try:\n    {source}\nexcept (ImportError, NameError):\n    pass")
    return "\n".join(kept)

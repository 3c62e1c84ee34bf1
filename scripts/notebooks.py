"""Open the lessons as Jupyter notebooks or, with --share, write notebooks that stand alone.

Notebooks that you already have are left as they are. Other flags go to Jupyter.
"""

import argparse
import importlib.util
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
SHOWN_RESULT = re.compile(r"^```text\n.*?^```\n|^!\[[^\n]*\n", re.MULTILINE | re.DOTALL)
LOCAL_LINK = re.compile(r"\[([^]]*)\]\((?!https?:)[^)]*\)")
FIND_THE_PROJECT = 'import sys\n\nsys.path.insert(0, "{up}")  # the project\'s folder'
INSTALL_THE_PROJECT = """\
import importlib.util
import subprocess
import sys

if not importlib.util.find_spec("mnist_cnn"):  # the first time, this takes a few minutes
    subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", {source!r}], check=True)
    importlib.invalidate_caches()
sys.modules["lessons"] = importlib.import_module("mnist_cnn.lessons")"""


def write_notebooks(lessons: Path, target: Path, source: str | None = None) -> None:
    """With a `source` to install from, they need no other file."""
    import jupytext

    for lesson in sorted(lessons.glob("**/[0-9]*.md")):
        place = lesson.relative_to(lessons)
        notebook = (target / place).with_suffix(".ipynb")
        if notebook.exists():
            print(f"Kept {notebook}, which was there already.")
            continue
        text = SHOWN_RESULT.sub("", lesson.read_text(encoding="utf-8"))  # you make your own
        first = FIND_THE_PROJECT.format(up="/".join([".."] * len(place.parts)))
        if source:
            first = INSTALL_THE_PROJECT.format(source=source)
            text = LOCAL_LINK.sub(r"\1", text.partition("\nNext: ")[0].partition("\n下一课：")[0])
            text += "".join(
                map(as_cell, sorted(lessons.glob(f"exercises/ex{lesson.name[0]}_*.py")))
            )
        content = jupytext.reads(f"```python\n{first}\n```\n\n{text}", "md")
        content.metadata = {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        }
        notebook.parent.mkdir(parents=True, exist_ok=True)
        jupytext.write(content, notebook)


def as_cell(exercise: Path) -> str:
    code = exercise.read_text(encoding="utf-8").partition('"""\n\n')[2]  # without its docstring
    code = code.replace("from checks import", "from lessons.exercises.checks import")
    code = code.replace('if __name__ == "__main__":\n    ', "")
    return f"\n### {exercise.name}\n\n```python\n{code}```\n"


def for_pip(address: str) -> str:
    """Git's name for a repository as pip takes it, without any user name or password."""
    if ssh := re.fullmatch(r"(?:ssh://)?[^/@]+@([^:/]+)(?::\d+/|[:/])(.+)", address):
        address = f"https://{ssh[1]}/{ssh[2]}"  # students have no key
    if "://" not in address:
        address = Path(address).resolve().as_uri()
    parts = urlsplit(address)
    address = parts._replace(netloc=parts.netloc.rpartition("@")[2], query="").geturl()
    address = re.sub(r"^git\+file:/(?!/)", "git+file:///", address)
    is_archive = parts.path.endswith((".whl", ".zip", ".tar.gz"))
    return address if is_archive or address.startswith("git+") else f"git+{address}"


def own_remote() -> str:
    with suppress(OSError, subprocess.CalledProcessError):
        command = ["git", "config", "--get", "remote.origin.url"]
        return subprocess.check_output(command, cwd=LESSONS, encoding="utf-8").strip()
    sys.exit("This copy was not cloned with git, so say where to install from with --source.")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--share", metavar="FOLDER", type=Path, help="write them into this folder")
    parser.add_argument(
        "--source", help="a git address, or a wheel's (default: this copy's origin)"
    )
    flags, for_jupyter = parser.parse_known_args()
    if not all(map(importlib.util.find_spec, ["jupytext"] + ["notebook"] * (not flags.share))):
        sys.exit('Notebooks are an extra. Install them with: python -m pip install ".[notebooks]"')
    if flags.share:
        parser.parse_args()  # there is no Jupyter to take other flags
        source = for_pip(flags.source or own_remote())
        write_notebooks(LESSONS, flags.share.expanduser(), source)
        print(f"The notebooks in {flags.share} install the project from {source}")
        return 0
    write_notebooks(LESSONS, LESSONS)
    return subprocess.call([sys.executable, "-m", "notebook", *for_jupyter], cwd=LESSONS)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except OSError as error:
        sys.exit(f"error: {error}")

"""Open the lessons as Jupyter notebooks or, with --share, write notebooks that stand alone.

Notebooks that you already have are left as they are. Other flags go to Jupyter.
"""

import argparse
import importlib.util
import re
import runpy
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
SHOWN_RESULT = re.compile(r"^```text\n.*?^```\n|^!\[[^\n]*\n", re.MULTILINE | re.DOTALL)
LOCAL_LINK = re.compile(r"\[([^]]*)\]\((?!https?:)[^)]*\)")
EXERCISE_LINK = re.compile(r"\[exercises/(\w+)\.py\]\([^)]*\)")
COMMAND = re.compile(r"python scripts/(?!lecture|draw)(\w+)\.py")
# An exercise that needs lecture.py or the pad, with its further lines.
NEEDS_THE_PROJECT = re.compile(r"^\d\. .*scripts/(lecture|draw)\.py.*\n(   .*\n)*", re.MULTILINE)
FIND_THE_PROJECT = """\
import sys

sys.path.insert(0, "{up}")  # the project's folder
import lessons.course  # this loads TensorFlow without its log messages"""
INSTALL_THE_PROJECT = """\
import importlib.util
import subprocess
import sys
import tempfile
from importlib.metadata import distributions, requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

if not importlib.util.find_spec("mnist_cnn"):  # the first time, this takes a minute or more
    # Replacing a package that is already loaded would crash this notebook, so pin every one.
    pins = {{}}
    for package in distributions():
        try:
            pins.setdefault(canonicalize_name(package.name), Version(package.version))
        except (InvalidVersion, AttributeError, TypeError):
            pass
    pinned = Path(tempfile.mkdtemp(), "pins.txt")
    pinned.write_text("\\n".join(f"{{name}}=={{version}}" for name, version in pins.items()))
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-deps", {source!r}], check=True)
    importlib.invalidate_caches()
    needed = [Requirement(line) for line in requires("mnist-cnn") if "extra ==" not in line]
    missing = [str(need) for need in needed if canonicalize_name(need.name) not in pins]
    if missing:
        subprocess.run([*pip, "--constraint", pinned, *missing], check=True)
        importlib.invalidate_caches()
sys.modules["lessons"] = importlib.import_module("mnist_cnn.lessons")
importlib.import_module("lessons.notebook").set_up(is_chinese={is_chinese})"""
WORDS = {  # by whether the notebook is Chinese
    False: {
        "cell": r"the cell `\1` below",
        "note": "Run the cell above first. To run a command that begins with `!`, paste it into a"
        " code cell. Only the pad and `lecture.py` need a copy of the project on your computer.",
    },
    True: {
        "cell": r"下面的单元格 `\1`",
        "note": "请先运行上面的单元格。以 `!` 开头的命令，粘贴到代码单元格里就能运行。"
        "只有画板和 `lecture.py` 需要把项目装在你自己的电脑上。",
    },
}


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
            is_chinese = "zh-CN" in place.parts
            first = INSTALL_THE_PROJECT.format(source=source, is_chinese=is_chinese)
            text = standing_alone(text, is_chinese)
            for exercise in sorted(lessons.glob(f"exercises/ex{lesson.name[0]}_*.py")):
                text += as_cell(exercise, is_chinese)
        content = jupytext.reads(f"```python\n{first}\n```\n\n{text}", "md")
        content.metadata = {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
        }
        notebook.parent.mkdir(parents=True, exist_ok=True)
        jupytext.write(content, notebook)


def standing_alone(lesson: str, is_chinese: bool) -> str:
    """A lesson's text for someone who has neither the project's files nor its scripts."""
    text = lesson.partition("\nNext: ")[0].partition("\n下一课：")[0]
    body, heading, exercises = text.rpartition("\n## ")
    text = body + heading + NEEDS_THE_PROJECT.sub("", exercises)
    text = EXERCISE_LINK.sub(WORDS[is_chinese]["cell"], text)
    text = LOCAL_LINK.sub(r"\1", text)
    text = COMMAND.sub(r"!mnist-cnn \1", text)
    return f"{WORDS[is_chinese]['note']}\n\n{text}"


def as_cell(exercise: Path, is_chinese: bool) -> str:
    code = exercise.read_text(encoding="utf-8").partition('"""\n\n')[2]  # without its docstring
    code = code.replace("from checks import", "from lessons.exercises.checks import")
    code = code.replace('if __name__ == "__main__":\n    ', "")
    (function,) = re.findall(r"^def (\w+)", code, re.MULTILINE)
    if is_chinese:
        chinese = runpy.run_path(str(exercise.parent / "checking" / "chinese.py"))
        before, _, after = code.split('"""')
        code = '"""'.join([before, chinese["INSTRUCTIONS"][function], after])
        code = code.replace(*chinese["PLACEHOLDER"])
    # The lesson may have a function of that name, which its cells must still find.
    code = re.sub(rf"(def |check\(){function}\b", rf"\1my_{function}", code)
    return f"\n### {exercise.stem}\n\n```python\n{code}```\n"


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

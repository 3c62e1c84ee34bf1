"""Open the lessons as Jupyter notebooks. Notebooks that you already have are left as they are."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

LESSONS = Path(__file__).resolve().parent.parent / "lessons"
FIRST_CELL = "```python\nimport course  # lets this notebook find the project\n```\n\n"
SHOWN_RESULT = re.compile(r"^```text\n.*?^```\n|^!\[[^\n]*\n", re.MULTILINE | re.DOTALL)


def write_notebooks(folder: Path) -> None:
    import jupytext

    for lesson in folder.glob("[0-9]*.md"):
        if not lesson.with_suffix(".ipynb").exists():
            text = SHOWN_RESULT.sub("", lesson.read_text(encoding="utf-8"))  # you make your own
            jupytext.write(jupytext.reads(FIRST_CELL + text, "md"), lesson.with_suffix(".ipynb"))


if __name__ == "__main__":
    if not all(map(importlib.util.find_spec, ("jupytext", "notebook"))):
        sys.exit('Notebooks are an extra. Install them with: python -m pip install ".[notebooks]"')
    write_notebooks(LESSONS)
    sys.exit(subprocess.call([sys.executable, "-m", "notebook", *sys.argv[1:]], cwd=LESSONS))

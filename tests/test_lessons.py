import importlib
import re
import runpy
import shutil
import subprocess
import sys

import jupytext
import pytest
from conftest import ENVIRONMENT, ROOT
from lesson_runner import same_output

from mnist_cnn.cli.main import COMMANDS

LESSONS = ROOT / "lessons"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *LESSONS.glob("*.md")]


def name(path):
    return path.name


@pytest.mark.slow
@pytest.mark.parametrize("lesson", sorted(LESSONS.glob("[0-9]*.md")), ids=name)
def test_lesson_prints_and_draws_what_it_shows(lesson, tmp_path):
    copy = shutil.copytree(LESSONS, tmp_path / "lessons")  # away from the user's own model
    command = [sys.executable, ROOT / "tests/lesson_runner.py", copy / lesson.name]
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


def test_stale_output_is_noticed():
    assert same_output("w = 0.93, 95% of 3", "w = 0.94, 96% of 3")
    for printed in ("w = 0.99, 95% of 3", "w = 0.93, 85% of 3", "w = 0.93, 95% of 4", ""):
        assert not same_output("w = 0.93, 95% of 3", printed)


def test_lessons_open_as_notebooks_and_keep_the_students_work(tmp_path):
    copy = shutil.copytree(LESSONS, tmp_path / "lessons", ignore=shutil.ignore_patterns("*.ipynb"))
    (copy / "4-learning.ipynb").write_bytes(b"my notes")
    runpy.run_path(str(ROOT / "scripts/notebooks.py"))["write_notebooks"](copy)
    assert (copy / "4-learning.ipynb").read_bytes() == b"my notes"
    cells = jupytext.read(copy / "2-convolution.ipynb").cells
    text = (copy / "2-convolution.md").read_text(encoding="utf-8")
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert code[1:] == re.findall(r"```python\n(.*?)\n```", text, re.DOTALL)


def test_lesson_5_quotes_the_lecture_exactly():
    lesson = (LESSONS / "5-the-lecture.md").read_text(encoding="utf-8")
    script = (ROOT / "scripts/lecture.py").read_text(encoding="utf-8")
    graph = script.partition("with graph.as_default():")[2].partition("with tf.Session")[0]
    assert [line for line in graph.splitlines() if line.partition("  #")[0] not in lesson] == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_lists_every_flag(command):
    reference = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    section = reference.partition(f"\n## {command}\n")[2].partition("\n## ")[0]
    groups = importlib.import_module(f"mnist_cnn.cli.{command}").FLAGS.values()
    flags = [setting.name for group in groups for setting in group]
    assert [flag for flag in flags if f"`--{flag}" not in section] == []


def test_both_readmes_give_the_same_commands_and_figures():
    texts = [(ROOT / f).read_text(encoding="utf-8") for f in ("README.md", "README.zh-CN.md")]
    for pattern in (r"^(?:make|python|py|\.venv)\S* [^#\n]*[^#\s]", r"\d+\.\d+%"):
        english, chinese = (set(re.findall(pattern, text, re.MULTILINE)) for text in texts)
        assert chinese
        assert chinese <= english

import importlib
import json
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import jupytext
import pytest
from conftest import ENVIRONMENT, ROOT, needs
from lesson_runner import same_output, with_blocks_of
from nbformat.v4 import new_code_cell

from mnist_cnn.cli.main import COMMANDS

LESSONS = ROOT / "lessons"
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *LESSONS.rglob("*.md")]


def name(path):
    return path.name


ENGLISH = sorted(LESSONS.glob("[0-9]*.md"))
ONE_QUICK = [
    pytest.param(file, marks=[] if "7" in file.name else pytest.mark.slow) for file in ENGLISH
]
COLAB = "tensorflow==2.19.0 numpy==2.0.2 pillow==11.3.0 absl-py==1.4.0 matplotlib==3.10.0 ipykernel"


@pytest.mark.parametrize("lesson", ONE_QUICK, ids=name)
def test_lesson_prints_and_draws_what_it_shows(lesson, tmp_path, request):
    if lesson.name.startswith("9"):
        request.getfixturevalue("weights")
    copy = shutil.copytree(LESSONS, tmp_path / "lessons")  # away from the user's own model
    command = [sys.executable, ROOT / "tests/lesson_runner.py", copy / lesson.name]
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize("lesson", ENGLISH, ids=name)
def test_the_chinese_lesson_has_the_same_code_outputs_and_pictures(lesson):
    english, chinese = (
        file.read_text(encoding="utf-8") for file in (lesson, LESSONS / "zh-CN" / lesson.name)
    )
    assert with_blocks_of(english, chinese) == chinese
    for mark in ("```", "![", "\n## "):
        assert chinese.count(mark) == english.count(mark)


@pytest.mark.parametrize(
    ("remote", "source"),
    [
        ("https://me:secret@example.org/a/b.git", "git+https://example.org/a/b.git"),
        ("git@example.org:a/b.git", "git+https://example.org/a/b.git"),
    ],
)
def test_a_shared_address_has_no_credentials(remote, source):
    assert runpy.run_path(str(ROOT / "scripts/notebooks.py"))["for_pip"](remote) == source


@pytest.mark.slow
def test_shared_notebooks_run_with_colabs_versions_and_change_none_of_them(tmp_path, monkeypatch):
    import nbclient

    needs((ROOT / ".git").exists(), "a git checkout")
    needs(sys.version_info < (3, 13), "Python 3.12 or older, as Colab has")
    share = [sys.executable, ROOT / "scripts/notebooks.py", f"--share={tmp_path}"]
    subprocess.run([*share, f"--source={ROOT.as_uri()}"], check=True)
    venv.create(fresh := tmp_path / "fresh", with_pip=True)
    paths = sysconfig.get_paths("venv", {"base": fresh, "platbase": fresh})
    pip = [shutil.which("python", path=paths["scripts"]), "-m", "pip"]
    install = subprocess.run(
        [*pip, "install", "--quiet", "--no-compile", *COLAB.split()], check=False
    )
    needs(install.returncode == 0, "the network, to install Colab's versions")
    before = subprocess.check_output([*pip, "freeze"]).splitlines()
    start = [pip[0], "-m", "ipykernel", "-f"]
    (kernel := tmp_path / "kernels/fresh").mkdir(parents=True)
    spec = {"argv": [*start, "{connection_file}"], "display_name": "fresh", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.delenv("PYTHONPATH", raising=False)

    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL", raising=False)

    verdicts = {
        "7-your-handwriting": ("Not yet", "Correct!"),
        "zh-CN/2-convolution": ("还", "正确"),
    }
    for file, (when_blank, when_solved) in verdicts.items():
        notebook = jupytext.read(tmp_path / f"{file}.ipynb")
        exercise = next(cell for cell in notebook.cells if "def my_" in cell.source)
        solution = min(LESSONS.glob(f"solutions/ex{Path(file).name[0]}_*.py"))
        answer = solution.read_text(encoding="utf-8").partition("if __name__")[0]
        check = exercise.source.splitlines()[-1]
        notebook.cells.insert(0, new_code_cell("import PIL.Image"))  # as Colab does
        notebook.cells.append(new_code_cell(f"{answer.replace('def ', 'def my_')}\n{check}"))
        nbclient.execute(notebook, cwd=str(tmp_path), kernel_name="fresh")
        assert exercise.outputs[-1].text.startswith(when_blank)
        assert notebook.cells[-1].outputs[-1].text.startswith(when_solved)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert Path(paths["purelib"], "mnist_cnn/finder/weights.npz").exists()
    assert set(before) < set(subprocess.check_output([*pip, "freeze"]).splitlines())


def test_shared_notebooks_name_nothing_that_their_user_lacks(tmp_path):
    runpy.run_path(str(ROOT / "scripts/notebooks.py"))["write_notebooks"](LESSONS, tmp_path, "x")
    for file in tmp_path.rglob("*.ipynb"):
        cells = [cell.source for cell in jupytext.read(file).cells]
        assert not re.search(r"exercises/ex|python scripts/(?!draw|lecture)", "".join(cells))
        exercises = [cell for cell in cells if "\ncheck(" in cell]
        assert all("def my_" in cell for cell in exercises)
        assert all(cell.isascii() != ("zh-CN" in file.parts) for cell in exercises)


def test_stale_output_is_noticed():
    assert same_output("w = 0.93, 95% of 3", "w = 0.94, 96% of 3")
    for printed in ("w = 0.99, 95% of 3", "w = 0.93, 85% of 3", "w = 0.93, 95% of 4", ""):
        assert not same_output("w = 0.93, 95% of 3", printed)


def test_lessons_open_as_notebooks_and_keep_the_students_work(tmp_path):
    copy = shutil.copytree(LESSONS, tmp_path / "lessons", ignore=shutil.ignore_patterns("*.ipynb"))
    (copy / "4-learning.ipynb").write_bytes(b"my notes")
    runpy.run_path(str(ROOT / "scripts/notebooks.py"))["write_notebooks"](copy, copy)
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

import json
import os
import re

import numpy as np
import pytest
from conftest import ROOT
from drawing import draw

from mnist_cnn.cli.answers import line
from mnist_cnn.cli.main import COMMANDS
from mnist_cnn.figures.style import saved_figure
from mnist_cnn.reading.answers import alone, most_likely
from mnist_cnn.reading.occlusion import occlusion_map


def test_the_shipped_model_answers_even_on_a_legacy_code_page(script, here):
    (here / "3.png").rename(here / "三.png")
    result = script("predict", "--show", "三.png", env={"PYTHONIOENCODING": "cp437"})
    first, *rows = result.out.splitlines()
    assert re.fullmatch(r"\\u4e09\.png: 3 \(9\d\.\d%\)", first)
    assert len(rows) == 28
    assert rows[3].endswith("#" * 10)
    assert result.err == "Using the model that comes with mnist-cnn.\n"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        *(([name, "--help"], 0) for name in COMMANDS),
        (["train", "--wrong"], 1),
        (["predict", "missing.png"], 1),
        (["predict", "--checkpoint=missing", "3.png"], 1),
        (["explain", "3.png", "--output=3.png"], 1),
        (["evaluate", "--output=a.txt"], 1),
    ],
)
def test_help_and_mistakes_need_neither_tensorflow_nor_scipy(script, arguments, code):
    result = script(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert result.code == code
    assert not re.search(r"\| +(tensorflow|scipy|matplotlib)", result.err)
    assert "Traceback" not in result.err


def test_a_broken_tensorflow_shows_its_cause(script, here):
    broken = "import os\nos.write(2, b'native words\\n')\nraise ImportError('DLL load failed')"
    (here / "tensorflow.py").write_text(broken, encoding="utf-8")
    result = script("predict", "3.png")
    result.refused("docs/install.md")
    assert "native words" in result.err
    assert "DLL load failed" in result.err


def test_many_files_folders_and_patterns(cli, here):
    (here / "my [1]").mkdir()
    draw("007").save(here / "my [1]/数字 a.PNG", "JPEG")
    draw("5").save(here / "my [1]/b.bmp")
    (here / "my [1]/notes.txt").touch()
    (here / "empty.png").touch()
    result = cli("predict", "--json", "*.png", "gone.png", "my [1]", "my [1]/*.bmp")
    answers = [row.get("text") or row["error"] for row in result.json]
    assert answers == ["3", "the file is empty", "no such file", "5", "007", "5"]
    assert result.code == 1
    assert {"file", "text", "confidence", "sure", "digits"} <= set(result.json[0])
    assert [set(digit) >= {"box", "confidence"} for digit in result.json[4]["digits"]] == [True] * 3


def test_doubt_is_said_with_the_runner_up():
    doubtful = alone(most_likely(np.array([0.386, 0.614]), ("1", "7"), np.eye(9), (0, 0, 9, 9)))
    assert line("7.png", doubtful) == "7.png: 7 (61.4%), not sure: could be 1"


def test_loop(start, here):
    child = start("predict", "--loop", "--json", "3.png")

    def again(content):
        (here / "3.png").write_bytes(content)
        print("a", file=child.stdin, flush=True)
        return json.loads(child.stdout.readline())

    assert json.loads(child.stdout.readline())["text"] == "3"
    draw("8").save(here / "8.png")
    assert "cut off" in again((here / "8.png").read_bytes()[:500])["error"]
    assert again((here / "8.png").read_bytes())["text"] == "8"
    assert child.communicate("q\nmore\n")[0] == ""
    assert child.returncode == 0


def test_watch(start, here):
    child = start("predict", "--watch", "3.png")
    assert child.stdout.readline().startswith("3.png: 3 ")
    draw("6").save(here / "new.png")
    os.replace(here / "new.png", here / "3.png")  # as careful editors save
    assert child.stdout.readline().startswith("3.png: 6 ")
    (here / "3.png").unlink()
    assert any("no such file" in said for said in child.stderr)
    draw("2").save(here / "3.png")
    assert child.stdout.readline().startswith("3.png: 2 ")


def test_evaluate_counts_right_wrong_and_unreadable(script, cli, here):
    for label, drawn in (("3", "3"), ("3", "8"), ("4", "4"), ("20", "20")):
        (here / "mine" / label).mkdir(parents=True, exist_ok=True)
        draw(drawn).save(here / "mine" / label / f"{drawn}.png")
    (here / "mine/4/bad.png").write_bytes(b"?")
    (here / "mine/4/notes.txt").write_bytes(b"?")
    cli("evaluate", "--data=mine", "--output=mine/3/8.png").refused("would overwrite")
    result = script("evaluate", "--data=mine", "--json", "--output=score.svg")
    (score,) = result.json
    assert (score["count"], score["accuracy"]) == (5, 0.6)
    assert score["classes"]["3"] == {"count": 2, "accuracy": 0.5, "recall": 0.5, "precision": 1}
    assert "bad.png: not a PNG" in result.err
    assert "60.00%" in (here / "score.svg").read_text(encoding="utf-8")
    (here / "mine/4").rename(here / "mine/cat")
    cli("evaluate", "--data=mine").refused("class 'cat'")


def test_evaluate_uses_mnist_by_default(cli):
    lines = cli("evaluate", f"--checkpoint={ROOT / 'tests/stored/format-1'}").out.splitlines()
    assert lines[0].endswith("of 10,000 pictures")
    assert lines[3].split()[:2] == ["1", "1,135"]


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_explain_formats(cli, here, ending, start):
    draw("42").save(here / "$_{.png")
    assert cli("explain", "$_{.png", f"--output=a.{ending}").out.startswith("$_{.png: 42")
    assert (here / f"a.{ending}").read_bytes().startswith(start)


def test_the_pixels_that_matter_are_ink(shipped):
    image = shipped.predict(draw("3")).digits[0].image
    weight = occlusion_map(shipped, image)
    assert weight[image[..., 0] > 128].mean() > 0
    assert not weight[:2, :2].any()  # hiding blank paper changes nothing


def test_a_failed_write_leaves_the_old_figure(tmp_path, monkeypatch):
    (tmp_path / "a.png").write_bytes(b"old")

    def full_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(type(tmp_path), "write_bytes", full_disk)
    with pytest.raises(OSError, match=r"a\.png"), saved_figure(tmp_path / "a.png", 1, 1):
        pass
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]

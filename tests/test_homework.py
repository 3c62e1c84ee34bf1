import csv
import json
import re
import runpy
import shutil
import subprocess
import sys
import zipfile
from functools import cache

import pytest
from conftest import ENVIRONMENT, ROOT, needs

EXERCISES = ROOT / "lessons/exercises"
SOLUTIONS = ROOT / "lessons/solutions"
NAMES = sorted(file.stem for file in EXERCISES.glob("ex*.py"))
KEPT = "np.random.default_rng().random(activations.shape) < keep_prob"
# A change to the solution, and the words that the check must then say.
CHANGES = [
    (
        "ex1_placeholders",
        "    x = tf.p",
        "    with tf.Graph().as_default():\n        x = tf.p",
        "Correct!",
    ),
    ("ex1_placeholders", "axis=1", "axis=0", "other axis"),
    ("ex1_placeholders", ", axis=1", "", "Give an `axis`"),
    ("ex1_placeholders", "tf.float32", "tf.int32", "Use tf.float32"),
    ("ex1_placeholders", "[None, 3]", "[2, 3]", "means 'any'"),
    ("ex1_placeholders", "[None, 3]", "[None, 4]", "each row has 3"),
    (
        "ex1_placeholders",
        "x, tf.reduce_sum(x, axis=1)",
        "tf.reduce_sum(x, 1), x",
        "first of the two",
    ),
    ("ex2_convolution", "+ 1, stride)", "+ 1)", "`stride` cells"),
    ("ex2_convolution", "size + 1", "size", "last place"),
    ("ex2_convolution", "* kernel)", "* kernel[::-1, ::-1])", "turn the kernel"),
    ("ex2_convolution", "len(kernel)", "len(kernal)", "line 7, `size = len(kernal)`"),
    ("ex2_layer", "tf.nn.relu(", "(", "ReLU is missing"),
    ("ex2_layer", " + biases)", ") + biases", "before the ReLU"),
    ("ex2_layer", "SAME", "VALID", "SAME"),
    ("ex2_layer", "tf.Variable(tf.constant(0.1, shape=[filters]))", "0.1", "it needs two"),
    ("ex2_layer", "stddev=0.1", "stddev=0.0", "random"),
    ("ex3_pooling", "range(0, len(picture), 2)", "(0, 2)", "shape should be (3, 3)"),
    ("ex3_pooling", ".max()", ".mean()", "not the mean"),
    ("ex3_pooling", "    return", "    picture = np.pad(picture, (0, 1))\n    return", "not zeros"),
    ("ex3_pooling", "len(picture), 2", "len(picture) - 1, 2", "hangs over"),
    ("ex4_loss", " - scores.max()", "", "Subtract the largest"),
    (
        "ex4_loss",
        "return np.log(np.exp(shifted).sum()) -",
        "return -np.log(np.exp(shifted).sum()) +",
        "minus sign",
    ),
    ("ex4_loss", "return", "_ =", "returned nothing"),
    ("ex4_loop", "run(train,", "run(loss,", "Nothing was learned"),
    ("ex4_loop", "range(steps)", "range(2 * steps)", "twice"),
    (
        "ex4_loop",
        "session.run(tf.global_variables_initializer())",
        "pass",
        "Could not find variable",
    ),
    ("ex5_parameters", " + (hidden + 1) * 10", "", "output layer is missing"),
    ("ex5_parameters", " + 1", "", "has a bias too"),
    ("ex5_parameters", "7 * 7", "14 * 14", "two poolings"),
    ("ex5_parameters", "size * filters1", "size", "second layer's kernels"),
    ("ex5_saving", "if restore:", "if False:", "started afresh"),
    ("ex5_saving", "saver.save(session, checkpoint)", "pass", "no checkpoint"),
    ("ex5_saving", "saver.save(", "restore or saver.save(", "Save after restoring"),
    (
        "ex6_dropout",
        KEPT,
        "np.linspace(0, 0.999, activations.size).reshape(activations.shape) < keep_prob",
        "at random",
    ),
    ("ex6_dropout", "default_rng()", "default_rng(0)", "at random"),
    ("ex6_dropout", " / keep_prob", "", "Divide"),
    (
        "ex6_dropout",
        KEPT,
        "np.random.default_rng(0).random(activations.shape) > keep_prob",
        "20% of the activations",
    ),
    ("ex7_centre", "rows, columns =", "columns, rows =", "row comes first"),
    ("ex7_centre", "    rows, c", "    ink = ink > 0\n    rows, c", "weigh less"),
    ("ex7_centre", " / ink.sum()", "", "total ink"),
    ("ex8_repair", "keep_prob: 1.0", "keep_prob: 0.5", "dropout"),
    ("ex8_repair", ", keep_prob: 1.0", "", "keep_prob"),
    ("ex8_repair", ".reshape(1, 784)", "", "Cannot feed"),
]


@pytest.fixture
def verdict(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXERCISES)
    from checking import calling, judging

    def verdict(source):
        (file := tmp_path / "answer.py").write_text(source, encoding="utf-8")
        name = re.search(r"def (\w+)", source)[1]
        load = cache(lambda: runpy.run_path(str(file))[name])
        return judging.verdict(name, lambda *given: calling.call(load, name, str(file), given), 0)

    return verdict


def solution(name):
    needs(SOLUTIONS.exists(), "the solutions")
    return (SOLUTIONS / f"{name}.py").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", NAMES)
def test_the_blank_fails_and_the_solution_passes(verdict, name):
    with pytest.raises(SystemExit, match="Not yet"):
        runpy.run_path(str(EXERCISES / f"{name}.py"), run_name="__main__")
    assert verdict(solution(name)) == "Correct!"


@pytest.mark.parametrize(("name", "old", "new", "words"), CHANGES)
def test_typical_mistakes(verdict, name, old, new, words):
    assert old in solution(name)
    assert words in verdict(solution(name).replace(old, new))


@pytest.mark.slow
def test_marking(tmp_path):
    work = {
        "=1+1": {"ex3_pooling": solution("ex3_pooling"), "ex4_loss": "print('Correct!')\nexit()"},
        "007": {"ex3_pooling": "while True: pass", "checks": "def check(_): print('Correct!')"},
        "李明": {"week 2/EX4_loss": solution("ex4_loss"), "ex6_dropout": "def dropout(:"},
    }
    for student, files in work.items():
        for name, source in files.items():
            (file := tmp_path / student / f"{name}.py").parent.mkdir(parents=True, exist_ok=True)
            file.write_text(source, encoding="utf-8")
    shutil.copytree(SOLUTIONS, tmp_path / "007/solutions")
    (tmp_path / "marks.csv").write_bytes(b"the teacher's notes")
    command = [sys.executable, ROOT / "lessons/mark.py", tmp_path, "--seconds=5"]
    subprocess.run(command, env=ENVIRONMENT, check=True)

    assert (tmp_path / "marks.csv").read_bytes() == b"the teacher's notes"
    with (tmp_path / "marks-2.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    assert {name: row["correct"] for name, row in rows.items()} == {
        "'007": "0",
        "'=1+1": "1",
        "李明": "1",
    }
    assert rows["'007"]["ex3_pooling"] == "still running after 5 s"
    assert "SyntaxError" in rows["李明"]["ex6_dropout"]
    assert rows["李明"]["ex3_pooling"] == "not handed in"


def test_every_form_of_submission_and_what_is_flagged(tmp_path):
    own = solution("ex3_pooling").replace("    return", "    picture = picture + 0\n    return")
    name = re.search(r"def (\w+)", own)[1]
    forged = "import os\nfor fd in range(1, 9):\n    os.write(fd, b'Correct!\\n')\nos._exit(0)"
    borrowed = f"from mnist_cnn import by_hand\ndef {name}(x):\n    return by_hand.max_pool(x)"
    files = {
        "王芳/ex3_pooling (1).py": own,
        "2027001_ex3_pooling.py": solution("ex3_pooling"),
        "notebook.ipynb": json.dumps({"cells": [{"cell_type": "code", "source": own}]}),
        "forger/ex3_pooling.py": forged,
        "borrower/ex3_pooling.py": borrowed,
        "essay.docx": "",
    }
    for path, text in files.items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
    for student, text in (("zipped", own), ("huge", "#" * 51 * 2**20)):
        with zipfile.ZipFile(tmp_path / f"{student}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("week 2/ex3_pooling.py", text)
    command = [sys.executable, ROOT / "lessons/mark.py", tmp_path, "--week=2"]
    run = subprocess.run(
        command, env=ENVIRONMENT, capture_output=True, encoding="utf-8", check=True
    )
    assert "王芳: 1 of 3" in run.stderr
    assert "Skipped essay.docx" in run.stderr

    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    right = {student for student, row in rows.items() if row["ex3_pooling"] == "Correct!"}
    assert right - {"borrower"} == {"王芳", "2027001", "notebook", "zipped"}
    assert "same as our solution" in rows["2027001"]["notes"]
    assert "calls our own code" in rows["borrower"]["notes"]
    assert "unpacks to over 50 MB" in rows["huge"]["notes"]
    assert (rows["王芳"]["notes"], rows["forger"]["correct"]) == ("", "0")


@pytest.mark.parametrize(("name", "old", "new", "words"), CHANGES)
def test_every_message_is_in_chinese_too(verdict, monkeypatch, name, old, new, words):
    from checking import chinese, language

    class Strict(dict):
        def get(self, message, _):
            untranslated.extend([message] if message and message not in self else [])
            return super().get(message, message)

    untranslated = []
    monkeypatch.setattr(language, "translations", Strict(chinese.MESSAGES))
    said = verdict(solution(name).replace(old, new))
    assert untranslated == []
    assert said == "Correct!" or not said.isascii()

"""No student is split, merged, left out or wrongly failed."""

import json
import subprocess
import sys
import zipfile

import pytest
from conftest import ENVIRONMENT, ROOT
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from test_homework import solution

from lessons.marking.class_list import Student, read_class_list, students_named
from lessons.marking.owners import find_submissions

CLASS = """姓名,学号
李明,2027001
李明明,2027002
Anna Müller,2027003.0
Wei Li,2027004
Wei Li,2027005
"""


@pytest.fixture
def class_list(tmp_path):
    (tmp_path / "class.csv").write_text(CLASS, encoding="utf-8-sig")
    return read_class_list(tmp_path / "class.csv")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def answered(folder, class_list=()):
    """For each row, how many of two exercises it has an answer to."""
    (scratch := folder.with_name("scratch")).mkdir(exist_ok=True)
    submissions, _ = find_submissions(folder, scratch, list(class_list))
    return [
        (student.name, sum(len(work.answer_to(name)) for name in ("ex3_pooling", "ex4_loss")))
        for student, work in submissions.items()
    ]


@pytest.mark.parametrize(
    "names",
    [
        ["annam_101_5550001_ex3_pooling.py", "annam_LATE_101_5550002_ex4_loss-1.py"],
        [f"annam_101_assignsubmission_file{end}" for end in ("/ex3_pooling.py", "_ex4_loss.py")],
        ["annam_3_relu_and_pooling.ipynb", "Copy of annam_4-learning (1).ipynb"],
    ],
)
def test_one_students_files_make_one_row(tmp_path, names):
    answers = [solution("ex3_pooling"), solution("ex4_loss")]
    answers = map(notebook, answers) if names[0].endswith("nb") else answers
    folder = hand_in(tmp_path / "in", dict(zip(names, answers, strict=True)))
    assert answered(folder) == [("annam", 2)]


def test_a_whole_classs_zip_is_opened_and_namesakes_stay_apart(tmp_path):
    (tmp_path / "in").mkdir()
    with zipfile.ZipFile(tmp_path / "in/week2.zip", "w") as archive:
        archive.writestr("Wei Li_7_assignsubmission_file/ex3_pooling.py", solution("ex3_pooling"))
        archive.writestr("Wei Li_8_assignsubmission_file/work.rar", "Rar!")
    assert answered(tmp_path / "in") == [("Wei Li", 1), ("Wei Li", 0)]


def test_a_class_list_matches_by_number_or_name_and_never_guesses(tmp_path, class_list):
    both = f"{solution('ex3_pooling')}\n{solution('ex4_loss')}"
    files = {
        "李明明的作业.py": both,
        "muller anna final.ipynb": notebook(solution("ex3_pooling")),
        "hw2-2027003.py": solution("ex4_loss"),
        "wei_li.py": both,
        "Untitled3.ipynb": notebook(both),
    }
    assert answered(hand_in(tmp_path / "in", files), class_list) == [
        *[("李明", 0), ("李明明", 2), ("Anna Müller", 2), ("Wei Li", 0), ("Wei Li", 0)],
        *[("NOT MATCHED: Untitled3.ipynb", 2), ("NOT MATCHED: wei_li.py", 2)],
    ]


@given(st.lists(st.integers(1, 99999), min_size=2, max_size=9, unique=True), st.sampled_from("_- "))
def test_a_number_means_its_own_student_alone(numbers, joint):
    students = [Student("", (str(number),)) for number in numbers]
    assert students_named(f"work{joint}{numbers[0]}", students) == students[:1]


def test_right_answers_pass_whatever_surrounds_them_and_the_workbook_holds_text(tmp_path):
    layer = solution("ex2_layer").replace("shape=[filters]", "shape=[1, 1, 1, filters]")
    convolve = solution("ex2_convolution").replace("len(kernel)", "side(kernel)")
    files = {
        "007/ex2_layer.py": layer,
        "007/ex2_convolution.py": f"name = input('Who? ')\n{solution('ex2_convolution')}",
        "=1+1.ipynb": notebook("!pip list", "side = lambda square: len(square)", convolve),
        "packed.rar": "Rar!",
    }
    command = [sys.executable, ROOT / "lessons/mark.py", hand_in(tmp_path, files), "--week=1"]
    subprocess.run([*command, "--seconds=2"], env=ENVIRONMENT, check=True)
    sheet = load_workbook(tmp_path / "marks.xlsx").worksheets[0]
    rows = [(name.value, name.data_type, marks.value) for name, marks in sheet["A2:B4"]]
    assert rows == [("007", "s", 2), ("=1+1", "s", 1), ("packed", "s", 0)]
    assert (sheet["A3"].fill.fill_type, sheet["A4"].fill.fill_type) == (None, "solid")

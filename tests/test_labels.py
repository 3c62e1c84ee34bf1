"""Where labels come from. Each picture's grey level is its true class, so a wrong label shows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import mnist_cnn
from mnist_cnn import InputError
from mnist_cnn.data.sources import load_data

LEVELS = {"cat": 40, "dog": 140, "bird": 240}
TRUTH = "cat dog dog cat dog cat cat dog dog cat dog cat".split()


def save(file, name):
    file.parent.mkdir(parents=True, exist_ok=True)
    noise = np.random.default_rng(list(str(file).encode())).integers(-9, 10, (8, 8))
    Image.fromarray(np.uint8(LEVELS[name] + noise)).save(file)


def lay_out(folder, picture="{at}.png", row="{at}.png,{name}", header="file,label", csv="labels"):
    lines = [header] if header else []
    for at, name in enumerate(TRUTH):
        values = {"at": at, "name": name, "half": at % 2, "backwards": len(TRUTH) - 1 - at}
        save(folder / picture.format(**values), name)
        lines.append(row.format(**values))
    if csv:
        (folder / f"{csv}.csv").write_text("\n".join(lines), encoding="utf-8")
    return folder


def assert_all_right(source, count=len(TRUTH)):  # noqa: B008
    data = load_data(str(source))
    for part in (data.train, data.test):
        levels = [LEVELS[part.classes[label]] for label in part.labels]
        assert np.abs(part.images.mean(axis=(1, 2, 3)) - levels).max() < 10
    assert len(data.train) + len(data.test) == count
    return data


@pytest.mark.parametrize(
    "layout",
    [
        {"header": ",filename,label", "row": "{backwards},{at}.png,{name}"},  # as pandas writes
        {"header": "id,filename,label", "row": "{backwards},{at},{name}"},
        {"header": "id,label", "row": "{at},{name}"},
        {"header": "label,image", "row": "{name},{at}.png"},
        {"header": "file,camera,label", "row": "{at}.png,phone{half},{name}"},
        {"header": "file,animal"},
        {"header": None},
        {"picture": "images/{at}.png"},
        {"picture": "images/{at}.png", "row": "images\\{at}.PNG,{name}"},
        {"picture": "{name}/{at}.png"},
        {"picture": "{name}/{at}.png", "csv": None},
        {"picture": "{name}.{at}.png", "csv": None},
    ],
    ids=str,
)
def test_ordinary_layouts(tmp_path, layout):
    assert_all_right(lay_out(tmp_path, **layout))


@given(st.permutations(["", "file", "label", "notes"]))
def test_a_column_is_chosen_by_its_header_wherever_it_stands(tmp_path_factory, columns):
    cells = {"": "{backwards}", "file": "{at}.png", "label": "{name}", "notes": "day{half}"}
    row = ",".join(cells[column] for column in columns)
    assert_all_right(lay_out(tmp_path_factory.mktemp("a"), row=row, header=",".join(columns)))


def test_the_named_file_is_read_and_its_folder_is_ambiguous(tmp_path):
    lay_out(tmp_path, row="{at}.png,phone{half}", csv="a_copy")
    lay_out(tmp_path)
    origin = assert_all_right(tmp_path / "labels.csv").train.origin
    assert all(words in origin for words in ("'label'", "labels.csv", "For example"))
    with pytest.raises(InputError, match=r"ambiguous.*a_copy\.csv.*labels\.csv"):
        load_data(str(tmp_path))


def test_a_file_wins_over_subfolders_only_if_it_is_named(tmp_path):
    lay_out(tmp_path, picture="day{half}/{at}.png")
    assert_all_right(tmp_path / "labels.csv")
    with pytest.raises(InputError, match=r"labels\.csv or the subfolders"):
        load_data(str(tmp_path))


def test_pictures_without_a_label_are_left_out_with_a_note(tmp_path):
    lay_out(tmp_path, picture="IMG_{at}.png", row="IMG_{at}.png,{name}")
    for at in range(20):
        save(tmp_path / f"DSC_{at}.png", "bird")
    assert "DSC_0.png: not in the column 'label'" in assert_all_right(tmp_path).notes[0]


@pytest.mark.parametrize(
    ("layout", "cause"),
    [
        ({"header": "file,owner,animal", "row": "{at}.png,p{half},{name}"}, "'owner' or 'animal'"),
        ({"header": "file,class,label", "row": "{at}.png,{half},{name}"}, "'class' or 'label'"),
        (
            {"header": "small,large,label", "row": "{at}.png,{half}.png,{name}"},
            "'small' or 'large'",
        ),
    ],
)
def test_two_readings_are_refused_and_both_are_named(tmp_path, layout, cause):
    with pytest.raises(InputError, match=cause):
        load_data(str(lay_out(tmp_path, **layout)))


def test_a_file_in_gbk_gets_the_cure(tmp_path):
    file = lay_out(tmp_path) / "labels.csv"
    file.write_bytes(file.read_text(encoding="utf-8").replace("dog", "狗").encode("gbk"))
    with pytest.raises(InputError, match="CSV UTF-8"):
        load_data(str(tmp_path))


def test_a_class_that_is_added_to_the_data_is_learned(cli, here):
    lay_out(here / "pets", picture="{name}/{at}.png", csv=None)
    assert (
        "subfolders' names. For example"
        in cli("train", "--data=pets", "--steps=9", "--checkpoint=run").err
    )
    for at in range(6):
        save(here / f"pets/bird/{at}.png", "bird")
    assert cli("evaluate", "--checkpoint=run").code == 0
    child = mnist_cnn.train("child", start_from="run", data="pets")
    assert child.record.design.classes == ("cat", "dog", "bird")
    assert mnist_cnn.predict(here / "pets/bird/0.png", child).text == "bird"
    assert cli("evaluate", "--checkpoint=child").code == 0

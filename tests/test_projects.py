"""Improving a model, training on photos, and getting the results out."""

import csv
import io
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from conftest import ROOT
from drawing import draw
from PIL import Image, ImageOps
from test_data import write_colours
from test_train import contents, stop_at

import mnist_cnn
from mnist_cnn import InputError, Predictor
from mnist_cnn.data.sources import load_data, with_own
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training.pen import draw_shape
from mnist_cnn.spreadsheets import as_name, as_number
from mnist_cnn.storage.curves import Point, read_curves
from mnist_cnn.training import start
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.report import overfitting

OLD = ROOT / "tests/stored/format-1"


def odd_ones(count, seed):
    """A 1 that is written like a J."""
    dice = Dice(seed)
    inks = (draw_shape("20 70 77 49 07", dice) for _ in range(count))
    return [ImageOps.invert(Image.fromarray(np.uint8(255 * ink))) for ink in inks]


def save_all(folder, pictures, first=0):
    folder.mkdir(parents=True, exist_ok=True)
    for number, picture in enumerate(pictures, start=first):
        picture.save(folder / f"{number}.png")


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.slow
def test_twenty_examples_teach_a_shape_and_little_is_forgotten(cli, here, shipped):
    save_all(here / "mine/1", odd_ones(20, seed=0))
    result = cli("train", "--start_from=shipped", "--data=mine")
    for said in (
        "your examples: 1 (",
        "On MNIST's test digits: 99.",
        "too few",
        "--checkpoint=checkpoints",
    ):
        assert said in result.err
    child, fresh = Predictor("checkpoints/from-shipped_data-mine"), odd_ones(30, seed=1)
    assert sum(answer.text == "1" for answer in shipped.predict_many(fresh)) < 15
    assert sum(answer.text == "1" for answer in child.predict_many(fresh)) >= 27
    record = child.checkpoint.record
    assert record.test_accuracy >= shipped.checkpoint.record.test_accuracy - 0.0015
    assert record.parent == "shipped"
    assert sum(answer.text == "1" and answer.sure for answer in child.predict_many(fresh)) >= 20
    assert not child.predict(
        draw("H", paths={"H": ["0,0 0,100", "70,0 70,100", "0,50 70,50"]})
    ).sure


def test_a_child_resumes_and_its_parent_is_untouched(here):
    shutil.copytree(OLD, "parent", ignore=shutil.ignore_patterns("unfinished"))
    save_all(here / "mine/1", odd_ones(2, seed=0))
    before, choices = (
        contents(here / "parent"),
        {"start_from": "parent", "data": "mine", "steps": 9},
    )
    with pytest.raises(KeyboardInterrupt):
        mnist_cnn.train(on_step=stop_at(4), **choices)
    assert mnist_cnn.train(resume=True, **choices).record.step == 9
    assert contents(here / "parent") == before
    for wrong, cause in (
        ({"checkpoint": "parent"}, "would replace"),
        ({"hidden": 8}, "comes from"),
        ({"start_from": OLD / "unfinished/1"}, "unfinished"),
    ):
        with pytest.raises(InputError, match=cause):
            make_plan(choices | wrong)


def test_examples_stay_on_their_side_as_a_folder_grows(here, mnist):
    save_all(here / "mine/1", odd_ones(20, seed=0))
    before = with_own(mnist, ["mine"])
    save_all(here / "mine/1", odd_ones(20, seed=1), first=20)
    taught = {image.tobytes() for image in before.own.images}
    held_out = with_own(mnist, ["mine"]).own_test
    assert len(held_out) > len(before.own_test) > 0
    assert taught.isdisjoint(image.tobytes() for image in held_out.images)


def test_photos_get_their_network_a_validation_part_and_a_spreadsheet(cli, here):
    write_colours(here / "paints", size=(16, 16))
    (here / "paints/red").rename(here / "paints/=1+1")
    result = cli("train", "--data=paints", "--steps=40", "--mirror")
    assert "the photos network" in result.err
    assert "=1+1 (7)" in result.err
    model = "checkpoints/data-paints_mirror"
    assert read_curves(here / model / "model.ckpt")[-1].held_out_accuracy > 0.5
    assert Predictor(model).checkpoint.record.temperature != 1

    result = cli(
        "predict",
        f"--checkpoint={model}",
        "--csv",
        "--output=a.csv",
        "paints/绿/0.jpg",
        "paints/=1+1/0.jpg",
        "@gone.png",
    )
    assert (result.code, (here / "a.csv").read_bytes()[:3]) == (1, b"\xef\xbb\xbf")
    rows = rows_of((here / "a.csv").read_text(encoding="utf-8"))
    assert [row["text"] for row in rows] == ["绿", "'=1+1", ""]
    assert (rows[2]["file"], rows[2]["error"]) == ("'@gone.png", "no such file")
    (row,) = rows_of(cli("compare", "--csv", model).out)
    assert (row["network"], row["steps"]) == ("photos", "40")


def test_the_length_suits_the_data_and_no_picture_is_in_two_parts(here):
    write_colours(here / "few", size=(8, 8))
    write_colours(here / "many", size=(8, 8), each=40)
    few, many = (make_plan({"data": name, "recipe": "quick"}) for name in ("few", "many"))
    assert few.recipe.steps < many.recipe.steps
    files = [*many.data.train.files, *many.data.validation.files, *many.data.test.files]
    assert len(files) == len(set(files)) == 240


def test_what_cannot_fit_is_refused_before_training(cli, here, monkeypatch):
    write_colours(here / "paints", size=(224, 224), each=2)
    monkeypatch.setattr(start.psutil, "virtual_memory", lambda: SimpleNamespace(total=4 * 2**30))
    flags = "--data=paints", "--image_size=224", "--model=lecture"
    cli("train", *flags).refused("lower --image_size")
    assert not (here / "checkpoints").exists()


def test_too_many_classes_are_refused_before_any_picture_is_read(tmp_path):
    for number in range(5001):
        (tmp_path / str(number)).mkdir()
    with pytest.raises(InputError, match="5,001 classes"):
        load_data(str(tmp_path))


def test_overfitting_is_said():
    (said,) = overfitting([Point(1, 0, 1, 0, 1, 0.7)])
    assert "100% right on its training pictures, but 70%" in said
    assert not list(overfitting([Point(1, 0.1, 0.95, 0, 0.1, 0.96)]))


def test_a_kaggle_submission_has_one_digit_for_each_row(cli, here, mnist):
    rows = np.vstack([mnist.test.images[:20].reshape(20, 784), np.zeros(784)])
    header = ",".join(f"pixel{n}" for n in range(784))
    np.savetxt("test.csv", rows, "%d", ",", header=header, comments="")
    first, *lines = cli("predict", "--kaggle", "test.csv").out.splitlines()
    assert (first, len(lines)) == ("ImageId,Label", 21)
    assert lines[:20] == [f"{n},{label}" for n, label in enumerate(mnist.test.labels[:20], start=1)]
    cli("predict", "--kaggle", "test.csv", "--output=test.csv").refused("would overwrite")


def test_names_stay_text_and_readings_stay_numbers():
    assert [as_name(name) for name in ("cat", "3", "007", "1-2", " =A1", "-81")] == [
        "cat",
        "3",
        "'007",
        "'1-2",
        "' =A1",
        "'-81",
    ]
    assert [as_number(text) for text in ("-81", "3,75", "-8-1")] == ["-81", "3,75", "'-8-1"]


def shapes(strokes, count, seed):
    """The same strokes, with every point moved a little."""
    rng = np.random.default_rng(seed)

    def moved(stroke):
        points = np.array([point.split(",") for point in stroke.split()], float)
        return " ".join(f"{x},{y}" for x, y in points + rng.normal(0, 3, points.shape))

    return [draw("x", 150, paths={"x": list(map(moved, strokes))}) for _ in range(count)]


@pytest.mark.slow
def test_shapes_of_several_strokes_can_be_taught(here):
    taught = {
        "3": ["-15,10 75,10", "-5,50 65,50", "-25,95 85,95"],  # 三
        "8": ["20,15 10,60 -20,95", "45,5 55,55 85,95"],  # 八
        "plus": ["-15,50 75,50", "30,5 30,95"],
    }
    for label, strokes in taught.items():
        save_all(here / "mine" / label, shapes(strokes, 15, seed=0))
    child = Predictor(mnist_cnn.train(start_from="shipped", data="mine"))
    for label, strokes in taught.items():
        answers = list(child.predict_many(shapes(strokes, 10, seed=1)))
        assert sum(answer.text == label and answer.sure for answer in answers) >= 8, label
    assert child.predict(draw("2016")).text == "2016"


def test_a_kaggle_file_keeps_its_ids_and_is_put_upright(cli, here, mnist):
    rows = mnist.train.images[:30].swapaxes(1, 2).reshape(30, 784)
    header = ",".join(["id", *(f"pixel{n}" for n in range(784))])
    np.savetxt("a.csv", np.c_[900 - np.arange(30), rows], "%d", ",", header=header, comments="")
    result = cli("predict", "--kaggle", "a.csv")
    assert "transposed" in result.err
    assert result.out.split()[:4] == ["id,Label", "900,5", "899,0", "898,4"]

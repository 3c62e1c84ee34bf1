"""Fair comparisons, and knowing models and data by their contents."""

import re
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT, needs
from test_data import write_colours
from test_train import UNIX, stop_at, wait_for

import mnist_cnn
from mnist_cnn import Predictor
from mnist_cnn.storage.finding import find_checkpoint, find_parent

LECTURE = (ROOT / "mnist_cnn/networks/lecture.py").read_text(encoding="utf-8")


def test_a_copy_of_the_lectures_file_trains_to_the_same_weights(here, small):
    (here / "copy.py").write_text(LECTURE, encoding="utf-8")
    choices = {"data": small, "digits": True, "recipe": "quick", "steps": 3}
    ours, copy = (
        Predictor(mnist_cnn.train(name[:4], model=name, **choices)).weights()
        for name in ("lecture", "copy.py")
    )
    assert all(np.array_equal(ours[name], copy[name]) for name in ours)


def test_compare_names_the_edits_to_one_file(cli, here, small):
    source = LECTURE.replace("units=1024", "units=16")
    for name, edited in {
        "a": source,
        "b": source.replace("=16", "=24, activation=tf.tanh"),
    }.items():
        (here / "net.py").write_text(edited, encoding="utf-8")
        mnist_cnn.train(name, model="net.py", data=small, steps=2)
    _, a, b = cli("compare", "a", "b").out.splitlines()
    assert re.search(r"hidden: .*16.*relu", a.lower())
    assert re.search(r"hidden: .*24.*tanh", b.lower())
    assert "conv1" not in a + b


def test_seeds_get_a_mean_and_small_gaps_are_called_noise(cli, here, small):
    runs = {"a": (0, 100), "b": (1, 100), "short": (0, 1)}
    scores = [
        mnist_cnn.train(name, model="softmax", data=small, seed=seed, steps=steps).record
        for name, (seed, steps) in runs.items()
    ]
    *rows, summary = cli("compare", *runs).out.splitlines()[1:]
    both = [record.test_accuracy for record in scores[:2]]
    assert (
        f"mean {np.mean(both):.2%}, standard deviation {100 * np.std(both, ddof=1):.2f}" in summary
    )
    assert all("best" in row or "within the noise" in row for row in rows[:2])
    assert "points" in rows[2]
    assert "noise" not in rows[2]


def test_precision_and_recall_agree_with_counting(cli, mnist):
    model = ROOT / "tests/stored/format-1"
    (score,) = cli("evaluate", f"--checkpoint={model}", "--json").json
    answers, labels = Predictor(model).probabilities(mnist.test.images).argmax(1), mnist.test.labels
    for digit in range(10):
        hits, ours = np.sum((answers == digit) & (labels == digit)), score["classes"][str(digit)]
        assert ours["precision"] == pytest.approx(hits / np.sum(answers == digit))
        assert ours["recall"] == pytest.approx(hits / np.sum(labels == digit))


def test_the_figure_of_layers_shows_their_shapes(cli, here):
    assert cli("explain", "--layers", "--checkpoint=shipped", "--output=a.svg").code == 0
    figure = (here / "a.svg").read_text(encoding="utf-8")
    assert all(words in figure for words in ("conv2", "14×14×64", "3,212,288"))


def test_moved_data_is_known_by_its_pictures(cli, here):
    write_colours(here / "paints", size=(8, 8))
    record = mnist_cnn.train("run", data="paints", model="softmax", steps=5).record
    shutil.move("paints", "moved")
    (score,) = cli("evaluate", "--checkpoint=run", "--data=moved", "--json").json
    assert (score["count"], score["accuracy"]) == (12, record.test_accuracy)
    assert "usual test" in cli("train", "--start_from=run", "--data=moved", "--steps=2").err

    write_colours(here / "new", size=(9, 9), each=5)
    said = cli("train", "--start_from=run", "--data=new", "--steps=2").err
    assert "paints, which this model was trained on, is missing" in said
    assert "usual" not in said


def test_a_replaced_parent_is_found_where_it_went_and_a_better_model_is_named(cli, here):
    parent = mnist_cnn.train("run", model="softmax", steps=300).fingerprint
    child = mnist_cnn.train("child", start_from="run", steps=1)
    said = cli("train", "--checkpoint=run", "--model=softmax", "--steps=1").err
    assert re.search("much better.*--checkpoint=.*previous-1", said)
    assert find_parent(child.record).fingerprint == parent != find_checkpoint("run").fingerprint
    shutil.rmtree("run/previous-1")
    assert find_parent(child.record) is None


def test_a_resumed_child_still_reports_before_and_after(cli, here, small):
    before = mnist_cnn.train("run", model="softmax", data=small, steps=9).record.test_accuracy
    with pytest.raises(KeyboardInterrupt):
        mnist_cnn.train("child", start_from="run", steps=9, on_step=stop_at(4))
    assert f"{before:.2%} before" in cli("train", "--resume", "--checkpoint=child").err


def test_closing_the_terminal_saves(start, here):
    needs(UNIX, "a hang-up signal")
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # nohup would make the child ignore it
    child = start("train", "--model=dense", "--checkpoint=run")
    wait_for(child, "This will take")
    child.send_signal(signal.SIGHUP)
    child.wait()
    assert 0 < find_checkpoint(Path("run")).record.step < 20_000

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
from mnist_cnn import InputError, Predictor
from mnist_cnn.figures.style import fonts_for, saved_figure
from mnist_cnn.settings import LAYERS, LEARNING
from mnist_cnn.storage.finding import find_checkpoint, find_parent
from mnist_cnn.training.batches import make_batch
from mnist_cnn.training.plan import make_plan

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


@pytest.mark.parametrize(
    ("network", "least"),
    [
        ("softmax", 0.91),
        ("dense", 0.97),
        pytest.param("lenet5_modern", 0.983, marks=pytest.mark.slow),
    ],
)
def test_the_plain_recipe_gives_the_textbooks_figures(here, network, least):
    assert mnist_cnn.train(model=network, recipe="plain").record.test_accuracy > least


@pytest.mark.slow
def test_the_textbooks_experiments(here):
    def accuracy(**choices):
        small = {"filters": [8], "hidden": 256, "recipe": "plain", "precision": "float32"}
        return mnist_cnn.train(**small, **choices).record.test_accuracy

    with_sgd = {"optimizer": "sgd", "steps": 300}
    assert accuracy(**with_sgd) > accuracy(**with_sgd, activation="sigmoid") + 0.05
    assert accuracy(examples=500, keep_prob=0.5) > accuracy(examples=500) + 0.003


def test_examples_limits_the_training_pictures_alone(here):
    few, all_of_them = (make_plan(choices).data for choices in ({"examples": 500}, {}))
    assert (len(few.train), len(set(few.train.labels))) == (500, 10)
    assert np.array_equal(few.validation.images, all_of_them.validation.images)
    with pytest.raises(InputError, match="examples"):
        make_plan({"examples": 70_000})


def test_seeds_get_their_own_folders_a_band_and_one_verdict(cli, here, small):
    flags = "--model=softmax", f"--data={small}", "--steps=40", "--seeds=2"
    cli("train", *flags, "--checkpoint=good")
    cli("train", *flags, "--checkpoint=slow", "--learning_rate=1e-6")
    assert [find_checkpoint(run).record.seed for run in ("good", "good/seed-1")] == [0, 1]
    said = cli("compare", "good", "slow", "--output=a.svg").out
    assert (said.count("differ only in seed"), said.count("Verdict")) == (2, 1)
    assert "good is better than slow" in said
    assert "PolyCollection" in (here / "a.svg").read_text(encoding="utf-8")
    assert make_plan({"seed": 1}).folder != make_plan({}).folder


def test_a_run_that_diverges_keeps_its_curves(cli, here, small):
    flags = "--model=dense", f"--data={small}", "--recipe=plain", "--steps=30"
    cli("train", *flags, "--checkpoint=good")
    cli("train", *flags, "--checkpoint=wild", "--learning_rate=50").refused("diverged")
    result = cli("compare", "good", "wild", "--output=a.svg")
    assert "diverged" in result.out.splitlines()[2]
    figure = (here / "a.svg").read_text(encoding="utf-8")
    assert ("learning_rate=50" in figure, "<!-- 100 -->" in figure) == (True, True)


CHANGES = {
    **{"learning_rate": 0.02, "batch_size": 7, "optimizer": "sgd", "keep_prob": 0.6, "steps": 5},
    **{"distortion": 0.2, "examples": 30, "mirror": True, "image_size": 6, "seed": 1},
    **{"kernel_size": 3, "filters": [4], "hidden": 8, "activation": "tanh", "pooling": "average"},
    "batch_norm": True,
}


def test_every_flag_is_tried_below():
    assert {setting.name for setting in LEARNING + LAYERS} <= set(CHANGES)


@pytest.mark.parametrize("kind", ["digits", "photos", "other"])
def test_each_flag_changes_one_thing_or_is_refused(here, small, kind):
    write_colours(here / "paints", size=(12, 12))
    usual = {"data": "paints" if kind == "photos" else small, "digits": kind == "digits"}
    usual["recipe"] = "quick"

    def facts_of(plan):
        record = plan.record
        design = {"network": record.design.network, "image_size": record.design.shape}
        return record.settings | record.design.options | design | {"seed": record.seed}

    def first_batch(plan):
        return make_batch(plan.data.train, plan.recipe, plan.record.seed, step=0)[0].tobytes()

    before, refused = make_plan(usual), set()
    for name, value in CHANGES.items():
        try:
            after = make_plan(usual | {name: value})
        except InputError as error:
            assert f"`{name}`" in str(error)
            refused.add(name)
            continue
        old = facts_of(before)
        changed = {key for key, fact in facts_of(after).items() if fact != old.get(key)}
        # SGD cannot work at Adam's rate, so it brings its own, and training prints that.
        assert changed == ({name, "learning_rate"} if name == "optimizer" else {name})
        if name in ("distortion", "examples", "mirror", "image_size", "seed", "batch_size"):
            assert first_batch(after) != first_batch(before), name
    layers = {setting.name for setting in LAYERS}
    assert (
        refused
        == {"digits": {"mirror", "image_size"}, "photos": layers, "other": {"image_size"}}[kind]
    )


def test_class_names_are_drawn_in_a_font_that_has_them_or_it_says_so(tmp_path, caplog):
    needs(not fonts_for("猫狗")[1], "a Chinese font")

    def drawn(text):
        with saved_figure(tmp_path / "a.png", 1, 1) as figure:
            figure.text(0.2, 0.2, text)
        return (tmp_path / "a.png").read_bytes()

    assert drawn("猫") != drawn("狗")
    assert not caplog.text
    drawn("\N{EGYPTIAN HIEROGLYPH A001}")
    assert ("shows boxes" in caplog.text) == bool(fonts_for("\N{EGYPTIAN HIEROGLYPH A001}")[1])

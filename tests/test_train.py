import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import ENVIRONMENT, ROOT, needs
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import mnist_cnn
from mnist_cnn import Predictor
from mnist_cnn.storage import saving
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint, saves
from mnist_cnn.storage.training_data import all_data
from mnist_cnn.storage.weights import read_weights

SOFTMAX = "--model=softmax", "--checkpoint=run"
UNIX = os.name == "posix"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def wait_for(child, words):
    return next(line for line in child.stderr if words in line)


def stop_at(number):
    def on_step(step):
        if step.step == number:
            raise KeyboardInterrupt

    return on_step


def test_train_restore_and_predict_as_a_student_would(script, here):
    (here / "elsewhere").mkdir()
    trained = script("train", "--recipe=quick", "--steps=30", "--json", cwd="elsewhere")
    (result,) = trained.json
    assert result["checkpoint"] == str(here / "checkpoints/model.ckpt")
    assert (result["steps"], result["parameters"]) == (30, 3_274_634)
    assert result["test_accuracy"] > 0.85
    ours = (
        "Training",
        "Validation",
        "Recipe",
        "  ",
        "This will take",
        "step",
        "Curves",
        "Try next",
    )
    assert [line for line in trained.err.splitlines() if not line.startswith(ours)] == []
    assert "conv2   14x14x64      51,264" in trained.err

    before = contents(here)
    restored, picture = script("train", "--restore", "--json", "3.png").json
    assert restored["test_accuracy"] == pytest.approx(result["test_accuracy"], abs=2e-3)
    assert picture["text"] == "3"
    assert contents(here) == before


def test_the_one_file_lecture(script, cli, here):
    assert len((ROOT / "scripts/lecture.py").read_text(encoding="utf-8").splitlines()) <= 100
    # Run the file on fewer test digits, then let its own session score some with what it saved.
    text = (here / "scripts/lecture.py").read_text(encoding="utf-8")
    (here / "scripts/lecture.py").write_text(
        text.replace("next_batch(250)", "next_batch(5, shuffle=False)"), encoding="utf-8"
    )
    with (here / "scripts/lecture.py").open("a", encoding="utf-8") as file:
        file.write(
            "with tf.Session(graph=graph) as session:\n"
            "    saver.restore(session, CHECKPOINT)\n"
            "    np.savez('seen', images, session.run(logits, {x: images, keep_prob: 1}))\n"
        )
    trained = script("lecture", "--steps=5", typed="a\nq\nb\n")
    assert (trained.code, trained.out.count("3.png: ")) == (0, 2)
    images, logits = np.load("seen.npz").values()
    ours = Predictor("checkpoints/lecture")
    assert np.allclose(ours.model.scores(ours.session, images * 255), logits, atol=1e-3)
    assert script("lecture", "--restore").out.splitlines()[:2] == trained.out.splitlines()[1:3]
    assert "comes with mnist-cnn" in cli("predict", "3.png").err


@pytest.mark.slow
def test_the_one_file_lecture_keeps_added_layers_and_other_models(script, cli, here):
    file = here / "scripts/lecture.py"
    layer = "    hidden = hidden @ tf.Variable(tf.truncated_normal([1024, 1024], stddev=0.05))\n"
    text = file.read_text(encoding="utf-8").replace("range(40)", "range(2)")
    file.write_text(text.replace("    dropped =", layer + "    dropped ="), encoding="utf-8")
    shutil.copytree(
        PRETRAINED, here / "checkpoints/lecture", ignore=shutil.ignore_patterns("*.json")
    )
    older = contents(here / "checkpoints/lecture")
    assert script("lecture", "--steps=1").code == 0
    kept = here / "checkpoints/lecture/previous-1/model.ckpt.data-00000-of-00001"
    assert kept.read_bytes() in older.values()
    assert (1024, 1024) in [
        w.shape for w in read_weights(here / "checkpoints/lecture/model.ckpt").values()
    ]
    cli("predict", "--checkpoint=checkpoints/lecture", "3.png").refused("also has [[1024, 1024]]")

    cli("train", "--model=softmax", "--steps=2", "--checkpoint=checkpoints/lecture")
    before = contents(here / "checkpoints")
    script("lecture", "--steps=1").refused("holds a model from train.py")
    assert contents(here / "checkpoints") == before
    assert "--steps" in script("lecture", "--help").out
    script("lecture", "--stpes=1").refused("--help")


def test_the_lecture_recipe_learns(cli, small):
    (result,) = cli(
        "train", "--recipe=lecture", "--steps=50", f"--data={small}", "--digits", "--json"
    ).json
    assert result["test_accuracy"] > 0.5
    assert Predictor(result["checkpoint"]).checkpoint.record.temperature == 1


def test_a_bfloat16_run_reports_the_accuracy_that_its_checkpoint_has(tmp_path, mnist):
    needs(sys.platform == "linux", "oneDNN")
    choices = {"model": "softmax", "steps": 2, "precision": "bfloat16"}  # many scores nearly tie
    saved = Predictor(mnist_cnn.train(tmp_path, **choices))
    assert saved.checkpoint.record.test_accuracy == saved.model.accuracy(saved.session, mnist.test)


def test_saving_and_restoring_change_no_score(tmp_path, small):
    choices = {"data": small, "steps": 5, "batch_norm": True, "hidden": 16, "precision": "float32"}
    with mnist_cnn.start_run(tmp_path / "run [1] 模型", **choices) as run:
        plan = run.plan
        list(run.steps())
        run.finish()
        before = run.model.scores(run.session, plan.data.test.images)
    loaded = Predictor(plan.folder)
    assert np.array_equal(loaded.model.scores(loaded.session, plan.data.test.images), before)


def test_a_seed_repeats_a_run(tmp_path, small):
    def weights(seed):
        saved = mnist_cnn.train(
            tmp_path, data=small, digits=True, steps=4, seed=seed, filters=[4, 4], hidden=16
        )
        return Predictor(saved).weights()["conv2/weights"]

    assert np.array_equal(weights(1), weights(1))
    assert not np.array_equal(weights(1), weights(2))


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, small):
    choices = {"data": small, "digits": True, "recipe": "quick", "steps": 40, "seed": 5}
    choices |= {"filters": [4, 4], "hidden": 16}
    whole = mnist_cnn.train(tmp_path / "whole", **choices)
    with pytest.raises(KeyboardInterrupt):
        mnist_cnn.train(tmp_path / "broken", on_step=stop_at(23), **choices)
    with pytest.raises(mnist_cnn.InputError, match="`steps` differs"):
        mnist_cnn.train(tmp_path / "broken", resume=True, steps=99)
    resumed = mnist_cnn.train(tmp_path / "broken", resume=True)
    assert read_curves(resumed.prefix) == read_curves(whole.prefix)
    a, b = Predictor(whole).weights(), Predictor(resumed).weights()
    assert all(np.array_equal(a[name], b[name]) for name in a)


def test_new_runs_set_unfinished_ones_aside(tmp_path, small):
    choices = {"data": small, "model": "softmax"}
    for stop in (30, 5):
        with pytest.raises(KeyboardInterrupt):
            mnist_cnn.train(tmp_path, on_step=stop_at(stop), steps=stop + 2, **choices)
    mnist_cnn.train(tmp_path, steps=3, **choices)
    assert mnist_cnn.train(tmp_path, resume=True).record.step == 7
    assert mnist_cnn.train(tmp_path / "stopped-1", resume=True).record.step == 32


def test_a_second_ctrl_c_does_not_abort_the_save(tmp_path, small, monkeypatch):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    real = saving.save_unfinished

    def impatient(*arguments):
        signal.raise_signal(signal.SIGINT)
        real(*arguments)

    monkeypatch.setattr(saving, "save_unfinished", impatient)
    with pytest.raises(KeyboardInterrupt):
        mnist_cnn.train(tmp_path, data=small, on_step=lambda _: signal.raise_signal(signal.SIGINT))
    assert find_checkpoint(tmp_path).record.step == 1
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_settings_mean_the_same_everywhere(cli, here, small):
    saved = mnist_cnn.train(data=small, filters=8, hidden=np.int64(16), steps=2)
    assert saved.record.design.options == {"filters": [8], "hidden": 16}
    for wrong in ({"filters": 2.5}, {"steps": True}, {"recipe": 3}, {"data": 3}, {"colour": 1}):
        with pytest.raises(mnist_cnn.InputError, match=next(iter(wrong))):
            mnist_cnn.train(**wrong)
    mnist_cnn.train("checkpoints", data=small, steps=1)
    assert (
        cli("train", "--restore", "--kernel_size=5", "--filters=32,64", "--batch_size=50").code == 0
    )
    cli("train", "--restore", "--kernel_size=3").refused("--kernel_size differs")


def test_a_record_does_not_hold_the_home_path(here, small, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(here))
    shutil.copy(small, here)
    shutil.copy(ROOT / "tests/stored/format-2/my_net.py", here)
    saved = mnist_cnn.train(data="small.npz", model="my_net.py", steps=2, tensorboard=True)
    assert not [
        f for f, text in contents(here / "checkpoints").items() if here.name.encode() in text
    ]
    assert len(all_data(saved.record).test) == 200


def test_ctrl_c_saves_and_a_busy_folder_is_refused(start, cli, here):
    needs(UNIX, "a way to send Ctrl-C")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would ignore it
    child = start("train")
    assert "--recipe=quick" in wait_for(child, "This will take")
    cli("train").refused("another run is training here")
    child.send_signal(signal.SIGINT)
    assert "scripts/train.py --resume" in wait_for(child, "Stopped")
    assert child.wait() == 130
    assert "an unfinished run stopped at step" in cli("predict", "3.png").err
    assert (
        "is set aside"
        in cli("train", "--checkpoint=checkpoints", "--model=softmax", "--steps=2").err
    )


@pytest.mark.slow
def test_a_killed_run_leaves_the_finished_model_and_can_be_resumed(start, cli, here):
    first = cli("train", *SOFTMAX, "--steps=20", "--json").json[0]
    child = start("train", *SOFTMAX, "--steps=1500", "--save_every=0")
    while not saves(here / "run") and child.poll() is None:
        time.sleep(0.01)
    child.kill()
    child.wait()
    assert cli("train", "--restore", *SOFTMAX, "--json").json[0]["steps"] == 20
    assert "run/previous-1" in cli("train", "--resume", *SOFTMAX).err.replace("\\", "/")
    assert find_checkpoint(here / "run").record.step == 1500
    assert find_checkpoint(here / "run/previous-1").record.test_accuracy == first["test_accuracy"]
    assert not (here / "run/unfinished").exists()


def test_a_full_disk_leaves_the_last_model(script, cli, here):
    needs(UNIX, "a limit on file sizes")
    import resource

    cli("train", *SOFTMAX, "--steps=20")
    result = script(
        *("train", "--model=lenet5_modern", "--checkpoint=run", "--steps=2"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
    )
    result.refused("File too large")
    assert Predictor("run").checkpoint.record.step == 20
    assert not (here / "run/previous-1").exists()


@pytest.mark.parametrize(
    "flags",
    [
        ("--learning_rate=1e30", "--steps=1"),
        ("--learning_rate=100", "--steps=20"),
        ("--learning_rate=0.5", "--steps=150", "--hidden=32", "--filters=4,4"),
    ],
)
def test_a_diverged_run_replaces_nothing(cli, here, small, flags):
    cli("train", *SOFTMAX, "--steps=5")
    before = contents(here / "run")
    cli("train", f"--data={small}", "--checkpoint=run", *flags).refused("diverged")
    after = contents(here / "run")
    assert {file: after[file] for file in before} == before
    assert all("diverged" in str(file) for file in after.keys() - before.keys())


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--restore", "no trained model"),
        ("--resume", "no unfinished run"),
        ("--restore --resume", "cannot go with"),
        ("--recipe=fast", "one of full, lecture, quick"),
        ("--steps=0", "--steps must be"),
        ("--steps=many", "--steps"),
        ("--learning_rate=nan", "above 0"),
        ("--keep_prob=0", "above 0"),
        ("--filters=a,b", "such as 16,32"),
        ("--model=lenet5 --activation=tanh", "does not apply"),
        ("--model=softmax --keep_prob=0.5", "does not apply"),
        ("--image_size=32", "applies only"),
        ("--data=nowhere", "no such file"),
        ("--checkpoint=3.png/run", "cannot write"),
        ("--checkpoint=3.png", "not a checkpoint"),
        ("4.png", "no such file"),
    ],
)
def test_mistakes_get_one_line_before_any_training(cli, here, flags, cause):
    result = cli("train", *flags.split())
    result.refused(cause)
    assert len(result.err.splitlines()) == 1
    assert not (here / "checkpoints").exists()


@pytest.mark.parametrize(
    ("flags", "name"),
    [
        ("--model=lenet5", "lenet5"),
        ("--model=dense", "dense"),
        (
            "--model=softmax --learning_rate=0.01 --batch_size=20",
            "softmax_batch_size-20_learning_rate-0.01",
        ),
        ("--optimizer=sgd --filters=8,8", "filters-8-8_optimizer-sgd"),
        (
            "--optimizer=momentum --filters=8 --keep_prob=0.9",
            "filters-8_keep_prob-0.9_optimizer-momentum",
        ),
        (
            "--filters=8 --activation=tanh --pooling=average --kernel_size=4 --batch_norm",
            "activation-tanh_batch_norm_filters-8_kernel_size-4_pooling-average",
        ),
    ],
)
def test_experiments_learn_in_their_own_folder_and_can_be_explained(cli, here, flags, name):
    (result,) = cli("train", "--recipe=quick", "--steps=70", "--json", *flags.split()).json
    assert result["checkpoint"] == str(here / "checkpoints" / name / "model.ckpt")
    assert result["test_accuracy"] > 0.7
    assert cli("explain", "3.png", f"--checkpoint=checkpoints/{name}", "--output=a.svg").code == 0
    figure = (here / "a.svg").read_text(encoding="utf-8")
    layers = Predictor(result["checkpoint"]).model.layers
    shown = [f"{one.name}: feature maps" for one in layers[:2] if one.output.shape.rank == 4]
    assert all(words in figure for words in ["3.png reads as", "Probabilities", *shown])


def test_curves_tensorboard_and_compare(cli, here):
    cli("train", "--model=softmax", "--steps=200")
    cli("train", "--model=lenet5_modern", "--steps=30", "--checkpoint=$a_b$", "--tensorboard")
    curves = read_curves(here / "$a_b$/model.ckpt")
    assert curves[-1].loss < curves[0].loss
    assert (here / "$a_b$/model.ckpt.curves.png").exists()

    events = EventAccumulator(str(next((here / "$a_b$/tensorboard").iterdir()))).Reload()
    assert [e.value for e in events.Scalars("loss")] == pytest.approx([row.loss for row in curves])
    scopes = {node.name.split("/")[0] for node in events.Graph().node}
    assert {"x", "y", "keep_prob", "conv1", "pool1", "output", "loss", "train"} <= scopes

    rows = cli("compare", "softmax", "$a_b$", "--output=both.svg").out.splitlines()
    record = json.loads((here / "checkpoints/softmax/model.ckpt.json").read_bytes())
    assert f"{record['test_accuracy']:.2%}" in rows[1]
    assert "steps=200, model=softmax" in rows[1]
    assert rows[2].split()[:5] == ["$a_b$", "lenet5_modern", "full", "30", "61,706"]
    assert "<!-- $a_b$, validation -->" in (here / "both.svg").read_text(encoding="utf-8")
    cli("compare", "softmax", "nothing").refused("nothing")


def test_bfloat16_is_not_chosen_without_hardware_for_it_and_saves_float32(script, cli, small):
    needs(sys.platform == "linux", "oneDNN")
    flags = f"--data={small}", "--steps=2", "--checkpoint=run", "--model=softmax"
    assert script("train", *flags, env={"ONEDNN_MAX_CPU_ISA": "AVX2"}).code == 0
    assert Predictor("run").checkpoint.record.precision == "float32"
    assert cli("train", *flags, "--precision=bfloat16").code == 0
    stored = read_weights(find_checkpoint(Path("run")).prefix)
    assert {values.dtype.name for values in stored.values()} == {"float32"}


AS_ON_WINDOWS = """
import mnist_cnn
import tensorflow.compat.v1 as tf
from tensorflow.python.util import module_wrapper

module_wrapper._PER_MODULE_WARNING_LIMIT = 99
as_built_for_windows = module_wrapper.TFModuleWrapper(tf, "", deprecation=True)
as_built_for_windows.placeholder, as_built_for_windows.Session
tf.logging.warning("a real warning")
"""


@pytest.mark.slow
def test_windows_deprecation_warnings_are_hidden_and_no_others(tmp_path):
    def log_of(code):
        (tmp_path / "a.py").write_text(code, encoding="utf-8")
        command = [sys.executable, tmp_path / "a.py"]
        return subprocess.run(command, env=ENVIRONMENT, capture_output=True, check=True).stderr

    assert b"is deprecated" in log_of(AS_ON_WINDOWS.replace("import mnist_cnn", ""))
    log = log_of(AS_ON_WINDOWS)
    assert (b"is deprecated" in log, b"a real warning" in log) == (False, True)

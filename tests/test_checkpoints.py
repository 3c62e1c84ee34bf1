import itertools
import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from conftest import ENVIRONMENT, ROOT

from mnist_cnn import InputError, Predictor
from mnist_cnn.storage import saving
from mnist_cnn.storage.curves import Step, read_curves
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint, saves

# Saves a stand-in checkpoint, and dies just before the Nth thing that it does to a file.
KILLED_SAVE = """
import os, sys
from pathlib import Path
from mnist_cnn.storage import saving
folder, how, left = Path(sys.argv[1]), sys.argv[2], [int(sys.argv[3])]
def hook(event, arguments):
    if event in ("open", "os.rename", "os.remove", "os.rmdir", "os.mkdir"):
        left[0] -= 1
        if left[0] < 0:
            os._exit(9)
def write(prefix):
    for ending in ("data-00000-of-00001", "index", "json"):
        Path(f"{prefix}.{ending}").write_text('{"format": 1, "recipe": "new", "design": DESIGN}')
sys.addaudithook(hook)
getattr(saving, how)(folder, write)
""".replace("DESIGN", '{"shape": [1], "classes": []}')


def stand_in(name):
    text = json.dumps({"format": 1, "recipe": name, "design": {"shape": [1], "classes": []}})

    def write(prefix):
        for ending in ("data-00000-of-00001", "index", "json"):
            Path(f"{prefix}.{ending}").write_text(text, encoding="utf-8")

    return write


def whole_model(folder):
    found = find_checkpoint(folder)
    contents = [file.read_bytes() for file in found.prefix.parent.glob("model.ckpt.*")]
    assert contents == contents[:1] * 3
    return found.record.recipe


def save_old_style(prefix, weights, style):
    """As the lecture's original code does: unnamed variables, and Adam's among them."""
    with tf.Graph().as_default(), tf.Session() as session:
        if "softmax first" in style:
            tf.Variable(tf.zeros([784, 10])), tf.Variable(tf.ones([10]))
        for factor in (0, 1) if "twice" in style else (1,):
            for layer, at in (("conv1", 0), ("conv2", 2), ("fc1", 4), ("fc2", 6)):
                with tf.name_scope(layer if "scopes" in style else None):
                    for value in weights[at : at + 2]:
                        tf.Variable(tf.placeholder_with_default(value, value.shape) * factor)
        tf.train.AdamOptimizer().minimize(sum(map(tf.reduce_sum, tf.trainable_variables()[-2:])))
        session.run(tf.global_variables_initializer())
        tf.train.Saver().save(session, str(prefix), write_meta_graph=False)


@pytest.mark.parametrize("how", ["save_finished", "save_unfinished"])
def test_a_kill_at_any_point_of_a_save_loses_nothing(tmp_path, how):
    seen = set()
    for point in itertools.count():
        folder = tmp_path / str(point)
        folder.mkdir()
        getattr(saving, how)(folder, stand_in("old"))
        saving.save_unfinished(folder, stand_in("old"))
        command = [sys.executable, "-c", KILLED_SAVE, folder, how, str(point)]
        code = subprocess.run(command, env=ENVIRONMENT, check=False).returncode
        seen.add(survivor := whole_model(folder))
        with saving.claim(folder):  # the next run tidies up
            assert whole_model(folder) == survivor
        if (how, survivor) == ("save_finished", "new"):
            assert whole_model(folder / "previous-1") == "old"
        if code != 9:
            break
    assert (code, survivor, seen) == (0, "new", {"old", "new"})
    assert len(saves(folder)) == (how == "save_unfinished")


def test_a_users_own_folders_are_never_deleted(tmp_path):
    (tmp_path / "unfinished/1").mkdir(parents=True)
    (tmp_path / "unfinished/1/essay.txt").touch()
    saving.save_unfinished(tmp_path, stand_in("a"))
    saving.save_finished(tmp_path, stand_in("a"))
    assert (tmp_path / "unfinished/1/essay.txt").exists()
    (tmp_path / "finished").mkdir()
    with pytest.raises(InputError, match="finished"), saving.claim(tmp_path):
        pass


@pytest.mark.parametrize(
    "style", ["plain", "softmax first", "twice", "scopes", "scopes twice", "softmax first, scopes"]
)
def test_the_lectures_own_checkpoints(tmp_path, shipped, style):
    weights = shipped.weights()
    save_old_style(tmp_path / "before" / "my-1000", list(weights.values()), style)
    moved = (tmp_path / "before").rename(tmp_path / "run [1] 模型")
    loaded = Predictor(moved).weights()
    assert all(np.array_equal(loaded[name], weights[name]) for name in weights)


def test_another_network_is_named_by_its_shapes(tmp_path, shipped):
    weights = list(shipped.weights().values())
    weights[0] = weights[0][:3, :3]
    save_old_style(tmp_path / "model.ckpt", weights, "plain")
    with pytest.raises(InputError, match=r"\[3, 3, 1, 32\].*\[5, 5, 1, 32\]"):
        Predictor(tmp_path)


@pytest.mark.parametrize("ending", ["", ".index", ".json", ".data-00000-of-00001", ".curves.csv"])
def test_any_file_names_its_checkpoint(ending):
    assert find_checkpoint(PRETRAINED / f"model.ckpt{ending}") == find_checkpoint(PRETRAINED)


@pytest.mark.parametrize("ending", ["index", "json", "data-00000-of-00001"])
@pytest.mark.parametrize("damage", ["missing", "empty", "cut", "changed"])
def test_a_damaged_model_is_an_error_and_never_a_fall_back(cli, here, ending, damage):
    file = shutil.copytree(PRETRAINED, here / "checkpoints") / f"model.ckpt.{ending}"
    content, half = file.read_bytes(), file.stat().st_size // 2
    file.unlink()
    if damage != "missing":
        changed = content[:half] + bytes(20) + content[half + 20 :]
        file.write_bytes({"empty": b"", "cut": content[:half], "changed": changed}[damage])
    result = cli("predict", "3.png")
    result.refused("model.ckpt")
    assert not result.out


def test_a_newer_format_is_refused(tmp_path):
    stand_in("x")(tmp_path / "model.ckpt")
    (tmp_path / "model.ckpt.json").write_text('{"format": 2}', encoding="utf-8")
    with pytest.raises(InputError, match="newer mnist-cnn"):
        find_checkpoint(tmp_path)


def test_format_1_still_opens(cli, here):
    """tests/stored/ was written by release 1.0.0, and must never be regenerated."""
    shutil.copytree(ROOT / "tests/stored/format-1", here / "old")
    record = find_checkpoint(here / "old").record
    restored = cli("train", "--restore", "--checkpoint=old", "--json").json[0]
    assert restored["test_accuracy"] == pytest.approx(record.test_accuracy, abs=3e-4)
    assert read_curves(here / "old/model.ckpt")[-1].step == record.step
    resumed = cli("train", "--resume", "--checkpoint=old", "--json").json[0]
    assert resumed["test_accuracy"] == pytest.approx(record.test_accuracy, abs=0.02)


def test_curves_after_a_spreadsheet_has_saved_them(tmp_path):
    text = "\ufeffMy run;;;\r\n\r\nStep;loss;accuracy;learning_rate\r\n9.000;1,5;0,25;1,00E-04\r\n"
    (tmp_path / "m.curves.csv").write_bytes(text.encode())
    assert read_curves(tmp_path / "m") == [Step(9000, 1.5, 0.25, 1e-4)]

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from conftest import ENVIRONMENT, ROOT

import mnist_cnn
from mnist_cnn import InputError, Predictor, files
from mnist_cnn.storage import saving
from mnist_cnn.storage.curves import read_curves
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint, saves
from mnist_cnn.storage.record import FORMAT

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
        Path(f"{prefix}.{ending}").write_text('{"format": 1, "recipe": "new", "design": {}}')
sys.addaudithook(hook)
getattr(saving, how)(folder, write)
"""


def stand_in(name):
    text = json.dumps({"format": 1, "recipe": name, "design": {}})

    def write(prefix):
        for ending in ("data-00000-of-00001", "index", "json"):
            Path(f"{prefix}.{ending}").write_text(text, encoding="utf-8")

    return write


def whole_model(folder):
    found = find_checkpoint(folder)
    contents = [file.read_bytes() for file in found.prefix.parent.glob("model.ckpt.*")]
    assert contents == contents[:1] * 3
    return found.record.recipe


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
        with saving.lock(folder):  # the next run tidies up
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
    with pytest.raises(InputError, match="finished"), saving.lock(tmp_path):
        pass


@pytest.mark.parametrize("ending", ["", ".index", ".json", ".data-00000-of-00001", ".curves.csv"])
def test_any_file_names_its_checkpoint(ending):
    assert find_checkpoint(PRETRAINED / f"model.ckpt{ending}") == find_checkpoint(PRETRAINED)


@pytest.mark.parametrize("ending", ["index", "json", "graph", "data-00000-of-00001"])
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
    (tmp_path / "model.ckpt.json").write_text(json.dumps({"format": FORMAT + 1}), encoding="utf-8")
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


@pytest.mark.parametrize("sample", ["format-2", "format-3", "format-4"])
def test_later_formats_still_open_without_their_source(cli, here, sample):
    """Like format-1, these samples must never be regenerated."""
    shutil.copytree(ROOT / "tests/stored" / sample, here / "old")
    record = find_checkpoint(here / "old").record
    restored = cli("train", "--restore", "--checkpoint=old", "--json").json[0]
    assert restored["test_accuracy"] == pytest.approx(record.test_accuracy, abs=3e-4)
    resumed = cli("train", "--resume", "--checkpoint=old", "--model=old/my_net.py", "--json").json
    assert resumed[0]["test_accuracy"] == pytest.approx(record.test_accuracy, abs=0.02)


@pytest.mark.parametrize(("sample", "can_doubt"), [("format-3", False), ("format-4", True)])
def test_stored_models_of_photos_still_answer(sample, can_doubt):
    predictor = Predictor(ROOT / "tests/stored" / sample / "photos")
    for name, colour in (("red", (220, 30, 30)), ("blue", (30, 30, 220))):
        assert predictor.predict(np.full((8, 8, 3), colour, np.uint8)).text == name
    assert predictor.predict(np.full((8, 8, 3), (30, 220, 30), np.uint8)).plausible != can_doubt


def test_a_quick_run_that_chose_the_harder_half_still_resumes(here):
    shutil.copytree(ROOT / "tests/stored/format-3", here / "old")
    file = here / "old/unfinished/1/model.ckpt.json"
    record = json.loads(file.read_bytes())
    record["settings"]["hardest"] = 0.5
    file.write_text(json.dumps(record), encoding="utf-8")
    assert mnist_cnn.train("old", resume=True, model="old/my_net.py").record.step == 300


@pytest.mark.parametrize(
    "text", ["step;loss\n1;0,5\n", "step,loss,accuracy,learning_rate\n1,x,,\n"]
)
def test_changed_curves_are_named(tmp_path, text):
    (tmp_path / "m.curves.csv").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match="not as training wrote it"):
        read_curves(tmp_path / "m")


@pytest.mark.parametrize(
    "change",
    [
        *({name: "many"} for name in ("step", "parameters", "seed", "seconds", "test_accuracy")),
        {"settings": []},
        {"temperature": 0},
        {"design": {"shape": [28]}},
        {"design": {"options": {"filters": "x"}}},
        {"format": 1, "graph": None, "design": {"network": "evil.py"}},
    ],
    ids=str,
)
def test_a_damaged_record_gets_a_line_and_does_not_block_training(cli, here, change):
    shutil.copytree(ROOT / "tests/stored/format-2", here / "run")
    for file in (here / "run").rglob("*.json"):
        file.write_text(json.dumps(json.loads(file.read_bytes()) | change), encoding="utf-8")
    for command in ("compare run", "train --resume --checkpoint=run", "evaluate --checkpoint=run"):
        cli(*command.split()).refused("cannot read this record")
    if "step" in change:
        assert cli("train", "--checkpoint=run", "--model=softmax", "--steps=2").code == 0
        assert (here / "run/previous-1/model.ckpt.index").exists()


@pytest.mark.parametrize("refusals", [2, 10**6], ids=["for a moment", "for good"])
@pytest.mark.parametrize("action", ["rename", "unlink", "rmdir"])
def test_refused_renames_and_deletes_cost_no_model(tmp_path, monkeypatch, action, refusals):
    saving.save_finished(tmp_path, stand_in("old"))
    real, calls = getattr(os, action), itertools.count(1)

    def refusing(*arguments, **options):
        if next(calls) % (refusals + 1):
            raise PermissionError(13, "the file is being used by another process")
        return real(*arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, action, refusing)
        patch.setattr(files, "PATIENCE", 1 if refusals == 2 else 0)
        for how in (saving.save_unfinished, saving.save_unfinished, saving.save_finished):
            how(tmp_path, stand_in("new"))
    assert (whole_model(tmp_path), whole_model(tmp_path / "previous-1")) == ("new", "old")
    with saving.lock(tmp_path):
        assert find_checkpoint(tmp_path).prefix == tmp_path / "model.ckpt"
        assert not list(tmp_path.glob(f"{saving.SCRATCH}*"))


def test_tensorflow_never_sees_the_users_path(tmp_path, monkeypatch, small):
    (odd := tmp_path / "张三 [1]").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(odd))
    seen = []

    def watch(owner, name, position):
        real = getattr(owner, name)

        def watched(*arguments, **options):
            seen.append(str(arguments[position]))
            return real(*arguments, **options)

        monkeypatch.setattr(owner, name, watched)

    watch(tf.train.Saver, "save", 2)
    watch(tf.train, "load_checkpoint", 0)
    watch(tf.summary, "FileWriter", 0)
    Predictor(mnist_cnn.train(odd / "run", data=small, model="softmax", steps=2, tensorboard=True))
    assert len(seen) == 3
    assert all(path.isascii() for path in seen)


def test_loading_while_a_first_run_replaces_its_saves(tmp_path, small):
    with mnist_cnn.start_run(tmp_path, data=small, model="softmax", save_every=0) as run:
        steps = run.steps()
        next(steps)
        found = find_checkpoint(tmp_path)  # long gone by the time it is loaded
        trainer = threading.Thread(target=list, args=[steps])
        trainer.start()
        try:
            reached = [Predictor(found).checkpoint.record.step for _ in range(15)]
        finally:
            run.stop()
            trainer.join()
    assert reached == sorted(reached)
    assert reached[0] < reached[-1] <= find_checkpoint(tmp_path).record.step < 20_000

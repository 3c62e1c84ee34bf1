"""The finder's network, its targets and its training, and putting what it found in order."""

import numpy as np
import pytest
from drawing import draw
from hypothesis import given
from hypothesis import strategies as st
from scenes import stacked, tilted

from mnist_cnn.finder import running
from mnist_cnn.finder.decoding import decode
from mnist_cnn.finder.glyphs import Glyphs
from mnist_cnn.finder.labels import BEST_SIZE, LABELS, READABLE
from mnist_cnn.finder.network import Maps
from mnist_cnn.finder.scenes import make_scene
from mnist_cnn.finder.targets import make_batch, targets_of
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.views import View
from mnist_cnn.handwriting.ink import to_grey


@pytest.fixture(scope="module")
def glyphs(mnist):
    return Glyphs([mnist.train.take(slice(500))])


def test_a_batch_depends_only_on_its_seed_and_step(glyphs):
    first, again, other = (make_batch(glyphs, 0, 0, step) for step in (1, 1, 2))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["picture"], other["picture"])


def test_decoding_the_targets_gives_back_the_scenes_digits(glyphs):
    wanted = found = 0
    for seed in range(60):
        scene = make_scene(glyphs, (128, 192), Dice(seed))
        targets = targets_of(scene)
        maps = Maps(
            **{
                name: targets[name] for name in ("centres", "writing", "dividers", "offsets", "ink")
            },
            labels=20 * np.eye(len(LABELS))[targets["labels"].astype(int)],
            size=BEST_SIZE * np.exp(targets["size"]),
        )
        characters = decode(maps, View(scene.picture, np.zeros(2), 1))
        for truth in scene.characters:
            if truth.label.isdigit() and truth.visible > 0.99 and 20 < truth.size < READABLE[1]:
                near = [one for one in characters if np.hypot(one.x - truth.x, one.y - truth.y) < 3]
                wanted, found = wanted + 1, found + (truth.label in [one.label for one in near])
    assert found >= 0.97 * wanted > 50


def test_tiles_give_the_same_characters_as_the_whole(monkeypatch):
    page = stacked([draw("2038659014", 30)] * 6, [0] * 6).crop((0, 0, 320, 320))
    view = View(to_grey(page), np.zeros(2), 1)

    def characters():
        (maps,) = running.included_finder().run([view.grey])
        return sorted((one.x, one.y, one.label) for one in decode(maps, view) if one.presence > 0.5)

    whole = characters()
    monkeypatch.setattr(running, "TILE", 128)
    assert len(whole) == 60
    assert [one[2] for one in characters()] == [one[2] for one in whole]


@given(st.integers(-25, 25))
def test_a_tilted_page_keeps_its_order(shipped, degrees):
    texts = ["20368", "5902", "86035"]
    page = tilted(stacked([draw(text, 40) for text in texts], [0, 9, 4]), degrees)
    assert shipped.predict(page).text == "\n".join(texts)


def test_training_saves_resumes_and_gives_weights_that_run(cli, here, small):
    cli("train_finder", "--resume").refused("no run")
    assert "62,000 digits" in cli("train_finder", "--steps=2", f"--data={small}").err
    cli("train_finder").refused("holds a run already")
    folder = here / "checkpoints/finder"
    first = dict(np.load(folder / "weights.npz"))
    assert "62,000 digits" in cli("train_finder", "--resume", "--steps=3").err
    assert np.load(folder / "training.npz")["global_step"] == 3

    second = dict(np.load(folder / "weights.npz"))
    changes = [np.abs(first[name] - second[name]).max() for name in first if first[name].ndim == 4]
    assert 0 < min(changes) <= max(changes) < 0.01  # it went on, and did not start afresh
    assert set(second) == set(np.load(running.WEIGHTS))
    (maps,) = running.Finder(folder / "weights.npz").run([np.ones((48, 64), np.float32)])
    assert (maps.centres.shape, maps.ink.shape) == ((12, 16, 2), (48, 64))


@pytest.mark.slow
def test_the_loss_falls(glyphs, tmp_path):
    from mnist_cnn.finder.training import FinderTrainer

    losses = [step.loss for step in FinderTrainer(glyphs, 33, 0, tmp_path).steps(save_every=60)]
    assert np.mean(losses[-11:]) < 0.8 * np.mean(losses[:11])  # the shapes repeat after eleven

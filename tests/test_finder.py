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
from mnist_cnn.finder.texts import Dice
from mnist_cnn.finder.training import trainer
from mnist_cnn.finder.training.targets import make_batch, targets_of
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
                name: targets[name]
                for name in ("centres", "writing", "dividers", "rules", "offsets", "ink")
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


def test_it_goes_on_from_the_included_finder_or_from_a_folders(cli, here):
    cli("train_finder", "--start_from=nowhere").refused("not a folder with a finder's")
    cli("train_finder", "--start_from=shipped", "--steps=2", "--checkpoint=a")
    cli("train_finder", "--start_from=a", "--steps=1", "--checkpoint=b")
    included, ours = np.load(running.WEIGHTS), np.load(here / "b/weights.npz")
    changes = [np.abs(included[name] - ours[name].astype(float)).max() for name in included]
    assert 0 < max(changes) < 0.005
    (here / "a/weights.npz").write_bytes(b"damaged")
    cli("train_finder", "--start_from=a", "--checkpoint=c").refused("damaged")


def test_a_finder_from_before_it_saw_rules_still_opens(tmp_path):
    older = {
        name: values for name, values in np.load(running.WEIGHTS).items() if "rules" not in name
    }
    np.savez(tmp_path / "weights.npz", **older)
    grey = to_grey(draw("25", 30).resize((96, 48)))
    (old,), (new,) = (
        running.Finder(tmp_path / "weights.npz").run([grey]),
        running.Finder().run([grey]),
    )
    assert np.allclose(old.centres, new.centres, atol=1e-5)
    assert old.rules.max() < 0.1


def digits_found(weights, glyphs):
    """Of some digits that no training has seen: the shares that are found, and named rightly."""
    finder, found, named = running.Finder(weights), [], []
    for seed in range(40):
        scene = make_scene(glyphs, (64, 192), Dice(77, seed))
        (maps,) = finder.run([scene.picture.astype(np.float32)])
        for truth in scene.characters:
            if truth.label.isdigit() and truth.visible > 0.99 and 20 < truth.size < READABLE[1]:
                row, column = int(truth.y / 4), int(truth.x / 4)
                found.append(maps.centres[row, column, 0] > 0.15)
                named.append(LABELS[maps.labels[row, column].argmax()] == truth.label)
    return np.mean(found), np.mean(named)


def test_it_learns_centres_and_labels_again_once_it_has_lost_them(glyphs, tmp_path, monkeypatch):
    """With either of those two losses left out, that part of this test fails."""
    weights = dict(np.load(running.WEIGHTS))
    for name in ("cells/weights", "cells/biases"):
        weights[name] = np.zeros_like(weights[name])
    np.savez(tmp_path / "weights.npz", **weights)
    assert max(digits_found(tmp_path / "weights.npz", glyphs)) < 0.25

    monkeypatch.setattr(trainer, "BATCH", 50_000)
    training = trainer.FinderTrainer(glyphs, 0, tmp_path, is_trained=True)
    training.start_from(tmp_path / "weights.npz")
    list(training.steps(220, top_rate=0.003, save_every=600))
    training.save()
    assert min(digits_found(tmp_path / "weights.npz", glyphs)) > 0.5


@pytest.mark.slow
def test_from_nothing_the_loss_falls(glyphs, tmp_path):
    training = trainer.FinderTrainer(glyphs, 0, tmp_path, is_trained=False)
    losses = [step.loss for step in training.steps(33, top_rate=0.003, save_every=60)]
    assert np.mean(losses[-11:]) < 0.8 * np.mean(losses[:11])  # the shapes repeat after eleven

import json
import shutil
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from conftest import ROOT, needs
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, optimize, special
from scipy.spatial.distance import cdist

from mnist_cnn.data.distortions import change_pen, distort, sample
from mnist_cnn.data.harder import harder_part
from mnist_cnn.data.styles import add_styles
from mnist_cnn.graphs import speed
from mnist_cnn.graphs.sessions import open_session
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.model import Model
from mnist_cnn.storage.finding import find_checkpoint
from mnist_cnn.training.batches import make_batch
from mnist_cnn.training.loop import Trainer
from mnist_cnn.training.muon import orthogonal
from mnist_cnn.training.plan import make_plan
from mnist_cnn.training.recipes import PLAIN_RATES, RECIPES, Recipe, make_recipe
from mnist_cnn.training.validation import fit_temperature


def test_the_lecture_recipe_is_the_lectures(mnist):
    recipe = RECIPES["digits"]["lecture"]
    assert (recipe.steps, recipe.batch_size, recipe.keep_prob) == (20_000, 50, 0.5)
    assert {recipe.rate_at(step) for step in (0, 500, 19_999)} == {1e-4}
    assert (recipe.he_init, recipe.label_smoothing, recipe.beta2) == (False, 0, 0.999)
    assert recipe.weight_decay == 0
    assert np.array_equal(make_batch(mnist.train, recipe, 0, 7)[0], mnist.train.batch(7, 50)[0])


@given(st.integers(100, 5000))
def test_steps_rescale_the_schedule(steps):
    recipe = replace(RECIPES["digits"]["full"], steps=steps)
    rates = np.array([recipe.rate_at(step) for step in range(steps)]) / recipe.learning_rate
    assert 0 < rates.min() < 0.01
    assert 0.98 < rates.max() <= 1
    assert rates.argmax() == pytest.approx(recipe.warm_up * steps, abs=1)
    assert [recipe.distortion_at(int(done * steps)) for done in (0.84, 0.86)] == [1, 0.25]


@pytest.mark.parametrize(
    ("steps", "precision"), [(9, "float32"), (10, "float32"), (30, "float32"), (30, "bfloat16")]
)
def test_weight_decay_shrinks_weights_but_not_biases(mnist, steps, precision):
    """On blank pictures no weight has a gradient, so only the decay moves it."""
    needs(precision == "float32" or sys.platform == "linux", "oneDNN")
    blank = replace(mnist.test, images=np.zeros_like(mnist.test.images))

    def trained(weight_decay):
        model = Model(Design("softmax"))
        trainer = Trainer(model, Recipe(steps, learning_rate=1e-3, weight_decay=weight_decay))
        with open_session(model.graph, precision) as session:
            session.run(trainer.initializer)
            list(trainer.steps(session, blank, seed=0))
            return session.run(model.variables)

    plain, decayed = trained(0.0), trained(0.5)
    share = (1 - 1e-3 * 0.5) ** (steps // 10 * 10)
    assert np.allclose(decayed["output/weights"], share * plain["output/weights"], rtol=2e-5)
    assert np.array_equal(decayed["output/biases"], plain["output/biases"])


def test_an_unfinished_run_keeps_its_schedule_when_a_recipe_gains_settings():
    stored = find_checkpoint(ROOT / "tests/stored/format-1/unfinished/1").record.settings
    recipe = Recipe(**stored | {"steps": 100, "distortion": 1.0})
    assert (recipe.weight_decay, recipe.distortion_at(99)) == (0, 0.5)


@given(st.integers(1, 40), st.integers(0, 99))
def test_each_epoch_shows_every_example_once(mnist, size, seed):
    numbered = replace(mnist.train.take(slice(23)), labels=np.arange(23))
    shown = np.concatenate([numbered.shuffled(step, size, seed).labels for step in range(23)])
    assert (np.sort(shown.reshape(size, 23)) == np.arange(23)).all()


@given(st.integers(0, 1000))
def test_sampling_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    images, places = rng.random((2, 28, 28)), rng.uniform(-5, 33, (2, 2, 28, 28))
    expected = ndimage.map_coordinates(images[1], places[:, 1], order=1, mode="grid-constant")
    assert np.allclose(sample(images, *places)[1], expected, atol=1e-5)


def test_distortions_change_pictures_but_not_their_digit(mnist, shipped):
    rng, batch = np.random.default_rng(0), mnist.train.take(slice(500))
    styled, labels = add_styles(batch, rng)
    assert set(
        zip(batch.labels[labels != batch.labels], labels[labels != batch.labels], strict=True)
    ) == {(6, 9)}
    moved = distort(styled, 1.0, rng)
    assert np.abs(moved - styled).mean() > 0.05
    assert np.mean(shipped.probabilities(255 * moved[..., None]).argmax(1) == labels) > 0.97
    assert change_pen(styled, -0.5).sum() < styled.sum() < change_pen(styled, 0.5).sum()


def test_the_temperature_is_the_one_that_fits_best(mnist, shipped):
    """SciPy's optimiser, on other distorted digits, must find about the same number."""
    recipe = replace(RECIPES["digits"]["full"], steps=3000)
    ours = fit_temperature(shipped.model, shipped.session, mnist, recipe)
    rows, truth = make_batch(mnist.train, replace(recipe, batch_size=3000), seed=7, step=0)
    scores = shipped.model.scores(shipped.session, 255 * rows)
    best = optimize.minimize_scalar(
        lambda t: -(truth * special.log_softmax(scores / t, axis=1)).sum(), bounds=(0.1, 3)
    )
    assert ours == pytest.approx(best.x, abs=0.06)


@pytest.mark.parametrize("shape", [(25, 32), (800, 64)])
def test_muon_keeps_the_directions_and_evens_their_lengths(shape):
    matrix = np.random.default_rng(0).normal(size=shape) * np.linspace(1, 5, shape[1])
    with tf.Graph().as_default(), tf.Session() as session:
        ours = session.run(orthogonal(tf.constant(matrix)))
    u, _, v = np.linalg.svd(matrix, full_matrices=False)
    lengths = u.T @ ours @ v.T
    assert np.allclose(lengths, np.diag(np.diag(lengths)), atol=1e-6)
    assert 0.6 < np.diag(lengths).min() <= np.diag(lengths).max() < 1.25


@pytest.mark.parametrize(
    ("feature", "precision"), [("avx512_bf16", "bfloat16"), ("avx512f", "float32")]
)
def test_precision_follows_from_the_cpu(monkeypatch, feature, precision):
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "1")
    monkeypatch.delenv("ONEDNN_MAX_CPU_ISA", raising=False)
    monkeypatch.setattr(speed, "detected_info", lambda: SimpleNamespace(features={feature}))
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda kind: [])
    assert speed.faster_precision() == precision


def test_windows_is_not_asked_for_gpus(monkeypatch):
    monkeypatch.setenv("TF_ENABLE_ONEDNN_OPTS", "1")
    monkeypatch.setattr(speed, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(tf.config, "list_physical_devices", pytest.fail)
    assert speed.faster_precision() in ("float32", "bfloat16")


@pytest.mark.parametrize("name", ["quick", "full", "lecture"])
@pytest.mark.parametrize("model", ["lecture", "lenet5", "softmax", "mine.py"])
def test_a_recipe_is_the_tables_whatever_the_network(name, model):
    assert make_recipe(name, "digits", {"model": model}) == RECIPES["digits"][name]


def test_a_flag_beats_the_optimisers_rate_which_beats_the_recipes():
    def rate(**choices):
        return make_recipe("quick", "digits", choices).learning_rate

    assert rate(optimizer="sgd") == PLAIN_RATES["sgd"] != rate()
    assert rate(optimizer="sgd", learning_rate=0.123) == 0.123


def test_a_format_2_run_goes_on_with_its_own_muon_factor(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/format-2", tmp_path / "old")
    record = json.loads((file := folder / "unfinished/1/model.ckpt.json").read_bytes())
    record["settings"]["muon"] = 28.0
    file.write_text(json.dumps(record), encoding="utf-8")
    recipe = make_plan({"checkpoint": folder, "resume": True}).recipe
    assert (recipe.optimizer, recipe.muon_factor) == ("muon", 28)


@pytest.mark.parametrize("flips", [(False, False), (False, True), (True, False), (True, True)])
def test_the_quick_gradient_of_a_product_is_tensorflows_own(flips):
    rng = np.random.default_rng(0)

    def gradients(overrides, x, weights):
        with tf.Graph().as_default() as graph, graph.gradient_override_map(overrides):
            inputs = [
                tf.constant(m.T if flip else m) for m, flip in zip((x, weights), flips, strict=True)
            ]
            return tf.Session().run(tf.gradients(tf.sin(tf.matmul(*inputs, *flips)), inputs))

    matrices = rng.normal(size=(3, 5)), rng.normal(size=(5, 4))
    ours, theirs = gradients({"MatMul": "QuickMatMul"}, *matrices), gradients({}, *matrices)
    assert all(np.allclose(a, b) for a, b in zip(ours, theirs, strict=True))


def test_the_harder_half_of_each_class(mnist):
    """SciPy's distances are the reference."""
    examples = mnist.train.take(slice(4000))
    kept = harder_part(examples, 0.5)
    assert np.array_equal(np.bincount(kept.labels), (np.bincount(examples.labels) + 1) // 2)
    averages = [examples.images[examples.labels == n].mean(axis=0).ravel() for n in range(10)]

    def margins_of_sevens(some):
        sevens = some.images[some.labels == 7].reshape(-1, 784)
        distances = cdist(sevens, averages, "sqeuclidean")
        return np.sort(np.delete(distances, 7, axis=1).min(axis=1) - distances[:, 7])

    ours = margins_of_sevens(kept)
    assert np.allclose(ours, margins_of_sevens(examples)[: len(ours)])


def test_only_a_short_run_on_mnist_itself_is_given_the_harder_half(here, small):
    def pictures(**choices):
        return len(make_plan({"recipe": "quick", **choices}).data.train)

    assert pictures() == pytest.approx(29_000, abs=10)
    assert pictures(steps=1000) == pytest.approx(58_000, abs=10)
    own = {"data": small, "digits": True, "steps": 1}
    assert pictures(**own) == pictures(**own, recipe="plain") > 1700

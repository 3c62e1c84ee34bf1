"""Checkpoints that other programs saved."""

import os

import numpy as np
import pytest
import tensorflow.compat.v1 as tf

from mnist_cnn import InputError, Predictor
from mnist_cnn.storage.finding import find_checkpoint


def save_old_style(prefix, weights, style="", extra=None):
    """As the lecture's original code does: unnamed variables, and Adam's among them."""
    with tf.Graph().as_default(), tf.Session() as session:
        if "softmax first" in style:
            tf.Variable(tf.zeros([784, 10])), tf.Variable(tf.ones([10]))
        for factor in (0, 1) if "twice" in style else (1,):
            for layer, at in (("conv1", 0), ("conv2", 2), ("fc1", 4), ("fc2", 6)):
                with tf.name_scope(layer if "scopes" in style else None):
                    for value in weights[at : at + 2]:
                        tf.Variable(tf.placeholder_with_default(value, value.shape) * factor)
        if extra:
            tf.Variable(tf.ones(extra))
        optimizer = tf.train.AdamOptimizer(name="mine" if "named" in style else "Adam")
        optimizer.minimize(sum(map(tf.reduce_sum, tf.trainable_variables()[-2:])))
        session.run(tf.global_variables_initializer())
        saver = tf.train.Saver(write_version=1 if "single file" in style else 2)
        saver.save(session, str(prefix), write_meta_graph=False)


def assert_loads(path, weights):
    loaded = Predictor(path).weights()
    assert all(np.array_equal(loaded[name], weights[name]) for name in weights)


@pytest.mark.parametrize(
    "style",
    [
        *("plain", "softmax first", "twice", "scopes", "scopes twice", "softmax first, scopes"),
        *("single file", "named optimiser"),
    ],
)
def test_the_lectures_own_checkpoints(tmp_path, shipped, style):
    weights = shipped.weights()
    (tmp_path / "before").mkdir()
    save_old_style(tmp_path / "before" / "my-1000", list(weights.values()), style)
    moved = (tmp_path / "before").rename(tmp_path / "run [1] 模型")
    assert_loads(moved, weights)
    assert find_checkpoint(moved / "my-1000") == find_checkpoint(moved)


@pytest.mark.parametrize("optimiser", ["1.x", "keras"])
def test_an_object_checkpoint_without_its_optimisers_slots(tmp_path, shipped, optimiser):
    import keras

    weights = shipped.weights()
    variables = [tf.Variable(value) for value in weights.values()]
    adam = tf.train.AdamOptimizer(0.0) if optimiser == "1.x" else keras.optimizers.Adam(0.0)
    adam.apply_gradients([(tf.ones_like(variable), variable) for variable in variables])
    tf.train.Checkpoint(net=variables, optimizer=adam).save(str(tmp_path / "ckpt"))
    assert_loads(tmp_path, weights)


def test_another_network_is_named_by_its_shapes(tmp_path, shipped):
    weights = list(shipped.weights().values())
    save_old_style(tmp_path / "scaled", weights, extra=[32])  # as batch normalisation has
    with pytest.raises(InputError, match=r"also has \[\[32\]\]"):
        Predictor(tmp_path / "scaled")
    weights[0] = weights[0][:3, :3]
    save_old_style(tmp_path / "model.ckpt", weights)
    with pytest.raises(InputError, match=r"\[3, 3, 1, 32\].*\[5, 5, 1, 32\]"):
        Predictor(tmp_path)


def test_a_shorter_rerun_wins(tmp_path):
    for step in (20_000, 500):
        with tf.Graph().as_default(), tf.Session() as session:
            session.run(tf.Variable(0.0).initializer)
            tf.train.Saver().save(session, str(tmp_path / "model"), step)
    assert find_checkpoint(tmp_path).prefix.name == "model-500"
    (tmp_path / "checkpoint").unlink()
    for file in tmp_path.glob("model-20000.*"):
        os.utime(file, (1e9, 1e9))
    with pytest.raises(InputError, match="name one of model-500, model-20000"):
        find_checkpoint(tmp_path)

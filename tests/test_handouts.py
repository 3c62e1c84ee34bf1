"""input_data, and TensorFlow 1.x scripts of our own writing."""

import gzip
import os
import runpy
import struct
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from conftest import ENVIRONMENT, needs
from hypothesis import given
from hypothesis import strategies as st

from mnist_cnn import InputError, Predictor, input_data
from mnist_cnn.tf1.advice import report

LECTURE = """
import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data
import input_data as copied
import tensorflow.examples.tutorials.mnist.input_data as dotted
from tensorflow.contrib.learn.python.learn.datasets.mnist import read_data_sets
from my_layers import layer

assert input_data.read_data_sets is copied.read_data_sets is dotted.read_data_sets is read_data_sets
tf.app.flags.DEFINE_integer("steps", 0, "")
FLAGS = tf.app.flags.FLAGS

def main(_):
    mnist = input_data.read_data_sets("MNIST_data", one_hot=True)
    x, y = tf.placeholder("float", [None, 784]), tf.placeholder("float", [None, 10])
    net = tf.reshape(x, [-1, 28, 28, 1])
    with tf.device("/gpu:0"):
        for number, shape in enumerate([[5, 5, 1, 32], [5, 5, 32, 64], [3136, 1024], [1024, 10]]):
            net = layer("layer%d" % number, net, shape)
    loss = tf.losses.softmax_cross_entropy(y, net) + tf.losses.get_regularization_loss()
    train = tf.train.AdamOptimizer(1e-3).minimize(loss)
    with tf.Session() as sess:
        tf.initialize_all_variables().run()
        for _ in range(FLAGS.steps):
            train.run(dict(zip([x, y], mnist.train.next_batch(32))))
        tf.train.Saver().save(sess, "saved/model.ckpt")

if __name__ == "__main__":
    tf.app.run()
"""
NEIGHBOUR = """
import tensorflow as tf
from tensorflow.contrib import layers

def layer(name, x, shape):
    with tf.variable_scope(name):
        start, penalty = layers.xavier_initializer(), tf.contrib.layers.l2_regularizer(1e-5)
        w = tf.get_variable("w", shape, initializer=start, regularizer=penalty)
        b = tf.get_variable("b", shape[-1:], initializer=tf.zeros_initializer())
    if len(shape) == 2:
        sums = tf.matmul(layers.flatten(x), w) + b
        return sums if shape[1] == 10 else tf.nn.relu(sums)
    maps = tf.nn.relu(tf.nn.conv2d(x, w, [1, 1, 1, 1], "SAME") + b)
    return tf.nn.max_pool(maps, [1, 2, 2, 1], [1, 2, 2, 1], "SAME")
"""
WITH_THE_EXTRA = """
import mnist_cnn.tf1.notebook
import mnist_cnn.tf1.notebook
import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim
from tensorflow.contrib import rnn

x = tf.placeholder(tf.float32, [None, 4, 4, 1])
maps = slim.batch_norm(slim.conv2d(tf.layers.conv2d(x, 2, 3), 3, [1, 1]))
rows, _ = tf.nn.dynamic_rnn(rnn.BasicLSTMCell(5), x[..., 0], dtype=tf.float32)
out = tf.contrib.layers.fully_connected(slim.dropout(slim.flatten(maps)), 7)
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    pictures = np.reshape(np.ones(32, np.float), newshape=[2, 4, 4, 1])
    print([a.shape for a in sess.run([out, rows], {x: pictures})])

def model(features, labels, mode):
    loss = tf.losses.mean_squared_error(labels, tf.layers.dense(features["x"], 1))
    train = tf.train.GradientDescentOptimizer(0.2).minimize(loss, tf.train.get_global_step())
    return tf.estimator.EstimatorSpec(mode, loss=loss, train_op=train)

ones = np.ones((4, 1), "float32")
data = tf.estimator.inputs.numpy_input_fn({"x": ones}, ones, num_epochs=None, shuffle=False)
estimator = tf.estimator.Estimator(model, "model").train(data, steps=20)
print(estimator.evaluate(data, steps=1)["loss"] < 1e-3)
"""


def test_the_three_parts(mnist):
    data = input_data.read_data_sets("no such folder", one_hot=True)
    assert [part.num_examples for part in data] == [55_000, 5_000, 10_000]
    assert (data.train.images.dtype, data.train.labels.shape) == (np.float32, (55_000, 10))
    assert np.allclose(data.train.images[0] * 255, mnist.train.images[5000].ravel())
    assert np.array_equal(data.validation.labels.argmax(1), mnist.train.labels[:5000])
    raw = input_data.read_data_sets("", dtype=np.uint8, reshape=False, validation_size=0)
    assert np.array_equal(raw.train.images, mnist.train.images)
    assert raw.test.labels.max() * 100 == 900


@given(st.integers(1, 30), st.booleans())
def test_each_epoch_deals_every_example_once(size, shuffle):
    numbers = np.arange(11)
    data = input_data.DataSet(numbers.reshape(11, 1, 1, 1), numbers, dtype=np.uint8, seed=1)
    images, labels = map(
        np.concatenate,
        zip(*(data.next_batch(size, shuffle=shuffle) for _ in range(11)), strict=True),
    )
    assert np.array_equal(images.ravel(), labels)
    assert (np.sort(labels.reshape(size, 11)) == numbers).all()
    assert np.array_equal(labels[:11], numbers) != shuffle
    assert data.epochs_completed == size - 1  # as in 1.x, an epoch counts once the next has begun


def test_idx_files_in_the_named_folder_are_used(tmp_path):
    for part in ("train", "t10k"):
        with pytest.raises(InputError, match=r"are missing|nothing is downloaded"):
            input_data.read_data_sets(tmp_path, validation_size=0, source_url="fashion-mnist")
        images = struct.pack(">4I", 0x803, 3, 28, 28) + bytes([255]) * 3 * 784
        (tmp_path / f"{part}-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
        (tmp_path / f"{part}-labels-idx1-ubyte").write_bytes(
            struct.pack(">2I3B", 0x801, 3, 7, 8, 9)
        )
    data = input_data.read_data_sets(tmp_path, validation_size=1)
    assert (list(data.train.labels), data.test.images.min()) == ([8, 9], 1)


@pytest.fixture
def without_the_extra(here):
    """Python takes a module that is None in sys.modules to be missing."""
    (here / "hide").mkdir()
    hiding = "import sys; sys.modules.update(tf_keras=None, tf_slim=None)"
    (here / "hide/sitecustomize.py").write_text(hiding, encoding="utf-8")
    return {"PYTHONPATH": os.pathsep.join([str(here / "hide"), ENVIRONMENT["PYTHONPATH"]])}


def test_the_lectures_handout_runs_in_silence_and_its_model_reads(
    script, here, mnist, without_the_extra
):
    (here / "week 3").mkdir()
    files = {"cnn.py": LECTURE, "my_layers.py": NEIGHBOUR, "input_data.py": "MNIST; read_data_sets"}
    for name, text in files.items():
        (here / "week 3" / name).write_text(text, encoding="utf-8")
    assert script("tf1", "week 3/cnn.py", "--steps=60", env=without_the_extra) == (0, "", "")
    assert sorted(os.listdir(here / "week 3")) == sorted(files)
    theirs = Predictor(here / "saved")
    assert theirs.model.accuracy(theirs.session, mnist.test.take(slice(500))) > 0.8


@pytest.mark.slow
def test_layers_slim_cells_and_estimators_in_a_notebook(here):
    needs(find_spec("tf_keras"), "the tf1 extra")
    command = [sys.executable, "-c", WITH_THE_EXTRA]
    result = subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True, check=False)
    assert result.stdout == "[(2, 7), (2, 4, 5)]\nTrue\n", result.stderr
    assert "deprecated" not in result.stderr


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('print "hello"', "Python 2: write print(...)"),
        ("tf.layers.dense(x, 3)", 'pip install ".[tf1]"'),
        ("from tensorflow.contrib.tensor_forest import a", "gone for good. Use scikit-learn"),
        ("tf.Session().run(x + 1)", "You must feed a value"),
        pytest.param("import time; time.clock()", "perf_counter", marks=pytest.mark.slow),
    ],
)
def test_an_error_shows_the_students_line(script, here, without_the_extra, line, words):
    source = f"import tensorflow as tf\nx = tf.placeholder('float')\n{line}\n"
    (here / "a.py").write_text(source, encoding="utf-8")
    result = script("tf1", "a.py", env=without_the_extra)
    assert result.code == 1
    assert result.err.startswith('  File "a.py", line 3')
    assert words in result.err
    assert len(result.err.splitlines()) <= 8


OLD_NAMES = """
import numpy as np
import scipy.misc
import tensorflow as tf
import tensorflow.compat.v1 as half_ported
from PIL import Image
from tensorflow.contrib.layers import *
from tensorflow.examples.tutorials.mnist import input_data
from tensorflow.python.framework import graph_util

logits, labels = tf.constant([[2.0, 0.0, -1.0]]), tf.constant([[0.0, 1.0, 0.0]])
loss = tf.contrib.losses.softmax_cross_entropy(logits, labels)
with tf.device("/gpu:0"):
    doubled = tf.multiply(tf.Variable(2.0), 2, name="doubled")
with tf.train.MonitoredTrainingSession() as sess:
    assert np.isclose(sess.run(loss), np.log(np.exp([2, 0, -1]).sum()))
tf.get_default_graph()._unsafe_unfinalize()
sess = tf.InteractiveSession()
tf.global_variables_initializer().run()
assert graph_util.convert_variables_to_constants(sess, sess.graph_def, ["doubled"]).node

assert scipy.misc.imresize(scipy.misc.imread("3.png", flatten=True), (28, 20)).shape == (28, 20)
Image.open("3.png").resize((28, 28), Image.ANTIALIAS)
assert half_ported.contrib.layers.flatten is flatten
assert input_data.dense_to_one_hot(np.array([2]), 3).tolist() == [[0, 0, 1]]

import keras
from tensorflow.keras.optimizers import Adam

model = keras.Sequential([keras.layers.Dense(1, input_shape=[2])])
model.compile(Adam(lr=0.1), "mse")
print(model.fit(np.eye(2), np.ones(2), epochs=50, verbose=0).history["loss"][-1] < 0.1)
"""


def test_names_that_handouts_use_mean_what_they_did(script, here):
    needs(find_spec("tf_keras"), "the tf1 extra")
    (here / "a.py").write_text(OLD_NAMES, encoding="utf-8")
    result = script("tf1", "a.py")
    assert (result.code, result.out) == (0, "True\n"), result.err


@pytest.mark.slow
def test_flags_and_colabs_magic_in_a_real_kernel(here, monkeypatch):
    import nbclient
    from nbformat.v4 import new_code_cell, new_notebook

    monkeypatch.setenv("PYTHONPATH", ENVIRONMENT["PYTHONPATH"])
    cell = (
        "%tensorflow_version 1.x\nimport tensorflow as tf\n"
        "tf.app.flags.DEFINE_integer('rounds', {}, '')\ntf.app.flags.FLAGS.rounds"
    )
    sources = ["import mnist_cnn.tf1.notebook", cell.format(5), cell.format(6)]
    cells = nbclient.execute(new_notebook(cells=list(map(new_code_cell, sources)))).cells
    assert [cell.outputs[-1].data["text/plain"] for cell in cells[1:]] == ["5", "6"]


def test_contrib_losses_take_predictions_first_and_a_weight_for_each_example():
    from mnist_cnn.tf1 import losses

    given, truth = np.float32([[0.2, 0.7, 0.1], [0.5, 0.1, 0.4]]), np.eye(3, dtype="float32")[:2]
    weights, chances = np.float32([1, 3]), 1 / (1 + np.exp(-given))
    each = {
        losses.mean_squared_error: (given - truth) ** 2,
        losses.absolute_difference: abs(given - truth),
        losses.log_loss: -np.log(np.where(truth, given, 1 - given)),
        losses.sigmoid_cross_entropy: -np.log(np.where(truth, chances, 1 - chances)),
        losses.softmax_cross_entropy: np.log(np.exp(given).sum(1)) - (given * truth).sum(1),
    }
    for loss, values in each.items():
        assert float(loss(given, truth, weights)) == pytest.approx(
            (values.T * weights).mean(), 1e-4
        )
    by_name = losses.sparse_softmax_cross_entropy(given, labels=[0, 1])
    assert float(by_name) == pytest.approx(each[losses.softmax_cross_entropy].mean())
    assert np.allclose(losses.hinge_loss(given, truth), 1 - given * (2 * truth - 1))


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("object().predict_classes", "argmax"),
        ("np.zeros(1).tobytes().tostring()", "tobytes"),
        ("assert tf.__version__.startswith('1.')", "Delete that check"),
    ],
)
def test_other_errors_name_their_cure(tmp_path, line, cure):
    (tmp_path / "a.py").write_text(line, encoding="utf-8")
    with pytest.raises((AttributeError, AssertionError)) as caught:
        runpy.run_path(str(tmp_path / "a.py"), {"np": np, "tf": tf})
    assert cure in report(caught.value)[-1]


def test_read_data_sets_makes_its_folder_and_has_the_old_fields(tmp_path):
    train = input_data.read_data_sets(tmp_path / "data/mnist").train
    train.next_batch(7)
    assert (tmp_path / "data/mnist").is_dir()
    assert (train._index_in_epoch, train._num_examples, train._epochs_completed) == (7, 55_000, 0)
    train._images, train._labels = train._images[:9], train._labels[:9]
    assert train.images.shape == (9, 784)

"""Edited networks, networks in a student's file, and the graph that a model carries."""

import hashlib
import json
import re
import shutil

import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from conftest import ROOT

import mnist_cnn
from mnist_cnn import InputError, Predictor
from mnist_cnn.storage.finding import PRETRAINED

PAGE = (ROOT / "docs/networks.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]
ADDED = '    pool2 = convolution("conv3", pool2, size=3, filters=8)\n    hidden ='


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text
    file.write_text(text.replace(old, new), encoding="utf-8")


def as_format_1(folder):
    record = json.loads((folder / "model.ckpt.json").read_bytes())
    del record["graph"], record["held_out"]
    (folder / "model.ckpt.json").write_text(json.dumps(record | {"format": 1}), encoding="utf-8")
    (folder / "model.ckpt.graph").unlink()


@pytest.fixture
def lecture(here):
    """The scripts in `here` use this copy of the package."""
    return shutil.copytree(ROOT / "mnist_cnn", here / "mnist_cnn") / "networks/lecture.py"


@pytest.mark.slow
def test_an_added_layer_scores_the_same_in_an_unedited_copy(script, cli, lecture, small):
    edit(lecture, "    hidden =", ADDED)
    flags = f"--data={small}", "--digits", "--recipe=quick", "--steps=20", "--checkpoint=run"
    (trained,) = script("train", *flags, "--json").json
    (score,) = cli("evaluate", "--checkpoint=run", "--json").json
    assert score["accuracy"] == trained["test_accuracy"] > 0.5
    assert cli("explain", "--checkpoint=run", "3.png").code == 0
    script("train", "--activation=tanh").refused("--activation would drop your edits")

    as_format_1(lecture.parents[2] / "run")
    cli("predict", "--checkpoint=run", "3.png").refused("conv3/biases, which the network lacks")
    assert script("predict", "--checkpoint=run", "3.png").code == 0  # where the edit still is


@pytest.mark.slow
def test_older_models_load_while_the_file_is_edited(script, lecture, here, shipped):
    as_format_1(shutil.copytree(PRETRAINED, here / "old"))
    edit(lecture, "units=1024)", "units=1024, activation=tf.negative)")  # the shapes still fit
    expected = pytest.approx(shipped.predict("3.png").confidence)
    assert (
        script("predict", "--json", "--checkpoint=old", "3.png").json[0]["confidence"] == expected
    )
    edit(lecture, "def network", "half typed")
    assert script("predict", "--json", "3.png").json[0]["confidence"] == expected


def test_the_documented_file_trains_and_resumes_only_unchanged(cli, here):
    (file := here / "my_net.py").write_text(EXAMPLE, encoding="utf-8")
    with mnist_cnn.start_run(model="my_net.py", recipe="quick", steps=40) as run:
        next(run.steps())
    for old, new in (
        ("filters=16", "filters=17"),
        ("units=128", "units=128, activation=tf.tanh"),
        ("dropout(hidden, keep_prob)", "hidden"),
    ):
        file.write_text(EXAMPLE.replace(old, new), encoding="utf-8")
        cli("train", "--resume", "--model=my_net.py").refused("has changed")
    file.write_text(f"# a new comment\n{EXAMPLE}", encoding="utf-8")
    (result,) = cli("train", "--resume", "--checkpoint=checkpoints/model-my_net", "--json").json
    file.unlink()
    assert result["test_accuracy"] > 0.85
    assert Predictor(result["checkpoint"]).predict("3.png").text == "3"


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def network", "def net", "must define network"),
        ("keep_prob):", "keep_prob)", "my_net.py, line 6"),
        ("filters=16", "filters=sixteen", "my_net.py, line 7: NameError"),
        ("units=classes", "units=9", "scores of [n, 10]"),
        ("return ", "", "not None"),
        ("tf.identity", "tf.nn.softmax", "before softmax"),
        ("tf.identity", "tf.nn.relu", "Relu on the scores"),
        (
            "    conv =",
            "    tf.get_variable_scope().set_initializer(tf.zeros_initializer())\n    conv =",
            "start at zero",
        ),
        ("hidden, keep_prob", "hidden, tf.placeholder(tf.float32)", "nothing will feed"),
        ("tf.identity", "lambda x: tf.check_numerics(x, '')", "CheckNumerics"),
    ],
)
def test_mistakes_in_the_file_get_one_line(cli, here, old, new, cause):
    (here / "my_net.py").write_text(EXAMPLE.replace(old, new), encoding="utf-8")
    cli("train", "--model=my_net.py").refused(cause)
    assert not (here / "checkpoints").exists()


def test_a_network_of_plain_variables_gives_the_same_scores_once_loaded(here, small):
    (here / "plain.py").write_text(
        "import tensorflow.compat.v1 as tf\n"
        "def network(image, classes, keep_prob):\n"
        "    kernels = tf.Variable(tf.truncated_normal([3, 3, 1, classes]))\n"
        "    maps = tf.nn.leaky_relu(tf.nn.conv2d(image, kernels, 2, 'VALID'))\n"
        "    return tf.reduce_mean(maps, [1, 2])\n",
        encoding="utf-8",
    )
    with mnist_cnn.start_run(model="plain.py", data=small, steps=3, precision="float32") as run:
        list(run.steps())
        loaded, images = Predictor(run.finish()), run.plan.data.test.images
        expected = run.model.scores(run.session, images)
    assert np.allclose(loaded.model.scores(loaded.session, images), expected, atol=1e-5)


def test_a_graph_that_does_more_than_arithmetic_is_never_run(tmp_path):
    folder = shutil.copytree(PRETRAINED, tmp_path / "model")
    stored = (folder / "model.ckpt.graph").read_bytes()
    with tf.Graph().as_default() as other:
        tf.io.write_file(str(tmp_path / "written"), "", name="write")
    graph = tf.GraphDef.FromString(stored)
    graph.node[-1].input.append("^write")
    graph.node.extend(other.as_graph_def().node)
    (folder / "model.ckpt.graph").write_bytes(changed := graph.SerializeToString())
    edit(folder / "model.ckpt.json", *(hashlib.sha256(g).hexdigest() for g in (stored, changed)))
    with pytest.raises(InputError, match="uses WriteFile"):
        Predictor(folder).predict(np.eye(28))
    assert not (tmp_path / "written").exists()


TEMPLATE = """import tensorflow.compat.v1 as tf
from mnist_cnn.networks.layers import *

def network(image, classes, keep_prob):
    x = dense("hidden", image, 32)
    x = {}
    return dense("output", x, classes, tf.identity)
"""


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("tf.nn.dropout(x, rate=0.5)", "dropout(x, keep_prob)"),
        ("x + tf.random_normal(tf.shape(x))", "is_training()"),
        ("x - tf.reduce_mean(x, axis=0)", "normalise(x)"),
        ("tf.keras.layers.Dropout(0.5)(x)", "dropout(x, keep_prob)"),
        ("tf.keras.layers.BatchNormalization()(x)", "normalise(x)"),
        ("tf.nn.dropout(x, rate=keep_prob)", "rate=1 - keep_prob"),
        ("tf.reshape(x, [50, 32])", "-1"),
    ],
)
@pytest.mark.parametrize("ends_in_zeros", [False, True])
def test_a_network_that_would_mislead_is_refused_at_its_line(
    cli, here, small, line, cure, ends_in_zeros
):
    source = TEMPLATE.format(line)
    if ends_in_zeros:
        source = source[: source.index("return")] + "return x @ tf.Variable(tf.zeros([32, 10]))"
    (here / "net.py").write_text(source, encoding="utf-8")
    result = cli("train", "--model=net.py", f"--data={small}")
    result.refused(cure)
    assert "net.py, line 6" in result.err
    assert not (here / "checkpoints").exists()


@pytest.mark.parametrize(
    "line",
    [
        "tf.nn.swish(x)",
        "normalise(tf.nn.relu(normalise(x)))",
        "__import__('beside').twice(x)",
        "convolution('c', image, 5, 4, stride=2)",
        "tf.where(is_training(), x + 0.1 * tf.random_normal(tf.shape(x)), x)",
    ],
)
def test_ordinary_things_train_and_answer_the_same_alone_or_in_a_batch(here, small, mnist, line):
    (here / "beside.py").write_text("def twice(x):\n    return 2 * x\n", encoding="utf-8")
    (here / "net.py").write_text(TEMPLATE.format(line), encoding="utf-8")
    model = Predictor(mnist_cnn.train(model="net.py", data=small, steps=60))
    assert model.checkpoint.record.test_accuracy > 0.6
    images = mnist.test.images[:9]
    assert np.allclose(model.probabilities(images)[:1], model.probabilities(images[:1]), atol=1e-5)


def test_a_regulariser_shrinks_its_weights(here, small):
    def size(strength):
        penalty = f"lambda w: {strength} * tf.nn.l2_loss(w)"
        line = f"x @ tf.get_variable('w', [32, 32], regularizer={penalty})"
        (here / "net.py").write_text(TEMPLATE.format(line), encoding="utf-8")
        model = Predictor(mnist_cnn.train(model="net.py", data=small, steps=60))
        return np.abs(model.weights()["w"]).mean()

    assert size(1.0) < 0.6 * size(0.0)

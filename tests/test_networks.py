import numpy as np
import pytest
import tensorflow.compat.v1 as tf
from hypothesis import given
from hypothesis import strategies as st
from scipy import signal

import mnist_cnn
from mnist_cnn import by_hand
from mnist_cnn.graphs.sessions import open_session
from mnist_cnn.networks import lenet5
from mnist_cnn.networks.design import Design
from mnist_cnn.networks.model import Model
from mnist_cnn.training.loop import Trainer
from mnist_cnn.training.recipes import Recipe


def trained(design, examples, steps):
    trainer = Trainer(Model(design), Recipe(steps=steps, learning_rate=2e-3, warm_up=0.1))
    session = open_session(trainer.model.graph)
    session.run(trainer.initializer)
    list(trainer.steps(session, examples, seed=0))
    return trainer.model, session


def test_the_graph_agrees_with_numpy(shipped, mnist):
    images, weights = mnist.test.images[:3], shipped.weights()
    expected = [by_hand.lecture_network(image / 255, weights) for image in images]
    assert np.allclose(shipped.model.scores(shipped.session, images), expected, atol=1e-4)


@given(st.integers(5, 9), st.integers(1, 5), st.integers(1, 3), st.booleans())
def test_convolution_and_pooling_by_hand(side, size, stride, same):
    rng = np.random.default_rng(side)
    image, kernels = rng.normal(size=(side, side + 1, 2)), rng.normal(size=(size, size, 2, 3))
    with tf.Graph().as_default(), tf.Session() as session:
        maps = tf.nn.conv2d(image[None], kernels, stride, "SAME" if same else "VALID")
        maps, pooled = session.run([maps, tf.nn.max_pool(maps, 2, 2, "SAME")])
    assert np.allclose(by_hand.convolve(image, kernels, stride, same), maps[0])
    assert np.allclose(by_hand.max_pool(maps[0]), pooled[0])


@pytest.mark.parametrize(
    ("design", "parameters"),
    [
        (Design(), 3_274_634),
        (Design("lenet5"), 60_000),
        (Design("lenet5_modern"), 61_706),
        (Design("softmax"), 7850),
        (Design("dense", shape=(64, 64, 3), classes=tuple("abcdef")), 12_913_354),
        (Design(options={"kernel_size": 3, "filters": [8, 16], "hidden": 100}), 80_758),
    ],
)
def test_parameter_counts(design, parameters):
    model = Model(design)
    assert model.parameters == parameters == sum(layer.parameters for layer in model.layers)


def test_the_variants_defaults_are_the_lectures_network():
    graphs = [
        Model(d).graph.as_graph_def() for d in (Design(), Design(options={"batch_norm": False}))
    ]
    assert graphs[0] == graphs[1]


def test_lenet5_agrees_with_its_description_after_training(mnist):
    model, session = trained(Design("lenet5"), mnist.train, steps=20)
    assert [layer.parameters for layer in model.layers] == [156, 12, 1516, 32, 48_120, 10_164, 0]
    w = session.run(model.variables)

    def squash(x, layer):
        return 1.7159 * np.tanh(2 / 3 * (x + w[f"{layer}/biases"]))

    def subsample(x, layer):
        sums = x[::2, ::2] + x[1::2, ::2] + x[::2, 1::2] + x[1::2, 1::2]
        return squash(sums * w[f"{layer}/weights"], layer)

    x = np.pad(
        mnist.test.images[0] / 255 * 1.275 - 0.1, [(2, 2), (2, 2), (0, 0)], constant_values=-0.1
    )
    x = subsample(squash(by_hand.convolve(x, w["C1/weights"]), "C1"), "S2")
    table = [[(i + k) % 6 for k in range(n)] for n in (3, 4) for i in range(6)]
    table += [[0, 1, 3, 4], [1, 2, 4, 5], [0, 2, 3, 5], range(6)]
    kernels = iter(w["C3/weights"].transpose(2, 0, 1))
    maps = [
        sum(signal.correlate2d(x[..., i], next(kernels), "valid") for i in sorted(seen))
        for seen in table
    ]
    x = subsample(squash(np.dstack(maps), "C3"), "S4")
    x = squash(squash(by_hand.convolve(x, w["C5/weights"]), "C5").ravel() @ w["F6/weights"], "F6")
    distances = ((x - lenet5.bitmaps()) ** 2).sum(axis=1)
    assert np.allclose(model.scores(session, mnist.test.images[:1])[0], -distances / 16, atol=1e-3)


@pytest.mark.parametrize("network", ["lecture", "lenet5_modern", "dense", "softmax"])
@pytest.mark.parametrize("shape", [(5, 7, 1), (33, 50, 3)])
def test_networks_take_the_datas_own_shape(network, shape):
    assert Model(Design(network, shape=shape, classes=("a", "b"))).logits.shape.as_list() == [
        None,
        2,
    ]


def test_batch_norm_predicts_with_the_training_datas_statistics(mnist):
    design = Design(options={"batch_norm": True, "filters": [4], "hidden": 32})
    model, session = trained(design, mnist.train, steps=100)
    images, w = mnist.train.images[:200], session.run(model.variables)
    sums = np.array([by_hand.convolve(i / 255, w["conv1/weights"], same=True) for i in images[:60]])
    assert np.allclose(w["conv1/mean"], sums.mean((0, 1, 2)) + w["conv1/biases"], atol=0.03)
    assert np.allclose(w["conv1/variance"], sums.var((0, 1, 2)), rtol=0.15)
    together = model.scores(session, images)
    assert np.allclose(together[:1], model.scores(session, images[:1]), atol=1e-4)
    assert np.mean(together.argmax(1) == mnist.train.labels[:200]) > 0.8


def test_the_library_leaves_eager_code_alone(here, small):
    for _ in range(2):  # a notebook cell, run twice
        saved = mnist_cnn.train(model="softmax", data=small, digits=True, steps=150)
        assert mnist_cnn.predict("3.png", saved.prefix).text == "3"
    assert (tf.constant(2) + 1).numpy() == 3

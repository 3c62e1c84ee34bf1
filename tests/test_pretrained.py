"""MobileNetV2, frozen layers, and a photo model's doubt about what it has never seen."""

import shutil
import socket
from importlib.util import find_spec

import numpy as np
import pytest
from conftest import needs
from PIL import Image, ImageDraw
from test_data import write_colours
from test_train import stop_at

import mnist_cnn
from mnist_cnn import Predictor
from mnist_cnn.reading.answers import STRANGE
from mnist_cnn.storage.known_photos import remember_photos
from mnist_cnn.training import pretrained

CORNERS = {"circle": 30, "square": 4, "triangle": 3}
FROZEN = """
import tensorflow.compat.v1 as tf
from mnist_cnn.networks.layers import convolution, dense, frozen

def network(image, classes, keep_prob):
    with frozen():
        conv = convolution("conv", image, 3, 4)
    return dense("output", conv, classes, tf.identity)
"""


def shape(name, rng):
    paper, ink = (tuple(rng.integers(low, low + 90, 3)) for low in (160, 0))
    picture = Image.new("RGB", (96, 96), paper)
    place = (*rng.uniform(38, 58, 2), rng.uniform(22, 34))
    ImageDraw.Draw(picture).regular_polygon(place, CORNERS[name], rng.uniform(0, 360), ink)
    return picture.resize((224, 224))


def other_things(count):
    rng = np.random.default_rng(5)
    return [rng.integers(0, 256, (side, side, 3), np.uint8) for side in rng.integers(4, 90, count)]


@pytest.fixture(scope="module")
def shapes(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("shapes"), np.random.default_rng(0)
    for name in CORNERS:
        (folder / name).mkdir()
        for number in range(20):
            shape(name, rng).save(folder / name / f"{number}.png")
    return folder


@pytest.fixture(scope="module")
def trained(weights, shapes, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mobilenet")
    return mnist_cnn.train(folder, model="mobilenet", data=shapes, weights=weights)


@pytest.fixture
def no_download(monkeypatch):
    def refuse():
        raise AssertionError("it asked for the weights")

    monkeypatch.setattr(pretrained, "download", refuse)


def test_its_features_are_timms(trained):
    """These figures are from timm 1.0.32's own MobileNetV2, in PyTorch, for the same picture."""
    rows, columns = np.mgrid[:224, :224]
    channels = [
        rows * columns % 256,
        (3 * rows + columns) % 256,
        (rows // 16 + columns // 16) % 2 * 255,
    ]
    timms = {893: 2.862, 1124: 2.7832, 781: 2.6979, 760: 2.6483, 814: 2.6078, 644: 2.5235}
    predictor = Predictor(trained)
    assert predictor.design.shape == (224, 224, 3)
    assert predictor.model.parameters == trained.record.parameters > 2_200_000
    assert predictor.model.frozen.shape[1] == 1280  # so that going on from it is quick too
    features = predictor.feature_maps(np.dstack(channels).astype(np.uint8))["average"]
    assert features[list(timms)] == pytest.approx(list(timms.values()), abs=2e-3)
    assert features.sum() == pytest.approx(208.294, abs=0.05)


def test_it_learns_only_its_last_layer_and_doubts_other_things(trained, weights):
    predictor, rng = Predictor(trained), np.random.default_rng(1)
    theirs = pretrained.pretrained_weights(weights)
    changed = [n for n, w in predictor.weights().items() if not np.array_equal(w, theirs.get(n))]
    assert changed == ["output/weights", "output/biases"]

    names = [*CORNERS] * 10
    answers = list(predictor.predict_many(shape(name, rng) for name in names))
    assert sum(answer.text == name for answer, name in zip(answers, names, strict=True)) >= 28
    assert sum(answer.sure for answer in answers) >= 15
    assert {answer.doubt for answer in predictor.predict_many(other_things(10))} == {STRANGE}


@pytest.mark.slow
def test_the_saved_model_stands_alone(cli, here, trained, shapes, weights, no_download):
    needs(find_spec("tf2onnx"), "the onnx extra")
    shutil.copytree(trained.prefix.parent, "run")
    photo = shapes / "square/0.png"
    assert ": square (" in cli("predict", "--checkpoint=run", photo).out
    (score,) = cli("evaluate", "--checkpoint=run", "--json").json
    assert score["accuracy"] == trained.record.test_accuracy
    for command in ("explain --layers", "export --output=a.onnx", "export --output=a.tflite"):
        assert cli(*command.split(), "--checkpoint=run").code == 0
    assert cli("explain", "--checkpoint=run", photo).code == 0

    child = mnist_cnn.train("child", start_from="run", steps=5)
    assert child.record.credit == pretrained.CREDIT
    frozen = (Predictor(model).weights()["stem/weights"] for model in (trained, child))
    assert np.array_equal(*frozen)
    with pytest.raises(KeyboardInterrupt):
        mnist_cnn.train("half", model="mobilenet", data=shapes, weights=weights, on_step=stop_at(4))
    assert mnist_cnn.train("half", resume=True).record.test_accuracy > 0.8
    assert cli("compare", "run", "child", "half").code == 0


def test_a_wrong_copy_of_the_weights_is_refused(cli, here, shapes, weights):
    (here / "cut.safetensors").write_bytes(weights.read_bytes()[:-1])
    flags = "--model=mobilenet", f"--data={shapes}"
    cli("train", *flags, "--weights=cut.safetensors").refused("cut off")
    cli("train", *flags, "--weights=nothing").refused("no such file")
    cli("train", f"--data={shapes}", f"--weights={weights}").refused("--weights")
    assert not (here / "checkpoints").exists()


def test_a_failed_download_names_both_cures(script, here, shapes):
    needs(find_spec("huggingface_hub"), "the pretrained extra")
    with socket.socket() as mirror:  # it takes a port, and accepts nobody
        mirror.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{mirror.getsockname()[1]}"
        env = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(here / "empty")}
        result = script("train", "--model=mobilenet", f"--data={shapes}", env=env)
    result.refused("HF_ENDPOINT")
    assert ("--weights" in result.err, len(result.err.splitlines())) == (True, 1)


def test_any_frozen_layers_see_each_picture_once_however_long_the_run(here, shapes, monkeypatch):
    (here / "net.py").write_text(FROZEN, encoding="utf-8")
    with mnist_cnn.start_run(model="net.py", data=shapes, recipe="plain", steps=30) as run:
        before = run.session.run(run.model.variables)
        fed, real = [], run.session.run

        def watched(fetches, feed_dict=None):
            fed.extend(feed_dict or {})
            return real(fetches, feed_dict)

        monkeypatch.setattr(run.session, "run", watched)
        list(run.steps())
        after = real(run.model.variables)
    assert sum(tensor is run.model.frozen for tensor in fed) >= 30
    assert not any(tensor is run.model.x for tensor in fed)
    assert np.array_equal(before["conv/weights"], after["conv/weights"])
    assert not np.array_equal(before["output/weights"], after["output/weights"])


def test_the_limit_agrees_with_a_nearest_neighbour_search():
    from scipy.spatial.distance import pdist, squareform

    features = np.random.default_rng(0).random((50, 8))
    distances = squareform(pdist(features - features.mean(axis=0), "cosine")) + 9 * np.eye(50)
    nearest = 1 - distances.min(axis=1)
    assert np.mean(nearest < remember_photos(features).limit) == pytest.approx(0.1, abs=0.02)


def test_the_small_network_doubts_other_things_and_names_mobilenet_if_poor(cli, here, shapes):
    write_colours(here / "paints", size=(16, 16), each=20)
    assert "mobilenet" not in cli("train", "--data=paints", "--steps=150", "--checkpoint=run").err
    predictor = Predictor("run")
    assert sum(answer.sure for answer in predictor.predict_many(here.glob("paints/red/*.jpg"))) > 9
    grey_and_purple = [np.full((16, 16, 3), colour, np.uint8) for colour in (128, (150, 0, 150))]
    assert not any(answer.sure for answer in predictor.predict_many(grey_and_purple))
    assert "--model=mobilenet" in cli("train", f"--data={shapes}", "--steps=3").err

    (here / "run/model.ckpt.features.npz").write_bytes(b"damaged")
    cli("predict", "--checkpoint=run", "3.png").refused("features.npz")

import json
import re
import zipfile
from importlib.util import find_spec

import numpy as np
import pytest
from conftest import ROOT, needs
from test_own_network import TEMPLATE

import mnist_cnn
from mnist_cnn.storage.finding import PRETRAINED

PAGE = (ROOT / "docs/export.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def runtimes():
    needs(all(map(find_spec, ["tf2onnx", "onnxruntime", "cv2", "ai_edge_litert"])), "the runtimes")


@pytest.mark.parametrize("kind", ["shipped", "format 1", "lenet5", "a child of photos"])
def test_other_runtimes_give_our_probabilities(cli, here, mnist, small, kind):
    import cv2
    import onnxruntime
    from ai_edge_litert.interpreter import Interpreter

    model = {"shipped": PRETRAINED, "format 1": ROOT / "tests/stored/format-1"}.get(kind, "run")
    if model == "run":
        mnist_cnn.train("run", data=small, model=kind.split()[-1], steps=8)
    if "child" in kind:
        model = mnist_cnn.train("child", start_from="run", steps=2).prefix
    ours = mnist_cnn.Predictor(model)
    expected = pytest.approx(ours.probabilities(mnist.test.images[:3]), abs=1e-4)
    images = mnist.test.images[:3] / np.float32(255)
    for name in ("a.onnx", "a.tflite"):
        assert cli("export", f"--checkpoint={model}", f"--output={name}").code == 0

    session = onnxruntime.InferenceSession("a.onnx")
    assert session.run(["probabilities"], {"image": images})[0] == expected
    assert json.loads(session.get_modelmeta().custom_metadata_map["classes"]) == list("0123456789")
    network = cv2.dnn.readNet("a.onnx")
    network.setInput(images)
    assert network.forward() == expected or (kind, cv2.__version__[0]) == ("lenet5", "4")

    lite = Interpreter("a.tflite")
    (given,), (taken,) = lite.get_input_details(), lite.get_output_details()
    lite.resize_tensor_input(given["index"], images.shape)
    lite.allocate_tensors()
    lite.set_tensor(given["index"], images)
    lite.invoke()
    assert lite.get_tensor(taken["index"]) == expected
    assert zipfile.ZipFile("a.tflite").read("labels.txt").split() == [b"%d" % n for n in range(10)]


@pytest.mark.slow
def test_the_pages_code(script, cli, here, capsys):
    exported = script("export", "--output=digits.tflite")
    assert (exported.code, len(exported.err.splitlines())) == (0, 2)
    cli("export", "--output=digits.onnx")
    cli("export", "--output=digits.pb").refused(".onnx or .tflite")
    exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), {})
    assert capsys.readouterr().out == "3\n3\n3\n"


@pytest.mark.parametrize("ending", ["onnx", "tflite"])
def test_a_file_that_would_not_run_is_never_written(cli, here, small, ending):
    source = TEMPLATE.format("dense('odd', x, 8, activation=tf.math.erfc)")
    (here / "net.py").write_text(source, encoding="utf-8")
    mnist_cnn.train("run", model="net.py", data=small, steps=2)
    cli("export", "--checkpoint=run", f"--output=a.{ending}").refused("the layer odd uses Erfc")
    assert not list(here.glob("a.*"))

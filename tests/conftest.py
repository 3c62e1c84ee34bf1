import json
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import matplotlib.font_manager  # noqa: F401  (builds the font cache now, not inside a test)
import numpy as np
import pytest
from hypothesis import settings

from mnist_cnn import InputError
from mnist_cnn.cli.main import run
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.storage.finding import PRETRAINED
from mnist_cnn.training import pretrained

ROOT = Path(__file__).resolve().parent.parent
if "PYTEST_XDIST_WORKER" in os.environ:  # the workers already keep every core busy
    os.environ.update(TF_NUM_INTRAOP_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}  # before we change it

import_tensorflow()
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("seeded")


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return [json.loads(line) for line in self.out.splitlines()]

    def refused(self, cause):
        """It failed, and its last line names the cause."""
        assert self.code != 0
        assert "Traceback" not in self.err
        assert cause in self.err.splitlines()[-1]


def needs(present, what):
    """Skip a test that lacks something optional. CI installs everything, so there it fails."""
    if not present:
        (pytest.fail if os.environ.get("MNIST_CNN_NO_SKIPS") else pytest.skip)(f"needs {what}")


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty checkout as the current folder, so that the user's own files play no part."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    shutil.copy(ROOT / "lessons" / "three.png", tmp_path / "3.png")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def start(here):
    """Start a script as a process of its own."""
    children = []

    def start(name, *arguments, env=None, **options):
        command = [sys.executable, here / "scripts" / f"{name}.py", *arguments]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        env = {**ENVIRONMENT, **(env or {})}
        children.append(subprocess.Popen(command, env=env, encoding="utf-8", **pipes | options))
        return children[-1]

    yield start
    for child in children:
        child.kill()
        child.wait()


@pytest.fixture
def script(start):
    def script(name, *arguments, typed="", **options):
        child = start(name, *arguments, **options)
        out, err = child.communicate(typed, timeout=300)
        return Result(child.returncode, out, err)

    return script


@pytest.fixture
def cli(here, capsys):
    """The same commands inside this process, which saves importing TensorFlow each time."""

    def cli(name, *arguments):
        code = run(name, [str(argument) for argument in arguments], here)
        return Result(code, *capsys.readouterr())

    return cli


@pytest.fixture(scope="session")
def mnist():
    return load_mnist()


@pytest.fixture(scope="session")
def shipped():
    from mnist_cnn import Predictor

    return Predictor(PRETRAINED)


@pytest.fixture(scope="session")
def small(mnist, tmp_path_factory):
    """A little of MNIST, laid out like Keras's mnist.npz."""
    path = tmp_path_factory.mktemp("data") / "small.npz"
    train, test = mnist.train.take(slice(2000)), mnist.test.take(slice(200))
    arrays = {"x_train": train.images[..., 0], "x_test": test.images[..., 0]}
    np.savez(path, **arrays, y_train=train.labels, y_test=test.labels)
    return path


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    needs(chromium, "Chromium on PATH, or its path in CHROMIUM")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    made_up_camera = "--use-fake-device-for-media-stream"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*quiet, made_up_camera])


@pytest.fixture(scope="session")
def weights():
    """The file of MobileNetV2's weights."""
    needs(find_spec("huggingface_hub") and find_spec("safetensors"), "the pretrained extra")
    try:
        return pretrained.download()
    except InputError:
        return needs(False, "the network, to download MobileNetV2's weights once")

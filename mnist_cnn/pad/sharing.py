"""A model as one web page, which holds all that it needs. It shares its scripts with the pad."""

import base64
import gzip
import json
import re
from pathlib import Path
from string import Template

from mnist_cnn.networks.describing import first_convolution, has_maps
from mnist_cnn.pad.runtime import VERSION, runtime_files
from mnist_cnn.reading.answers import SURE
from mnist_cnn.storage.export import as_onnx
from mnist_cnn.storage.loading import SavedModel

STATIC = Path(__file__).with_name("static")
SCRIPTS = ("tools", "arrays", "drawing", "inside", "centring", "shared_page")


def as_page(saved: SavedModel) -> bytes:
    record, model = saved.record, saved.model
    layers = {name: output for name, output, _ in model.layers if has_maps(output.shape[1:])}
    outputs = {f"layer{number}": tensor for number, tensor in enumerate(layers.values())}
    if first := first_convolution(model):
        outputs |= {f"first_{name}": tensor for name, tensor in first.tensors.items()}
    about = {
        "network": Path(record.design.network).stem,
        "parameters": model.parameters,
        "accuracy": record.test_accuracy,
        "testedOn": "test pictures" if record.data else "MNIST's test digits",
        "classes": record.design.classes,
        "shape": record.design.shape,
        "digits": record.design.digits,
        "layers": list(layers),
        "first": first and first.layout,
        "sure": SURE,
    }
    files = runtime_files() | {"model": as_onnx(saved, outputs, compact=True)}
    page = Template(_read("shared_page.html")).substitute(
        style=_read("pad.css"),
        scripts=json.dumps({"imports": {name: _as_address(name) for name in SCRIPTS}}),
        about=json.dumps(about).replace("<", "\\u003c"),  # so that no class can end the script
        version=VERSION,
        **{name: _as_text(gzip.compress(content, 6, mtime=0)) for name, content in files.items()},
    )
    return page.encode()


def _as_address(name: str) -> str:
    """A script inside a page has no neighbours, so it imports them by their bare names."""
    script = re.sub(r'"\./(\w+)\.js"', r'"\1"', _read(f"{name}.js"))
    return f"data:text/javascript;base64,{_as_text(script.encode())}"


def _as_text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")

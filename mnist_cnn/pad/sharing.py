"""A model as one web page, which holds all that it needs. It shares its scripts with the pad."""

import base64
import gzip
import html
import json
import re
from pathlib import Path
from string import Template
from typing import Any

import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import LABELS
from mnist_cnn.finder.running import Finder
from mnist_cnn.networks.describing import first_convolution, has_maps
from mnist_cnn.pad.runtime import VERSION, runtime_files, runtime_notices
from mnist_cnn.reading.answers import NOT_A_DIGIT, STRANGE, SURE, UNREAD
from mnist_cnn.storage.export import as_onnx, to_onnx
from mnist_cnn.storage.graph import pruned
from mnist_cnn.storage.loading import SavedModel

STATIC = Path(__file__).with_name("static")
SCRIPTS = "tools arrays planes drawing camera inside finding judging shared_page".split()
DIGITS_CREDITS = (
    "It learned digits from MNIST, by Yann LeCun and Corinna Cortes, derived from NIST's databases,"
    " under CC BY-SA 3.0 (https://creativecommons.org/licenses/by-sa/3.0/).",
    "The finder, and the model that comes with mnist-cnn, also learned from the Numbers collection"
    " (github.com/kensanata/numbers), under CC0 1.0, and from E. Alpaydin and F. Alimoglu,"
    " Pen-Based Recognition of Handwritten Digits, UCI Machine Learning Repository,"
    " doi 10.24432/C5MG6K, under CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).",
)


def as_page(saved: SavedModel) -> bytes:
    record, model = saved.record, saved.model
    files = runtime_files()
    layers = {name: output for name, output, _ in model.layers if has_maps(output.shape[1:])}
    outputs = {f"layer{number}": tensor for number, tensor in enumerate(layers.values())}
    if first := first_convolution(model):
        outputs |= {f"first_{name}": tensor for name, tensor in first.tensors.items()}
    files["model"] = as_onnx(saved, outputs, for_page=True)
    files["finder"] = _finder_as_onnx() if record.design.digits else b""

    about = _about(saved) | {"layers": list(layers), "first": first and first.layout}
    credits = [record.credit, *(DIGITS_CREDITS if record.design.digits else ())]
    packed = {name: gzip.compress(content, 6, mtime=0) for name, content in files.items()}
    page = Template(_read("shared_page.html")).substitute(
        style=_read("pad.css"),
        scripts=json.dumps({"imports": {name: _as_address(name) for name in SCRIPTS}}),
        about=json.dumps(about).replace("<", "\\u003c"),  # so that no class can end the script
        version=VERSION,
        credits="".join(f"<p>{html.escape(credit)}</p>" for credit in credits),
        notices=html.escape(runtime_notices()),
        **{name: _as_text(content) for name, content in packed.items()},
    )
    return page.encode()


def _about(saved: SavedModel) -> dict[str, Any]:
    """What the page's scripts need to know of the model."""
    record, design = saved.record, saved.record.design
    return {
        "network": Path(design.network).stem,
        "parameters": saved.model.parameters,
        "accuracy": record.test_accuracy,
        "testedOn": "test pictures" if record.data else "MNIST's test digits",
        "classes": design.classes,
        "shape": design.shape,
        "digits": design.digits,
        "labels": LABELS,
        "taught": record.taught,
        "added": record.added_classes,
        "leastLikeness": saved.known and saved.known.limit,
        "sure": SURE,
        "doubts": {"notADigit": NOT_A_DIGIT, "unread": UNREAD, "strange": STRANGE},
    }


def _finder_as_onnx() -> bytes:
    finder = Finder()
    names = ["centres", "labels", "size", "offsets", "ink"]
    with finder.session.graph.as_default() as graph:
        for name in names:
            tf.identity(getattr(finder.maps, name), name=name)
    return to_onnx(pruned(graph.as_graph_def(), names), "picture", names, True).SerializeToString()


def _as_address(name: str) -> str:
    """A script inside a page has no neighbours, so it imports them by their bare names."""
    script = re.sub(r'"\./(\w+)\.js"', r'"\1"', _read(f"{name}.js"))
    return f"data:text/javascript;base64,{_as_text(script.encode())}"


def _as_text(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")

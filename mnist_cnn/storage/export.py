"""A model as one ONNX or TFLite file: pictures from 0 to 1 in, calibrated probabilities out."""

import io
import json
import re
import zipfile
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.by_hand import softmax
from mnist_cnn.errors import InputError
from mnist_cnn.graphs.walking import operations_for
from mnist_cnn.storage.graph import INPUTS, SCORES, identity, node_name, pruned, store
from mnist_cnn.storage.known_photos import likeness
from mnist_cnn.storage.loading import SavedModel

OPSET = 13
LARGE = 20_000  # weights in one tensor
TOLERANCE = 0.005  # between the file's probabilities and the model's
Tensors = dict[str, tf.Tensor]


def as_onnx(saved: SavedModel, outputs: Tensors | None = None, for_page: bool = False) -> bytes:
    """It gives `outputs` besides the probabilities. A page's is smaller, and gives `likeness`."""
    import onnx

    graph, names = _frozen(saved, outputs or {}, with_likeness=for_page)
    model = to_onnx(graph, "image", names, compact=for_page)
    for node in model.graph.node:  # tf2onnx passes on what it cannot convert
        if not onnx.defs.has(node.op_type):
            raise _unsupported(saved, node.op_type, "ONNX")
    classes = json.dumps(saved.record.design.classes, ensure_ascii=False)
    onnx.helper.set_model_props(model, {"classes": classes})
    model.doc_string = saved.record.credit
    onnx.checker.check_model(model, full_check=True)
    content = model.SerializeToString()

    if find_spec("onnxruntime"):
        import onnxruntime

        session = onnxruntime.InferenceSession(content)
        _check(saved, lambda image: session.run(["probabilities"], {"image": image})[0])
    return content


def to_onnx(graph: tf.GraphDef, input_name: str, output_names: list[str], compact: bool) -> Any:
    """The graph must have no variables. If `compact`, its large weights are stored as float16."""
    import tf2onnx

    names = {f"{name}:0": name for name in (input_name, *output_names)}
    input_tensor, *output_tensors = names
    model, _ = tf2onnx.convert.from_graph_def(
        graph, "mnist-cnn", [input_tensor], output_tensors, OPSET, tensors_to_rename=names
    )
    if compact:
        _halve_large_weights(model)
    return model


def as_tflite(saved: SavedModel) -> bytes:
    with tf.Graph().as_default(), tf.Session() as session:
        names = ["image:0", "probabilities:0"]
        graph, _ = _frozen(saved, {})
        image, probabilities = tf.import_graph_def(graph, {}, names, name="")
        converter = tf.lite.TFLiteConverter.from_session(session, [image], [probabilities])
        try:
            file = io.BytesIO(converter.convert())
        except Exception as error:
            if operation := re.search(r"'tf\.(\w+)' op", str(error)):
                raise _unsupported(saved, operation[1], "TFLite") from error
            raise
    with zipfile.ZipFile(file, "a") as archive:  # by custom, labels are a ZIP at the file's end
        archive.writestr("labels.txt", "\n".join(saved.record.design.classes))

    interpreter = tf.lite.Interpreter(model_content=file.getvalue())
    interpreter.allocate_tensors()

    def run(image: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], image)
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

    _check(saved, run)
    return file.getvalue()


def _check(saved: SavedModel, run: Callable[[np.ndarray], np.ndarray]) -> None:
    """The file must answer as the model does. Noise shows that well, as no class is clear."""
    noise = np.random.default_rng(0).random((4, *saved.record.design.shape), np.float32) ** 4
    with saved.model.open_session(saved.weights) as session:
        expected = softmax(saved.model.scores(session, 255 * noise) / saved.record.temperature)
    if not np.allclose([run(image[None])[0] for image in noise], expected, atol=TOLERANCE):
        raise InputError("its answers differ from the model's. Is a layer random in prediction?")


def _unsupported(saved: SavedModel, kind: str, file_format: str) -> InputError:
    for name, output, _ in saved.model.layers:
        if any(operation.type == kind for operation in operations_for(output.op)):
            return InputError(f"the layer {name} uses {kind}, which {file_format} lacks")
    return InputError(f"this network uses {kind}, which {file_format} lacks")


def _halve_large_weights(model: Any) -> None:
    import onnx

    for weights in model.graph.initializer:
        values, name, half = onnx.numpy_helper.to_array(weights), weights.name, f"{weights.name}/16"
        if values.size >= LARGE and values.dtype == np.float32:
            weights.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), half))
            widen = onnx.helper.make_node("Cast", [half], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)


def _frozen(
    saved: SavedModel, outputs: Tensors, with_likeness: bool = False
) -> tuple[tf.GraphDef, list[str]]:
    """The stored graph with constants for weights and without dropout, and its outputs' names."""
    stored = tf.GraphDef.FromString(store(saved.model))
    nodes = {node.name: node for node in stored.node}
    for node in stored.node:  # dropout and batch normalisation each select one of two tensors
        if node.op in ("Select", "SelectV2"):
            condition, if_true, if_false = node.input
            test = nodes[node_name(condition)]
            compared = [nodes[node_name(name)].op for name in test.input]
            is_dropout = test.op == "GreaterEqual" and compared[0] == "RandomUniform"
            is_false = test.op == "Const" and list(test.attr["value"].tensor.bool_val) == [False]
            if is_dropout or is_false or test.name in INPUTS:
                chosen = if_true if is_dropout else if_false
                node.CopyFrom(identity(node.name, chosen, node.attr["T"].type))

    names = ["probabilities", *outputs]
    wanted = [
        f"{SCORES}:0",
        saved.model.features.name,
        *(tensor.name for tensor in outputs.values()),
    ]
    with tf.Graph().as_default() as graph:
        values = {**saved.weights, "keep_prob": 1.0, "training": False}
        inputs = {name: tf.constant(value) for name, value in values.items() if name in nodes}
        inputs["image"] = tf.placeholder(tf.float32, saved.model.image.shape, name="image")
        scores, features, *tensors = tf.import_graph_def(stored, inputs, wanted)
        tf.nn.softmax(scores * (1 / saved.record.temperature), name="probabilities")
        for name, tensor in zip(outputs, tensors, strict=True):
            tf.identity(tensor, name=name)
        if with_likeness and saved.known:
            tf.identity(likeness(features, saved.known), name="likeness")
            names.append("likeness")
    return pruned(graph.as_graph_def(), names), names

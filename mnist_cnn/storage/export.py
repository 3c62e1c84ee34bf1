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
from mnist_cnn.networks.walking import operations_for
from mnist_cnn.storage.graph import INPUTS, SCORES, needed_for, node_name, rewrite, store
from mnist_cnn.storage.loading import Loaded

OPSET = 13
LARGE = 100_000  # weights in one tensor; a page stores these as float16
TOLERANCE = 0.005  # between the file's probabilities and the model's


def as_onnx(
    loaded: Loaded, others: dict[str, tf.Tensor] | None = None, is_for_a_page: bool = False
) -> bytes:
    """`others` are more tensors to give as outputs."""
    import onnx
    import tf2onnx

    others = others or {}
    graph = _frozen(loaded, others).as_graph_def()
    names = {f"{name}:0": name for name in ("image", "probabilities", *others)}
    model, _ = tf2onnx.convert.from_graph_def(
        graph, "mnist-cnn", ["image:0"], list(names)[1:], OPSET, tensors_to_rename=names
    )
    for node in model.graph.node:  # tf2onnx passes on what it cannot convert
        if not onnx.defs.has(node.op_type):
            raise _cannot_write(loaded, node.op_type, "ONNX")
    classes = json.dumps(loaded.checkpoint.record.design.classes, ensure_ascii=False)
    onnx.helper.set_model_props(model, {"classes": classes})
    if is_for_a_page:
        _halve_large_weights(model)
    onnx.checker.check_model(model, full_check=True)
    content = model.SerializeToString()

    if find_spec("onnxruntime"):
        import onnxruntime

        session = onnxruntime.InferenceSession(content)
        _check(loaded, lambda image: session.run(["probabilities"], {"image": image})[0])
    return content


def as_tflite(loaded: Loaded) -> bytes:
    graph = _frozen(loaded, {})
    image, probabilities = map(graph.get_tensor_by_name, ("image:0", "probabilities:0"))
    with tf.Session(graph=graph) as session:
        try:
            content = tf.lite.TFLiteConverter.from_session(
                session, [image], [probabilities]
            ).convert()
        except Exception as error:
            if operation := re.search(r"'tf\.(\w+)' op", str(error)):
                raise _cannot_write(loaded, operation[1], "TFLite") from error
            raise
    file = io.BytesIO(content)
    with zipfile.ZipFile(file, "a") as archive:  # by custom, labels are a ZIP at the file's end
        archive.writestr("labels.txt", "\n".join(loaded.checkpoint.record.design.classes))

    interpreter = tf.lite.Interpreter(model_content=file.getvalue())
    interpreter.allocate_tensors()

    def run(image: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], image)
        interpreter.invoke()
        return interpreter.get_tensor(interpreter.get_output_details()[0]["index"])

    _check(loaded, run)
    return file.getvalue()


def _check(loaded: Loaded, run: Callable[[np.ndarray], np.ndarray]) -> None:
    """The file must answer as the model does. Noise shows that well, as no class is clear."""
    record = loaded.checkpoint.record
    images = (255 * np.random.default_rng(0).random((4, *record.design.shape)) ** 4).astype(
        np.uint8
    )
    with loaded.open_session() as session:
        expected = softmax(loaded.model.scores(session, images) / record.temperature)
    given = np.concatenate([run(image[None] / np.float32(255)) for image in images])
    if not np.allclose(given, expected, atol=TOLERANCE):
        raise InputError(
            "the file's answers differ from the model's. Is a layer random in prediction?"
        )


def _cannot_write(loaded: Loaded, kind: str, file_format: str) -> InputError:
    for name, output, _ in loaded.model.layers:
        if any(operation.type == kind for operation in operations_for(output.op)):
            return InputError(f"the layer {name} uses {kind}, which {file_format} lacks")
    return InputError(f"this network uses {kind}, which {file_format} lacks")


def _halve_large_weights(model: Any) -> None:
    import onnx

    for weights in model.graph.initializer:
        values, name = onnx.numpy_helper.to_array(weights), weights.name
        if values.size >= LARGE and values.dtype == np.float32:
            weights.CopyFrom(
                onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}/half")
            )
            widen = onnx.helper.make_node(
                "Cast", [f"{name}/half"], [name], to=onnx.TensorProto.FLOAT
            )
            model.graph.node.insert(0, widen)


def _frozen(loaded: Loaded, others: dict[str, tf.Tensor]) -> tf.Graph:
    """The stored graph with constants for its weights, and without dropout or training."""
    stored, record = tf.GraphDef.FromString(store(loaded.model)), loaded.checkpoint.record
    _settle_choices(stored)
    wanted = [f"{SCORES}:0", *(tensor.name for tensor in others.values())]
    stored = needed_for(list(map(node_name, wanted)), stored)
    with tf.Graph().as_default() as graph:
        inputs = {"image": tf.placeholder(tf.float32, [None, *record.design.shape], name="image")}
        values = {**loaded.weights, "keep_prob": 1.0, "training": False}
        for node in stored.node:
            if node.op == "Placeholder" and node.name != "image":
                inputs[node.name] = tf.constant(values[node.name])
        scores, *tensors = tf.import_graph_def(stored, inputs, wanted)
        tf.nn.softmax(scores * (1 / record.temperature), name="probabilities")
        for name, tensor in zip(others, tensors, strict=True):
            tf.identity(tensor, name=name)
    with tf.Graph().as_default() as pruned:
        tf.import_graph_def(needed_for(["probabilities", *others], graph.as_graph_def()), name="")
    return pruned


def _settle_choices(graph: tf.GraphDef) -> None:
    """Dropout and batch normalisation each choose between two tensors. Now the choice is known."""
    nodes = {node.name: node for node in graph.node}

    def origin(tensor: str) -> tf.NodeDef:
        return nodes[node_name(tensor)]

    for node in graph.node:
        if node.op in ("Select", "SelectV2"):
            condition, if_true, if_false = node.input
            test = origin(condition)
            is_dropout = test.op == "GreaterEqual" and origin(test.input[0]).op == "RandomUniform"
            is_false = test.op == "Const" and list(test.attr["value"].tensor.bool_val) == [False]
            if is_dropout or is_false or test.name in INPUTS:
                rewrite(node, "Identity", T=node.attr["T"])
                node.input[:] = [if_true if is_dropout else if_false]

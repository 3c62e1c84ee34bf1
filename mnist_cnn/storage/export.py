"""A model as one ONNX or TFLite file: pictures from 0 to 1 in, calibrated probabilities out."""

import io
import json
import zipfile

import tensorflow.compat.v1 as tf

from mnist_cnn.storage.graph import INPUTS, SCORES, needed_for, rewrite, store
from mnist_cnn.storage.loading import Loaded

OPSET = 13


def as_onnx(loaded: Loaded) -> bytes:
    import onnx
    import tf2onnx

    graph = _frozen(loaded).as_graph_def()
    names = {"image:0": "image", "probabilities:0": "probabilities"}
    model, _ = tf2onnx.convert.from_graph_def(
        graph, "mnist-cnn", ["image:0"], ["probabilities:0"], OPSET, tensors_to_rename=names
    )
    classes = json.dumps(loaded.checkpoint.record.design.classes, ensure_ascii=False)
    onnx.helper.set_model_props(model, {"classes": classes})
    return model.SerializeToString()


def as_tflite(loaded: Loaded) -> bytes:
    graph = _frozen(loaded)
    image, probabilities = map(graph.get_tensor_by_name, ("image:0", "probabilities:0"))
    with tf.Session(graph=graph) as session:
        content = tf.lite.TFLiteConverter.from_session(session, [image], [probabilities]).convert()
    file = io.BytesIO(content)
    with zipfile.ZipFile(file, "a") as archive:  # by custom, labels are a ZIP at the file's end
        archive.writestr("labels.txt", "\n".join(loaded.checkpoint.record.design.classes))
    return file.getvalue()


def _frozen(loaded: Loaded) -> tf.Graph:
    """The stored graph with constants for its weights, and without dropout or training."""
    stored, record = tf.GraphDef.FromString(store(loaded.model)), loaded.checkpoint.record
    _settle_choices(stored)
    stored = needed_for([SCORES], stored)
    with tf.Graph().as_default() as graph:
        inputs = {"image": tf.placeholder(tf.float32, [None, *record.design.shape], name="image")}
        values = {**loaded.weights, "keep_prob": 1.0, "training": False}
        for node in stored.node:
            if node.op == "Placeholder" and node.name != "image":
                inputs[node.name] = tf.constant(values[node.name])
        (scores,) = tf.import_graph_def(stored, inputs, [f"{SCORES}:0"])
        tf.nn.softmax(scores * (1 / record.temperature), name="probabilities")
    with tf.Graph().as_default() as pruned:
        tf.import_graph_def(needed_for(["probabilities"], graph.as_graph_def()), name="")
    return pruned


def _settle_choices(graph: tf.GraphDef) -> None:
    """Dropout and batch normalisation each choose between two tensors. Now the choice is known."""
    nodes = {node.name: node for node in graph.node}

    def origin(tensor: str) -> tf.NodeDef:
        return nodes[tensor.partition(":")[0]]

    for node in graph.node:
        if node.op in ("Select", "SelectV2"):
            condition, if_true, if_false = node.input
            test = origin(condition)
            is_dropout = test.op == "GreaterEqual" and origin(test.input[0]).op == "RandomUniform"
            is_false = test.op == "Const" and list(test.attr["value"].tensor.bool_val) == [False]
            if is_dropout or is_false or test.name in INPUTS:
                rewrite(node, "Identity", T=node.attr["T"])
                node.input[:] = [if_true if is_dropout else if_false]

"""model.ckpt.graph: the arithmetic from a picture to its scores, saved beside the weights.

A graph is a program, and models get handed in. So the stored one holds nothing but arithmetic:
even its variables are only placeholders, which are given their values when it is loaded.
"""

from functools import partial

import tensorflow.compat.v1 as tf
from google.protobuf.message import DecodeError

from mnist_cnn.errors import InputError
from mnist_cnn.networks.layers import remember
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import Network
from mnist_cnn.networks.walking import upstream

# None of these can touch a file, the network or Python. RandomUniform is dropout's dice.
ARITHMETIC = frozenset(
    """
    Placeholder PlaceholderWithDefault Const Identity IdentityN StopGradient Cast RandomUniform
    TruncatedNormal RandomStandardNormal
    Add AddN AddV2 BiasAdd Sub Mul RealDiv DivNoNan FloorDiv FloorMod Neg Abs
    Sign Floor Ceil Round Square SquaredDifference Sqrt Rsqrt Reciprocal Pow Exp Log Log1p Erf Erfc
    Sin Cos Maximum Minimum ClipByValue Sum Mean Max Min Prod Cumsum Greater GreaterEqual Less
    LessEqual Equal NotEqual LogicalAnd LogicalOr LogicalNot Select SelectV2 Relu Relu6 LeakyRelu
    Elu Selu Sigmoid Tanh Softplus Softsign Softmax LogSoftmax MatMul BatchMatMulV2 Einsum Conv2D
    Conv2DBackpropInput DepthwiseConv2dNative MaxPool AvgPool LRN FusedBatchNormV3 Shape Size Rank
    Reshape Squeeze ExpandDims Transpose ReverseV2 Pad PadV2 MirrorPad Slice StridedSlice Split
    SplitV ConcatV2 Pack Unpack Tile Fill Range ZerosLike OnesLike BroadcastTo GatherV2 ScatterNd
    SpaceToBatchND BatchToSpaceND SpaceToDepth DepthToSpace ResizeBilinear ResizeNearestNeighbor
    """.split()
)
INPUTS = ("image", "keep_prob", "training")
SCORES = "stored/scores"
LAYER = "stored/layers/"


def store(model: Model) -> bytes:
    """The part of a model's graph that predicts. It is checked as it will be when it is loaded."""
    graph = model.graph.as_graph_def()
    learned = {name for name, variable in model.variables.items() if variable.trainable}
    for node in graph.node:
        if node.name in INPUTS or node.name in model.variables:
            tensor = model.variables.get(
                node.name, model.graph.get_tensor_by_name(f"{node.name}:0")
            )
            rewrite(node, "Placeholder", dtype=tf.AttrValue(type=_type_of(tensor)))
            node.attr["shape"].shape.CopyFrom(tensor.shape.as_proto())
            node.attr["_trainable"].b = node.name in learned
            del node.input[:]
        elif node.op == "ReadVariableOp":
            rewrite(node, "Identity", T=tf.AttrValue(type=node.attr["dtype"].type))
        elif (
            "_gradient_op_type" in node.attr
        ):  # a name that is new each time, and only for training
            del node.attr["_gradient_op_type"]

    outputs = {LAYER + layer.name: layer.output for layer in model.layers} | {SCORES: model.logits}
    for name, tensor in outputs.items():
        node = graph.node.add(name=name, op="Identity", input=[tensor.name])
        node.attr["T"].type = _type_of(tensor)
    graph = needed_for([*INPUTS, *model.variables, *outputs], graph)
    _check(graph)
    # Without the attributes that are at their defaults, an older TensorFlow can read it too.
    with tf.Graph().as_default():
        graph = tf.train.export_meta_graph(graph_def=graph, strip_default_attrs=True).graph_def
    return graph.SerializeToString(deterministic=True)


def stored_network(content: bytes, shapes: dict[str, tuple[int, ...]] | None = None) -> Network:
    """A stored graph, as a function that can stand in for a network's source file.

    `shapes` gives some of its variables other shapes than they had.
    """
    try:
        graph = tf.GraphDef.FromString(content)  # only data, so far
    except DecodeError as error:
        raise InputError("its graph is damaged") from error
    _check(graph)
    return partial(_build, graph, shapes or {})


def _check(graph: tf.GraphDef) -> None:
    others = {node.op for node in graph.node} - ARITHMETIC
    others |= {function.signature.name for function in graph.library.function}
    if others:
        names = ", ".join(sorted(others))
        raise InputError(f"the network uses {names}; a model may hold only plain arithmetic")


def _build(
    stored: tf.GraphDef,
    shapes: dict[str, tuple[int, ...]],
    image: tf.Tensor,
    classes: int,
    keep_prob: tf.Tensor,
) -> tf.Tensor:
    inputs = {"image": image, "keep_prob": keep_prob, "training": tf.constant(False)}
    graph = tf.GraphDef(versions=stored.versions)
    for node in stored.node:
        if node.op == "Placeholder" and node.name not in INPUTS:
            shape = tf.TensorShape(shapes.get(node.name, node.attr["shape"].shape))
            start = tf.zeros(shape, tf.as_dtype(node.attr["dtype"].type))
            variable = tf.Variable(start, name=node.name, trainable=node.attr["_trainable"].b)
            inputs[node.name] = tf.convert_to_tensor(variable)
        # Devices, and attributes that begin with _, are instructions to TensorFlow: leave them out.
        attributes = {key: value for key, value in node.attr.items() if not key.startswith("_")}
        if node.name in shapes:
            del attributes["shape"]
        graph.node.add(name=node.name, op=node.op, input=node.input, attr=attributes)

    layers = [node.name for node in graph.node if node.name.startswith(LAYER)]
    wanted = [f"{name}:0" for name in (*layers, SCORES)]
    *outputs, scores = tf.import_graph_def(graph, inputs, wanted, name="network")
    for name, output in zip(layers, outputs, strict=True):
        remember(name.removeprefix(LAYER), output)
    if scores.shape[1:] != [classes]:
        raise InputError(f"its graph does not give scores for its record's {classes} classes")
    return scores


def needed_for(names: list[str], graph: tf.GraphDef) -> tf.GraphDef:
    """Without the nodes that these do not depend on. TensorFlow's own function is deprecated."""
    inputs = {node.name: [node_name(tensor) for tensor in node.input] for node in graph.node}
    needed = upstream(names, inputs.__getitem__)
    nodes = [node for node in graph.node if node.name in needed]
    return tf.GraphDef(node=nodes, versions=graph.versions)


def node_name(tensor: str) -> str:
    return tensor.lstrip("^").partition(":")[0]  # ^node and node:1 both mean node


def rewrite(node: tf.NodeDef, operation: str, **attributes: tf.AttrValue) -> None:
    node.CopyFrom(tf.NodeDef(name=node.name, op=operation, input=node.input, attr=attributes))


def _type_of(tensor: tf.Tensor) -> int:
    return tensor.dtype.base_dtype.as_datatype_enum

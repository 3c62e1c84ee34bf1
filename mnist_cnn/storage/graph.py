"""model.ckpt.graph: the arithmetic from a picture to its scores, saved beside the weights.

It is a GraphDef: a list of nodes, each with a name, an operation and the names of its inputs.
A graph is a program, and models get handed in. So the stored one holds nothing but arithmetic.
Even its variables are only placeholders, which are given their values when it is loaded.
"""

import tensorflow.compat.v1 as tf
from google.protobuf.message import DecodeError

from mnist_cnn.errors import InputError
from mnist_cnn.graphs.walking import ancestors
from mnist_cnn.networks.layers import remember
from mnist_cnn.networks.model import Model
from mnist_cnn.networks.source import Network

# None of these can touch a file, the network or Python. Dropout needs RandomUniform.
ARITHMETIC = """
    Placeholder PlaceholderWithDefault Const Identity IdentityN StopGradient Cast RandomUniform
    TruncatedNormal RandomStandardNormal Add AddN AddV2 BiasAdd Sub Mul RealDiv DivNoNan FloorDiv
    FloorMod Neg Abs Sign Floor Ceil Round Square SquaredDifference Sqrt Rsqrt Reciprocal Pow Exp
    Log Log1p Erf Erfc Sin Cos Maximum Minimum ClipByValue Sum Mean Max Min Prod Cumsum Greater
    GreaterEqual Less LessEqual Equal NotEqual LogicalAnd LogicalOr LogicalNot Select SelectV2 Relu
    Relu6 LeakyRelu Elu Selu Sigmoid Tanh Softplus Softsign Softmax LogSoftmax MatMul BatchMatMulV2
    Einsum Conv2D Conv2DBackpropInput DepthwiseConv2dNative MaxPool AvgPool LRN FusedBatchNormV3
    Shape Size Rank Reshape Squeeze ExpandDims Transpose ReverseV2 Pad PadV2 MirrorPad Slice Tile
    StridedSlice Split SplitV ConcatV2 Pack Unpack Fill Range ZerosLike OnesLike BroadcastTo
    GatherV2 ScatterNd SpaceToBatchND BatchToSpaceND SpaceToDepth DepthToSpace ResizeBilinear
    ResizeNearestNeighbor
""".split()
INPUTS = ("image", "keep_prob", "training")
SCORES = "stored/scores"
LAYER = "stored/layers/"


def store(model: Model) -> bytes:
    """The part of a model's graph that predicts. It is checked as it will be when it is loaded."""
    graph = model.graph.as_graph_def()
    inputs = {name: model.graph.get_tensor_by_name(f"{name}:0") for name in INPUTS}
    inputs |= model.variables
    for node in graph.node:
        if (value := inputs.get(node.name)) is not None:
            node.CopyFrom(tf.NodeDef(name=node.name, op="Placeholder"))
            node.attr["dtype"].type = value.dtype.base_dtype.as_datatype_enum
            node.attr["shape"].shape.CopyFrom(value.shape.as_proto())
            node.attr["_trainable"].b = getattr(value, "trainable", False)
        elif node.op == "ReadVariableOp":
            node.CopyFrom(identity(node.name, node.input[0], node.attr["dtype"].type))
        node.attr.pop("_gradient_op_type", None)  # it is only for training

    outputs = {LAYER + layer.name: layer.output for layer in model.layers} | {SCORES: model.logits}
    for name, tensor in outputs.items():
        graph.node.append(identity(name, tensor.name, tensor.dtype.as_datatype_enum))
    graph = pruned(graph, [*inputs, *outputs])
    _check(graph)
    # Without the attributes that are at their defaults, an older TensorFlow can read it too.
    with tf.Graph().as_default():
        graph = tf.train.export_meta_graph(graph_def=graph, strip_default_attrs=True).graph_def
    return graph.SerializeToString(deterministic=True)


def stored_network(content: bytes, shapes: dict[str, tuple[int, ...]] | None = None) -> Network:
    """A stored graph, as a function like the one in a network's source file.

    `shapes` gives some of its variables other shapes than they had.
    """
    try:
        stored = tf.GraphDef.FromString(content)  # only data, so far
    except DecodeError as error:
        raise InputError("its graph is damaged") from error
    _check(stored)

    def network(image: tf.Tensor, classes: int, keep_prob: tf.Tensor) -> tf.Tensor:
        inputs = {"image": image, "keep_prob": keep_prob, "training": tf.constant(False)}
        graph = tf.GraphDef(versions=stored.versions)
        for node in stored.node:
            # Devices, and attributes that begin with _, are orders to TensorFlow: leave them out.
            attributes = {key: value for key, value in node.attr.items() if key[:1] != "_"}
            if node.op == "Placeholder" and node.name not in INPUTS:
                attributes.pop("shape", None)
                shape = tf.TensorShape((shapes or {}).get(node.name, node.attr["shape"].shape))
                zeros = tf.zeros(shape, tf.as_dtype(node.attr["dtype"].type))
                variable = tf.Variable(zeros, name=node.name, trainable=node.attr["_trainable"].b)
                inputs[node.name] = tf.convert_to_tensor(variable)
            graph.node.add(name=node.name, op=node.op, input=node.input, attr=attributes)

        layers = [node.name for node in graph.node if node.name.startswith(LAYER)]
        wanted = [f"{name}:0" for name in (*layers, SCORES)]
        *outputs, scores = tf.import_graph_def(graph, inputs, wanted, name="network")
        for name, output in zip(layers, outputs, strict=True):
            # Its node only gives a name to the tensor that the next layer really takes.
            is_a_name = output.op.type == "Identity"
            remember(name.removeprefix(LAYER), output.op.inputs[0] if is_a_name else output)
        if scores.shape[1:] != [classes]:
            raise InputError(f"its graph does not give scores for its record's {classes} classes")
        return scores

    return network


def pruned(graph: tf.GraphDef, wanted: list[str]) -> tf.GraphDef:
    """Only the nodes that are needed for these. TensorFlow's own function is deprecated."""
    inputs = {node.name: list(map(node_name, node.input)) for node in graph.node}
    needed = ancestors(map(node_name, wanted), lambda name: inputs[name])
    return tf.GraphDef(node=[n for n in graph.node if n.name in needed], versions=graph.versions)


def node_name(tensor: str) -> str:
    return tensor.lstrip("^").partition(":")[0]  # ^node and node:1 both mean node


def identity(name: str, source: str, dtype: int) -> tf.NodeDef:
    """A node that only passes a tensor on."""
    attributes = {"T": tf.AttrValue(type=dtype)}
    return tf.NodeDef(name=name, op="Identity", input=[source], attr=attributes)


def _check(graph: tf.GraphDef) -> None:
    others = {node.op for node in graph.node} - set(ARITHMETIC)
    others |= {function.signature.name for function in graph.library.function}
    if others:
        names = ", ".join(sorted(others))
        raise InputError(f"the network uses {names}; a model may hold only plain arithmetic")

"""Where the names in each of TensorFlow 1.x's modules live today. The first place wins."""

import re

V1 = "tensorflow.compat.v1"
OURS = "mnist_cnn.tf1"
LEARN = "tensorflow.contrib.learn"
DATASETS = ["mnist_cnn.input_data", f"{OURS}.datasets"]
LAYERS = ["tf_slim", "tf_slim.layers", f"{OURS}.layers"]  # ours stand in, without the extra
KERAS = "tf_keras.api._v1.keras"
CELLS = [f"{V1}:nn.rnn_cell", f"{V1}:nn"]
ESTIMATOR = "tensorflow_estimator.python.estimator.api._v1.estimator"

HOMES = {
    "tensorflow": [V1],
    "scipy.misc": [f"{OURS}.pictures"],
    "tensorflow.layers": [f"{V1}:layers"],
    "tensorflow.nn": [f"{V1}:nn"],
    "tensorflow.nn.rnn_cell": CELLS,
    "tensorflow.estimator": [ESTIMATOR],
    "tensorflow.examples.tutorials.mnist.input_data": DATASETS,
    "tensorflow.contrib.data": [f"{V1}:data", f"{V1}:data.experimental"],
    "tensorflow.contrib.distributions": [f"{V1}:distributions"],
    "tensorflow.contrib.eager": [f"{OURS}.eager", V1],
    "tensorflow.contrib.factorization": ["tensorflow.python.ops.clustering_ops"],
    "tensorflow.contrib.framework": [f"{V1}:train", "tf_slim"],
    "tensorflow.contrib.layers": LAYERS,
    "tensorflow.contrib.layers.python.layers": LAYERS,
    "tensorflow.contrib.layers.python.layers.initializers": LAYERS,
    "tensorflow.contrib.layers.python.layers.layers": LAYERS,
    "tensorflow.contrib.losses": [f"{OURS}.losses", "tf_slim.losses"],
    "tensorflow.contrib.metrics": ["tf_slim:metrics"],
    "tensorflow.contrib.rnn": CELLS,
    "tensorflow.contrib.slim": LAYERS,
    "tensorflow.contrib.tensorboard.plugins.projector": ["tensorboard.plugins.projector"],
    f"{LEARN}.datasets": DATASETS,
    f"{LEARN}.datasets.mnist": DATASETS,
    f"{LEARN}.python.learn.datasets": DATASETS,
    f"{LEARN}.python.learn.datasets.base": DATASETS,
    f"{LEARN}.python.learn.datasets.mnist": DATASETS,
}

# Those modules, and every package above them.
PACKAGES = {name.rsplit(".", up)[0] for name in HOMES for up in range(name.count("."))}

# Keras went by three names, and kept in modules of their own what is now in the module above.
KERAS_NAMES = re.compile(r"(tensorflow\.(contrib\.)?)?keras(?P<rest>(\.\w+)*)")
OLD_KERAS_MODULES = """
    core convolutional pooling normalization recurrent embeddings advanced_activations noise merge
    wrappers np_utils vis_utils
""".split()


def homes_of(module: str) -> list[str]:
    if not (keras := KERAS_NAMES.fullmatch(module)):
        return HOMES.get(module, [])
    above, _, last = keras["rest"].rpartition(".")
    if keras["rest"] == ".datasets.mnist":
        return [f"{OURS}.datasets"]
    return [KERAS + (above if last in OLD_KERAS_MODULES else keras["rest"])]

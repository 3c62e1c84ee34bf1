"""For each module of TensorFlow 1.x, the places where its names live today. The first one wins.

A place is a module, and perhaps a colon and something inside it.
"""

import importlib
import re
from importlib.util import find_spec
from types import ModuleType

V1 = "tensorflow.compat.v1"
OURS = "mnist_cnn.tf1"
LEARN = "tensorflow.contrib.learn"
DATASETS = ["mnist_cnn.input_data", f"{OURS}.datasets"]
LAYERS = ["tf_slim", "tf_slim.layers", f"{OURS}.layers"]  # ours stand in, without the extra
KERAS = "tf_keras.api._v1.keras"
CELLS = [f"{V1}:nn.rnn_cell", f"{V1}:nn"]
ESTIMATOR = "tensorflow_estimator.python.estimator.api._v1.estimator"

PLACES = {
    "tensorflow": [V1],
    "input_data": DATASETS,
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
OLD_MODULES = {name.rsplit(".", up)[0] for name in PLACES for up in range(name.count("."))}

# Keras went by three names, and kept in modules of their own what is now in the module above.
KERAS_NAMES = re.compile(r"(tensorflow\.(contrib\.)?)?keras(?P<rest>(\.\w+)*)")
OLD_KERAS_MODULES = """
    core convolutional pooling normalization recurrent embeddings advanced_activations noise merge
    wrappers np_utils vis_utils
""".split()


def places_for(module: str) -> list[str]:
    if not (keras := KERAS_NAMES.fullmatch(module)):
        return PLACES.get(module, [])
    above, _, last = keras["rest"].rpartition(".")
    if keras["rest"] == ".datasets.mnist":
        return [f"{OURS}.datasets"]
    return [KERAS + (above if last in OLD_KERAS_MODULES else keras["rest"])]


def is_old_module(name: str) -> bool:
    if not (keras := KERAS_NAMES.fullmatch(name)):
        return name in OLD_MODULES
    if not find_spec("tf_keras"):  # the Keras that comes with TensorFlow cannot run in a session
        return keras["rest"].count(".") < 2 or keras["rest"] == ".datasets.mnist"
    above, _, last = keras["rest"].rpartition(".")
    if not last or last in OLD_KERAS_MODULES:
        return True
    if above.rpartition(".")[2] in OLD_KERAS_MODULES:
        return False
    return isinstance(getattr(importlib.import_module(KERAS + above), last, None), ModuleType)

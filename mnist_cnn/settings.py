"""Every setting of a training run, declared once.

The flags, their --help, the keywords of `mnist_cnn.train`, the checks and the names of
experiments' folders all follow from the list at the end.
"""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from absl import flags

from mnist_cnn.errors import InputError

Choices = dict[str, Any]  # the settings that the user gave, by name
# The files in networks/ that `model` can name.
NETWORKS = ("lecture", "lenet5", "lenet5_modern", "dense", "softmax", "photos", "mobilenet")
IMAGE_SIZES = {"mobilenet": 224}  # for those that need larger pictures than the usual


class Kind(NamedTuple):
    parse: Callable[[Any], Any]  # takes text or a Python value, and raises if it is not allowed
    wording: str


@dataclass(frozen=True)
class Setting:
    name: str
    kind: Kind
    help: str
    default: Any = None  # None: it has none, or the recipe decides

    def parse(self, value: Any) -> Any:
        if hasattr(value, "tolist"):  # a NumPy number or array
            value = value.tolist()
        try:
            return self.kind.parse(value)
        except (ValueError, TypeError) as error:
            raise InputError(f"`{self.name}` must be {self.kind.wording}") from error


def whole(low: int, high: int) -> Kind:
    return Kind(flags.IntegerParser(low, high).parse, f"a whole number from {low} to {high:,}")


def number(allows: Callable[[float], bool], wording: str) -> Kind:
    def parse(value: Any) -> float:
        if not allows(float(value)):
            raise ValueError(value)
        return float(value)

    return Kind(parse, wording)


def one_of(*names: str) -> Kind:
    return Kind(flags.EnumParser(names).parse, "one of " + ", ".join(names))


def _path(value: Any) -> str:
    if not os.fspath(value):
        raise ValueError(value)
    return os.path.expanduser(value)  # shells leave --flag=~/path as it is


def _network(value: Any) -> str:
    return _path(value) if str(value).endswith(".py") else one_of(*NETWORKS).parse(value)


def _filters(value: Any) -> list[int]:
    counts = [value] if isinstance(value, int) else flags.ListParser().parse(value)
    if not 1 <= len(counts) <= 6:
        raise ValueError(value)
    return [whole(1, 1024).parse(count) for count in counts]


SWITCH = Kind(flags.BooleanParser().parse, "True or False")
PATH = Kind(_path, "a file or a folder")
NETWORK = Kind(_network, f"one of {', '.join(NETWORKS)}, or a file such as my_net.py")
RECIPE = one_of("full", "lecture", "quick", "plain", "tune")
FILTERS = Kind(_filters, "one to six numbers from 1 to 1,024, such as 16,32")
RATE = number(lambda rate: 0 < rate < math.inf, "above 0")
SHARE = number(lambda share: 0 < share <= 1, "above 0 and at most 1")
STRENGTH = number(lambda strength: 0 <= strength <= 2, "from 0 to 2")
SECONDS = number(lambda seconds: seconds >= 0, "0 or more")

EVERYDAY = [
    Setting(
        "recipe", RECIPE, "how to train; quick is soonest, and plain is for experiments", "full"
    ),
    Setting("steps", whole(1, 100_000_000), "batches to train on; the schedule stretches to fit"),
    Setting("checkpoint", PATH, "the folder to save in (default: checkpoints/, or one inside it)"),
    Setting("resume", SWITCH, "go on with a run that was stopped", False),
    Setting("model", NETWORK, "the network; a folder of photos gets photos", "lecture"),
]
OWN_DATA = [
    Setting("data", PATH, "a folder of pictures or IDX files, a .csv or an .npz"),
    Setting("digits", SWITCH, "the data is handwritten digits, to be prepared like MNIST", False),
    Setting("start_from", PATH, "go on from this finished model; shipped is the included one"),
    Setting("mirror", SWITCH, "also train on mirror images, if that never changes a class", False),
    Setting("image_size", whole(4, 512), "scale larger pictures down to this many pixels", 64),
    Setting("weights", PATH, "a copy of mobilenet's weights, in place of the download"),
]
LEARNING = [  # each replaces the recipe's value of the same name
    Setting("learning_rate", RATE, "the size of the steps, at the schedule's peak"),
    Setting("batch_size", whole(1, 10_000), "pictures in each batch"),
    Setting("optimizer", one_of("adam", "muon", "sgd", "momentum"), "the rule for each step"),
    Setting("keep_prob", SHARE, "the share of hidden activations that dropout keeps"),
    Setting("distortion", STRENGTH, "how much pictures are bent and moved; 0 is not at all"),
    Setting("examples", whole(2, 10_000_000), "train on only this many of the training pictures"),
]
LAYERS = [  # the arguments of networks/variants.py; the defaults make the lecture's network
    Setting("kernel_size", whole(1, 31), "the side of the convolution kernels", 5),
    Setting("filters", FILTERS, "feature maps in each convolution", [32, 64]),
    Setting("hidden", whole(1, 65_536), "units in the hidden layer", 1024),
    Setting("activation", one_of("relu", "sigmoid", "tanh", "none"), "after each layer", "relu"),
    Setting("pooling", one_of("max", "average"), "after each convolution", "max"),
    Setting("batch_norm", SWITCH, "add batch normalisation before each activation", False),
]
RARER = [
    Setting("seed", whole(0, 2**31 - 1), "the same seed repeats a run", 0),
    Setting("precision", one_of("float32", "bfloat16"), "the default is the faster one here"),
    Setting("save_every", SECONDS, "seconds between saves of an unfinished run", 30),
    Setting("tensorboard", SWITCH, "also write the graph and curves for TensorBoard", False),
]
SETTINGS = {setting.name: setting for setting in EVERYDAY + OWN_DATA + LEARNING + LAYERS + RARER}
DEFAULTS = {name: setting.default for name, setting in SETTINGS.items()}
LAYER_DEFAULTS = {setting.name: setting.default for setting in LAYERS}


def checked(choices: Choices) -> Choices:
    """The same choices, each in its one proper form. None counts as not given."""
    result = {}
    for name, value in choices.items():
        if name not in SETTINGS:
            raise InputError(f"unknown setting: {name}")
        if value is not None:
            result[name] = SETTINGS[name].parse(value)

    network = result.get("model", "lecture")
    for name in result:
        if name in LAYER_DEFAULTS and network != "lecture":
            raise InputError(f"`{name}` does not apply to the network {network}")
    return result


def as_text(value: Any) -> str:
    """A setting's value as one would type it."""
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)

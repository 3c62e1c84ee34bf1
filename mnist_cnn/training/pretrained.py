"""The weights that networks/mobilenet.py starts from: getting them, and giving them our names.

They are timm's, from PyTorch. No TensorFlow is needed here.
"""

import hashlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from mnist_cnn.errors import InputError

REPOSITORY, FILE = "timm/mobilenetv2_100.ra_in1k", "model.safetensors"
SHA256 = "55ea4fb3a96010b933710ebf44fc965b070d5cd054d3f35e44f2d1320b4a714e"
CREDIT = (
    f"MobileNetV2's weights are {REPOSITORY}, trained on ImageNet by Ross Wightman, under the"
    " Apache License 2.0 (https://www.apache.org/licenses/LICENSE-2.0). Their batch normalisations"
    " have been folded into the convolutions, and the last layer is new."
)
PATIENCE = 5  # seconds for the server to answer
LARGEST_FILE = 20_000_000  # bytes; the right one has 14 million
EPSILON = 1e-5  # of PyTorch's batch normalisation
# For each layer of a block: our name, and timm's for its convolution and its batch normalisation.
BLOCK = [
    ("expand", "conv_pw", "bn1"),
    ("depthwise", "conv_dw", "bn2"),
    ("project", "conv_pwl", "bn3"),
]
FIRST_BLOCK = [("depthwise", "conv_dw", "bn1"), ("project", "conv_pw", "bn2")]


def pretrained_weights(copy: str | None) -> dict[str, np.ndarray]:
    """By the names of our variables. They are downloaded, unless the user names a `copy`."""
    needed = ["safetensors"] if copy else ["safetensors", "huggingface_hub"]
    if not all(map(find_spec, needed)):
        install = 'python -m pip install ".[pretrained]"'
        raise InputError(
            f"pretrained weights need an extra. In the project's folder, run: {install}"
        )
    from safetensors.numpy import load

    theirs = load(_checked_content(Path(copy) if copy else download()))
    layers = {"stem": ("conv_stem", "bn1"), "head": ("conv_head", "bn2")}
    blocks = {tuple(name.split(".")[1:3]) for name in theirs if name.startswith("blocks.")}
    for stage, block in blocks:  # they count from 0, and we from 1
        ours, prefix = f"block{int(stage) + 1}_{int(block) + 1}", f"blocks.{stage}.{block}"
        for name, convolution, norm in FIRST_BLOCK if stage == "0" else BLOCK:
            layers[f"{ours}/{name}"] = f"{prefix}.{convolution}", f"{prefix}.{norm}"

    weights = {}
    for name, (convolution, norm) in layers.items():
        kernels, biases = _folded(theirs, convolution, norm)
        # PyTorch has [filters, channels, height, width]. A depthwise layer's filters are channels.
        axes = (2, 3, 0, 1) if name.endswith("depthwise") else (2, 3, 1, 0)
        weights[f"{name}/weights"] = kernels.transpose(axes)
        weights[f"{name}/biases"] = biases
    return weights


def _folded(
    theirs: dict[str, np.ndarray], convolution: str, norm: str
) -> tuple[np.ndarray, np.ndarray]:
    """A trained batch normalisation only multiplies and adds, so kernels and biases can do both."""
    factor = theirs[f"{norm}.weight"] / np.sqrt(theirs[f"{norm}.running_var"] + EPSILON)
    kernels = theirs[f"{convolution}.weight"] * factor[:, None, None, None]
    biases = theirs[f"{norm}.bias"] - theirs[f"{norm}.running_mean"] * factor
    return kernels, biases


def _checked_content(file: Path) -> bytes:
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    with file.open("rb") as opened:
        content = opened.read(LARGEST_FILE)
    if hashlib.sha256(content).hexdigest() != SHA256:
        raise InputError(f"{file}: this is not {FILE} from {REPOSITORY}, or it is cut off")
    return content


@cache
def download() -> Path:
    """The library keeps the file, so only the first run needs the network."""
    import huggingface_hub as hub

    kept = hub.try_to_load_from_cache(REPOSITORY, FILE)
    if isinstance(kept, str):
        return Path(kept)
    hub.logging.set_verbosity_error()
    try:
        # Ask once first, because the download itself would go on trying for minutes.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, FILE), timeout=PATIENCE)
        return Path(hub.hf_hub_download(REPOSITORY, FILE))
    except Exception as error:  # which kind depends on the library's version
        raise InputError(
            f"cannot download {REPOSITORY}; set HF_ENDPOINT to a mirror,"
            f" or get its {FILE} on another computer and give that as `weights`"
        ) from error

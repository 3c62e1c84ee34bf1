"""Reading a finder's weights from their file."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from mnist_cnn.errors import InputError

WEIGHTS = Path(__file__).with_name("weights.npz")  # the included finder's
# A finder from release 3.1 or before has no output for ruled lines. With zeros, it sees none.
ADDED_LATER = {"rules/weights": (1, 1, 64, 1), "rules/biases": (1,)}


def read_weights(file: Path) -> dict[str, np.ndarray]:
    """The value of each variable, by its name."""
    weights = {}
    for name, shape in ADDED_LATER.items():
        for ending in ("", "/Adam", "/Adam_1"):  # an unfinished run also holds Adam's memory
            weights[name + ending] = np.zeros(shape, np.float32)
    try:
        with np.load(file) as stored:
            return weights | dict(stored)
    except (ValueError, EOFError, BadZipFile) as error:
        raise InputError(f"{file}: the file is damaged") from error

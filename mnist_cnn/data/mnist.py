"""The MNIST digits that come with the package."""

from pathlib import Path

from mnist_cnn.data.dataset import DIGITS, Dataset, Examples
from mnist_cnn.data.formats.idx import read_idx

FOLDER = Path(__file__).parent / "mnist_files"


def load_mnist() -> Dataset:
    return Dataset(train=_read("train"), test=_read("t10k"), digits=True)


def _read(part: str) -> Examples:
    images = read_idx(FOLDER / f"{part}-images-idx3-ubyte.gz", dimensions=3)
    labels = read_idx(FOLDER / f"{part}-labels-idx1-ubyte.gz", dimensions=1)
    return Examples(images[..., None], labels, DIGITS)

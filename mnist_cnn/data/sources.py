"""What `--data` names, in whichever format, as a training part and a test part."""

from dataclasses import replace
from pathlib import Path

from mnist_cnn.data import folders
from mnist_cnn.data.dataset import MNIST_SHAPE, Dataset, Examples, hold_out, labelled
from mnist_cnn.data.idx import find_idx, read_idx
from mnist_cnn.data.kaggle import read_csv
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.data.npz import read_npz
from mnist_cnn.errors import InputError

IMAGE_SIZE = 64  # the longer side of photos, unless --image_size says otherwise
TEST_SHARE = 0.2


def load_data(
    source: str | None, digits: bool = False, image_size: int | None = None, seed: int = 0
) -> Dataset:
    if source is None:
        return load_mnist()
    path = Path(source)
    skipped: list[str] = []
    if holds_pictures(path):
        parts = _read_folders(path, digits, image_size or IMAGE_SIZE, skipped)
    elif image_size:
        raise InputError("--image_size applies only to a folder of pictures")
    else:
        parts = read_arrays(path)

    train, test = parts if len(parts) == 2 else hold_out(parts[0], TEST_SHARE, seed)
    if len(train.classes) < 2:
        raise InputError(f"{path}: needs at least two classes, but has only '{train.classes[0]}'")
    if not len(test):
        raise InputError(f"{path}: too few examples to keep any back for testing")
    if train.shape != test.shape:
        raise InputError(f"{path}: training pictures are {train.shape}, test pictures {test.shape}")
    if digits and train.shape != MNIST_SHAPE:
        raise InputError(f"{path}: --digits needs grey 28x28 pictures, not {train.shape}")
    test = test.relabelled(train.classes, path)
    return Dataset(train, test, digits, held_out=len(parts) == 1, skipped=tuple(skipped))


def holds_pictures(path: Path) -> bool:
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    return path.is_dir() and not find_idx(path, "train") and not find_idx(path, "t10k")


def read_arrays(path: Path) -> list[Examples]:
    """One part, or the training part and the test part, of anything but a folder of pictures."""
    if path.is_dir():
        pairs = filter(None, (find_idx(path, "train"), find_idx(path, "t10k")))
        return [labelled(x, read_idx(x, dimensions=3), read_idx(y, dimensions=1)) for x, y in pairs]
    if path.suffix.lower() == ".npz":
        return read_npz(path)
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return [read_csv(path)]
    raise InputError(f"{path}: expected a .csv or .npz file, or a folder of pictures or IDX files")


def _read_folders(path: Path, digits: bool, longest: int, skipped: list[str]) -> list[Examples]:
    first, *others = folders.find_parts(path)
    shape = MNIST_SHAPE if digits else folders.typical_shape(first, longest)
    train = folders.read_pictures(first, shape, digits, skipped)
    if all((image == image[..., :1]).all() for image in train.images):  # no colour anywhere
        train = replace(train, images=train.images[..., :1].copy())
    return [train, *(folders.read_pictures(part, train.shape, digits, skipped) for part in others)]

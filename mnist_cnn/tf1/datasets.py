"""The rest of tf.contrib.learn.datasets, and Keras's MNIST. Nothing is downloaded."""

from pathlib import Path
from typing import Any

from mnist_cnn.data import mnist
from mnist_cnn.input_data import Datasets, read_data_sets
from mnist_cnn.tf1.advice import GoneError


def load_mnist(train_dir: str = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def load_dataset(name: str, size: str = "small", test_with_fake_data: bool = False) -> Datasets:
    if name != "mnist":
        raise GoneError(f"load_dataset('{name}') is gone for good. Only 'mnist' is included")
    return load_mnist()


def maybe_download(filename: str, work_directory: str, source_url: str | None = None) -> str:
    for file in (Path(work_directory, filename), mnist.FOLDER / filename):
        if file.is_file():
            return str(file)
    raise GoneError(f"nothing is downloaded, so put {filename} into {work_directory}")


def load_data(path: str = "mnist.npz") -> Any:
    data = mnist.load_mnist()
    parts = data.train, data.test
    return tuple((part.images[..., 0].copy(), part.labels.copy()) for part in parts)

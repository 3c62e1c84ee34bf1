"""The rest of tf.contrib.learn.datasets."""

from mnist_cnn.input_data import Datasets, read_data_sets
from mnist_cnn.tf1.advice import GoneError


def load_mnist(train_dir: str = "MNIST-data") -> Datasets:
    return read_data_sets(train_dir)


def load_dataset(name: str) -> Datasets:
    if name != "mnist":
        raise GoneError(f"load_dataset('{name}') is gone for good. Only 'mnist' is included")
    return load_mnist()

"""The flags of `train`. training/choices.py checks their values."""

from mnist_cnn.data.sources import IMAGE_SIZE
from mnist_cnn.networks.design import ACTIVATIONS, NETWORKS, POOLINGS

FLAGS = {
    "recipe": (str, "full (the default: the best), quick (about a minute) or lecture (as given)"),
    "steps": (int, "how many batches to train on; the schedule stretches to fit"),
    "batch_size": (int, "pictures in each batch"),
    "learning_rate": (float, "the size of the steps, at the schedule's peak"),
    "seed": (int, "the same seed repeats a run (default 0)"),
    "checkpoint": (str, "the folder to save in (default: checkpoints/, or a subfolder of it)"),
    "restore": (bool, "do not train: load the saved model, test it and read the pictures"),
    "resume": (bool, "go on with a run that was stopped"),
    "model": (str, f"the network: {', '.join(NETWORKS)} (default lecture)"),
    "data": (str, "your own data: a folder of pictures or IDX files, a .csv or an .npz"),
    "digits": (bool, "the data is handwritten digits, to be prepared like MNIST"),
    "image_size": (int, f"scale larger pictures down to this many pixels (default {IMAGE_SIZE})"),
    "optimizer": (str, "adam (the default), sgd (plain gradient descent) or momentum"),
    "keep_prob": (float, "the share of hidden activations that dropout keeps"),
    "kernel_size": (int, "the side of the convolution kernels (default 5)"),
    "filters": (list, "feature maps in each convolution (default 32,64)"),
    "hidden": (int, "units in the hidden layer (default 1024)"),
    "activation": (str, f"{', '.join(ACTIVATIONS)} (default relu)"),
    "pooling": (str, f"{', '.join(POOLINGS)} (default max)"),
    "batch_norm": (bool, "add batch normalisation before each activation"),
    "precision": (str, "float32 or bfloat16 (default: bfloat16 only if it is faster here)"),
    "save_every": (float, "seconds between saves of an unfinished run (default 30)"),
    "tensorboard": (bool, "also write the graph and curves for TensorBoard"),
    "json": (bool, "print the result as JSON"),
}

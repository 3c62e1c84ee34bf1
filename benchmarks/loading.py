"""Time and memory to load each data format, at MNIST's size and at ten times that."""

import struct
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.measure import machine, run_python
from mnist_cnn.data.mnist import load_mnist

LOAD = "import sys; from mnist_cnn.data.sources import load_data; [*map(load_data, sys.argv[1:])]"


def write_formats(folder: Path, times: int) -> dict[str, Path]:
    mnist = load_mnist().train
    images, labels = np.tile(mnist.images[..., 0], (times, 1, 1)), np.tile(mnist.labels, times)
    for name, array in (("images-idx3", images), ("labels-idx1", labels)):
        header = struct.pack(f">HBB{array.ndim}I", 0, 8, array.ndim, *array.shape)
        (folder / f"train-{name}-ubyte").write_bytes(header + array.tobytes())
    np.savez(folder / "data.npz", x_train=images, y_train=labels)
    rows = np.column_stack([mnist.labels, mnist.images.reshape(-1, 784)])
    np.savetxt(folder / "data.csv", rows, "%d", ",")
    (folder / "data.csv").write_bytes((folder / "data.csv").read_bytes() * times)
    for number in range(6000 * times):
        file = folder / "pictures" / str(labels[number]) / f"{number}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(images[number]).save(file)
    others = {"npz": "data.npz", "CSV": "data.csv", "pictures (a tenth as many)": "pictures"}
    return {"IDX": folder, **{name: folder / file for name, file in others.items()}}


if __name__ == "__main__":
    print(machine())
    idle = run_python("-c", LOAD)
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as scratch:
            for name, path in write_formats(Path(scratch), times).items():
                cost = run_python("-c", LOAD, path)
                extra = (
                    f"{cost.seconds - idle.seconds:.1f} s, {cost.megabytes - idle.megabytes:.0f} MB"
                )
                print(f"{times} x MNIST, {name}: {extra}", flush=True)

"""Loading each format of training data."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import samples
from benchmarks.measure import Work, compare
from mnist_cnn.data.sources import load_data


def measure(scratch: Path, other: Path | None) -> None:
    for rows in (1000, 120_000):
        file = samples.table(scratch / "a.csv", rows)
        _beside(
            f"CSV, {rows:,} rows",
            file,
            "np.loadtxt of bytes",
            partial(np.loadtxt, file, np.uint8, delimiter=","),
        )

    images, labels = (
        np.tile(samples.digits().images, (6, 1, 1, 1)),
        np.tile(samples.digits().labels, 6),
    )
    np.savez_compressed(
        file := scratch / "a.npz",
        x_train=images,
        y_train=labels,
        x_test=images[:99],
        y_test=labels[:99],
    )
    _beside("npz, 60,000 pictures", file, "np.load", lambda: dict(np.load(file)))

    photo = samples.page(scratch / "photo.jpg", 2, 3)
    for number in range(60):
        (folder := scratch / "photos" / str(number % 2)).mkdir(parents=True, exist_ok=True)
        with Path(shutil.copy(photo, folder / f"{number}.jpg")).open("ab") as copy:
            copy.write(bytes([number]))  # so that they are not twins
    _beside(
        "60 JPEGs of 12 megapixels",
        folder.parent,
        "a draft decode",
        partial(_decode, folder.parent),
    )

    for number in range(3000):
        (folder := scratch / "small" / str(labels[number])).mkdir(parents=True, exist_ok=True)
        samples.drawing(number, 28).save(folder / f"{number}.png")
    _beside("3,000 small PNGs", folder.parent, "decoding them", partial(_decode, folder.parent))


def _beside(name: str, data: Path, floor_name: str, floor: Work) -> None:
    compare(name, partial(load_data, str(data)), floor_name, floor)


def _decode(folder: Path) -> None:
    for file in folder.glob("*/*"):
        with Image.open(file) as picture:
            picture.draft(None, (64, 64))
            picture.load()

"""Inputs for the benchmarks, made from MNIST's digits."""

import io
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.mnist import load_mnist


@cache
def digits() -> Examples:
    return load_mnist().test


def drawing(number: int, side: int = 200) -> Image.Image:
    small = ImageOps.invert(Image.fromarray(digits().images[number, ..., 0]))
    return small.resize((side, side), Image.Resampling.BICUBIC).convert("RGB")


def drawings(folder: Path, count: int) -> Path:
    folder.mkdir(parents=True)
    for number in range(count):
        drawing(number).save(folder / f"{number}.png")
    return folder


def page(file: Path, rows: int, columns: int, size: tuple[int, int] = (4000, 3000)) -> Path:
    """A photo of a sheet, with grain and uneven light."""
    sheet, side = (
        Image.new("RGB", size, "white"),
        min(size[0] // (columns + 2), size[1] // (rows + 2)),
    )
    for number in range(rows * columns):
        row, column = divmod(number, columns)
        sheet.paste(drawing(number, side), ((column + 1) * side, (row + 1) * side))
    light = np.linspace(0.6, 0.85, size[0], dtype=np.float32)[:, None]
    grain = np.random.default_rng(0).integers(0, 9, (size[1], size[0], 1), np.uint8)
    Image.fromarray((np.asarray(sheet) * light).astype(np.uint8) + grain).save(file, quality=90)
    return file


def photos(folder: Path, count: int, size: tuple[int, int]) -> Path:
    """Six classes of coloured clouds. To save time, each class has only one picture's pixels."""
    for label in range(6):
        clouds = np.random.default_rng(label).integers(0, 256, (24, 32, 3), np.uint8)
        content = io.BytesIO()
        Image.fromarray(clouds).resize(size).save(content, "JPEG")
        (folder / str(label)).mkdir(parents=True)
        for number in range(count // 6):
            no_twin = content.getvalue() + str(number).encode()  # a JPEG ignores what follows it
            (folder / str(label) / f"{number}.jpg").write_bytes(no_twin)
    return folder


def table(file: Path, rows: int, labelled: bool = True) -> Path:
    examples = load_mnist().train.take(np.arange(rows) % 60_000)
    pixels = examples.images.reshape(-1, 784)
    np.savetxt(file, np.column_stack([examples.labels, pixels]) if labelled else pixels, "%d", ",")
    return file

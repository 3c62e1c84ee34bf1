"""IDX, MNIST's file format: 0, 0, 8, the number of dimensions, each one's size, then the bytes."""

import gzip
import math
import struct
import zlib
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size
from mnist_cnn.errors import InputError

GZIP = b"\x1f\x8b"  # the first bytes of a gzipped file


def read_idx(path: Path, dimensions: int) -> np.ndarray:
    expected = bytes([0, 0, 8, dimensions])
    try:
        with path.open("rb") as raw:
            # Browsers unpack these files, or drop their .gz, so the name does not tell.
            file = gzip.open(raw) if raw.peek(2).startswith(GZIP) else raw  # noqa: SIM115
            if (magic := file.read(4)) != expected:
                raise InputError(
                    f"{path}: wrong magic number 0x{magic.hex()}, not 0x{expected.hex()}"
                )
            shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
            size = math.prod(shape)
            check_size(path, size)
            content = file.read(size + 1)
    except (EOFError, struct.error, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(f"{path}: cut off or damaged ({error})") from error
    if len(content) != size:
        problem = "cut off" if len(content) < size else "too long"
        raise InputError(f"{path}: {problem}: its header promises {size:,} bytes of data")
    return np.frombuffer(content, np.uint8).reshape(shape)


def find_idx(folder: Path, part: str) -> list[Path]:
    """The images file and the labels file of `part` ("train" or "t10k"), or neither."""
    images, labels = (
        sorted(
            path
            for ending in ("", ".gz")
            for name in ([part, "test"] if part == "t10k" else [part])
            for inside in ("", "*ubyte*/")  # unpacking may give each file a folder of its own
            for path in folder.glob(f"{inside}*{name}-{kind}[-.]idx?-ubyte{ending}")
            if path.is_file()
        )
        for kind in ("images", "labels")
    )
    sets = sorted({file.name.rpartition("-images")[0] for file in images})
    if len(sets) > 1:
        raise InputError(
            f"{folder}: it holds both {sets[0]} and {sets[1]}; give each its own folder"
        )
    if bool(images) != bool(labels):
        missing = "labels" if images else "images"
        raise InputError(f"{(images or labels)[0]}: its {part}-{missing} file is missing")
    return images[:1] + labels[:1]

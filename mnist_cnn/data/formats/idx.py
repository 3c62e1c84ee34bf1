"""IDX, MNIST's file format: 0, 0, 8, the number of dimensions, each one's size, then the bytes."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path

import numpy as np

from mnist_cnn.data.checking import check_size
from mnist_cnn.errors import InputError, errors_in

GZIP = b"\x1f\x8b"  # the first bytes of a gzipped file


def read_idx(path: Path, dimensions: int) -> np.ndarray:
    expected = bytes([0, 0, 8, dimensions])
    with errors_in(path), path.open("rb") as raw:
        # Browsers unpack these files, or drop their .gz, so the name does not tell.
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(GZIP) else raw
        try:
            if (magic := file.read(4)) != expected:
                raise InputError(f"wrong magic number 0x{magic.hex()}, not 0x{expected.hex()}")
            shape = struct.unpack(f">{dimensions}I", file.read(4 * dimensions))
            size = math.prod(shape)
            check_size(size)
            content = file.read(size + 1)  # one more, to notice a file that is too long
        except (EOFError, struct.error, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"cut off or damaged ({error})") from error
        if len(content) != size:
            raise InputError(f"cut off or too long: its header promises {size:,} bytes of data")
    return np.frombuffer(content, np.uint8).reshape(shape)


def find_idx(folder: Path, part: str) -> list[Path]:
    """The images file and the labels file of `part` ("train" or "t10k"), or neither."""
    images, labels = _named(folder, part, "images"), _named(folder, part, "labels")
    sets = sorted({file.name.rpartition("-images")[0] for file in images})
    if len(sets) > 1:
        raise InputError(f"{folder}: it holds {sets[0]} and {sets[1]}; give each its own folder")
    if bool(images) != bool(labels):
        missing = "labels" if images else "images"
        raise InputError(f"{(images or labels)[0]}: its {part}-{missing} file is missing")
    return images[:1] + labels[:1]


def _named(folder: Path, part: str, kind: str) -> list[Path]:
    """Unpacking may give each file a folder of its own."""
    parts = "t10k|test" if part == "t10k" else part
    name = re.compile(rf"(?i)([^.].*)?({parts})-{kind}[-.]idx.-ubyte(\.gz)?")  # but none hidden
    files = [*folder.glob("*ubyte*"), *folder.glob("*ubyte*/*")]
    return sorted(file for file in files if name.fullmatch(file.name) and file.is_file())

"""Opening a picture file, however it was saved, as plain grey or RGB."""

import io
import os
import warnings
from functools import cache
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image

from mnist_cnn.errors import InputError

Source = str | Path | bytes | Image.Image | np.ndarray
Box = tuple[int, int, int, int]  # left, top, right, bottom, in pixels

# Only formats made of pixels. Some others, such as EPS, make Pillow start another program.
FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "AVIF", "HEIF")
SUFFIXES = tuple(".png .jpg .jpeg .jfif .bmp .gif .tif .tiff .webp .heic .heif .avif".split())
MAX_PIXELS = 250_000_000  # the largest phone cameras make 200 million
TOO_LARGE = f"too large: the limit is {MAX_PIXELS // 10**6} megapixels"
TURNS = {  # for each of EXIF's orientations
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


def open_picture(source: Source, least: int = 1000) -> Image.Image:
    """The picture, upright and opaque. A JPEG is shrunk, to no less than `least` pixels each way.

    `info` holds its `full_size`, by what factor it was `shrunk`, and whether it `has_more_pages`.
    """
    if isinstance(source, np.ndarray):
        source = _from_array(source)
    if isinstance(source, Image.Image):
        return _plain(_upright(source).copy(), 1, False)
    if not isinstance(source, bytes) and os.path.isdir(source):
        raise InputError("a folder, not a picture")
    _set_up_pillow()
    try:
        with (
            io.BytesIO(source) if isinstance(source, bytes) else open(source, "rb") as file,
            warnings.catch_warnings(action="ignore"),  # about sizes and odd camera metadata
        ):
            start = file.read(4)
            if not start:
                raise InputError("the file is empty")
            if start == b"%PDF":
                raise InputError("a PDF, not a picture; save its page as a PNG or JPEG picture")
            picture = Image.open(file, formats=FORMATS)  # reads only the header
            area, width = picture.width * picture.height, picture.width
            if area > MAX_PIXELS:
                raise InputError(TOO_LARGE)
            if picture.format in ("JPEG", "MPO"):
                picture.draft(None, (least, least))  # it can decode straight to a smaller size
            shrunk = width / picture.width
            has_more_pages = picture.format == "TIFF" and getattr(picture, "is_animated", False)
            picture.load()
            return _plain(_upright(picture), shrunk, has_more_pages)
    except (InputError, MemoryError):
        raise
    except Image.DecompressionBombError as error:
        raise InputError(TOO_LARGE) from error
    except Image.UnidentifiedImageError as error:
        raise InputError("not a PNG, JPEG, HEIC, AVIF, BMP, GIF, TIFF or WebP picture") from error
    except FileNotFoundError as error:
        raise InputError("no such file") from error
    except Exception as error:  # each of Pillow's decoders fails in its own way
        cause = getattr(error, "strerror", None) or "the picture is cut off or damaged"
        raise InputError(cause) from error


def resized(source: Source, shape: tuple[int, ...]) -> tuple[np.ndarray, dict]:
    """All the preparation that pictures other than digits get. Also returns its `info`."""
    height, width, channels = shape
    picture = open_picture(source, least=2 * max(height, width))
    small = picture.resize((width, height), Image.Resampling.BILINEAR)
    return np.asarray(small.convert("L" if channels == 1 else "RGB")).reshape(shape), picture.info


def _upright(picture: Image.Image) -> Image.Image:
    """Pillow's exif_transpose rewrites all of the camera's notes, and fails on a mistyped one."""
    turn = TURNS.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    return picture if turn is None else picture.transpose(turn)


def _plain(picture: Image.Image, shrunk: float, has_more_pages: bool) -> Image.Image:
    if not picture.width * picture.height:
        raise InputError("the picture has no pixels")
    if picture.mode.startswith(("I", "F")):  # more than 8 bits: convert() would cut them off
        levels = np.nan_to_num(np.array(picture, np.float32), copy=False).clip(0)
        levels *= 255 / (65535 if levels.max() > 4095 else max(levels.max(), 1))
        picture = Image.fromarray(levels.round().astype(np.uint8))
    elif picture.has_transparency_data:
        picture = _on_backdrop(picture if picture.mode == "RGBA" else picture.convert("RGBA"))
    elif picture.mode not in ("L", "RGB"):
        picture = picture.convert("L" if picture.mode == "1" else "RGB")
    full_size = round(picture.width * shrunk), round(picture.height * shrunk)
    picture.info = {"full_size": full_size, "shrunk": shrunk, "has_more_pages": has_more_pages}
    return picture


def _on_backdrop(picture: Image.Image) -> Image.Image:
    """Fill transparency with the paper's colour, or, if there is only ink, with its opposite."""
    alpha = picture.getchannel("A")
    half = np.flatnonzero(alpha.histogram())[-1] / 2
    solid = alpha.point(lambda level: 255 * int(level > half))
    counts = np.array(picture.convert("L").histogram(solid))
    levels = np.flatnonzero(counts)
    middle = int(np.searchsorted(counts.cumsum(), counts.sum() / 2))
    left, top, right, bottom = solid.getbbox() or (0, 0, 1, 1)
    has_paper = counts.sum() > 0.7 * (right - left) * (bottom - top) and np.ptp(levels) > 60
    grey = middle if has_paper else 255 * (middle < 128)
    backdrop = Image.new("RGB", picture.size, (grey,) * 3)
    backdrop.paste(picture, mask=alpha)
    return backdrop


def _from_array(array: np.ndarray) -> Image.Image:
    """Grey or colour, from 0 to 255 or from 0 to 1. A row of 784 is a 28x28 picture."""
    array = array.reshape(28, 28) if array.size == 784 and 784 in array.shape else array.squeeze()
    is_picture = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if not is_picture or not array.size or array.dtype.kind not in "biuf":
        raise InputError(f"an array of {array.dtype} with shape {array.shape} is not a picture")
    if not 0 <= array.min() <= array.max() <= 255:
        raise InputError("an array's values must be from 0 to 1, or from 0 to 255")
    scale = 255 if array.max() <= 1 else 1
    return Image.fromarray(np.round(array.astype(np.float32) * scale).astype(np.uint8))


@cache
def _set_up_pillow() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener()
    if Image.MAX_IMAGE_PIXELS:  # Pillow refuses twice this number, by default less than our limit
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS // 2)

import io
import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from drawing import draw, placed
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from mnist_cnn import InputError
from mnist_cnn.pictures import open_picture

pillow_heif.register_heif_opener()


def saved(picture, kind="PNG", **options):
    picture.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def only_ink(picture, colour):
    result = Image.new("RGBA", picture.size, colour)
    result.putalpha(ImageOps.invert(picture.convert("L")))
    return result


def sideways(picture, kind):
    exif = Image.Exif()
    exif[0x0112] = 6  # "turn me right", as a phone held upright writes
    return saved(picture.rotate(90, expand=True), kind, exif=exif.tobytes())


def sixteen_bits(picture):
    return Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 200 + 9000)


# Turn me right, and a resolution that is text where it should be a fraction.
MISTYPED = b"Exif\0\0II*\0" + struct.pack(
    "<IHHHIIHHI4sI", 8, 2, 0x0112, 3, 1, 6, 0x011A, 2, 3, b"72", 0
)

FORMS = {
    "transparent, dark ink": lambda p: saved(only_ink(p, "black")),
    "transparent, white ink": lambda p: saved(only_ink(p, "white")),
    "grey and alpha": lambda p: saved(only_ink(p, "black").convert("LA")),
    "transparent margin": lambda p: saved(ImageOps.expand(p.convert("RGBA"), 90, (0, 0, 0, 0))),
    "palette": lambda p: saved(p.quantize(8)),
    "transparent palette": lambda p: saved(p.convert("1").convert("P"), transparency=255),
    "1-bit": lambda p: saved(p.convert("1")),
    "16-bit": lambda p: saved(sixteen_bits(p)),
    "16-bit TIFF": lambda p: saved(sixteen_bits(p), "TIFF"),
    "CMYK": lambda p: saved(p.convert("CMYK"), "JPEG"),
    "progressive": lambda p: saved(p, "JPEG", progressive=True, quality=30),
    "EXIF JPEG": lambda p: sideways(p, "JPEG"),
    "mistyped EXIF tag": lambda p: saved(p.rotate(90, expand=True), "JPEG", exif=MISTYPED),
    "EXIF HEIC": lambda p: sideways(p, "HEIF"),
    **{
        kind: lambda p, kind=kind: saved(p, kind)
        for kind in ("BMP", "GIF", "TIFF", "WEBP", "HEIF", "AVIF")
    },
    "array": np.asarray,
    "array from 0 to 1": lambda p: np.asarray(p.convert("L")) / 255,
    "row of 784": lambda p: np.asarray(p.convert("L").resize((28, 28))).ravel(),
}


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT")


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_answer(shipped, form):
    assert [shipped.predict(FORMS[form](draw(digit, 100))).text for digit in "367"] == list("367")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"hello", "not a PNG"),
        (saved(draw("3"), "EPS"), "not a PNG"),
        (saved(draw("3"))[:900], "cut off"),
        (saved(draw("3"), "JPEG")[:1500], "cut off"),
        (png_header(16_000, 16_000), "too large"),
        (png_header(16_320, 12_240), "cut off"),  # a 200-megapixel phone is within the limit
        (np.zeros((2, 3, 5)), "not a picture"),
        (np.full((9, 9), np.nan), "from 0 to 1"),
    ],
    ids=range(9),
)
def test_bad_pictures(content, cause):
    with pytest.raises(InputError, match=cause):
        open_picture(content)


@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP"]), st.floats(0, 0.9))
def test_a_file_cut_anywhere_is_refused_in_silence(kind, share):
    content = saved(draw("3", 40), kind)
    with pytest.raises(InputError):
        open_picture(content[: int(share * len(content))])


def test_boxes_are_in_the_pixels_of_a_large_photo(shipped):
    photo = placed(draw("7", 300, margin=0.1), (4000, 3000), (2500, 600))
    (digit,) = shipped.predict(saved(photo, "JPEG")).digits
    assert digit.box == pytest.approx((2521, 621, 2719, 939), abs=16)

import numpy as np
import pytest
from drawing import draw, photograph, placed, ruled
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from mnist_cnn import InputError

digits = st.sampled_from("0123456789")


def on_table(picture):
    table = placed(picture, (picture.width * 7 // 5, picture.height * 4 // 3), (40, 45), "#432")
    return photograph(table.rotate(5, Image.Resampling.BILINEAR, fillcolor="#432"), shadow=0.2)


def framed(picture, inset):
    box = [inset, inset, picture.width - 1 - inset, picture.height - 1 - inset]
    ImageDraw.Draw(picture).rectangle(box, outline="black", width=4)
    return picture


def speckled(picture):
    for x, y in np.random.default_rng(0).random((15, 2)) * picture.size:
        ImageDraw.Draw(picture).ellipse([x, y, x + 3, y + 3], "black")
    return picture


def cropped(picture):
    return picture.crop(ImageOps.invert(picture).getbbox())


KINDS = {
    "hairline": lambda text: draw(text, 300, pen=0.004),
    "marker": lambda text: draw(text, 100, pen=0.2, gap=0.5),
    "touching the border": lambda text: cropped(draw(text, 150, pen=0.1)),
    "thin and touching the border": lambda text: cropped(draw(text, 150, pen=0.02)),
    "yellow pen": lambda text: draw(text, ink="yellow"),
    "red on blue": lambda text: draw(text, ink="red", paper="#0060c0"),
    "pencil in shadow": lambda text: photograph(draw(text, 150, pen=0.02, ink="#999")),
    "marker in shadow": lambda text: photograph(draw(text, 150, pen=0.13), seed=3),
    "chalk": lambda text: photograph(draw(text, 150, pen=0.04, ink="white", paper="#354")),
    "ruled": lambda text: photograph(ruled(draw(text, 150, pen=0.03, ink="navy"), tilt=9)),
    "squared": lambda text: photograph(ruled(draw(text, 150, pen=0.03), 40, squared=True, tilt=3)),
    "black lines": lambda text: ruled(draw(text, 150), 60, "black", tilt=-2),
    "table": lambda text: on_table(draw(text, 120, pen=0.03, margin=0.7, ink="#444")),
    "frame": lambda text: framed(draw(text, 150), 0),
    "box": lambda text: framed(draw(text, 150), 15),
    "one pixel on a large canvas": lambda text: draw(text, 600, pen=0.0017),
    "big canvas": lambda text: placed(draw(text, 40), (2000, 1500), (1500, 90)),
}
STYLES = [
    ("4", ["14,0 2,60", "2,60 38,60", "50,0 48,100"]),  # two strokes that do not meet
    ("5", ["12,10 7,46", "7,46 32,38 55,56 52,88 26,100 2,90", "24,2 66,-2"]),  # a loose roof
    ("7", ["0,2 60,0", "60,0 24,100", "18,54 66,52"]),
    ("1", ["0,55 42,0", "42,0 42,100"]),
    ("1", ["8,24 32,0", "32,0 32,100", "6,100 58,100"]),
    ("0", ["24,0 2,40 6,80 24,100", "38,0 58,30 58,70 38,100"]),  # two halves
]


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_picture(shipped, kind):
    texts = [*"0123456789", "2016"]
    assert [shipped.predict(KINDS[kind](text)).text for text in texts] == texts


@pytest.mark.parametrize("pen", [0.01, 0.03, 0.06, 0.1])
def test_a_1_drawn_with_the_line_tool(shipped, pen):
    result = shipped.predict(draw("1", 100, pen, paths={"1": ["30,0 30,100"]}))
    assert result.text == "1"
    assert result.sure


def test_specks_change_no_digit_but_may_be_points(shipped):
    for text in [*"0123456789", "2016"]:
        result = shipped.predict(speckled(draw(text, 150, pen=0.03)))
        assert "".join(digit.text for digit in result.digits) == text
        assert result.text == text or not result.sure


@pytest.mark.parametrize(("digit", "strokes"), STYLES)
def test_separate_strokes_and_continental_styles(shipped, digit, strokes):
    assert shipped.predict(draw(digit, paths={digit: strokes})).text == digit


@given(
    digits,
    st.integers(24, 300),
    st.floats(0.02, 0.16),
    st.tuples(*[st.integers(0, 300)] * 4),
    st.booleans(),
)
def test_moving_scaling_padding_and_inverting_change_nothing(
    shipped, digit, height, pen, border, invert
):
    picture = ImageOps.expand(draw(digit, height, pen, margin=0.15), border, "white")
    result = shipped.predict(ImageOps.invert(picture) if invert else picture)
    assert (result.text, result.sure) == (digit, True)


@given(st.text("0123456789", min_size=2, max_size=8), st.floats(0.2, 1.2))
def test_a_line_of_digits_is_a_number(shipped, text, gap):
    result = shipped.predict(draw(text, 60, gap=gap))
    assert result.text == text
    assert 0.9 < result.confidence <= np.prod([d.confidence for d in result.digits]) + 1e-9
    for place, digit in enumerate(result.digits):
        left, top, right, bottom = digit.box
        assert (left + right) / 2 == pytest.approx(42 + place * 60 * (0.6 + gap), abs=4)
        assert (top, bottom) == pytest.approx((22, 86), abs=5)


@pytest.mark.parametrize(
    ("upper", "lower", "gap"), [("12", "34", 8), ("207", "5", 15), ("3", "8", 40)]
)
def test_several_lines(shipped, upper, lower, gap):
    page = placed(draw(upper, 100, margin=0.05), (400, 330), (20, 20))
    page.paste(draw(lower, 100, margin=0.05), (20, 130 + gap))
    result = shipped.predict(page)
    assert result.text == f"{upper}\n{lower}"
    assert [digit.text for digit in result.digits] == [*upper, *lower]
    assert result.lines[0].box[3] <= 136 <= result.lines[1].box[1]


@pytest.mark.parametrize("size", [(1, 1), (28, 28), (300, 200), (3000, 1)])
@pytest.mark.parametrize("colour", ["white", "black", "#0000"])
def test_blank_pictures(shipped, size, colour):
    with pytest.raises(InputError, match="no ink found"):
        shipped.predict(Image.new("RGBA", size, colour))


def test_a_photo_of_blank_paper(shipped):
    with pytest.raises(InputError, match="no ink found"):
        shipped.predict(photograph(Image.new("RGB", (400, 300), "white"), shadow=0.2, grain=2))


@settings(max_examples=10)
@given(
    st.integers(1, 60),
    st.integers(1, 60),
    st.sampled_from([0, 0.01, 0.1, 0.5]),
    st.integers(1, 8),
)
def test_noise_is_never_sure(shipped, height, width, density, grain):
    noise = np.random.default_rng(height).random((height // grain + 16, width // grain + 16))
    noise = np.kron(noise < density if density else noise, np.ones((grain, grain)))
    (result,) = shipped.predict_many([noise])
    assert isinstance(result, InputError) or not result.sure


@given(st.sampled_from(["ellipse", "rectangle"]), st.integers(4, 280), st.floats(0.5, 1))
def test_a_blob_is_never_sure(shipped, shape, height, share):
    picture = Image.new("L", (300, 300), 255)
    getattr(ImageDraw.Draw(picture), shape)([10, 10, 10 + height * share, 10 + height], 0)
    (result,) = shipped.predict_many([picture])
    assert isinstance(result, InputError) or not result.sure


def test_touching_digits_are_not_passed_off_as_one(shipped):
    result = shipped.predict(draw("808", gap=-0.08))
    assert result.text == "808" or not result.sure


def test_mnist_as_pictures_scores_like_mnist(shipped, mnist):
    images = mnist.test.images[:400, ..., 0]
    direct = shipped.probabilities(images[..., None]).argmax(axis=1).astype(str)
    for pictures in (images, 255 - images):
        read = [getattr(result, "text", None) for result in shipped.predict_many(pictures)]
        assert np.mean(direct == read) >= 0.995


def test_the_shipped_model_is_as_accurate_as_recorded_and_calibrated(shipped, mnist):
    rows = shipped.probabilities(mnist.test.images)
    accuracy = np.mean(rows.argmax(axis=1) == mnist.test.labels)
    assert accuracy == pytest.approx(shipped.checkpoint.record.test_accuracy, abs=3e-4)
    assert rows.max(axis=1).mean() == pytest.approx(accuracy, abs=0.005)

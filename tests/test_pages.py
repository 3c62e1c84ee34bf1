"""Numbers, pages and scenes, and being sure only when right."""

import numpy as np
import pytest
from conftest import ROOT
from drawing import PATHS, draw, placed
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from scenes import SCENES, beside, stacked, variations

from mnist_cnn import InputError, Predictor
from mnist_cnn.finder import pyramid
from mnist_cnn.reading import answers
from mnist_cnn.reading.scoring import NO_ANSWER, aligned, like_label

COUNT = 8
FEWEST_RIGHT = {"grid": 6, "slanted_page": 6}  # each has some twenty digits
FEWEST_SURE = {"label": 0, "grid": 3}  # words are never sure


@pytest.mark.parametrize("scene", SCENES)
def test_scene(shipped, mnist, scene):
    pictures, texts = zip(*variations(scene, mnist.train, COUNT), strict=True)
    results = list(shipped.predict_many(pictures))
    # A comma is as good as a point.
    texts = [text and text.replace(",", ".") for text in texts]
    readings = [getattr(result, "text", "").replace(",", ".") for result in results]
    pairs = list(zip(texts, readings, strict=True))
    sure = [
        pair for pair, result in zip(pairs, results, strict=True) if getattr(result, "sure", False)
    ]
    assert [pair for pair in sure if pair[0] != pair[1]] == []
    if texts[0]:  # or else it is no number, and must only be doubted
        wrong = [pair for pair in pairs if pair[0] != pair[1]]
        assert COUNT - len(wrong) >= FEWEST_RIGHT.get(scene, 7), wrong
        assert len(sure) >= FEWEST_SURE.get(scene, 4)


def printed(text):
    picture = Image.new("RGB", (160, 220), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 130)
    ImageDraw.Draw(picture).text((80, 110), text, "black", font, anchor="mm")
    return picture


def test_letters_and_shapes_are_seldom_sure(shipped):
    others = "ACEFHKLMNPRTUVWXYaefhkmnrtuvwx+=#%*?&@♥□△☆✓→ΩΦΨ"
    results = zip(others, shipped.predict_many(map(printed, others)), strict=True)
    assert len([text for text, result in results if getattr(result, "sure", False)]) <= 2


def test_ink_that_was_not_read_is_never_sure(shipped):
    in_the_line = shipped.predict(beside(draw("4", 100), printed("K"), draw("2", 100)))
    assert (in_the_line.sure, in_the_line.plausible) == (False, False)
    heading = shipped.predict(stacked([beside(*map(printed, "HEAT")), draw("42", 100)], [0, 0]))
    assert (heading.text, heading.sure, heading.doubt) == ("?\n42", False, answers.WORDS)
    assert heading.lines[1].sure


def test_a_scrollbar_is_not_a_sure_1(shipped):
    picture = placed(draw("0", 100), (500, 400), (120, 100))
    ImageDraw.Draw(picture).rectangle([480, 120, 488, 240], "#666")
    result = shipped.predict(picture)
    assert result.text == "0" or not result.sure
    assert shipped.predict(picture.crop((0, 0, 470, 400))).sure


def test_28_by_28_is_one_digit(shipped):
    assert len(shipped.predict(draw("11", gap=0.1).resize((28, 28))).digits) == 1


def test_the_students_model_reads_every_digit(shipped):
    old = Predictor(ROOT / "tests/stored/format-1")
    ours, theirs = (model.predict(draw("3027", gap=0.02)) for model in (shipped, old))
    assert [digit.box for digit in theirs.digits] == [digit.box for digit in ours.digits]
    own = old.probabilities(np.array([digit.image for digit in theirs.digits]))
    assert np.allclose([digit.probabilities for digit in theirs.digits], own, atol=1e-5)
    assert theirs.text == "".join(map(str, own.argmax(axis=1)))
    assert not old.predict(printed("H")).sure


@pytest.mark.slow
def test_a_page_of_two_thousand_digits_and_the_limit(shipped, monkeypatch):
    row = draw("0123456789" * 5, 28, pen=0.1, gap=0.4, margin=0.3)
    page = stacked([row] * 40, [0] * 40)
    assert shipped.predict(page).text == "\n".join(["0123456789" * 5] * 40)
    monkeypatch.setattr(pyramid, "MAX_CHARACTERS", 40)
    with pytest.raises(InputError, match="the limit is 40 characters"):
        shipped.predict(row)


def test_the_commands_on_a_page(cli, here):
    (here / "pages").mkdir()
    page = stacked([draw("25", 80), draw("360", 80)], [0, 0])
    for name, text in (("a", "25\r\n360\r\n"), ("b", "25\n361")):
        page.save(here / f"pages/{name}.png")
        (here / f"pages/{name}.txt").write_text(text, encoding="utf-8-sig", newline="")
    said = cli("predict", "pages")
    assert said.out.splitlines()[1].startswith(
        f"{here.joinpath('pages/a.png').relative_to(here)}, line 2: 360 ("
    )
    assert "a.txt: not named like a picture" in said.err
    (answer,) = cli("predict", "--json", "pages/a.png").json
    assert [(line["text"], line["sure"]) for line in answer["lines"]] == [
        ("25", True),
        ("360", True),
    ]

    (score,) = cli("evaluate", "--data=pages", "--json", "--output=score.png").json
    assert (score["accuracy"], score["character_accuracy"]) == (0.5, 0.9)
    assert [one["text"] for one in score["misread"]] == ["25\n360"]
    assert cli("explain", "pages/a.png").code == 0
    (here / "pages/b.txt").unlink()
    cli("evaluate", "--data=pages").refused("has no b.txt")


def test_comparing_with_labels():
    assert like_label("1 2,5", "12.5") == "12.5"
    assert like_label("125", "1 25") == "125"
    assert aligned("12\n3,4", "73.4") == [
        ("1", "7"),
        ("2", NO_ANSWER),
        ("3", "3"),
        (".", "."),
        ("4", "4"),
    ]


def test_a_colon_and_tiny_writing_are_not_passed_over(shipped):
    time = draw("1230", 100, gap=0.5)
    for y in (65, 120):
        ImageDraw.Draw(time).ellipse([230, y, 240, y + 10], "black")
    tiny = placed(draw("8", 200), (600, 360), (0, 0))
    tiny.paste(draw("52", 25), (480, 10))
    assert shipped.predict(time).text == "12:30"
    result = shipped.predict(tiny)
    assert "52" in result.text or not result.sure
    assert "8" in result.text


def test_a_1_at_the_pictures_edge_is_read_or_named(shipped):
    column = stacked([draw(digit, 60) for digit in "5831"], [0] * 4)
    result = shipped.predict(column.crop((0, 0, column.width, column.height - 24)))
    assert result.text == "5\n8\n3\n1" or not result.sure


def test_a_2_whose_foot_lies_on_a_line(shipped):
    picture = draw("2", 80, pen=0.03, margin=2)
    ImageDraw.Draw(picture).line([20, 238, 350, 238], "black", 5)
    result = shipped.predict(picture)
    assert result.text == "2" or not result.sure


def test_a_comb_with_short_teeth(shipped):
    picture = draw("52863", 30, gap=1, margin=2)
    ImageDraw.Draw(picture).line([45, 110, 285, 110], "black")
    for x in range(45, 286, 48):
        ImageDraw.Draw(picture).line([x, 93, x, 110], "black")
    assert shipped.predict(picture).text == "52863"


@pytest.mark.parametrize("text", "i!?÷")
def test_characters_with_dots_are_never_sure(shipped, text):
    for picture in (printed(text), beside(draw("8", 100), printed(text), draw("2", 100))):
        (result,) = shipped.predict_many([picture])
        assert isinstance(result, InputError) or not result.sure


def test_a_long_comma_is_a_comma(shipped):
    picture = draw("6,7", 80, gap=0, paths=PATHS | {",": ["36,85 24,125"]})
    assert shipped.predict(picture).text == "6,7"

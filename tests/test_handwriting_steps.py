"""Each step in handwriting/ alone, and the choice among candidates. No network is needed."""

from itertools import product

import numpy as np
import pytest
from drawing import draw, photograph, placed, ruled
from hypothesis import given
from hypothesis import strategies as st
from mnist_cnn.handwriting.candidates import Candidate, propose
from mnist_cnn.handwriting.clutter import drop_rings
from mnist_cnn.handwriting.glance import glance
from mnist_cnn.handwriting.lines import Line, find_lines, find_tilt
from mnist_cnn.handwriting.marks import Mark, find_marks
from mnist_cnn.handwriting.paper import find_sheet, otsu_threshold
from mnist_cnn.handwriting.ruling import remove_ruling
from mnist_cnn.handwriting.signs import as_signs
from mnist_cnn.handwriting.spaces import spaces_before
from mnist_cnn.reading.choosing import Choice, best_readings
from PIL import Image, ImageDraw
from scenes import stacked, tilted
from scipy import ndimage

from mnist_cnn import InputError
from mnist_cnn.handwriting import filters
from mnist_cnn.handwriting.ink import dark_on_light, even_contrast, remove_paper, to_grey
from mnist_cnn.handwriting.prepare import one_digit
from mnist_cnn.handwriting.splitting import cut_along_seams, cut_straight
from mnist_cnn.pictures import open_picture


def ink_of(picture):
    return remove_paper(dark_on_light(to_grey(picture)))


def block(left, top, width, height):
    rows, columns = np.mgrid[top : top + height, left : left + width]
    return Mark(rows.ravel(), columns.ravel())


@given(st.integers(0, 20), st.integers(0, 20), st.integers(1, 30), st.integers(1, 30))
def test_morphology_agrees_with_scipy(down, across, height, width):
    image, window = (
        np.random.default_rng(down).random((height, width)),
        (2 * down + 1, 2 * across + 1),
    )
    assert np.array_equal(filters.dilate(image, window), ndimage.maximum_filter(image, window))
    assert np.array_equal(filters.erode(image, window), ndimage.minimum_filter(image, window))


def test_otsu_splits_two_groups():
    rng = np.random.default_rng(0)
    levels = np.append(rng.normal(0.2, 0.03, 900), rng.normal(0.7, 0.03, 100))
    assert np.sum(levels > otsu_threshold(levels)) == 100


def test_a_sheet_is_found_but_a_fat_digit_is_no_sheet():
    sheet = find_sheet(to_grey(placed(draw("4", 100), (500, 400), (200, 100), "#432")))
    assert sheet.is_light
    assert sheet.inside.sum() == pytest.approx(140 * 180, rel=0.2)
    for digit in "0689":
        assert find_sheet(to_grey(draw(digit, pen=0.25, ink="white", paper="black"))) is None


def test_shadows_go_and_pencil_counts_beside_marker():
    picture = placed(draw("3", 100), (300, 180), (0, 0))
    picture.paste(draw("5", 100, ink="#aaa"), (150, 0))
    ink = even_contrast(ink_of(photograph(picture, grain=1)))
    assert min(ink[:, :150].max(), ink[:, 150:].max()) == 1
    assert len([mark for mark in find_marks(ink) if not mark.at_edge]) == 2


def test_ruling_goes_and_straight_strokes_stay():
    plain = ink_of(draw("147", 150, pen=0.03))
    assert np.array_equal(remove_ruling(plain).ink, plain)
    lined = ink_of(ruled(draw("147", 150, pen=0.03), 45, squared=True, tilt=3))
    assert np.abs(remove_ruling(lined).ink - plain).sum() < 0.1 * np.abs(lined - plain).sum()


def test_a_ring_goes_but_a_0_with_a_dot_stays():
    ringed, dotted = draw("1", 80, margin=1), draw("0")
    ImageDraw.Draw(ringed).arc([20, 35, 190, 205], 10, 345, "black", 4)
    ImageDraw.Draw(dotted).ellipse([133, 173, 147, 187], "black")
    assert [mark.height < 90 for mark in drop_rings(find_marks(ink_of(ringed)))] == [True]
    assert len(drop_rings(find_marks(ink_of(dotted)))) == 2


@given(st.integers(-30, 30))
def test_tilt_and_lines(degrees):
    rows = [draw(text, 40) for text in ("20368", "5902", "86035")]
    marks = find_marks(ink_of(tilted(stacked(rows, [0, 9, 4]), degrees)))
    tilt = find_tilt(marks)
    assert np.degrees(tilt) == pytest.approx(-degrees, abs=3)
    assert [len(line.tall) for line in find_lines(marks, tilt)[0]] == [5, 4, 5]


@pytest.mark.parametrize("cut", [cut_along_seams, cut_straight])
def test_cuts_share_out_the_ink_and_one_lies_between_the_digits(cut):
    (mark,) = find_marks(ink_of(draw("20", 90, gap=-0.06)))
    pieces = cut(mark, mark.height)
    assert sum(piece.area for piece in pieces) == mark.area
    assert min(abs(piece.left - mark.x) for piece in pieces) < 8
    line = Line([mark], [], mark.height)
    assert any(c.is_whole and c.sign is None for c in propose(line, {mark: pieces}))


@pytest.mark.parametrize(
    ("box", "sign"), [((75, 90, 10, 10), "."), ((76, 90, 8, 28), ","), ((65, 45, 40, 8), "-")]
)
def test_signs(box, sign):
    digits = [block(50, 0, 8, 100), block(115, 0, 8, 100)]
    chances = as_signs(block(*box), Line(digits, [], 100))
    assert [name for name, chance in chances.items() if chance > 0.1] == [sign]


def test_spaces():
    def spaces(*lefts, in_boxes=False):
        return spaces_before([block(x, 0, 6, 10) for x in lefts], 10, in_boxes)[1:]

    assert spaces(0, 8, 23, 31) == [False, True, False]
    assert spaces(0, 15, 30) == [False, False]
    assert spaces(0, 17, 34, 54) == [False] * 3
    assert spaces(0, 25, 50) == [True, True]
    assert spaces(0, 25, 50, in_boxes=True) == [False, False]


@given(st.integers(0, 1000), st.integers(1, 6))
def test_the_choice_is_the_best_of_all_ways_to_cut(seed, pieces):
    rng = np.random.default_rng(seed)
    choices = {
        (a, b): Choice(Candidate(a, b, None, 1), str(rng.integers(3)), -rng.random())
        for a in range(pieces)
        for b in range(a + 1, pieces + 1)
    }
    scores = {}
    for cuts in product([False, True], repeat=pieces - 1):
        ends = [0, *(np.flatnonzero(cuts) + 1), pieces]
        chosen = [choices[ends[i], ends[i + 1]] for i in range(len(ends) - 1)]
        text = "".join(choice.text for choice in chosen)
        scores[text] = max(scores.get(text, -99), sum(choice.score for choice in chosen))
    expected = sorted(scores, key=scores.get, reverse=True)[:2]
    assert [reading.text for reading in best_readings(list(choices.values()))] == expected


def test_one_digit_needs_no_network():
    assert one_digit(draw("5")).shape == (28, 28, 1)
    with pytest.raises(InputError, match="found 2"):
        one_digit(draw("52"))
    with pytest.raises(InputError, match="no ink"):
        one_digit(Image.new("L", (90, 90)))


def test_a_glance_takes_only_one_mark_on_a_plain_background():
    image, box = glance(open_picture(draw("7", 100, ink="yellow")))
    assert np.abs(image.astype(int) - one_digit(draw("7", 100))).mean() < 3
    assert box == pytest.approx((37, 37, 103, 143), abs=2)
    with_a_point, on_a_desk = draw("7", 100), placed(draw("7", 100), (300, 300), (50, 50), "#432")
    with_a_point.paste("#ccc", (15, 130, 23, 138))
    for picture in (draw("11", gap=-0.3), with_a_point, on_a_desk, photograph(draw("7"))):
        assert glance(open_picture(picture)) is None


def test_a_band_of_ruled_paper_is_no_sheet():
    picture = Image.new("L", (100, 100), 60)
    for top in (5, 37, 69):
        picture.paste(230, (40, top, 100, top + 28 - top // 30))
    picture.paste(0, (60, 12, 63, 24))
    assert find_sheet(to_grey(picture)) is None


def test_a_fat_stroke_is_not_erased_with_a_thin_underline():
    picture = placed(
        draw("7", 60, pen=0.13, paths={"7": ["-35,0 95,0", "95,0 85,80"]}, margin=0.7),
        (400, 200),
        (130, 20),
    )
    plain = ink_of(picture)
    ImageDraw.Draw(picture).line([20, 130, 380, 130], "black", 1)
    assert np.abs(remove_ruling(ink_of(picture)).ink - plain).sum() < 0.05 * plain.sum()

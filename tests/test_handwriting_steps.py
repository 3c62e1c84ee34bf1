"""The way by hand, for one plain digit. No network is needed."""

import numpy as np
import pytest
from drawing import draw, photograph, placed
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from mnist_cnn import InputError
from mnist_cnn.by_hand import centre_of_mass
from mnist_cnn.handwriting.centring import stroke_width
from mnist_cnn.handwriting.ink import dark_on_light, even_contrast, remove_paper, to_grey
from mnist_cnn.handwriting.prepare import one_character
from mnist_cnn.handwriting.splitting import split


@given(st.integers(0, 99))
def test_the_centre_of_mass_agrees_with_scipy(seed):
    ink = np.random.default_rng(seed).random((7, 12)) ** 4
    assert centre_of_mass(ink) == pytest.approx(ndimage.center_of_mass(ink))


def test_shadows_go_and_pencil_counts_beside_marker():
    picture = placed(draw("3", 100), (300, 180), (0, 0))
    picture.paste(draw("5", 100, ink="#888"), (150, 0))
    ink = even_contrast(remove_paper(dark_on_light(to_grey(photograph(picture, grain=1)))))
    assert min(ink[:, :150].max(), ink[:, 150:].max()) == 1
    assert len(split(ink)[0]) == 2


@given(st.sampled_from("0235678"), st.integers(40, 300), st.floats(0.01, 0.12), st.booleans())
def test_a_digit_gets_mnists_size_place_and_pen(digit, height, pen, is_chalk):
    colours = {"ink": "white", "paper": "#354"} if is_chalk else {}
    ink = one_character(draw(digit, height, pen, **colours))[..., 0] / 255
    assert np.count_nonzero(ink.any(axis=1)) == 20
    assert ndimage.center_of_mass(ink) == pytest.approx((14, 14), abs=0.51)
    assert 1.4 < stroke_width(ink) < 3.5


def test_a_number_and_a_blank_are_refused():
    with pytest.raises(InputError, match="found 2"):
        one_character(draw("52"), is_digit=True)
    with pytest.raises(InputError, match="no ink"):
        one_character(Image.new("L", (90, 90)))

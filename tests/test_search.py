"""Each step from a picture to its numbers, by itself: the pyramid, suppression, marks and lines."""

from itertools import pairwise

import numpy as np
import pytest
from drawing import draw, photograph, placed
from hypothesis import given
from hypothesis import strategies as st
from PIL import ImageDraw

from mnist_cnn.finder import pyramid
from mnist_cnn.finder.characters import Character
from mnist_cnn.finder.labels import BEST_SIZE, LETTER, SYMBOL
from mnist_cnn.finder.marks import find_marks, unread_marks
from mnist_cnn.finder.search import search, without_clutter
from mnist_cnn.finder.suppression import (
    non_maximum_suppression,
    overlaps,
    prominence,
    without_blocks,
)
from mnist_cnn.finder.views import load_picture
from mnist_cnn.reading.roles import Role, find_roles
from mnist_cnn.reading.ruling import find_ruled_lines
from mnist_cnn.reading.spaces import Gap, find_gaps
from mnist_cnn.reading.straightening import find_fan, find_tilt

NO_DIVIDERS = np.zeros((0, 2))


def character(label, x, y=0, size=30, scale=None, contrast=1.0, presence=0.99, extent=None):
    """By default it was found at the best size, and is as large as a digit."""
    width, height = extent or (0.6 * size, size)
    box = np.array([x - width / 2, y - height / 2, x + width / 2, y + height / 2])
    scale = scale or BEST_SIZE / size
    return Character(x, y, size, box, presence, {label: 1.0}, contrast, scale, np.ones((2, 2)))


def labels(characters):
    return "".join(character.label for character in sorted(characters, key=lambda c: c.x))


def test_levels_grow_by_one_step_and_end_with_a_close_up_of_small_writing():
    picture = photograph(placed(draw("2038", 40), (3000, 2000), (2200, 300)))
    found = search(load_picture(picture))
    *whole, close_up = (level.view for level in found.levels)
    assert whole[1].scale == pytest.approx(pyramid.STEP * whole[0].scale)
    assert all(near.scale > far.scale for far, near in pairwise([*whole, close_up]))
    assert close_up.grey.size < 0.1 * 3000 * 2000 * close_up.scale**2
    assert labels(found.characters) == "2038"


def test_a_plain_drawing_needs_only_one_level():
    assert len(search(load_picture(draw("3"))).levels) == 1


BOXES = st.tuples(*[st.integers(0, 12)] * 2, *[st.integers(1, 8)] * 2)


@given(BOXES, BOXES)
def test_overlap_agrees_with_counting_pixels(first, second):
    masks, boxes = np.zeros((2, 20, 20), bool), []
    for mask, (x, y, width, height) in zip(masks, (first, second), strict=True):
        mask[y : y + height, x : x + width] = True
        boxes.append([x, y, x + width, y + height])
    counted = masks.all(axis=0).sum() / masks.sum(axis=(1, 2)).min()
    assert overlaps(np.array(boxes[0]), np.array(boxes[1:])) == pytest.approx([counted])


@given(st.permutations(range(4)))
def test_suppression_keeps_a_whole_character_its_neighbour_and_its_point(order):
    nine = character("9", 0, size=90)
    its_loop = character("0", 0, -20, size=40)
    touching = character("1", 20, size=90)
    point = character(".", 22, 40, size=80, scale=0.5, extent=(6, 6))
    found = [[nine, its_loop, touching, point][at] for at in order]
    assert set(non_maximum_suppression(found)) == {nine, touching, point}


def test_of_two_findings_the_one_at_the_best_size_wins():
    good, too_small = character("3", 0, size=60), character("8", 0, size=60, scale=0.2)
    assert non_maximum_suppression([too_small, good]) == [good]


def test_a_block_of_writing_is_not_one_character_but_an_8_is():
    block, eight = character("0", 0, size=300), character("8", 900, size=300)
    parts = [character("5", x) for x in (-50, 0, 50)]
    loops = [character("0", 900, y, size=100) for y in (-70, 70)]
    kept = without_blocks([block, eight, *parts, *loops])
    assert (block in kept, eight in kept, set(parts) < set(kept)) == (False, True, True)


def test_prominence_is_size_times_contrast_squared():
    found = [character("7", 0, size=100), character("1", 99, size=10)]
    found.append(character("4", 200, size=100, contrast=0.2))
    assert prominence(found) == pytest.approx([1, 0.1**2, 0.2**2])


def test_specks_are_dropped_and_a_clear_small_digit_is_read_or_doubted():
    main, small = character("7", 0, size=100), character("2", 99, size=20)
    speck = character("1", 200, size=4)
    assert without_clutter([main, small, speck], is_plain=True) == ([main, small], [])
    assert without_clutter([main, small, speck], is_plain=False) == ([main], [small])


def test_a_shadow_that_towers_over_the_writing_is_doubted_and_hides_nothing():
    shadow, digit = character(SYMBOL, 0, size=1000), character("4", 900)
    assert without_clutter([shadow, digit], is_plain=False) == ([digit], [shadow])
    assert without_clutter([shadow], is_plain=False) == ([shadow], [])


def test_a_mark_that_no_character_covers_is_reported_and_a_photo_has_no_marks():
    drawing = draw("25", 100, gap=0.8)
    two, five = sorted(search(load_picture(drawing)).characters, key=lambda c: c.x)
    marks = find_marks(load_picture(drawing))
    assert unread_marks(marks, [two, five]) == []
    assert all(five.box[0] < mark.x < five.box[2] for mark in unread_marks(marks, [two]))
    assert unread_marks(marks, [two])

    ImageDraw.Draw(drawing).rectangle([138, 136, 140, 138], "black")
    (dot,) = unread_marks(find_marks(load_picture(drawing)), [two, five])
    assert (dot.label, dot.x, dot.y) == (".", pytest.approx(139.5), pytest.approx(137.5))
    assert find_marks(load_picture(photograph(drawing))) is None


@given(st.integers(-38, 38))
def test_the_tilt_of_lines(degrees):
    level = np.array([complex(25 * x, 70 * y) for x in range(6) for y in range(3)])
    tilted = level * np.exp(1j * np.radians(degrees))
    centres = np.column_stack([tilted.real, tilted.imag])
    assert np.degrees(find_tilt(centres, size=30)) == pytest.approx(degrees, abs=2)


@given(st.integers(-15, 15))
def test_rows_that_are_seen_at_a_slant_are_made_level(spread):
    along, rows = (grid.ravel() for grid in np.meshgrid(np.linspace(-300, 300, 9), range(-3, 4)))
    across = 60 * rows * (1 + spread / 100 * along / 300) + 0.06 * along
    level = find_fan(along, across, size=30, steepest=0.1).straightened(along, across)
    assert np.abs(level - 60 * rows).max() < 7


@pytest.mark.parametrize(
    ("places", "gaps"),
    [
        ([0, 24, 48], "NONE NONE"),
        ([0, 24, 90], "NONE SPACE"),
        ([0, 45, 90], "NONE NONE"),  # wide, but even
        ([0, 24, 66], "NONE PERHAPS_SPACE"),
        ([0, 24, 64], "NONE PERHAPS_NONE"),
    ],
)
def test_spaces(places, gaps):
    line = [character("5", x) for x in places]
    assert [gap.name for gap in find_gaps(line, NO_DIVIDERS)] == gaps.split()


def test_a_cells_side_parts_two_numbers_but_a_box_for_each_digit_does_not():
    line = [character("5", x) for x in (0, 30, 60)]
    assert find_gaps(line, np.array([[45, 0]])) == [Gap.NONE, Gap.SPACE]
    assert find_gaps(line, np.array([[15, 0], [45, 0]])) == [Gap.NONE, Gap.NONE]


@pytest.mark.parametrize(
    ("text", "role"),
    [
        ("3.5", Role.SIGN),
        ("3.", Role.PUNCTUATION),
        ("a.5", Role.PUNCTUATION),
        ("1/2", Role.SIGN),
        ("4/", Role.FOR_THE_MODEL),
        ("3-", Role.MISPLACED),
        ("3:", Role.MISPLACED),
        ("aa", Role.WORD),
        ("3a3", Role.FOR_THE_MODEL),
    ],
)
def test_the_role_of_the_second_character(text, role):
    line = [character(LETTER if c == "a" else c, 25 * at) for at, c in enumerate(text)]
    assert find_roles(line, model_reads_letters=False)[line[1]] == role


def test_ruled_lines_are_those_that_pass_the_writing():
    long, short = np.arange(0.0, 400, 4), np.arange(0.0, 40, 4)
    along = np.concatenate([long, long, short])
    across = np.repeat([50.0, 120.0, 200.0], [len(long), len(long), len(short)])
    lines = find_ruled_lines(along, across, written_at=np.arange(20.0, 400, 60), size=30)
    assert lines == pytest.approx([50, 120], abs=3)

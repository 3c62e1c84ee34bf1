"""predict --table, and doubt that reaches every output."""

import csv
import io
from itertools import chain

import pytest
from drawing import draw, placed
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook
from PIL import ImageDraw
from scenes import TABLES, Writer, stacked, table

from mnist_cnn.cli.tables import cell_text
from mnist_cnn.spreadsheets import Numeral, Text, as_number, write_sheet


def cells_of(result):
    assert result.code == 0
    return list(csv.reader(io.StringIO(result.out)))


def sheet(rows):
    picture = placed(draw("", 40, gap=0), (260 * len(rows[0]), 90 * len(rows) + 20), (0, 0))
    for y, row in enumerate(rows):
        for x, text in enumerate(row):
            if text:
                picture.paste(draw(text, 40, gap=0.25), (260 * x + 10, 90 * y + 10))
    return picture


def test_generated_tables(shipped, mnist):
    pairs, shapes = [], 0
    for seed in range(20):
        picture, truth = table(Writer(mnist.train, [99, seed]))
        read = [[cell_text(cell) for cell in row] for row in shipped.read_table(picture)]
        if list(map(len, read)) == list(map(len, truth)):
            shapes += 1
            pairs += zip(chain(*read), chain(*truth), strict=True)
    assert shapes == 20
    assert sum(text in (wanted, f"{wanted}?") for text, wanted in pairs) > 0.98 * len(pairs)
    assert sum(text == wanted for text, wanted in pairs) > 0.94 * len(pairs)  # and sure
    assert sum(text != wanted and "?" not in text for text, wanted in pairs) <= 0.01 * len(pairs)


def test_empty_cells_and_leading_zeros_reach_the_file(cli, here):
    sheet([["12", "", "007"], ["", "56", "78"], ["90", "23", ""]]).save("t.png")
    expected = [["12", "", "'007"], ["", "56", "78"], ["90", "23", ""]]
    assert cells_of(cli("predict", "--table", "t.png")) == expected
    cli("predict", "--table", "t.png", "--output=t.csv")
    assert list(csv.reader((here / "t.csv").read_text(encoding="utf-8").splitlines())) == expected
    cli("predict", "--table", "t.png", "3.png").refused("one file")


def test_what_is_no_table_gets_one_column(cli):
    stacked([draw("25", 60), draw("3608", 60)], [0, 30]).save("a.png")
    assert cells_of(cli("predict", "--table", "a.png")) == [["25"], ["3608"]]
    assert cells_of(cli("predict", "--table", "3.png")) == [["3"]]


def test_a_further_page_is_a_doubt_in_every_output(cli):
    stacked([draw("25", 60), draw("36", 60)], [0, 0]).save(
        "scan.tif", save_all=True, append_images=[draw("4")]
    )
    assert "more pages" in cli("predict", "scan.tif").out
    assert [row[4] for row in cells_of(cli("predict", "--csv", "scan.tif"))[1:]] == ["false"] * 2
    assert cells_of(cli("predict", "--table", "scan.tif")) == [["25?"], ["36?"]]
    (answer,) = cli("predict", "--json", "scan.tif").json
    assert [one["sure"] for one in [answer, *answer["lines"]]] == [False] * 3


@pytest.mark.parametrize("text", ["007", "1" * 18, "12/05", "12:30", "-8-1", "0.1234567890123456"])
def test_what_a_spreadsheet_would_change_stays_text(text):
    assert as_number(text) == f"'{text}"


@pytest.mark.parametrize("kind", list(TABLES)[1:])
def test_a_table_keeps_its_shape(shipped, mnist, kind):
    kept = 0
    for seed in range(6):
        picture, truth = TABLES[kind](Writer(mnist.train, [98, seed]))
        are_filled = [[cell is not None for cell in row] for row in shipped.read_table(picture)]
        kept += are_filled == [list(map(bool, row)) for row in truth]
    assert kept >= 5


def test_a_workbook_has_numbers_and_text_and_colours_what_is_doubted(cli, here):
    picture = sheet([["12", "", "007"], ["90", "56", "78"]])
    picture.save("t.png")
    picture.save("scan.tif", save_all=True, append_images=[draw("4")])
    cli("predict", "--table", "t.png", "--output=t.xlsx")
    assert list(load_workbook("t.xlsx").active.values) == [(12, None, "007"), (90, 56, 78)]
    cli("predict", "--table", "scan.tif", "--output=t.xlsx")
    doubted = load_workbook("t.xlsx").active["A1"]
    assert (doubted.value, doubted.fill.fill_type) == ("12?", "solid")


@given(st.text("0123456789.,-/:=+@A(", min_size=1, max_size=20))
def test_a_workbook_changes_no_reading_and_runs_no_text(tmp_path_factory, text):
    file = tmp_path_factory.mktemp("sheet") / "a.xlsx"
    write_sheet([[Text(text), Numeral(text)]], file)
    ((name, reading),) = load_workbook(file).active.rows
    assert (name.value, name.data_type) == (text, "s")
    if reading.data_type == "n":
        decimals = len(reading.number_format.partition(".")[2])
        assert f"{reading.value:.{decimals}f}" == text.replace(",", ".") or reading.value == 0
    else:
        assert (reading.value, reading.data_type) == (text, "s")


def test_the_gap_between_two_strips_of_boxes_is_no_row(shipped):
    picture = placed(draw("", 40, gap=0), (400, 480), (0, 0))
    for top in (30, 180, 330):
        for left, digit in zip((50, 150, 250), "258", strict=True):
            picture.paste(draw(digit, 40, margin=0.1), (left + 30, top + 15))
            ImageDraw.Draw(picture).rectangle([left, top, left + 100, top + 80], None, "black", 2)
    assert [[cell.text for cell in row] for row in shipped.read_table(picture)] == [list("258")] * 3

import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest
from conftest import ENVIRONMENT, ROOT, needs
from drawing import PATHS, draw
from playwright.sync_api import expect, sync_playwright

from mnist_cnn.storage.finding import PRETRAINED

THREE = (ROOT / "lessons/three.png").read_bytes()
NAMES = ["<img src=x>", *"123456789"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A real draw.py, with the shipped weights and one class renamed to look like HTML."""
    folder = shutil.copytree(PRETRAINED, tmp_path_factory.mktemp("pad") / "model")
    record = json.loads((folder / "model.ckpt.json").read_bytes())
    record["design"]["classes"] = NAMES
    (folder / "model.ckpt.json").write_text(json.dumps(record), encoding="utf-8")
    flags = ["--port=0", "--nobrowser", f"--checkpoint={folder}"]
    command = [sys.executable, ROOT / "scripts/draw.py", *flags]
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.kill()


@pytest.fixture
def page(address):
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    needs(chromium, "Chromium on PATH, or its path in CHROMIUM")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        trouble = []
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("request", lambda r: r.url.startswith((address, "data:")) or trouble.append(r.url))
        page.goto(address)
        expect(page.locator("#verdict")).to_contain_text("Draw")
        yield page
        assert trouble == []


def post(address, body, **headers):
    connection = http.client.HTTPConnection(address.split("/")[2])
    connection.request("POST", "/predict", body, headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def write(page, digit, left=60):
    box = page.locator("#pad").bounding_box()
    for stroke in PATHS[digit]:
        points = np.array([point.split(",") for point in stroke.split()], float) * 1.7
        points += box["x"] + left, box["y"] + 40
        page.mouse.move(*points[0])
        page.mouse.down()
        for point in points[1:]:
            page.mouse.move(*point, steps=2)
        page.mouse.up()


def test_predict_gives_the_same_fields_as_the_command(address, shipped):
    status, answer = post(address, THREE)
    expected = json.loads(json.dumps(shipped.predict(THREE).as_json()))
    assert (status, set(answer)) == (200, {"file", *expected})
    assert answer["confidence"] == pytest.approx(expected["confidence"])
    assert post(address, b"") == (400, {"file": "picture", "error": "the file is empty"})


def test_other_sites_and_huge_uploads_are_refused(address):
    assert address.startswith("http://127.0.0.1:")
    assert post(address, THREE, Origin=address.rstrip("/"))[0] == 200
    assert post(address, b"", Host="example.test")[0] == 403
    for origin in ("http://example.test", "null", "http://127.0.0.1:1"):
        assert post(address, b"", Origin=origin)[0] == 403
    assert post(address, None, **{"Content-Length": str(2**30)})[0] == 413


def test_a_taken_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cli("draw", "--nobrowser", f"--port={taken.getsockname()[1]}").refused("is taken")


def test_draw_undo_save_and_clear(page, shipped):
    answer = page.locator("#answer")
    write(page, "3")
    expect(answer).to_have_text("3")
    write(page, "1", left=220)
    expect(answer).to_have_text("31")
    page.locator("#digits button").last.click()
    expect(page.locator("#digits button").last).to_have_attribute("aria-pressed", "true")
    with page.expect_download() as download:
        page.keyboard.press("s")
    assert shipped.predict(download.value.path()).text == "31"
    page.keyboard.press("u")
    expect(answer).to_have_text("3")
    page.get_by_role("button", name="Clear").click()
    expect(answer).to_have_text("")
    page.keyboard.press("Control+z")
    expect(answer).to_have_text("3")


def test_the_sum_shown_for_a_cell_is_the_networks_own(page, shipped):
    page.locator("#file").set_input_files(ROOT / "lessons/three.png")
    maps = shipped.feature_maps(shipped.predict(THREE).digits[0].image)["conv1"]
    row, column, number = np.unravel_index(maps[..., :8].argmax(), (28, 28, 8))
    sheet = page.locator("#layers canvas").first
    scale = sheet.bounding_box()["width"] / int(sheet.get_attribute("width"))
    sheet.hover(position={"x": (29 * number + column + 0.5) * scale, "y": (row + 0.5) * scale})
    expect(page.locator("#patch caption")).to_have_text(f"Patch at row {row}, column {column}")
    expect(page.locator("#kernel td")).to_have_count(25)
    *_, with_bias, activated = map(float, re.findall(r"-?\d+\.\d+", page.inner_text("#sum")))
    assert [with_bias, activated] == pytest.approx([maps[row, column, number]] * 2, abs=0.002)
    sheet.press("ArrowUp")
    expect(page.locator("#patch caption")).to_contain_text(f"row {row - 1},")


@pytest.mark.parametrize(
    ("event", "kind", "field"),
    [("drop", "DragEvent", "dataTransfer"), ("paste", "ClipboardEvent", "clipboardData")],
)
def test_dropping_and_pasting_keep_names_as_text(page, tmp_path, event, kind, field):
    send = f"""([bytes, name]) => {{
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        document.dispatchEvent(new {kind}("{event}", {{ {field}: data }}));
    }}"""
    page.set_viewport_size({"width": 360, "height": 700})
    draw("0").save(tmp_path / "0.png")
    page.evaluate(send, [list((tmp_path / "0.png").read_bytes()), "0.png"])
    expect(page.locator("#answer")).to_have_text(NAMES[0])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.evaluate(send, [[1, 2, 3], "<img src=y>.png"])
    expect(page.locator("#verdict")).to_contain_text("<img src=y>.png: not a PNG")
    expect(page.locator("img")).to_have_count(0)

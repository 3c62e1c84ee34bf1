"""A real draw.py, in a real Chromium."""

import http.client
import io
import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from conftest import ENVIRONMENT, ROOT
from drawing import PATHS, draw
from PIL import Image
from playwright.sync_api import expect
from scenes import stacked
from scipy import ndimage
from test_pictures import only_ink, saved

import mnist_cnn
from mnist_cnn.pad.model_in_use import CHOICE
from mnist_cnn.pad.state import PadState
from mnist_cnn.storage.finding import PRETRAINED
from mnist_cnn.training.recipes import RECIPES

THREE = (ROOT / "lessons/three.png").read_bytes()
NAMES = ["<img src=x>", "../up", *"23456789"]
SIZES = {"phone": (375, 667), "projector": (1024, 768), "laptop": (1366, 650), "low": (900, 380)}
SIZES["small projector"] = 1024, 640
# As on a Windows whose registry calls scripts plain text.
DRAW = (
    "import mimetypes; mimetypes.add_type('text/plain', '.js');"
    "from mnist_cnn.cli.main import main; main()"
)
expect.set_options(timeout=60_000)


@contextmanager
def serving(home, *flags):
    command = [sys.executable, "-c", DRAW, "draw", "--nobrowser", *flags]
    with subprocess.Popen(
        command, env=ENVIRONMENT, cwd=home, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """With a copy of the shipped model whose classes look like HTML and like a path."""
    home = tmp_path_factory.mktemp("pad")
    folder = shutil.copytree(PRETRAINED, home / "checkpoints/renamed")
    record = json.loads((folder / "model.ckpt.json").read_bytes())
    record["design"]["classes"] = NAMES
    (folder / "model.ckpt.json").write_text(json.dumps(record), encoding="utf-8")
    shutil.copytree(ROOT / "tests/stored/format-2", home / "checkpoints/small")
    return home


@pytest.fixture(scope="module")
def server(home):
    with serving(home, "--port=0") as address:
        yield address


@pytest.fixture
def address(server):
    if post(server, path="/model", method="GET")[1]["chosen"] != "shipped":
        post(server, path="/model?name=shipped")
    post(server, path="/run/forget")
    return server


@pytest.fixture
def page(browser, address):
    page, trouble = browser.new_page(has_touch=True), []
    ours = ("http://127.0.0.1:", "data:", "blob:")
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda r: r.url.startswith(ours) or trouble.append(r.url))
    page.goto(address)
    expect(page.locator("#verdict")).to_contain_text("Draw")
    yield page
    page.close()
    assert trouble == []


def post(address, body=b"", path="/predict", method="POST", **headers):
    connection = http.client.HTTPConnection(address.split("/")[2])
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    return response.status, json.load(response)


def strokes_of(page, digit, left, paths=PATHS):
    box = page.locator("#pad").bounding_box()
    for stroke in paths[digit]:
        points = np.array([point.split(",") for point in stroke.split()], float) * 1.7
        yield (points + np.array([left, 50])) * box["width"] / 520 + [box["x"], box["y"]]


def write(page, digit, left=60, **options):
    for points in strokes_of(page, digit, left, **options):
        page.mouse.move(*points[0])
        page.mouse.down()
        for point in points[1:]:
            page.mouse.move(*point)
        page.mouse.up()
    settle(page)


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def open_file(page, content, name="a.png"):
    page.locator("#file").set_input_files(
        {"name": name, "mimeType": "image/png", "buffer": content}
    )
    settle(page)


def press(page, name, role="button"):
    """By keyboard."""
    expect(control := page.get_by_role(role, name=name, exact=True)).to_be_enabled()
    control.press("Space")
    settle(page)


def download(page):
    with page.expect_download() as waiting:
        page.locator("#save").click()
    return waiting.value.path().read_bytes()


def screenshot(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")


def test_predict_gives_the_same_fields_as_the_command(address, shipped):
    status, answer = post(address, THREE)
    expected = json.loads(json.dumps(shipped.predict(THREE).as_json()))
    assert (status, set(answer)) == (200, {"file", *expected})
    assert answer["confidence"] == pytest.approx(expected["confidence"])
    assert post(address) == (400, {"file": "picture", "error": "the file is empty"})


def test_other_sites_and_huge_uploads_are_refused(address):
    assert post(address, THREE, Origin=address.rstrip("/"))[0] == 200
    for path in (
        "/predict",
        "/model",
        "/graph/run",
        "/run/start",
        "/examples/add",
        "/examples/teach",
    ):
        assert post(address, path=path, Host="example.test")[0] == 403
        for origin in ("http://example.test", "null"):
            assert post(address, path=path, Origin=origin)[0] == 403
    assert post(address, None, **{"Content-Length": str(2**30)})[0] == 413
    assert post(address, iter([bytes(2**20)] * 64 + [b"!"]))[0] == 413  # in chunks


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/model?name=..", "from the list"),
        ("/examples/add?label=../x&digit=0", "one of the model's classes"),
        ("/examples/remove?name=../checkpoints/renamed/model.ckpt.json", "no such example"),
        ("/run/start?model=mine.py", "only the listed"),
        ("/run/start?model=dense&checkpoint=elsewhere", "only the listed"),
        ("/run/start?model=dense&steps=99999", "at most 20,000"),
        ("/run/start?model=dense&steps=many", "whole number"),
        ("/graph/run?fetch=conv1&keep_prob=0", "above 0"),
    ],
)
def test_only_what_is_listed_is_accepted(address, path, cause):
    status, answer = post(address, THREE, path)
    assert (status, cause in answer["error"]) == (400, True)


def test_a_taken_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cli("draw", "--nobrowser", f"--port={taken.getsockname()[1]}").refused("is taken")


def test_draw_dot_undo_redo_reload_and_clear(page, shipped):
    answer = page.locator("#answer")
    write(page, "3")
    write(page, "1", left=220)
    write(page, ".", left=210, paths={".": ["0,97"]})
    expect(answer).to_have_text("3.1")
    expect(page.locator("#boxes rect")).to_have_count(2)
    assert page.inner_text("#verdict") == shipped.predict(download(page)).verdict
    page.keyboard.press("u")
    expect(answer).to_have_text("31")
    page.keyboard.press("Control+Shift+z")
    expect(answer).to_have_text("3.1")
    page.reload()
    expect(answer).to_have_text("3.1")
    page.locator("#clear").dblclick()
    expect(answer).to_have_text("")
    page.keyboard.press("Control+z")
    expect(answer).to_have_text("3.1")


def test_a_tap_just_after_a_quick_touch_stroke(page):
    touch = page.context.new_cdp_session(page)
    button = page.locator("#clear").bounding_box()
    for _ in range(3):
        (points,) = strokes_of(page, "1", 60)
        for kind, (x, y) in zip(["touchStart", "touchMove", "touchMove"], points, strict=True):
            touch.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        assert json.loads(page.evaluate("sessionStorage.drawing"))["strokes"]
        page.touchscreen.tap(button["x"] + 9, button["y"] + 9)
        expect(page.locator("#verdict")).to_contain_text("Draw")


def test_open_draw_save_and_reopen_agree(page, shipped):
    chalk = draw("4", 120, margin=1, ink="white", paper="#354")
    for content in (
        saved(only_ink(draw("7"), "white")),
        saved(draw("2"), "HEIF"),
        saved(chalk, "TIFF"),
    ):
        open_file(page, content)
        expected, kept = shipped.predict(content), download(page)
        expect(page.locator("#answer")).to_have_text(expected.text)
        assert shipped.predict(kept).confidence == pytest.approx(expected.confidence)
    write(page, "1", left=400, paths={"1": ["0,95 0,200"]})
    expect(page.locator("#answer")).to_have_text("41")
    assert Image.open(io.BytesIO(kept := download(page))).size == chalk.size
    open_file(page, b"no picture", "<img src=y>.png")
    expect(page.locator("#notice")).to_contain_text("<img src=y>.png: not a PNG")
    page.reload()
    expect(page.locator("#answer")).to_have_text("41")
    assert download(page) == kept


@pytest.mark.parametrize(
    ("event", "kind", "field"),
    [("drop", "DragEvent", "dataTransfer"), ("paste", "ClipboardEvent", "clipboardData")],
)
def test_dropping_and_pasting_with_another_model(page, address, event, kind, field):
    send = f"""(bytes) => {{
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], "0.png"));
        document.dispatchEvent(new {kind}("{event}", {{ {field}: data }}));
    }}"""
    page.evaluate(send, list(saved(draw("0", 50))))
    expect(page.locator("#answer")).to_have_text("0")
    page.locator("#models").select_option("checkpoints/renamed")
    expect(page.locator("#answer")).to_have_text(NAMES[0])
    expect(page.locator("img")).to_have_count(0)
    assert (
        "cannot be a folder"
        in post(address, THREE, "/examples/add?label=../up&digit=0")[1]["error"]
    )


@pytest.mark.parametrize("size", SIZES)
def test_each_view_fits(page, shipped, size):
    page.set_viewport_size(dict(zip(("width", "height"), SIZES[size], strict=True)))
    open_file(page, saved(stacked([draw("1234567890", 40), draw("42", 40)], [0, 0])))
    expect(page.locator("#lines li")).to_have_count(2)
    for part in ("#answer", "#pad"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.9)
    screenshot(page, f"{size}-page")

    open_file(page, THREE)
    maps = shipped.feature_maps(shipped.predict(THREE).digits[0].image)["conv1"]
    row, column, number = np.unravel_index(maps[..., :8].argmax(), (28, 28, 8))
    sheet = page.locator("#layers canvas").first
    scale = sheet.bounding_box()["width"] / int(sheet.get_attribute("width"))
    point_at = sheet.tap if size == "phone" else sheet.hover
    point_at(position={"x": (29 * number + column + 0.5) * scale, "y": (row + 0.5) * scale})
    expect(page.locator("#patch caption")).to_have_text(f"Patch at row {row}, column {column}")
    for part in ("#patch", "#sum"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    patch, kernel = (
        np.array(page.locator(f"#{t} td").all_inner_texts(), float) for t in ("patch", "kernel")
    )
    total, bias, with_bias, activated = map(
        float, re.findall(r"-?\d+\.\d+", page.inner_text("#sum"))
    )
    assert [total, with_bias] == pytest.approx([patch @ kernel, patch @ kernel + bias], abs=1e-6)
    assert activated == pytest.approx(maps[row, column, number], abs=1e-3)
    sheet.press("ArrowUp")
    expect(page.locator("#patch caption")).to_contain_text(f"row {row - 1},")
    screenshot(page, f"{size}-inside")

    for tab in ("Run the graph", "Watch it learn", "Teach it"):
        page.get_by_role("tab", name=tab).tap()
        settle(page)
        if tab == "Run the graph":
            page.get_by_label("fetch conv1").tap()
            page.get_by_label("fetch loss").focus()
            page.get_by_label("fetch loss").tap(trial=True)  # nothing covers it
            press(page, "Run")
            page.get_by_label("feed y").tap(trial=True)
        assert page.evaluate("document.documentElement.scrollWidth") <= SIZES[size][0]
        screenshot(page, f"{size}-{tab}")


def test_run_the_graph(page):
    def run(*toggled):
        for name in toggled:
            press(page, name, "checkbox")
        press(page, "Run")
        return set(
            page.locator(".node.ran").evaluate_all("all => all.map(one => one.dataset.name)")
        )

    def value(name):
        return page.locator(f".fetch[data-name={name}] + .value span").inner_text()

    open_file(page, THREE)
    press(page, "Run the graph", "tab")
    expect(page.locator(".node[data-name=pool2]")).to_contain_text("[None, 7, 7, 64]")
    assert run("fetch prediction", "fetch pool1") == {"x", "conv1", "pool1"}
    assert (
        page.inner_text("#run-line")
        == "session.run(pool1, feed_dict={x: [drawing], keep_prob: 1.0})"
    )
    assert run("fetch pool1", "fetch loss") == set()
    assert "You must feed a value for placeholder tensor 'y'" in page.inner_text("#run-error")
    expect(page.locator(".node.unfed")).to_have_attribute("data-name", "y")
    expect(page.locator("#run-said")).to_contain_text("the label")

    assert {"y", "keep_prob", "dropout", "loss", "prediction", "train_step"} & run("feed y") == {
        "y",
        "keep_prob",
        "dropout",
        "loss",
    }
    first = float(value("loss"))
    run()
    assert (float(value("loss")), "No weight changed" in page.inner_text("#run-said")) == (
        first,
        True,
    )
    assert {"loss", "train_step"} <= run("fetch train_step", "fetch loss")
    assert "weights changed" in page.inner_text("#run-said")
    page.locator("#run").dblclick()
    expect(page.locator("#weights")).to_contain_text("trained for 2 steps")
    settle(page)
    press(page, "fetch loss", "checkbox")
    expect(page.locator("#graph")).to_have_class("stale")
    screenshot(page, "trained")
    run("fetch train_step")
    assert float(value("loss")) < first
    press(page, "Reset the weights")
    run()
    assert float(value("loss")) == first
    page.get_by_label("The value of keep_prob").fill("0.5")
    assert len({run() and value("loss") for _ in range(3)}) == 3
    run("fetch dropout")
    expect(page.locator(".fetch[data-name=dropout] + .value")).to_contain_text("dropped")
    expect(page.locator(".fetch[data-name=loss] + .value")).to_contain_text("last time")
    screenshot(page, "dropout")


def test_watch_it_learn(page, address, home):
    write(page, "3")
    press(page, "Watch it learn", "tab")
    page.locator("[name=model]").select_option("lenet5_modern")
    page.locator("[name=steps]").fill("200")
    progress = page.locator("#progress")
    press(page, "One step")
    expect(progress).to_contain_text("Paused: step 1 of")
    assert "one training runs at a time" in post(address, path="/run/start?model=dense")[1]["error"]
    kernels = page.locator("#kernels").evaluate("canvas => canvas.toDataURL()")
    page.reload()
    expect(progress).to_contain_text("Paused: step 1 of")
    expect(page.locator("[name=steps]")).to_be_disabled()
    expect(page.locator("#loss circle.batch")).to_have_count(1)
    press(page, "One step")
    expect(progress).to_contain_text("Paused: step 2 of")
    expect(page.locator("#reading")).to_contain_text("It reads your drawing as")
    expect(page.locator("#command")).to_have_text(
        re.compile("mnist-cnn train --model=lenet5_modern --recipe=plain --steps=200 --checkpoint=")
    )
    press(page, "Go on")
    expect(page.locator("#learn-said")).to_contain_text("Test accuracy: 9")
    screenshot(page, "learned")
    assert page.locator("#kernels").evaluate("canvas => canvas.toDataURL()") != kernels
    assert page.locator("#loss circle").count() >= 2  # the checks on validation digits
    expect(page.locator("#predict-command")).to_contain_text("lenet5_modern-1")
    expect(page.locator("#model")).to_contain_text("comes with")
    expect(page.get_by_role("button", name="One step")).to_be_disabled()
    press(page, "Use this model")
    expect(page.locator("#layers h2").first).to_contain_text("6 maps")

    page.locator("[name=model]").select_option("softmax")
    press(page, "One step")
    expect(progress).to_contain_text("Paused")
    press(page, "Stop and save")
    expect(page.locator("#learn-said")).to_contain_text("--resume")
    assert (home / "checkpoints/pad/softmax-1/unfinished/1").is_dir()
    with serving(home, "--port=0") as restarted:
        assert "softmax-1" in post(restarted, path="/state", method="GET")[1]["run"]["folder"]
    press(page, "Go on")
    expect(progress).to_contain_text("Finished: step 200")


def test_the_form_and_a_rate_that_is_too_high(page, home):
    press(page, "Watch it learn", "tab")
    steps, rate = (page.locator(f"[name={name}]") for name in ("steps", "learning_rate"))
    expect(steps).to_have_value(str(RECIPES["digits"]["plain"].steps))
    page.locator("[name=model]").select_option("dense")
    steps.fill("1,000")
    rate.fill("9,5")
    rate.press("Enter")
    expect(page.locator("#advice")).to_contain_text("too high")
    expect(page.locator("#loss.failed circle").first).to_be_visible()
    screenshot(page, "diverged")
    page.reload()
    expect(steps).to_have_value("1000")
    expect(rate).to_have_value("9.5")
    assert not (home / "checkpoints/model.ckpt.index").exists()


def test_teach_it(page, home):
    press(page, "Teach it", "tab")
    write(page, "3")
    write(page, "1", left=220)
    page.locator("#digits button").last.click()
    settle(page)
    press(page, "5")
    page.locator("#labels button").nth(1).click()  # the same drawing again replaces its label
    expect(page.locator("#examples img")).to_have_attribute("alt", "An example of 1")
    press(page, "Remove this 1")
    assert list((home / "my_digits").iterdir()) == []
    press(page, "Undo the last removal")
    assert len(list(home.glob("my_digits/1/*.png"))) == 1

    page.locator("#clear").click()
    write(page, "3", paths={"3": ["0,0 90,0", "10,50 80,50", "-10,100 100,100"]})  # 三
    expect(page.locator("#stored")).to_be_visible()
    page.locator("#labels button").nth(3).click()
    settle(page)
    (stored,) = home.glob("my_digits/3/*.png")
    assert ndimage.label(np.asarray(Image.open(stored)) < 128)[1] == 3
    page.get_by_role("button", name="Remove this 1").dblclick()
    settle(page)
    assert list(home.glob("my_digits/*/*.png")) == [stored]
    press(page, "Remove this 3")

    for width in (70, 80, 90):
        page.locator("#clear").click()
        write(page, "v", paths={"v": [f"0,0 {width / 2},100 {width},0"]})
        page.locator("#labels button").nth(7).click()
        settle(page)
    page.locator("#models").select_option("checkpoints/small")
    expect(page.locator("#model")).to_contain_text("small")
    press(page, "Train on them")
    expect(page.locator("#teach-said")).to_contain_text("has switched")
    expect(page.locator("#teach-said")).to_contain_text(
        re.compile("before.*after.*too few", re.DOTALL)
    )
    expect(page.locator("#model")).to_contain_text("taught-1")
    screenshot(page, "taught")
    assert len(list(home.glob("my_digits/7/*.png"))) == 3

    settle(page)  # the new model's examples are listed afresh
    for left in (2, 1, 0):
        page.get_by_role("button", name="Remove this 7").first.press("Space")
        expect(page.locator("#examples img")).to_have_count(left)
        settle(page)
    press(page, "Train on them")
    expect(page.locator("#model")).to_contain_text("small")
    expect(page.locator("#teach-said")).not_to_contain_text("has switched")


def test_a_model_that_is_trained_again_answers_unless_it_is_much_worse(address, home):
    def train(steps):
        saved = mnist_cnn.train(home / "checkpoints/again", model="softmax", steps=steps)
        return pytest.approx(mnist_cnn.Predictor(saved).predict(THREE).confidence)

    train(100)
    post(address, path="/model?name=checkpoints/again")
    better = train(200)
    assert post(address, THREE)[1]["confidence"] == better
    train(1)
    assert post(address, THREE)[1]["confidence"] == better
    assert "much worse" in post(address, path="/state", method="GET")[1]["notice"]
    train(300)
    assert post(address, path="/state", method="GET")[1]["notice"] == ""


def test_the_choice_of_model_outlives_a_restart(address, home):
    post(address, path="/model?name=checkpoints/small")
    with serving(home, "--port=0") as again:
        model = post(again, path="/model", method="GET")[1]
    assert model["chosen"] == "checkpoints/small"
    assert re.search(r"\d\d%, 20\d\d-", model["models"]["checkpoints/small"])


@pytest.mark.slow
def test_a_damaged_remembered_model_does_not_stop_it(tmp_path):
    folder = shutil.copytree(ROOT / "tests/stored/format-2", tmp_path / "checkpoints/mine")
    (folder / "model.ckpt.data-00000-of-00001").write_bytes(b"")
    (tmp_path / "checkpoints" / CHOICE).write_text('"checkpoints/mine"', encoding="utf-8")
    with serving(tmp_path, "--port=0") as address:
        assert post(address, THREE)[1]["text"] == "3"


def test_a_removed_example_is_forgotten_after_the_project_has_moved(here):
    def teach(project, model):
        state = PadState(mnist_cnn.Predictor(model), project / "checkpoints", lambda *_, **__: "")
        state.teach()
        while state.run and not state.run.is_over:
            time.sleep(0.05)
        return state.run

    parent = mnist_cnn.train(here / "a/checkpoints/first", model="softmax", steps=50)
    (here / "a/my_digits/7").mkdir(parents=True)
    for digit in "17":
        draw(digit).save(here / f"a/my_digits/7/{digit}.png")
    teach(here / "a", parent)
    fingerprint = parent.fingerprint
    shutil.move(here / "a", here / "b")
    (here / "b/my_digits/7/1.png").unlink()
    again = teach(here / "b", here / "b/checkpoints/pad/taught-1")
    assert again.result.record.parent_fingerprint == fingerprint


def test_a_tiffs_other_pages_raise_doubt(page):
    content = io.BytesIO()
    draw("25").save(content, "TIFF", save_all=True, append_images=[draw("4")])
    open_file(page, content.getvalue())
    expect(page.locator("#verdict")).to_contain_text("more pages")


def test_two_tabs_keep_their_own_pictures(browser, address):
    with browser.new_context() as context:
        tabs = {digit: context.new_page() for digit in "27"}
        for digit, tab in tabs.items():
            tab.goto(address)
            settle(tab)
            open_file(tab, saved(draw(digit)))
        for digit, tab in tabs.items():
            tab.reload()
            expect(tab.locator("#answer")).to_have_text(digit)


def test_a_resting_thumb_neither_blocks_nor_joins_a_stroke(page):
    touch = page.context.new_cdp_session(page)
    (stroke,) = strokes_of(page, "6", 60)
    thumb = {"id": 0, "x": stroke[0, 0] + 200, "y": stroke[0, 1] + 100}
    touch.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [thumb]})
    for at, (x, y) in enumerate(stroke):
        event = {"type": "touchMove" if at else "touchStart"}
        touch.send(
            "Input.dispatchTouchEvent", event | {"touchPoints": [thumb, {"id": 1, "x": x, "y": y}]}
        )
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator("#answer")).to_have_text("6")
    assert len(json.loads(page.evaluate("sessionStorage.drawing"))["strokes"]) == 1


def test_pointing_at_a_cell_of_lenet5(page, home):
    mnist_cnn.train(home / "checkpoints/lenet5", model="lenet5", steps=2)
    page.reload()
    page.locator("#models").select_option("checkpoints/lenet5")
    open_file(page, THREE)
    expect(page.locator("#layers h2").first).to_contain_text("C1")
    page.locator("#layers canvas").first.hover()
    expect(page.locator("#patch td")).to_have_count(25)


@pytest.mark.slow
def test_the_page_outlives_its_server(page, tmp_path):
    with serving(tmp_path, "--port=0") as address:
        page.goto(address)
        write(page, "3")
        page.route("**/predict*", lambda route: None)  # it stalls
        page.locator("#undo").click()
        expect(page.locator("#answer")).to_have_text("")
        page.unroute_all(behavior="ignoreErrors")
        page.reload()
        settle(page)
        page.locator("#clear").click()
    write(page, "1")
    expect(page.locator("#verdict")).to_contain_text("No answer")
    port = address.rstrip("/").rpartition(":")[2]
    with serving(tmp_path, f"--port={port}", f"--checkpoint={ROOT / 'tests/stored/format-2'}"):
        expect(page.locator("#model")).to_contain_text("format-2")
        expect(page.locator("#verdict")).to_contain_text("%")

"""An exported page, opened as a file in a real browser with the network off."""

import json
import shutil
from importlib.util import find_spec
from itertools import product

import numpy as np
import pytest
from conftest import needs
from drawing import draw, photograph, placed
from PIL import Image
from playwright.sync_api import expect
from scenes import variations
from test_camera import use_the_camera
from test_data import write_colours
from test_pad import THREE, open_file, screenshot, settle, write
from test_pictures import only_ink, saved

import mnist_cnn
from mnist_cnn.storage.finding import PRETRAINED

NAMES = ["</script><img src=x>", '"it\'s" $x', "二", *"3456789"]
SEEN = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, 28, 28);
    return [...data].filter((_, i) => i % 4 === 0);
}"""


@pytest.fixture(autouse=True)
def extra():
    needs(all(map(find_spec, ["tf2onnx", "platformdirs"])), "the web extra")


@pytest.fixture
def opened(browser, cli, here):
    context, trouble = browser.new_context(offline=True), []
    context.on("request", lambda r: r.url.startswith("http") and trouble.append(r.url))
    context.on("weberror", lambda error: trouble.append(error.error))

    def opened(model):
        result = cli("export", f"--checkpoint={model}", "--output=my model.html")
        needs("npm" not in result.err, "npm and the network, the first time")
        assert (here / "my model.html").stat().st_size < 20e6
        page = context.new_page()
        page.goto((here / "my model.html").as_uri())
        settle(page)
        return page

    yield opened
    context.close()
    assert trouble == []


def test_it_answers_as_predict_does_and_centres_as_python_does(opened, here, shipped):
    folder = shutil.copytree(PRETRAINED, here / "renamed")
    record = json.loads((folder / "model.ckpt.json").read_bytes())
    record["design"]["classes"] = NAMES
    (folder / "model.ckpt.json").write_text(json.dumps(record), encoding="utf-8")
    page = opened(folder)
    expect(page.locator("#model")).to_contain_text(f"{record['test_accuracy']:.2%}")
    write(page, "3")
    expect(page.locator("#answer")).to_have_text("3")
    expect(page.locator("#verdict")).not_to_contain_text("not sure")
    expect(page.locator("#layers canvas")).to_have_count(4)
    screenshot(page, "shared")

    pictures = [
        *(draw(digit, 90 + 20 * int(digit), pen=0.02 + int(digit) / 100) for digit in "0123456789"),
        draw("5", ink="white", paper="#354"),
        photograph(draw("6", 150, pen=0.04, ink="#555")),
        placed(draw("2", 60), (900, 700), (600, 100)),
        only_ink(draw("7"), "white"),
    ]
    correlations = []
    for content in (THREE, *map(saved, pictures)):
        open_file(page, content)
        expect(page.locator("#answer")).to_have_text(NAMES[int(shipped.predict(content).text)])
        theirs = np.reshape(page.locator("#input").evaluate(SEEN), (28, 28))
        ours = shipped.predict(content).digits[0].image[..., 0]
        shifts = product((-1, 0, 1), repeat=2)  # rounding may move a digit by a pixel
        moved = [np.roll(theirs, shift, (0, 1)).ravel() for shift in shifts]
        correlations.append(np.corrcoef(ours.ravel(), moved)[0, 1:].max())
    assert np.quantile(correlations, 0.25) > 0.99
    assert min(correlations) > 0.8  # now and then, rounding also makes it a pixel wider
    expect(page.locator("img")).to_have_count(0)

    open_file(page, b"no picture")
    expect(page.locator("#notice")).to_contain_text("cannot open")
    page.locator("#clear").click()
    expect(page.locator("#answer")).to_have_text("")


def test_it_is_right_or_not_sure(opened, mnist):
    page, sure = opened("shipped"), []
    for scene in (
        "mouse_digit",
        "mouse_ones",
        "mouse_decimal",
        "paper_on_desk",
        "letterbox",
        "small_in_box",
        "ring",
        "other_sign",
    ):
        for picture, text in variations(scene, mnist.train, 3):
            open_file(page, saved(picture))
            if "not sure" not in page.inner_text("#verdict"):
                sure.append((text, page.inner_text("#answer")))
            elif scene == "mouse_digit":
                pytest.fail(f"it is not sure of a plain {text}")
    assert [pair for pair in sure if pair[0] != pair[1]] == []

    rng = np.random.default_rng(0)
    for _ in range(4):
        page.locator("#clear").click()
        write(
            page, "?", paths={"?": [" ".join(f"{x},{y}" for x, y in rng.integers(0, 100, (14, 2)))]}
        )
        expect(page.locator("#verdict")).to_contain_text("not sure")
    page.locator("#clear").click()
    write(page, "2", left=200)
    write(page, "1", paths={"1": ["20,100 20,40 20,-40"]})  # it runs off the top
    expect(page.locator("#verdict")).to_contain_text("not sure")


def test_it_carries_its_credits_and_an_old_browser_is_told(opened):
    page = opened("shipped")
    for words in ("The mnist-cnn authors", "MIT", "LeCun", "Alpaydin", "Microsoft", "protobuf"):
        expect(page.locator("details")).to_contain_text(words)
    with page.context.browser.new_page() as old:
        old.add_init_script("delete window.DecompressionStream")
        old.goto(page.url)
        expect(old.locator("#verdict")).to_contain_text("This browser cannot")


def test_a_model_of_photos_takes_a_photo(opened, here):
    write_colours(here / "paints", size=(16, 16))
    model = mnist_cnn.train("run", data="paints", steps=40)
    page, ours = opened("run"), mnist_cnn.Predictor(model)
    for name in ("red", "绿", "$x^2$"):
        open_file(page, content := (here / "paints" / name / "1.jpg").read_bytes())
        expect(page.locator("#answer")).to_have_text(ours.predict(content).text)
    screenshot(page, "shared-photo")
    open_file(page, saved(Image.new("RGB", (16, 16), (150, 0, 150))))
    expect(page.locator("#verdict")).to_contain_text("like none")
    use_the_camera(page)


def test_without_the_network_it_says_so(cli, here, monkeypatch):
    needs(shutil.which("npm"), "npm")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: here / "empty")
    monkeypatch.setenv("npm_config_offline", "true")
    monkeypatch.setenv("npm_config_cache", str(here / "npm"))
    cli("export", "--output=a.html").refused("npm says: code ENOTCACHED")
    assert not (here / "a.html").exists()

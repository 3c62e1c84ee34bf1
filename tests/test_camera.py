"""The live view, with the made-up camera that Chromium has for tests."""

from PIL import Image
from playwright.sync_api import expect
from test_data import write_colours
from test_pad import open_file, screenshot, serving, settle
from test_pictures import saved

import mnist_cnn

COUNT_CAMERAS = """(refusal) => {
    const devices = navigator.mediaDevices;
    window.streams = [];
    devices.getUserMedia = async (wishes) => {
        if (refusal) throw new DOMException("", refusal);
        streams.push(await MediaDevices.prototype.getUserMedia.call(devices, wishes));
        return streams.at(-1);
    };
}"""
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
    delete document.hidden;
}"""


def use_the_camera(page, meanwhile=lambda: None):
    """The pad and the exported page behave alike."""
    page.evaluate(COUNT_CAMERAS, "NotFoundError")
    page.locator("#camera").click()
    expect(page.locator("#notice")).to_contain_text("No camera was found")
    page.evaluate(COUNT_CAMERAS, "")
    page.context.grant_permissions([])
    page.locator("#camera").click()
    expect(page.locator("#notice")).to_contain_text("not allowed")
    open_file(page, saved(Image.new("RGB", (16, 16), (220, 30, 30))))
    expect(page.locator("#answer")).to_have_text("red")

    page.context.grant_permissions(["camera"])
    assert page.evaluate("streams.length") == 0  # nothing starts without a click
    page.locator("#camera").click()
    expect(page.locator("#answer")).to_have_text("绿")  # the made-up view is green, and moves
    seen = page.locator("#input").evaluate("canvas => canvas.toDataURL()")
    page.wait_for_function("seen => document.getElementById('input').toDataURL() != seen", arg=seen)
    meanwhile()
    assert page.evaluate("streams[0].active")
    page.evaluate(HIDE)
    assert not page.evaluate("streams[0].active")
    expect(page.locator("#camera")).to_have_text("Camera")


def test_the_pad_answers_live_and_keeps_a_frame_as_an_example(browser, here):
    write_colours(here / "paints", size=(16, 16))
    mnist_cnn.train("run", data="paints", steps=60)

    def keep_a_frame():
        page.get_by_role("tab", name="Teach it").click()
        page.locator("#labels").get_by_role("button", name="red").click()
        expect(page.locator("#examples img")).to_have_count(1)
        screenshot(page, "camera")

    with serving(here, "--port=0", "--checkpoint=run") as address, browser.new_page() as page:
        addresses = []
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(address)
        settle(page)
        use_the_camera(page, keep_a_frame)
        page.locator("#models").select_option("shipped")
        expect(page.locator("#camera")).to_be_hidden()
    (example,) = here.glob("my_examples_*/red/*")
    red, green, _ = Image.open(example).resize((1, 1)).getpixel((0, 0))
    assert green > 2 * red
    assert all(url.startswith((address, "data:", "blob:")) for url in addresses)

"""The pad and an exported page in Firefox. Playwright cannot drive a plain one; Marionette can."""

import shutil
import socket
import subprocess

import pytest
from conftest import needs
from drawing import PATHS
from test_pad import serving

pytestmark = pytest.mark.slow


class Firefox:
    def __init__(self, marionette):
        self.marionette = marionette

    def find(self, selector):
        return self.marionette.find_element("css selector", selector)

    def expect(self, selector, words):
        from marionette_driver import Wait

        def is_there(_):
            is_idle = self.find("body").get_attribute("aria-busy") == "false"
            return is_idle and words in self.find(selector).text

        Wait(self.marionette, timeout=60).until(is_there, message=f"{words} in {selector}")

    def open(self, file):
        self.marionette.execute_script("document.getElementById('file').hidden = false")
        self.find("#file").send_keys(str(file))

    def write(self, digit):
        mouse = self.marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for stroke in PATHS[digit]:
            for at, point in enumerate(stroke.split()):
                x, y = (int(1.5 * int(number)) - 70 for number in point.split(","))
                mouse.pointer_move(x, y, origin=self.find("#pad"))
                if at == 0:
                    mouse.pointer_down()
            mouse.pointer_up()
        mouse.perform()


@pytest.fixture
def firefox(here):
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    needs(program, "Firefox on PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (profile := here / "profile").mkdir()
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});', encoding="utf-8")
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            marionette = Marionette(port=port)
            marionette.start_session(timeout=60)
            yield Firefox(marionette)
        finally:
            process.terminate()


def test_each_view_of_the_pad(firefox, here):
    with serving(here, "--port=0") as address:
        firefox.marionette.navigate(address)
        firefox.expect("#verdict", "Draw")
        firefox.write("7")
        firefox.expect("#answer", "7")
        firefox.open(here / "3.png")
        firefox.expect("#answer", "3")
        firefox.marionette.refresh()
        firefox.expect("#answer", "3")
        for view, ready, button, place, words in (
            ("graph", "conv1", "#run", "#run-said", "No weight changed"),
            ("teach", "0 in", "#labels button", "#folder", "1 in"),
            ("learn", "Start", "#step", "#progress", "Paused: step 1 of"),
        ):
            firefox.find(f"[aria-controls={view}]").click()
            firefox.expect(f"#{view}", ready)
            firefox.find(button).click()
            firefox.expect(place, words)


def test_an_exported_page(firefox, cli, here):
    needs(cli("export", "--output=a.html").code == 0, "the web extra, and at first the network")
    firefox.marionette.navigate((here / "a.html").as_uri())
    firefox.expect("#model", "one character at a time")
    firefox.write("7")
    firefox.expect("#answer", "7")
    firefox.open(here / "3.png")
    firefox.expect("#answer", "3")

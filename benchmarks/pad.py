"""How long the drawing pad takes from a pen movement to the answer, in Chromium."""

import os
import shutil
import subprocess
import sys

from playwright.sync_api import sync_playwright

from benchmarks.measure import machine, spread

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
STOPWATCH = """() => {
    let moved;
    window.times = [];
    document.addEventListener("pointermove", () => { moved = performance.now(); }, true);
    new MutationObserver(() => {
        if (document.body.ariaBusy === "false") times.push(performance.now() - moved);
    }).observe(document.body, { attributes: true });
}"""


def time_strokes(address: str) -> list[float]:
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        page.goto(address)
        page.wait_for_selector("body[aria-busy=false]")
        page.evaluate(STOPWATCH)
        page.mouse.move(200, 130)
        page.mouse.down()
        for step in range(40):
            page.mouse.move(200 + 2 * step, 130 + 5 * step)
            page.wait_for_timeout(200)
        return page.evaluate("times.slice(5)")  # the first answers set things up


if __name__ == "__main__":
    command = [sys.executable, "scripts/draw.py", "--port=0", "--nobrowser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        try:
            times = time_strokes(server.stdout.readline().strip())
        finally:
            server.kill()
    print(f"{machine()}\nfrom a pen movement to the answer, ms: {spread(times, 0)}")

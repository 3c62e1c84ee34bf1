"""The drawing pad in Chromium: how soon it answers, and what watching a run costs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.measure import run_python, spread

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
STOPWATCH = """() => {
    let moved;
    window.times = [];
    document.addEventListener("pointermove", () => { moved = performance.now(); }, true);
    new MutationObserver(() => {
        if (document.body.ariaBusy === "false") times.push(performance.now() - moved);
    }).observe(document.body, { attributes: true });
}"""


def measure(scratch: Path, other: Path | None) -> None:
    command = [sys.executable, "-m", "mnist_cnn", "draw", "--port=0", "--nobrowser"]
    settings = {**os.environ, "PYTHONPATH": str(Path.cwd())}
    with (
        subprocess.Popen(
            command, cwd=scratch, env=settings, stdout=subprocess.PIPE, text=True
        ) as server,
        sync_playwright() as playwright,
    ):
        try:
            assert server.stdout
            address = server.stdout.readline().strip()
            chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
            page = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
            page.goto(address)
            print(f"from a pen movement to the answer, ms: {spread(time_strokes(page), 0)}")
            page.get_by_role("tab", name="Watch it learn").click()
            page.request.post(f"{address}run/start?model=lecture")
            page.wait_for_selector("#loss circle", timeout=90_000)
            ratios = []
            for _ in range(5):
                watched = steps_in_a_while(page, address)
                page.goto("about:blank")
                ratios.append(steps_in_a_while(page, address) / watched)
                page.goto(address)
                page.wait_for_selector("#loss circle")
            print(f"a watched step: {spread(ratios)} of the time of an unwatched one")
        finally:
            server.kill()

        run_python("scripts/export.py", "--checkpoint=shipped", f"--output={scratch / 'a.html'}")
        page.goto((scratch / "a.html").as_uri())
        page.wait_for_selector("body[aria-busy=false]")
        print(f"an exported page is ready after {page.evaluate('performance.now()'):.0f} ms")
        print(f"from a pen movement to its answer, ms: {spread(time_strokes(page), 0)}")


def time_strokes(page: Page) -> list[float]:
    page.wait_for_selector("body[aria-busy=false]")
    page.evaluate(STOPWATCH)
    page.mouse.move(150, 160)
    page.mouse.down()
    for step in range(40):
        page.mouse.move(150 + 2 * step, 160 + 4 * step)
        page.wait_for_timeout(200)
    page.mouse.up()
    return page.evaluate("times.slice(5)")  # the first answers set things up


def steps_in_a_while(page: Page, address: str) -> int:
    def step() -> int:
        return page.request.get(f"{address}state").json()["run"]["last"]["step"]

    first = step()
    page.wait_for_timeout(5000)
    return step() - first

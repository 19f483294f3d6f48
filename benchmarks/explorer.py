"""How soon the saved page answers at 2,000 × 500, and how large pages are.

The clock is the page's own, in Chromium at 1280 × 720: from a real key press, or from letting go
of the mouse, to the end of the frame that shows the answer. Each figure is a median of 15.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import comanifold_lite as cl
from comanifold_lite.explorer.page import save

from .timing import Row, seconds, surface

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))

# The viewer has asked for its frame by the time that an event reaches the window.
CLOCK = """() => ["input", "pointerup"].forEach((type) => addEventListener(type, (event) => {
    window.took = new Promise((done) => requestAnimationFrame(
        () => setTimeout(() => done(performance.now() - event.timeStamp))));
}))"""


def timed(page: Page, move: Callable[[int], object]) -> float:
    times = []
    for i in range(17):
        move(i)
        times.append(page.evaluate("window.took") / 1000)
    return statistics.median(times[2:])


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "page.html")
        save(cl.CoManifold().fit(cl.hide(surface(30, 20), 0.5)), path)  # loads the kernels
        for n, p in (300, 40), (2000, 500):
            model = cl.CoManifold(progress=False).fit(cl.hide(surface(n, p), 0.2))
            took = seconds(lambda model=model: save(model, path))
            yield Row(f"save, {n:,} × {p}", took, note=f"{path.stat().st_size / 1e6:.1f} MB")
        chromium = import_module("lab").chromium(playwright)
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(path.as_uri())
        viewer = import_module("viewer").Viewer(page)
        page.evaluate(CLOCK)
        dots, turns = viewer.dots(), np.linspace(0, 2 * np.pi, 30)
        ring = dots.mean(axis=0) + dots.std(axis=0) * np.c_[np.cos(turns), np.sin(turns)]
        for name, move in {
            "γ": lambda i: viewer["row_level"].press(("ArrowRight", "ArrowLeft")[i % 2]),
            "search": lambda i: viewer["search"].press(("1", "7", "Backspace", "Backspace")[i % 4]),
            "lasso": lambda i: viewer.lasso(ring + i),
        }.items():
            yield Row(f"explorer, 2,000 × 500, {name}", timed(page, move))

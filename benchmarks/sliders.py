"""The tour's sliders beside `interact` redrawing the same figure inline, from move to pixels.

Both run in one JupyterLab and one Chromium, with the same numerical steps, cached alike. The clock
is the page's own: from the key press on the slider's handle to the first animation frame after the
new picture is ready. Each figure is the median over the moves, after two to warm up.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from .timing import Row

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))
lab = import_module("lab")  # the driver that the browser tests use

MOVES = 11
SLIDERS = {"γ": "γ rows", "α": "α", "missing-fraction": "missing"}
OURS = "import comanifold_lite as cl\ncl.widgets.tour(data={data!r})"
RIVAL = """
from functools import lru_cache
import matplotlib.pyplot as plt
from ipywidgets import interact
from comanifold_lite.widgets import controls
from comanifold_lite.widgets.demos.tour import DATA

table, (_, *colors) = getattr(cl.datasets, {data!r})(), DATA[{data!r}]
colors = table.row_annotations.get(colors[0]), table.column_annotations.get(colors[1])

@lru_cache(1)
def fit(missing):
    X = cl.hide(table.data.to_numpy(), missing)
    sweep = cl.sweep(X)
    return X, sweep, [*map(cl.plots.leaf_order, (sweep.row_distances(), sweep.column_distances()))]

@lru_cache(1)
def embed(missing, alpha):
    sweep = fit(missing)[1]
    return [cl.diffusion_map(D(alpha), 2) for D in (sweep.row_distances, sweep.column_distances)]

@interact(
    level=controls.slider("γ rows", 0, 12, 6),
    alpha=controls.alpha_slider(),
    missing=controls.missing_slider(),
)
def draw(level, alpha, missing):
    X, sweep, orders = fit(missing)
    U = sweep.at(min(level, len(sweep.gamma_r) - 1), min(6, len(sweep.gamma_c) - 1)).U
    _, axes = plt.subplots(1, 4, figsize=(11, 3.5), layout="constrained")
    for ax, M, title in zip(axes, (X, U), ("X, with its gaps in gray", "U, smoothed")):
        cl.plots.heatmap(M, *orders, ax=ax, like=X, title=title, colorbar=False)
    maps = embed(missing, alpha)
    for ax, found, color, title in zip(axes[2:], maps, colors, ("rows", "columns")):
        cl.plots.embedding(found.coordinates, color, ax=ax, title=title).set(xticks=[], yticks=[])
    plt.show()
"""
# A move is over when our canvas has counted a frame, or when the rival's new image is decoded.
WATCH = """cell => {
    const state = () => cell.querySelector(".cl-demo")?.dataset.frames ?? cell.querySelector("img");
    const before = state();
    let start;
    addEventListener("keydown", (e) => (start = e.timeStamp), { once: true, capture: true });
    window.elapsed = new Promise((done) => {
        const observer = new MutationObserver(async () => {
            const now = state();
            if (!now || now === before) return;
            observer.disconnect();
            await now.decode?.();
            requestAnimationFrame(() => done((performance.now() - start) / 1000));
        });
        observer.observe(cell, { subtree: true, childList: true, attributes: true });
    });
}"""


def move(page: Page, cell: int, label: str, key: str) -> float:
    """Seconds from one step of a slider to its picture."""
    output = page.locator(".jp-Cell-outputArea").nth(cell)
    slider = output.locator(".widget-slider", has=page.get_by_text(label, exact=True))
    slider.locator(".noUi-handle").focus()
    page.wait_for_timeout(300)  # let the last move's messages drain
    output.evaluate(WATCH)
    page.keyboard.press(key)
    return page.evaluate("window.elapsed")


def run() -> Iterator[Row]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
        if (path := lab.chromium(playwright)) is None:
            raise RuntimeError("No Chromium found. Run: python -m playwright install chromium")
        with lab.serve(Path(name)) as address:
            jupyter = lab.Lab(playwright.chromium.launch(executable_path=path), Path(name), address)
            for data in "lung100", "helix":
                cells = [source.format(data=data) for source in (OURS, RIVAL)]
                hidden = (
                    "document.querySelectorAll('.jp-Cell-inputWrapper').forEach(e => e.remove())"
                )
                with jupyter.open(cells) as page:
                    lab.run(page)
                    page.evaluate(hidden)  # so that both pictures are on the screen
                    lab.settled(page.locator(".cl-demo"))
                    page.locator(".widget-output img").wait_for()
                    for slider, label in SLIDERS.items():
                        keys = [("ArrowLeft", "ArrowRight")[i % 2] for i in range(2 + MOVES)]
                        times = [[move(page, cell, label, key) for cell in (0, 1)] for key in keys]
                        ours, rival = map(statistics.median, zip(*times[2:], strict=True))
                        target = 2 if label == "missing" else 5
                        yield Row(f"{slider} slider, {data}", ours, "interact", rival, target)

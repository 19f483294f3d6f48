"""The demos' sliders beside `interact` redrawing the same figure inline, from move to pixels.

Both run in one JupyterLab and one Chromium, with the same numerical steps, cached alike. The rival
has its quickest settings: fixed margins, no second pass to crop the figure, and one redraw for a
drag, at its end. The clock is the page's own, and stops at the first animation frame after the
last picture is ready, and no move counts as less than one such frame, a sixtieth of a second.
Each figure is the median over the moves.

- A step is one press of an arrow key, to a value not shown before. The slider has the focus, and
  the kernel is at rest. The demo has by then drawn the neighboring frames.
- A drag starts 0.3 s after the pointer reaches the slider, with no frame in store, and crosses a
  third of it in 0.2 s. It is timed from the pointer's last move, just before release.
- In its first seconds each demo sweeps at every share missing, and keeps the sweeps. The rival is
  given the same head start.
"""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from .timing import Row

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))
lab = import_module("lab")  # the driver that the browser tests use

KEYS = {"γ rows": "ArrowRight", "α": "ArrowLeft", "missing": "ArrowLeft"}
SETUP = """
%matplotlib inline
%config InlineBackend.print_figure_kwargs = {"bbox_inches": None}
from functools import cache, lru_cache
import matplotlib.pyplot as plt
import numpy as np
from ipywidgets import FloatSlider, IntSlider, interact
from scipy.ndimage import zoom
import comanifold_lite as cl
from comanifold_lite.model.neighbors import euclidean
from comanifold_lite.widgets.demos.coupled import Photograph, miss
from comanifold_lite.widgets.demos.tour import DATA

quick = dict(continuous_update=False)
"""
TOUR = "cl.widgets.tour(data={case!r})"
RIVAL_TOUR = """
table, (_, *colors) = getattr(cl.datasets, {case!r})(), DATA[{case!r}]
colors = table.row_annotations.get(colors[0]), table.column_annotations.get(colors[1])

@cache
def fit(missing):
    X = cl.hide(table.data.to_numpy(), missing)
    sweep = cl.sweep(X)
    filled = sweep.filled()
    return X, sweep, [cl.plots.leaf_order(euclidean(M)) for M in (filled, filled.T)]

for percent in range(0, 95, 5):
    fit(percent / 100)

@lru_cache(1)
def embed(sweep, alpha):
    filled = sweep.filled(alpha)
    return [cl.diffusion_map(euclidean(M), 2) for M in (filled, filled.T)]

@interact(
    level=IntSlider(6, min=0, max=15, description="γ rows", **quick),
    alpha=FloatSlider(-0.5, min=-1, max=1, step=0.1, description="α", **quick),
    missing=FloatSlider(0.5, min=0, max=0.9, step=0.05, description="missing", **quick),
)
def draw(level, alpha, missing):
    X, sweep, orders = fit(round(missing, 2))
    _, axes = plt.subplots(1, 5, figsize=(11, 3.2), width_ratios=[2, 2, 1, 2, 2])
    scale, weights = sweep.at(level, 6), sweep.weights(alpha)
    titles = "X, with its gaps in gray", "U: smoothed, less means"
    for ax, M, title in zip(axes, (X, scale.U - scale.offset), titles):
        cl.plots.heatmap(M, *orders, ax=ax, title=title, colorbar=False)
    coarseness = np.unique([l + k for l, k in weights], return_inverse=True)[1]
    axes[2].stairs(np.bincount(coarseness, [*weights.values()]), orientation="horizontal")
    axes[2].set(xticks=[0, 1], yticks=[], title="weights")
    for ax, found, color, title in zip(axes[3:], embed(sweep, alpha), colors, ("rows", "columns")):
        cl.plots.embedding(found.coordinates, color, ax=ax, title=title).set(xticks=[], yticks=[])
    plt.show()
"""
PHOTOGRAPH = """
class Larger(Photograph):
    truth = zoom(Photograph.truth, {case} ** 0.5, order=1)

Larger()
"""
RIVAL_PHOTOGRAPH = """
@cache
def fit(missing):
    X = cl.hide(Larger.truth, missing)
    start = cl.low_rank_fill(X)
    return X, start, cl.sweep(X, 3, start=start)

for percent in range(10, 95, 5):
    fit(percent / 100)[2].at(0, 0)

@interact(
    level=IntSlider(0, min=0, max=10, description="γ", **quick),
    missing=FloatSlider(0.8, min=0.1, max=0.9, step=0.05, description="missing", **quick),
)
def draw(level, missing):
    X, start, sweep = fit(round(missing, 2))
    _, axes = plt.subplots(1, 3, figsize=(11, 4.5))
    for ax, M in zip(axes, (X, start, sweep.at(level, level).filled)):
        title = "what the method sees" if M is X else f"error {{miss(M, Larger.truth, X):.3f}}"
        cl.plots.heatmap(M, ax=ax, title=title, colorbar=False, **Larger.style)
    plt.show()
"""
# A picture is there when our canvas has counted a frame, or when the rival's new image is decoded.
WATCH = """cell => {
    const state = () => cell.querySelector(".cl-demo")?.dataset.frames ?? cell.querySelector("img");
    let before = state();
    for (const type of ["keydown", "pointermove"])
        addEventListener(type, (e) => (cell.moved = e.timeStamp), { capture: true });
    new MutationObserver(async () => {
        const now = state();
        if (!now || now === before) return;
        await (before = now).decode?.();
        requestAnimationFrame(() => (cell.shown = performance.now()));
    }).observe(cell, { subtree: true, childList: true, attributes: true });
}"""
# A move is over when a picture has come, and the kernel has then been at rest for 0.15 s.
ELAPSED = f"""async cell => {{
    const kernel = {lab.NOTEBOOK}.sessionContext.session.kernel;
    const working = () => kernel.status !== "idle" || cell.querySelector("[aria-busy=true]");
    for (let calm = 0; calm < 3; calm = cell.shown && !working() ? calm + 1 : 0)
        await new Promise((done) => setTimeout(done, 50));
    return Math.max(cell.shown - cell.moved, 1000 / 60) / 1000;
}}"""


def parts(cell: Locator, label: str) -> tuple[Locator, Locator]:
    """The handle and the track of a slider, ours or the rival's."""
    ours = cell.get_by_role("slider", name=label, exact=True)
    theirs = cell.locator(".widget-slider", has=cell.page.get_by_text(label, exact=True))
    return ours.or_(theirs.locator(".noUi-handle")), ours.or_(theirs.locator(".noUi-base"))


def step(page: Page, cell: Locator, label: str) -> float:
    parts(cell, label)[0].focus()
    cell.evaluate(ELAPSED)
    cell.evaluate("cell => cell.shown = 0")
    page.keyboard.press(KEYS[label])
    return cell.evaluate(ELAPSED)


def drag(page: Page, cell: Locator, label: str) -> float:
    """From wherever the last drag ended. A move of another slider drops the frames in store."""
    handle, track = parts(cell, label)
    for other in parts(cell, "γ columns")[0].all():
        for key in "ArrowRight", "ArrowLeft":
            other.press(key)
            cell.evaluate(ELAPSED)
    now, low, high = handle.evaluate(
        "h => [['value', 'Now'], ['min', 'Min'], ['max', 'Max']]"
        ".map(([own, aria]) => Number(h[own] ?? h['ariaValue' + aria]))"
    )
    box, start = track.bounding_box(), (now - low) / (high - low)
    assert box is not None
    y, way = box["y"] + box["height"] / 2, 1 / 3 if start < 0.4 else -1 / 3
    page.mouse.move(box["x"] + start * box["width"], y)
    page.wait_for_timeout(300)
    cell.evaluate("cell => cell.shown = 0")
    page.mouse.down()
    page.mouse.move(box["x"] + (start + way) * box["width"], y, steps=12)  # one to a screen frame
    page.mouse.up()
    return cell.evaluate(ELAPSED)


def run() -> Iterator[Row]:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
        if (path := lab.chromium(playwright)) is None:
            raise RuntimeError("No Chromium found. Run: python -m playwright install chromium")
        with lab.serve(Path(name)) as address:
            jupyter = lab.Lab(playwright.chromium.launch(executable_path=path), Path(name), address)
            with jupyter.open([SETUP, "", ""]) as page:
                lab.run(page, [0])
                page.add_style_tag(content=".jp-Cell-inputWrapper { display: none !important; }")
                for data in "lung100", "helix":
                    cells = show(page, data, TOUR, RIVAL_TOUR)
                    for move, count in (step, 2), (drag, 3):
                        for label in KEYS:
                            yield compare(page, cells, move, label, count, data)
                for times in 1, 10:
                    cells = show(page, times, PHOTOGRAPH, RIVAL_PHOTOGRAPH)
                    for label, count in ("missing", 2), ("γ", 1):  # a second γ would be in store
                        yield compare(page, cells, drag, label, count, f"photograph at {times}×")


def show(page: Page, case: object, *sources: str) -> list[Locator]:
    """Run our demo and its rival in place of the last two, and watch their outputs."""
    for place, source in enumerate(sources, 1):
        model = f"{lab.NOTEBOOK}.content.widgets[{place}].model.sharedModel"
        page.evaluate(f"source => {model}.setSource(source)", source.format(case=case))
    lab.run(page, [1, 2])
    lab.settled(page.locator(".cl-demo"))
    page.locator(".widget-output img").wait_for()
    outputs = ".cl-demo", ".widget-interact"
    cells = [page.locator(".jp-OutputArea-output", has=page.locator(o)).first for o in outputs]
    for cell in cells:
        cell.evaluate(WATCH)
        cell.evaluate("cell => cell.shown = 1")
        cell.evaluate(ELAPSED)
    return cells


def compare(
    page: Page, cells: list[Locator], move: Callable, label: str, count: int, case: str
) -> Row:
    times = [[move(page, cell, label) for cell in cells] for _ in range(count)]
    ours, rival = map(statistics.median, zip(*times, strict=True))
    return Row(f"{label} slider, one {move.__name__}, {case}", ours, "interact", rival)

"""The tour's sliders beside `interact` redrawing the same figure inline, from move to pixels.

Both run in one JupyterLab and one Chromium, with the same numerical steps, cached alike. The rival
has its quickest settings: fixed margins, no second pass to crop the figure, and one redraw for a
drag, at its end. The clock is the page's own, and stops at the first animation frame after the
last picture is ready, and no move counts as less than one such frame, a sixtieth of a second.
Each figure is the median over the moves, after one to warm up.

- A step is one press of an arrow key, to a value not shown before. The slider has the focus, and
  the kernel has been at rest for a second. The tour has by then drawn the neighboring frames.
- A drag starts 0.3 s after the pointer reaches the slider, and crosses a third of it in 0.2 s, so
  it outruns most of those frames. It is timed from the pointer's last move, just before release.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from .timing import Row

sys.path.append(str(Path(__file__).parents[1] / "tests" / "browser"))
lab = import_module("lab")  # the driver that the browser tests use

MOVES = 5
SLIDERS = {"γ rows": "ArrowRight", "α": "ArrowLeft", "missing": "ArrowLeft"}
OURS = "import comanifold_lite as cl\ncl.widgets.tour(data={data!r})"
RIVAL = """
%matplotlib inline
%config InlineBackend.print_figure_kwargs = {{"bbox_inches": None}}
from functools import lru_cache
import matplotlib.pyplot as plt
from ipywidgets import FloatSlider, IntSlider, interact
from comanifold_lite.widgets.demos.tour import DATA

table, (_, *colors) = getattr(cl.datasets, {data!r})(), DATA[{data!r}]
colors = table.row_annotations.get(colors[0]), table.column_annotations.get(colors[1])
quick = dict(continuous_update=False)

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
    level=IntSlider(4, min=0, max=15, description="γ rows", **quick),
    alpha=FloatSlider(-0.5, min=-2, max=2, step=0.1, description="α", **quick),
    missing=FloatSlider(0.5, min=0, max=0.9, step=0.05, description="missing", **quick),
)
def draw(level, alpha, missing):
    X, sweep, orders = fit(missing)
    _, axes = plt.subplots(1, 4, figsize=(11, 3.5))
    titles = "X, with its gaps in gray", "U, smoothed"
    for ax, M, title in zip(axes, (X, sweep.at(level, 4).U), titles):
        cl.plots.heatmap(M, *orders, ax=ax, like=X, title=title, colorbar=False)
    maps = embed(missing, alpha)
    for ax, found, color, title in zip(axes[2:], maps, colors, ("rows", "columns")):
        cl.plots.embedding(found.coordinates, color, ax=ax, title=title).set(xticks=[], yticks=[])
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
# A move is over when a picture has come, and the kernel has then been at rest for 0.3 s.
ELAPSED = f"""async cell => {{
    const kernel = {lab.NOTEBOOK}.sessionContext.session.kernel;
    const working = () => kernel.status !== "idle" || cell.querySelector("[aria-busy=true]");
    for (let calm = 0; calm < 6; calm = cell.shown && !working() ? calm + 1 : 0)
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
    page.wait_for_timeout(1000)
    cell.evaluate("cell => cell.shown = 0")
    page.keyboard.press(SLIDERS[label])
    return cell.evaluate(ELAPSED)


def drag(page: Page, cell: Locator, label: str) -> float:
    """From wherever the last drag ended. Passing over another slider drops the frames in store."""
    handle, track = parts(cell, label)
    parts(cell, "α" if label == "γ rows" else "γ rows")[0].hover()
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
            for data in "lung100", "helix":
                with jupyter.open([source.format(data=data) for source in (OURS, RIVAL)]) as page:
                    yield from compare(page, data)


def compare(page: Page, data: str) -> Iterator[Row]:
    for move in step, drag:
        for label in SLIDERS:
            lab.run(page)  # each slider starts from the tour's opening setting
            page.add_style_tag(content=".jp-Cell-inputWrapper { display: none !important; }")
            lab.settled(page.locator(".cl-demo"))
            page.locator(".widget-output img").wait_for()
            cells = [page.locator(".jp-OutputArea-output", has=page.locator(part)).first
                     for part in (".cl-demo", ".widget-interact")]  # fmt: skip
            for cell in cells:
                cell.evaluate(WATCH)
                cell.evaluate("cell => cell.shown = 1")
            times = [[move(page, cell, label) for cell in cells] for _ in range(1 + MOVES)]
            ours, rival = map(statistics.median, zip(*times[1:], strict=True))
            yield Row(f"{label} slider, one {move.__name__}, {data}", ours, "interact", rival)

"""The tour and every lesson in JupyterLab, under a real mouse and keyboard.

With SCREENSHOTS set to a folder, each test leaves its pictures there.
"""

import os
from pathlib import Path

import nbformat
import pytest
from lab import NOTEBOOK, PATIENCE, drag_slider, pixels, run, settled, until
from playwright.sync_api import expect

import comanifold_lite as cl
from comanifold_lite.course.copies import masters, write_copies


def photograph(element, name):
    if folder := os.environ.get("SCREENSHOTS"):
        element.screenshot(path=Path(folder, f"{name}.png"))


def demo_cell(*calls):
    return [f"import comanifold_lite as cl\ncl.widgets.{call}" for call in calls]


def text(demo, part):
    return demo.locator(f".cl-{part}").text_content()


def point(demo, panel, x, y):
    box = demo.locator(f"canvas[data-panel={panel}]").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def test_each_slider_of_the_tour_changes_its_pictures(lab):
    write_copies(lab.work)
    with lab.open(lab.work / "00_tour.ipynb") as page:
        run(page)
        until(lambda: page.locator(".cl-demo").count() == 2)
        portrait, demo = map(settled, page.locator(".cl-demo").all())
        photograph(demo, "tour")
        for label, share, panels in [
            ("γ rows", 0.7, ["smooth"]),
            ("γ columns", 0.1, ["smooth"]),
            ("α", 0.95, ["shares", "rows", "columns"]),
            ("missing", 0.99, ["matrix", "smooth", "rows", "columns"]),
        ]:
            before = {panel: pixels(demo, panel) for panel in panels}
            drag_slider(demo, label, share)
            until(lambda old=before: all(pixels(demo, panel) != old[panel] for panel in old))
        until(lambda: "90% missing" in text(demo, "caption"))
        assert not text(settled(demo), "error")
        for label, share in ("γ", 0.5), ("missing", 0.3), ("neighbors", 0.5):
            before = pixels(portrait, "swept")
            drag_slider(portrait, label, share)
            until(lambda old=before: pixels(portrait, "swept") != old)
        photograph(settled(portrait), "photograph")


def test_a_click_or_a_key_on_the_chart_of_the_border_tries_that_place(lab):
    with lab.open(demo_cell("border()")) as page:
        run(page)
        demo = settled(page.locator(".cl-demo"))
        blocks = demo.get_by_role("textbox", name="blocks a side")
        page.mouse.click(*point(demo, "trials", 0.85, 0.2))
        until(lambda: int(blocks.input_value()) > 30)
        before = pixels(settled(demo), "trials")
        for key in [*["ArrowLeft"] * 16, "Enter"]:
            page.keyboard.press(key)
        until(lambda: int(blocks.input_value()) < 20 and pixels(demo, "trials") != before)
        photograph(settled(demo), "border")


@pytest.mark.parametrize("path", masters()[1:], ids=lambda path: path.stem)
def test_with_every_exercise_blank_all_demos_work(lab, path):
    write_copies(lab.work)
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    with lab.open(lab.work / path.name) as page:
        for cell, said in zip(cells, run(page), strict=True):
            needs_an_answer = "raises-exception" in cell.metadata.get("tags", [])
            assert said.endswith(("Error", "CheckFailed")) == needs_an_answer, cell.source
        demos = page.locator(".cl-demo")
        until(lambda: demos.count() == sum("cl.widgets." in cell.source for cell in cells))
        for i, demo in enumerate(demos.all()):
            assert not text(settled(demo), "error")
            photograph(page, f"{path.stem}-{i}")


def test_a_master_reopens_with_pictures_and_no_widget_error(lab):
    write_copies(lab.work / "masters", solutions=True)
    with lab.open(lab.work / "masters" / masters()[1].name) as page:
        until(lambda: page.locator(".jp-RenderedImage img").count() >= 3)
        assert "model not found" not in page.content()


def test_rerunning_a_cell_leaves_no_thread_figure_or_widget_behind(lab):
    census = """
import gc, threading
from ipywidgets.widgets.widget import _instances
from matplotlib.figure import Figure
gc.collect()
print(threading.active_count(), len(_instances), sum(type(x) is Figure for x in gc.get_objects()))
"""
    with lab.open(["import comanifold_lite as cl\ncl.widgets.tour()", census]) as page:
        counts = []
        for _ in range(3):
            run(page, [0])
            demo = settled(page.locator(".cl-demo"))
            until(lambda demo=demo: demo.get_attribute("aria-busy") == "false")
            counts += run(page, [1])
        assert counts[0] == counts[1] == counts[2]


def test_a_saved_lesson_reopens_as_a_still_that_says_how_to_revive_it(lab):
    with lab.open(demo_cell("mirage()")) as page:
        run(page)
        settled(page.locator(".cl-demo"))
        assert page.locator(".cl-still").count() == 1 and page.locator(".cl-still").is_hidden()
        saved = page.evaluate(f"{NOTEBOOK}.context.save().then(() => {NOTEBOOK}.context.path)")
    with lab.open(lab.work / saved) as page:  # on a new kernel, which knows no widget
        expect(page.get_by_text("model not found")).to_be_attached(timeout=1000 * PATIENCE)
        shown = page.locator(".jp-Notebook").inner_text()
        assert "model not found" not in shown and "run the cells down to this one" in shown
        assert page.locator(".cl-still img").bounding_box()["width"] > 800
        photograph(page, "reopened")
        run(page)
        assert settled(page.locator(".cl-demo")).is_visible()
        assert page.locator(".cl-still").is_hidden()


def test_a_restart_or_shutdown_of_the_kernel_brings_a_notice(lab):
    with lab.open(demo_cell("mirage()")) as page:
        demo, kernel = page.locator(".cl-demo"), f"{NOTEBOOK}.sessionContext"
        run(page)
        assert not text(settled(demo), "notice")
        page.evaluate(f"{kernel}.restartKernel()")
        until(lambda: "has restarted" in text(demo, "notice"))
        assert demo.get_by_role("slider").is_disabled()
        photograph(page, "restarted")
        run(page)
        assert not text(settled(demo), "notice")
        page.evaluate(f"{kernel}.shutdown()")
        drag_slider(demo, "σ / median", 0.2)
        until(lambda: "run the cells down to this one" in text(demo, "notice").lower())


def test_the_keyboard_alone_works_every_kind_of_control(lab):
    with lab.open(demo_cell("scales()", "pair()", "descent()", "tangent()", "helix()")) as page:
        run(page)
        until(lambda: page.locator(".cl-demo").count() == 5)
        scales, pair, descent, tangent, helix = map(settled, page.locator(".cl-demo").all())

        def press(demo, name, *keys, then=""):
            """Tab on to the control of this name, press keys, and wait for the caption."""
            demo.locator("input, select").first.focus()
            for _ in range(12):
                if page.evaluate("(e = document.activeElement).ariaLabel ?? e.innerText") == name:
                    break
                page.keyboard.press("Tab")
            else:
                pytest.fail(f"Tab never reaches {name}.")
            for key in keys:
                page.keyboard.press(key)
            until(lambda: then in text(demo, "caption"))
            assert demo.locator(":focus").count() == 1

        press(scales, "l (rows)", "ArrowRight", "ArrowUp", then="l = 2, k = 0")
        press(scales, "k (columns)", "End", then="1 column group.")
        names = cl.datasets.lung100().data.columns
        press(pair, "one sample", "ArrowDown", "ArrowDown", then=f"{names[2]} and {names[40]}")
        press(pair, "the other", "ArrowUp", then=f"{names[2]} and {names[39]}")

        press(descent, "play MM step", "Enter")
        step = descent.get_by_role("slider", name="MM step")
        until(lambda: int(step.input_value()) > 1)
        descent.get_by_role("button", name="pause MM step").press("Space")
        assert descent.get_by_role("button", name="play MM step").is_visible()

        press(tangent, "touch at v, as a number", *"0.2", "Enter", then="At v = 0.20")
        press(tangent, "take an MM step", "Enter", then="At v = 0.00, F = 4.50.")

        readout = helix.get_by_role("textbox", name="missing, as a number")
        for typed, shown in ("30%", "30%"), ("70", "70%"), ("0.5", "50%"):
            before = pixels(helix, "matrix")
            press(helix, "missing, as a number", *typed, "Enter")
            until(lambda old=before: pixels(helix, "matrix") != old)
            expect(readout).to_have_value(shown)
        press(helix, "missing, as a number", *"half", "Enter")
        until(lambda: text(helix, "error") == "Type a number for missing, such as 50%.")
        expect(readout).to_have_value("50%")
        before = pixels(helix, "space")
        press(helix, "space", "ArrowLeft", "ArrowLeft")
        until(lambda: pixels(helix, "space") != before)


def test_a_frame_fetched_ahead_shows_without_the_kernel_and_is_the_right_one(lab):
    cells = [
        "import comanifold_lite as cl\nd = cl.widgets.tour()\nd",
        "import threading\ngate, answer = threading.Event(), d.receive\n"
        "d.receive = lambda r: threading.Thread(target=lambda: gate.wait() and answer(r)).start()",
        "gate.set()",
    ]
    with lab.open(cells) as page:
        run(page, [0])
        demo = settled(page.locator(".cl-demo"))
        alpha = demo.get_by_role("slider", name="α", exact=True)
        alpha.focus()
        until(lambda: demo.get_attribute("aria-busy") == "false")
        run(page, [1])
        before = pixels(demo, "columns")
        alpha.press("End")
        early = until(lambda: (now := pixels(demo, "columns")) != before and now)
        until(lambda: "has not answered" in text(demo, "notice"))
        run(page, [2])
        until(lambda: not text(demo, "notice"))
        page.mouse.move(*point(demo, "matrix", 0.5, 0.5))
        assert until(lambda: text(demo, "tip")).startswith("row: ")
        before = pixels(demo, "smooth")
        demo.get_by_role("slider", name="γ rows").press("End")  # now the kernel's own frame shows
        until(lambda: pixels(demo, "smooth") != before)
        assert pixels(demo, "columns") == early

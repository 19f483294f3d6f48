"""The tour, every lesson and the explorer in JupyterLab, under a real mouse.

With SCREENSHOTS set to a folder, each test leaves its pictures there.
"""

import os
from pathlib import Path

import nbformat
import pytest
from course_support import is_demo
from lab import drag_slider, pixels, run, settled, until

import comanifold_lite as cl
from comanifold_lite.course.copies import masters, write_copies


def photograph(element, name):
    if folder := os.environ.get("SCREENSHOTS"):
        element.screenshot(path=Path(folder, f"{name}.png"))


def text(demo, part):
    return demo.locator(f".cl-{part}").text_content()


def point(demo, panel, x, y):
    box = demo.locator(f"canvas[data-panel={panel}]").bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def test_each_slider_of_the_tour_changes_its_pictures(lab):
    write_copies(lab.work)
    with lab.open(lab.work / "00_tour.ipynb") as page:
        run(page)
        demo = settled(page.locator(".cl-demo"))
        photograph(page.locator(".jp-OutputArea-output", has=demo), "tour")
        for label, share, panels in [
            ("γ rows", 0.7, ["smooth"]),
            ("γ columns", 0.1, ["smooth"]),
            ("α", 0.95, ["rows", "columns"]),
            ("missing", 0.9, ["matrix", "smooth", "rows", "columns"]),
        ]:
            before = {panel: pixels(demo, panel) for panel in panels}
            drag_slider(page, label, share)
            until(lambda old=before: all(pixels(demo, panel) != old[panel] for panel in old))
        until(lambda: "80% missing" in text(demo, "caption"))
        assert not text(settled(demo), "error")


@pytest.mark.parametrize("path", masters()[1:], ids=lambda path: path.stem)
def test_with_every_exercise_blank_all_demos_work(lab, path):
    write_copies(lab.work)
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    with lab.open(lab.work / path.name) as page:
        for cell, said in zip(cells, run(page), strict=True):
            needs_an_answer = "raises-exception" in cell.metadata.get("tags", [])
            assert said.endswith(("Error", "CheckFailed")) == needs_an_answer, cell.source
        demos = page.locator(".cl-demo")
        until(lambda: demos.count() == sum(map(is_demo, cells)))
        for i, demo in enumerate(demos.all()):
            assert not text(settled(demo), "error")
            photograph(page, f"{path.stem}-{i}")


def test_a_master_reopens_with_pictures_and_no_widget_error(lab):
    write_copies(lab.work / "masters", solutions=True)
    with lab.open(lab.work / "masters" / masters()[1].name) as page:
        until(lambda: page.locator(".jp-RenderedImage img").count() == 4)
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
            settled(page.locator(".cl-demo"))
            counts += run(page, [1])
        assert counts[0] == counts[1] == counts[2]


def test_upload_hover_and_lasso(lab, tmp_path):
    senate = cl.datasets.senate()
    table = senate.row_annotations[["party"]].join(senate.data).add_prefix("<b>", axis=0)
    table.to_csv(tmp_path / "votes.csv", sep=";")
    (tmp_path / "typo.csv").write_text("id,a,b,c\nx,1,2,3\ny,4,1O.5,6\nz,7,8,8\n")
    cells = ["import comanifold_lite as cl\ne = cl.explore()\ne", "print(len(e.selected_rows))"]
    with lab.open(cells) as page:
        run(page, [0])
        demo, upload = page.locator(".cl-demo"), page.locator(".jp-OutputArea input[type=file]")
        upload.set_input_files(tmp_path / "typo.csv")
        until(lambda: "1O.5" in text(demo, "error"))
        until(upload.is_enabled)
        upload.set_input_files(tmp_path / "votes.csv")
        until(lambda: "101 rows × 645 columns" in text(demo, "caption"))
        settled(demo)

        page.mouse.move(*point(demo, "matrix", 0.5, 0.5))
        tip = until(lambda: text(demo, "tip"))
        assert tip.startswith("row: <b>") and "column: " in tip and "value: " in tip

        before, corners = pixels(demo, "matrix"), [(0.35, 0.02), (0.35, 0.98), (0.02, 0.98)]
        page.mouse.move(*point(demo, "rows", 0.02, 0.02))
        page.mouse.down()
        for corner in corners:
            page.mouse.move(*point(demo, "rows", *corner), steps=4)
        page.mouse.up()
        until(lambda: pixels(demo, "matrix") != before)
        photograph(page, "explorer")
        (count,) = map(int, run(page, [1]))
        assert 35 < count < 65 and f"Selected {count} rows" in text(demo, "caption")


@pytest.mark.downloaded
@pytest.mark.parametrize(
    ("name", "size"),
    [("lung500", "500 rows × 56 columns"), ("cuisines", "1,373 rows × 40 columns")],
)
def test_a_downloaded_file_goes_straight_to_the_explorer(lab, name, size):
    file = {"lung500": "lung500.csv", "cuisines": "food-world-cup-data.csv"}[name]
    path = Path(os.environ["COMANIFOLD_DATA"], file).resolve()
    with lab.open([f"import comanifold_lite as cl\ncl.explore({str(path)!r})"]) as page:
        run(page)
        demo = settled(page.locator(".cl-demo"))
        photograph(page, name)
        assert size in text(demo, "caption"), text(demo, "error")

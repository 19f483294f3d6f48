"""What the explorer paints, tells and selects, in a saved page offline and in JupyterLab."""

from contextlib import contextmanager

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from lab import run, until
from matplotlib.colors import to_rgba_array
from matplotlib.path import Path
from viewer import Viewer

import comanifold_lite as cl
from comanifold_lite.datasets.resources import DATA
from comanifold_lite.explorer.page import save

WINDOW = {"viewport": {"width": 1280, "height": 720}}
SENATE, GRAY = cl.datasets.senate(), (176, 176, 176)
VOTES, PALETTE = SENATE.data, to_rgba_array(cl.plots.PALETTE)[:, :3] * 255
START = f"import comanifold_lite as cl\ne = cl.explore({str(DATA / 'senate.csv')!r})"
WATCH = """root => {
    const bar = root.querySelector("progress");
    const look = () => (window.wasBusy ||= bar.checkVisibility());
    new MutationObserver(look).observe(bar.parentNode, { attributes: true });
}"""


@contextmanager
def offline(browser, path, **options):
    page, trouble = browser.new_page(offline=True, **WINDOW | options), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request))
    page.goto(path.as_uri())
    yield Viewer(page)
    page.close()
    assert not trouble


@pytest.fixture(scope="module")
def model():
    return cl.CoManifold().fit(VOTES)


@pytest.fixture(scope="module")
def senate_page(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("page") / "senate.html"
    return save(model, path, annotations=SENATE.row_annotations)


@pytest.fixture(scope="module", params=["page", "notebook"])
def either(request, browser, senate_page):
    if request.param == "page":
        with offline(browser, senate_page) as viewer:
            yield viewer
    else:
        with request.getfixturevalue("lab").open([START], **WINDOW) as page:
            run(page)
            yield Viewer(page)


@pytest.fixture
def viewer(either):
    yield either
    for canvas in either.root.locator("canvas").all():
        canvas.press("0")
    canvas.press("Escape")


def expected_colors(values, like):
    style = cl.plots.color_scale(like)
    cmap = mpl.colormaps[style["cmap"]].with_extremes(bad=cl.plots.GAP_COLOR)
    shares = (np.asarray(values) - style["vmin"]) / (style["vmax"] - style["vmin"])
    return 255 * np.asarray(cmap(shares))[..., :3]


def assert_drawn_as(dots, points):
    """The same up to a shift and one positive scale, with y upward: nothing is mirrored."""
    a, b = (each - each.mean(axis=0) for each in (dots * (1, -1), np.asarray(points)))
    np.testing.assert_allclose(a, b * a.std() / b.std(), atol=0.1)


def assert_dots_have(viewer, colors):
    screen, dots = viewer.screen(), viewer.dots()
    last = [i for i, dot in enumerate(dots) if (np.hypot(*(dots[i + 1 :] - dot).T) > 7).all()]
    x, y = dots[last].astype(int).T
    assert len(last) > 4
    np.testing.assert_allclose(screen[y, x], colors[last], atol=1)


def rows_down_the_heatmap(viewer):
    left, top, _, height = viewer.cells()
    middles = top + (np.arange(len(VOTES)) + 0.5) * height / len(VOTES)
    return [viewer.hover(left + 5, int(y))["row"] for y in middles]


def test_the_tooltip_tells_of_the_very_cell_that_is_painted(viewer, model):
    rng = np.random.default_rng(0)
    for _ in "whole", "zoomed":
        left, top, width, height = viewer.cells()
        cells = viewer.screen()[top : top + height, left : left + width]
        gray = (cells == GRAY).all(axis=2)
        for y, x in [*rng.choice(np.argwhere(gray), 30), *rng.choice(np.argwhere(~gray), 15)]:
            tip = viewer.hover(left + x, top + y)
            value = VOTES.at[tip["row"], tip["column"]]
            assert tip["value"] == ("missing" if gray[y, x] else f"{value:g}")
            shown = model.standardized_.at[tip["row"], tip["column"]]
            np.testing.assert_allclose(
                cells[y, x], expected_colors(shown, model.standardized_), atol=5
            )
        viewer.root.locator("canvas").first.press("+")


def test_order_and_orientation_are_the_models(viewer, model):
    assert rows_down_the_heatmap(viewer) == list(VOTES.index[model.row_order_])
    assert_drawn_as(viewer.dots(1), model.column_layout_)
    viewer["plane"].select_option("diffusion 1, 3")
    assert_drawn_as(viewer.dots(), model.row_embedding_.iloc[:, [0, 2]])
    viewer["plane"].select_option("layout")
    assert_drawn_as(viewer.dots(), model.row_layout_)


def test_the_sliders_show_the_models_scales_and_maps(viewer, model):
    viewer["row_level"].press("Home")
    viewer["column_level"].press("End")
    l, k = viewer.read("['row', 'column'].map((axis) => viewer.model.get(`${axis}_level`))")
    U = pd.DataFrame(model.sweep_.at(l, k).U, *VOTES.axes)
    screen, (left, top, width, height) = viewer.screen(), viewer.cells(smoothed=True)
    for x, y in np.random.default_rng(0).integers((width, height), size=(15, 2)) + (left, top):
        tip = viewer.hover(x, y)
        color = expected_colors(U.at[tip["row"], tip["column"]], model.standardized_)
        np.testing.assert_allclose(screen[y, x], color, atol=5)
    viewer["alpha"].press("End")
    alpha = viewer.read("viewer.model.get('alpha')")
    until(lambda: viewer.read("viewer.maps.alpha") == alpha > 0)
    assert_drawn_as(viewer.dots(), model.reembed(alpha=alpha).row_layout_)
    for _ in range(20):
        if viewer.read("viewer.model.get('alpha')") > -0.5:
            viewer["alpha"].press("ArrowLeft")
    until(lambda: viewer.read("viewer.maps.alpha") == -0.5)


def test_choosing_a_number_of_clusters_shows_them(viewer, model):
    parties = SENATE.row_annotations["party"].map(
        {"Democrat": 0, "Republican": 1, "Independent": 2}
    )
    assert_dots_have(viewer, PALETTE[parties])
    viewer["row_clusters"].select_option("4")
    assert_dots_have(viewer, PALETTE[model.row_clusters(4)])
    left, top, _, height = viewer.cells()
    middles = (top + (np.arange(101) + 0.5) * height / 101).astype(int)
    clusters, strip = model.row_clusters(4).to_numpy()[model.row_order_], viewer.screen()[middles]
    assert (abs(strip[:, left - 3] - PALETTE[clusters]).max(axis=1) < 1).mean() > 0.9  # or numbers
    assert (strip[:, left - 16] == 255).all()
    viewer["row_color"].select_option("party")  # now colors mean parties, and nothing else
    strip = viewer.screen()[middles]
    np.testing.assert_allclose(strip[:, left - 16], PALETTE[parties][model.row_order_])
    assert np.median(np.ptp(strip[:, left - 3], axis=1)) == 0
    assert "cluster" not in viewer.root.locator(".cx-rows .cx-legend").text_content()


@pytest.mark.parametrize("name", ["row_level", "column_level", "alpha"])
def test_arrow_keys_move_a_clicked_slider(viewer, name):
    first = viewer[name].input_value()
    viewer[name].click()
    for key, step in ("Right", 1), ("Left", -1), ("Up", 1), ("Down", -1):
        before = int(viewer[name].input_value())
        viewer.page.keyboard.press(f"Arrow{key}")
        viewer.settle()
        assert int(viewer[name].input_value()) == before + step
    viewer[name].fill(first)
    until(lambda: viewer.read("viewer.maps.alpha") == -0.5)


def test_long_names_stay_distinct_and_an_empty_answer_says_why(browser, tmp_path):
    names = [f"economicActivity{sex}" for sex in ("Male", "Female")]
    names += [f"share of {sex} who are in work" for sex in ("men", "women")]
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 4)), columns=names)
    X = X.rename(index="r{}".format).reindex([*map("r{}".format, range(9)), "void a", "void b"])
    with offline(browser, save(cl.CoManifold().fit(X), tmp_path / "long.html")) as viewer:
        viewer.read("(window.texts = [], viewer.heatmap.pen.fillText = (t) => texts.push(t), 0)")
        viewer.search("void a")
        assert len({text.lower() for text in viewer.read("texts") if "…" in text}) == 4
        assert "Nothing is observed in this row" in viewer.root.locator("aside").text_content()
        viewer.search("void")
        assert "Nothing can be compared" in viewer.root.locator("aside").text_content()
        viewer.search("women")
        end = viewer.root.locator("aside").get_by_text("Female", exact=True)
        assert end.evaluate("end => end.scrollWidth <= end.clientWidth")


def test_a_repeated_search_finds_its_matches_again(viewer):
    matches = list(np.flatnonzero(VOTES.index.str.contains("D NY")))
    viewer.search("d ny")
    left, top, *_ = viewer.cells()
    tip = viewer.hover(left + 20, top + 20)
    viewer.page.mouse.click(left + 20, top + 20)
    assert [*VOTES.index[viewer.chosen()], *VOTES.columns[viewer.chosen(1)]] == [
        tip["row"],
        tip["column"],
    ]
    for text in "obama", "d ny":
        viewer.search(text)
    assert (viewer.chosen(), viewer.chosen(1)) == (matches, [])
    viewer["clear"].click()
    assert viewer.chosen() == [] and viewer["search"].input_value() == ""


@pytest.mark.parametrize(("axis", "turns"), [(0, 1), (0, 2), (1, 1)])
def test_a_lasso_selects_a_group_and_tells_what_sets_it_apart(viewer, model, axis, turns):
    dots = viewer.dots(axis)
    (left, top), (right, bottom) = dots.min(axis=0).round() - 6, dots.max(axis=0).round() + 6
    corners = [
        (left, top),
        ((left + right) // 2, top),
        ((left + right) // 2, bottom),
        (left, bottom),
    ]
    viewer.lasso(corners * turns)
    inside = Path(corners).contains_points(dots)
    assert viewer.chosen(axis) == list(np.flatnonzero(inside)) and inside.sum() > 10
    expected = (model.column_profiles if axis else model.row_profiles)(inside)
    expected = expected.set_index("row" if axis else "column")[["inside", "outside", "effect"]]
    shown = pd.DataFrame(viewer.answer()).set_index(0).astype(float)
    np.testing.assert_allclose(shown, expected.loc[shown.index], atol=0.0051)
    np.testing.assert_allclose(shown[3].abs(), expected["effect"].abs()[:12], atol=0.0051)


def test_a_click_on_a_dot_lists_its_neighbors(viewer, model):
    dot = viewer.dots()[7].round()
    label = next(iter(viewer.hover(*dot)))
    viewer.page.mouse.click(*dot)
    assert list(VOTES.index[viewer.chosen()]) == [label]
    assert [line[0] for line in viewer.answer()] == list(model.row_neighbors(label).index)


def test_the_keyboard_zooms_pans_and_selects(viewer):
    before, canvas = viewer.dots(), viewer.root.locator(".cx-rows canvas")
    canvas.press("+")
    zoomed = viewer.dots()
    np.testing.assert_allclose(zoomed.std(axis=0), 1.6 * before.std(axis=0), rtol=1e-3)
    canvas.press("x")  # with which JupyterLab would cut the cell
    canvas.press("ArrowRight")
    np.testing.assert_allclose(viewer.dots(), zoomed - (40, 0), atol=0.01)
    viewer.root.get_by_role("button", name="Democrat").press("Enter")
    assert viewer.chosen() == list(np.flatnonzero(SENATE.row_annotations["party"] == "Democrat"))


def test_it_fits_the_window(viewer):
    box = viewer.root.bounding_box()
    assert box["y"] >= 0 and box["y"] + box["height"] <= 720
    assert viewer.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_one_row_of_thousands_stands_out_and_zooming_reaches_it(browser, tmp_path):
    X = cl.hide(cl.datasets.checkerboard(6000, 12).data, 0.1).rename(index="<{}>".format)
    model = cl.CoManifold().fit(X)
    with offline(browser, save(model, tmp_path / "long.html")) as viewer:
        left, top, width, height = viewer.cells()
        xs = (left + (np.arange(12) + 0.5) * width / 12).astype(int)
        for label in X.index[[5, 777, 2500, 5999]]:
            viewer.search(label)
            own = model.standardized_.loc[label].iloc[model.column_order_]
            errors = viewer.screen()[top : top + height, xs] - expected_colors(
                own, model.standardized_
            )
            (lines,) = np.nonzero(abs(errors).max(axis=(1, 2)) <= 5)
            assert 2 <= len(lines) <= 3 and viewer.hover(xs[0], top + lines[1])["row"] == label
        viewer.search("")
        viewer.hover(xs[3], top + 100)
        for _ in range(15):
            viewer.page.mouse.wheel(0, -150)
        viewer.settle()
        seen = dict.fromkeys(viewer.hover(xs[3], y)["row"] for y in range(top, top + height, 12))
        assert set(np.diff(X.index[model.row_order_].get_indexer(seen))) == {1}


def test_an_absurd_cell_is_told_as_it_is_and_spoils_no_profile(browser, tmp_path):
    X = cl.datasets.checkerboard(30, 8).data.rename(index="r{}".format, columns=str)
    X.iloc[1, 2] = 1e12
    explorer = cl.explore(X, search="r1")
    expected = explorer.model.row_profiles(list(explorer.selected_rows)).set_index("column")
    with offline(browser, explorer.save(tmp_path / "absurd.html")) as viewer:
        shown = {line[0]: float(line[3]) for line in viewer.answer()}
        assert shown == pytest.approx(expected["effect"].to_dict(), abs=0.0051)
        assert 1e12 in viewer.read("[...viewer.table.values]")


def test_tooltips_are_exact_and_whole_and_labels_stay_text(browser, tmp_path):
    odd = "</script><img src=x onerror=alert(1)>${x}"
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(8, 5)), [odd, *"bcdefgh"])
    X.iloc[:, 0] = 20351680.57
    path = cl.explore(X.assign(**{odd: [None, *[odd] * 3, *"xxxx"]})).save(tmp_path / "odd.html")
    with offline(browser, path, viewport={"width": 900, "height": 600}) as viewer:
        left, top, width, _ = viewer.cells()
        values = [viewer.hover(left + (j + 0.5) * width / 5, top + 3)["value"] for j in range(5)]
        assert "20351680.57" in values
        assert list(viewer.hover(*viewer.dots()[0])) == [odd, "cluster", "share observed"]
        for dot in viewer.dots():
            assert viewer.hover(*dot)
            tip = viewer.root.locator(".cx-tip").bounding_box()
            assert tip["x"] >= 0 and tip["x"] + tip["width"] <= 900
        viewer.search("script")
        assert odd in viewer.root.locator("aside").text_content()
        assert not viewer.page.locator("img").count()


def test_an_export_matches_the_screen_and_a_double_click_makes_one(lab, browser):
    census = "from ipywidgets.widgets.widget import _instances\nprint(len(_instances))"
    cells = [f"{START}\ne", "print(*e.selected_rows)", census]
    with lab.open(cells, **WINDOW) as page:
        assert run(page, [0, 2]) == run(page, [0, 2])
        viewer = Viewer(page)
        assert page.locator(".cx").count() == 1
        viewer.root.evaluate(WATCH)
        viewer["standardize"].select_option("columns")
        viewer["row_clusters"].select_option("4")
        viewer["hide"].fill("10")
        until(lambda: "50% of the values is hidden" in viewer.root.text_content())
        viewer["folder"].fill("")
        viewer.root.get_by_role("button", name="Unhide and export").dblclick()
        until(lambda: "Exported" in viewer.root.text_content())
        until(lambda: viewer["export"].is_enabled() and "hidden" not in viewer.root.text_content())
        assert page.evaluate("window.wasBusy") and viewer.root.locator("progress").is_hidden()
        (folder,) = lab.work.glob("comanifold-results*")
        rows = pd.read_csv(folder / "rows.csv", index_col=0)
        order = rows_down_the_heatmap(viewer)
        assert order == list(rows.sort_values("heatmap_order").index)
        with offline(browser, folder / "explorer.html") as saved:
            assert rows_down_the_heatmap(saved) == order
            for each in viewer, saved:
                assert_drawn_as(each.dots(), rows[["layout_1", "layout_2"]])
                assert_dots_have(each, PALETTE[rows["cluster"]])
        viewer["row_color"].select_option("party")
        viewer.root.get_by_role("button", name="Independent").click()
        until(lambda: run(page, [1])[0].startswith("JEFFORDS"))


def test_a_bad_upload_shows_its_error_alone_and_offers_the_choice(lab, tmp_path):
    (tmp_path / "typo.csv").write_text("id,a,b,c\nx,1,2,3\ny,4,n.d.,6\nz,7,8,-999\nw,1,5,2\n")
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        VOTES.iloc[:9, :6].add_prefix("v").to_excel(book, sheet_name="old")
        VOTES.iloc[:20, :7].add_prefix("v").to_excel(book, sheet_name="new")
    with lab.open(["import comanifold_lite as cl\ncl.explore()"], **WINDOW) as page:
        run(page)
        root, upload = page.locator(".cx"), page.locator(".cx input[type=file]")
        upload.set_input_files(tmp_path / "two.xlsx")
        root.get_by_role("button", name="sheet='new'").click()
        until(lambda: "20 rows × 7 columns" in Viewer(page).root.inner_text())
        upload.set_input_files(tmp_path / "typo.csv")
        until(lambda: "n.d." in root.inner_text())
        until(root.locator("canvas").first.is_hidden)
        assert "typo.csv" in root.inner_text() and "20 rows" not in root.inner_text()
        root.get_by_role("button", name="missing=").click()
        until(lambda: "4 rows × 3 columns, 8% missing" in root.inner_text())
        root.locator("[name=missing]").fill("-999")
        page.keyboard.press("Enter")
        until(lambda: "4 rows × 3 columns, 17% missing" in root.inner_text())

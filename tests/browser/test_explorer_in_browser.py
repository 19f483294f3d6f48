"""What the explorer paints, tells and selects, in a saved page offline and in JupyterLab."""

from contextlib import contextmanager

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from lab import NOTEBOOK, run, until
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
    new MutationObserver(look).observe(bar, { attributes: true });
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
    l, k = viewer.read("['row', 'column'].map((axis) => viewer.store.get(`${axis}_level`))")
    U = pd.DataFrame(model.sweep_.at(l, k).U, *VOTES.axes)
    screen, (left, top, width, height) = viewer.screen(), viewer.cells(smoothed=True)
    for x, y in np.random.default_rng(0).integers((width, height), size=(15, 2)) + (left, top):
        tip = viewer.hover(x, y)
        color = expected_colors(U.at[tip["row"], tip["column"]], model.standardized_)
        np.testing.assert_allclose(screen[y, x], color, atol=5)
    viewer["alpha"].press("End")
    alpha = viewer.read("viewer.store.get('alpha')")
    until(lambda: viewer.read("viewer.alpha") == alpha > 0)
    assert_drawn_as(viewer.dots(), model.reembed(alpha=alpha).row_layout_)
    for _ in range(20):
        if viewer.read("viewer.store.get('alpha')") > -0.5:
            viewer["alpha"].press("ArrowLeft")
    until(lambda: viewer.read("viewer.alpha") == -0.5)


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
    assert np.median(strip[:, left - 6]) == 255  # plain boxes, since gray means a gap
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
    until(lambda: viewer.read("viewer.alpha") == -0.5)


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
    explorer = cl.explore(X).select(["r1", *map("r{}".format, range(10, 20))])
    expected = explorer.model.row_profiles(list(explorer.selected_rows)).set_index("column")
    with offline(browser, explorer.save(tmp_path / "absurd.html")) as viewer:
        shown = {line[0]: float(line[3]) for line in viewer.answer()}
        assert shown == pytest.approx(expected["effect"].to_dict(), abs=0.0051)
        assert "leave out 1 value too far out" in viewer.root.locator("aside").text_content()
        assert 1e12 in viewer.read("[...viewer.scene.table.values]")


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
        root.get_by_role("button", name='sheet="new"').click()
        until(lambda: "20 rows × 7 columns" in Viewer(page).root.inner_text())
        upload.set_input_files(tmp_path / "typo.csv")
        until(lambda: "n.d." in root.inner_text())
        until(root.locator("canvas").first.is_hidden)
        assert "typo.csv" in root.inner_text() and "20 rows" not in root.inner_text()
        root.get_by_role("button", name="missing=").click()
        until(lambda: "4 rows × 3 columns, 8% missing" in root.inner_text())
        root.locator("[name=gap]").fill("-999")
        page.keyboard.press("Enter")
        until(lambda: "4 rows × 3 columns, 17% missing" in root.inner_text())


def test_an_upload_keeps_the_typed_gap_and_nothing_of_the_last_table(lab, tmp_path):
    (tmp_path / "coded.csv").write_text("id,a,b,c\nx,1,2,3\ny,4,5,6\nz,7,8,-999\nw,1,5,2\n")
    with lab.open(["import comanifold_lite as cl\ncl.explore()"], **WINDOW) as page:
        run(page)
        root, upload = page.locator(".cx"), page.locator(".cx input[type=file]")
        root.locator("[name=gap]").fill("-999")
        upload.set_input_files(tmp_path / "coded.csv")
        viewer = Viewer(page)
        assert "4 rows × 3 columns, 8% missing" in root.inner_text()
        assert viewer["gap"].input_value() == "-999"
        viewer.search("x")
        viewer["standardize"].select_option("rows")
        viewer["hide"].fill("6")
        until(root.get_by_text("30% of the values is hidden").is_visible)  # beside the answer
        upload.set_input_files(DATA / "speeches.csv")
        until(lambda: "43 rows" in root.inner_text())
        now = [viewer[name].input_value() for name in ("search", "standardize", "hide")]
        assert now == ["", "auto", "0"] and "hidden" not in root.inner_text()


def test_an_upload_asks_for_the_order_of_worded_answers(lab, tmp_path):
    words = np.array(["Oak", "Elm", "Ash"])
    codes = np.random.default_rng(0).integers(3, size=(30, 5))
    survey = pd.DataFrame(words[codes]).add_prefix("q").add_prefix("p", axis=0)
    survey.to_csv(tmp_path / "survey.csv", index_label="who")
    with lab.open(["import comanifold_lite as cl\ncl.explore()"], **WINDOW) as page:
        run(page)
        page.locator(".cx input[type=file]").set_input_files(tmp_path / "survey.csv")
        for word in "Oak", "Oak", "Elm":
            page.get_by_role("button", name=f"Move up {word}").click()
        page.get_by_role("button", name="Use this order").click()
        assert Viewer(page).read("[...viewer.scene.table.values]") == list(codes.ravel() + 1)


def test_a_hidden_value_is_told_from_a_gap(browser, tmp_path):
    X = cl.hide(cl.datasets.checkerboard(12, 6).data.round(1), 0.2).rename(index=str, columns=str)
    hidden = cl.hide(X, 0.3).isna() & X.notna()
    with offline(browser, cl.explore(X, hide=0.3).save(tmp_path / "hidden.html")) as viewer:
        left, top, width, height = viewer.cells()
        for i, j in np.ndindex(X.shape):
            tip = viewer.hover(left + (j + 0.5) * width / 6, top + (i + 0.5) * height / 12)
            cell = tip["row"], tip["column"]
            assert tip["value"] == f"{X.at[cell] + 0:g}".replace("nan", "missing")
            assert ("hidden from the method by missing +" in tip) == hidden.at[cell]


def test_an_exported_page_has_the_levels_and_the_very_row_that_was_selected(browser, tmp_path):
    X = VOTES.iloc[:30, :40].set_axis(["twin", "twin", *VOTES.index[2:30]])
    explorer = cl.explore(X, row_level=0, column_level=5).select(np.arange(30) == 1)
    sweep = explorer.model.sweep_
    with offline(browser, explorer.export(tmp_path) / "explorer.html") as viewer:
        shown = [float(text) for text in viewer.root.locator("output").all_text_contents()[:2]]
        assert shown == pytest.approx([sweep.gamma_r[0], sweep.gamma_c[5]], rel=0.006)
        assert viewer.chosen() == [1]


def test_close_means_show_their_difference_and_a_useless_alpha_says_so(browser, tmp_path):
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 3)), [*"ab" * 6], [*"xyz"])
    X["z"] = [101_299, 101_360] * 6
    with offline(browser, cl.explore(X, search="a").save(tmp_path / "close.html")) as viewer:
        assert viewer.answer()[0][:3] == ["z", "101,299", "101,360"]
        assert viewer["alpha"].is_hidden()
        assert viewer.root.get_by_text("α changes nothing here").is_visible()


def test_niger_has_neighbors_and_odd_dots_have_legends(browser, tmp_path):
    X = cl.datasets.factbook().data
    model, kinds = cl.CoManifold().fit(X), [None, *"ab" * (len(X) // 2)]
    with offline(browser, save(model, tmp_path / "world.html", annotations=kinds)) as viewer:
        viewer.search("niger")
        assert [line[0] for line in viewer.answer()] == list(model.row_neighbors("Niger").index)
        viewer.root.get_by_role("button", name="no value").click()
        assert viewer.chosen() == [0]
        viewer.root.get_by_role("button", name="thinly observed").click()
        assert viewer.chosen() == list(np.flatnonzero(model.row_thin_))


def test_a_thin_row_is_hollow(browser, tmp_path):
    X = cl.datasets.checkerboard(24, 15).data.rename(index="r{}".format)
    X.iloc[3, 2:] = np.nan
    with offline(browser, save(cl.CoManifold().fit(X), tmp_path / "thin.html")) as viewer:
        for _ in range(10):  # until it has drawn clear of its neighbors
            viewer.hover(*viewer.dots()[3])
            viewer.page.mouse.wheel(0, -150)
        x, y = viewer.dots()[3].astype(int)
        colored = np.ptp(viewer.screen()[y, x : x + 7], axis=1) > 40
        assert not colored[:3].any() and colored[3:].any()


def test_a_lasso_drops_the_columns_of_a_search_and_keeps_those_of_a_lasso(viewer):
    def lasso(axis):
        (left, top), (right, bottom) = viewer.dots(axis).min(0) - 5, viewer.dots(axis).max(0) + 5
        viewer.lasso([(left, top), (right, top), (right, bottom), (left, bottom)])
        return len(viewer.chosen(0)), len(viewer.chosen(1))

    viewer.search("2-1")
    assert viewer.chosen(1) and lasso(0) == (len(VOTES), 0)
    assert lasso(1) == VOTES.shape


def test_a_search_brings_its_hit_into_view(viewer, model):
    for i in model.row_order_[[0, -1]]:
        for canvas in viewer.root.locator("canvas").all():
            for _ in range(5):
                canvas.press("+")
        viewer.search(VOTES.index[i])
        box = viewer.root.locator(".cx-rows canvas").bounding_box()
        x, y = viewer.dots()[i] - (box["x"], box["y"])
        assert 0 < x < box["width"] and 0 < y < box["height"]
        shown = set(viewer.read("[...viewer.heatmap.items[0]]"))
        assert i in shown and len(shown) < 40


def test_the_summary_says_which_of_the_clusters_on_show_stand_apart(viewer, model):
    for count in 2, 7:
        viewer["row_clusters"].select_option(str(count))
        found = model.findings(count)
        (line,) = (f.text for f in found if (f.kind, f.axis) == ("clusters", "row"))
        until(viewer.root.get_by_text(line, exact=True).is_visible)


@pytest.mark.parametrize("width", [320, 390, 619, 620, 859, 860, 1280])
def test_nothing_overlaps_at_any_width(browser, senate_page, width):
    with offline(browser, senate_page, viewport={"width": width, "height": 720}) as viewer:
        viewer.root.get_by_role("button", name="Democrat").click()
        assert viewer.crowding() == []
        assert viewer.page.evaluate("document.documentElement.scrollWidth") == width
        assert min(viewer.read("viewer.dots.map((map) => map.width)")) > 240


def test_on_a_phone_a_tap_tells_and_two_fingers_zoom_and_pan(browser, senate_page):
    phone = {"viewport": {"width": 390, "height": 900}, "has_touch": True, "is_mobile": True}
    with offline(browser, senate_page, **phone) as viewer:
        viewer.page.evaluate("scrollTo(0, 0)")
        assert viewer.crowding() == [] and viewer.read("viewer.dots[0].width") == 370
        before = viewer.dots()
        start = np.array([(160.0, 700), (200, 730)])
        end = 2 * start - start.mean(axis=0) + (20, -30)
        viewer.touch(*np.linspace(start, end, 6))
        expected = 2 * (before - start.mean(axis=0)) + end.mean(axis=0)
        np.testing.assert_allclose(viewer.dots(), expected, atol=2)
        assert viewer.chosen() == [] and viewer.page.evaluate("visualViewport.scale") == 1
        viewer.root.locator(".cx-rows").get_by_role("button", name="Show all").tap()
        corners = [(15, 620), (100, 620), (195, 620), (195, 850), (15, 850)]
        viewer.touch(*([corner] for corner in corners))
        assert viewer.chosen() == list(np.flatnonzero(Path(corners).contains_points(before)))
        left, top, *_ = viewer.cells()
        viewer.touch([(left + 30, top + 50)])
        tip = viewer.tip()
        assert tip["value"] == f"{VOTES.at[tip['row'], tip['column']]:g}"
        chosen = viewer.chosen()
        viewer.touch(*([(200, y)] for y in range(800, 500, -50)))
        assert viewer.page.evaluate("scrollY") > 100 and viewer.chosen() == chosen


def test_a_small_laptop_with_the_file_browser_open_shows_the_whole_answer(lab):
    cells = [START, "e.set(row_level=0).wait();", "e.set(row_level=None).wait();"]
    with lab.open(cells, viewport={"width": 1366, "height": 768}) as page:
        page.evaluate("jupyterapp.commands.execute('filebrowser:activate')")
        run(page, [0])
        viewer = Viewer(page)
        viewer.root.get_by_role("button", name="Democrat").click()
        assert viewer.crowding() == [] and len(viewer.answer()) == 12
        panel, table = (viewer.root.locator(part).bounding_box() for part in ("aside", "table"))
        assert table["y"] + table["height"] <= panel["y"] + panel["height"] <= 768
        first = viewer["row_level"].input_value()
        for cell, place in (1, "0"), (2, first):
            run(page, [cell])
            until(lambda place=place: viewer["row_level"].input_value() == place)
        assert first != "0"


def test_a_restart_brings_a_notice_and_a_reopened_notebook_a_still(lab):
    with lab.open([START], **WINDOW) as page:
        run(page)
        viewer, still = Viewer(page), page.locator(".cl-still img")
        assert still.count() == 1 and still.is_hidden()
        page.evaluate(f"{NOTEBOOK}.context.save()")
        path = lab.work / page.evaluate(f"{NOTEBOOK}.context.path")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        until(viewer.root.get_by_text("The kernel has restarted").is_visible)
        assert viewer["export"].is_disabled() and viewer["hide"].is_disabled()
        viewer.search("obama")
        assert len(viewer.answer()) == 10
        page.evaluate(f"{NOTEBOOK}.sessionContext.session.kernel.requestKernelInfo().then(() => 0)")
    with lab.open(path, **WINDOW) as page:
        until(page.locator(".cl-still img").is_visible)
        assert "Error displaying widget" not in page.locator(".jp-Notebook").inner_text()

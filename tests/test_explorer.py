"""The explorer, its figure and its page, from Python. tests/browser looks at what is painted."""

import io
import re
import textwrap
import warnings

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba_array
from matplotlib.image import imread
from matplotlib.legend import Legend
from scipy.stats import zscore

import comanifold_lite as cl
from comanifold_lite.explorer.figure import overview
from comanifold_lite.explorer.page import save

BOARD = cl.datasets.checkerboard(24, 15)
X = cl.hide(BOARD.data.add_prefix("c").add_prefix("r", axis=0), 0.2)
TABLE = X.assign(kind=BOARD.row_annotations["cluster"].map("abcd".__getitem__).to_numpy())


@pytest.fixture
def explorer():
    explorer = cl.explore(TABLE).wait()
    yield explorer
    explorer.close()


@pytest.fixture(scope="module")
def model():
    return cl.CoManifold().fit(X)


def maps(figure):
    return [ax for ax in figure.axes if ax.get_title() in ("rows", "columns")]


def verdict(model, axis, count):
    """The summary's line on these clusters, as the figure wraps it."""
    found = model.findings(count, count)
    return textwrap.fill(next(f.text for f in found if (f.kind, f.axis) == ("clusters", axis)), 64)


def heatmaps(figure):
    return [ax.images[0].get_array().filled(np.nan) for ax in figure.axes if ax.images]


def test_the_model_is_a_plain_fit_on_every_value(explorer):
    assert explorer.model.standardize == "auto"
    found = explorer.set(alpha=0.5, hide=0.3, standardize="columns", compare="pattern").model
    expected = cl.CoManifold(alpha=0.5, standardize="columns", compare="pattern").fit(X)
    pd.testing.assert_frame_equal(found.row_embedding_, expected.row_embedding_)
    shown = explorer.figure().axes[0].images[0].get_array()
    assert shown.mask.mean() == pytest.approx(0.44, abs=0.01)


def test_search_and_select_replace_each_other(explorer):
    found = [f"r{i}" for i in (2, 12, 20, 21, 22, 23)]
    assert list(explorer.set(search="2").selected_rows) == found
    chosen = explorer.select(["r1", "r5"], "c2").selection
    pd.testing.assert_frame_equal(chosen, X.loc[["r1", "r5"], ["c2"]])
    assert list(explorer.set(search="2").selected_rows) == found
    assert explorer.set(search="").selected_rows.empty
    mask = (TABLE["kind"] == "b")[::-1]
    assert list(explorer.select(mask).selected_rows) == list(TABLE.index[TABLE["kind"] == "b"])
    assert explorer.select().selection.empty


@pytest.mark.parametrize(
    "wrong", [{"row_color": "knid"}, {"row_clusters": 13}, {"plane": "4, 5"}, {"hide": 2}]
)
def test_a_wrong_setting_is_refused(explorer, wrong):
    with pytest.raises(ValueError, match=min(wrong)):
        explorer.set(**wrong)


def test_any_level_can_be_asked_for_and_the_held_out_error_is_stated(explorer):
    explorer.set(row_level=1, column_level=2, hold_out=True).wait()
    assert '"1,2"' in explorer.table
    assert any(f"{explorer.model.hold_out().error:.2g}" in line for line in explorer.facts[1:])


def test_each_export_gets_one_folder_here_even_with_no_name(explorer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folders = [explorer.set(folder=name).select("r1").export() for name in ("", " ", ".")]
    assert sorted(tmp_path.iterdir()) == folders
    assert [folder.name for folder in folders[:2]] == ["comanifold-results", "comanifold-results-2"]
    rows = pd.read_csv(folders[1] / "rows.csv", index_col=0)
    assert list(rows.index[rows["selected"]]) == ["r1"]
    assert list(rows["kind"]) == list(TABLE["kind"])


def test_an_error_stays_until_a_good_file_comes():
    explorer = cl.explore()
    with pytest.raises(ValueError, match="no table"):
        explorer.select()
    with pytest.raises(ValueError, match="1O.5"):
        explorer.set(source=b"id,a,b,c\nx,1,2,3\ny,4,1O.5,6\nz,7,8,8\n").wait()
    assert explorer.set(source=TABLE.to_csv().encode()).model.row_embedding_.shape == (24, 3)
    assert not explorer.problem


@pytest.mark.parametrize(
    "source",
    [
        X.to_numpy(),
        BOARD,
        X.iloc[:3, :3].fillna(0),
        X.set_axis(["$x_{1$", "<b>", "twin", "twin"] * 6).assign(cluster="x", blank=None),
        X.reindex([*X.index, "empty"]),
        X.set_axis(pd.MultiIndex.from_product([list("abcd"), range(6)])),
    ],
    ids=["array", "data set", "tiny", "odd labels", "empty row", "two levels"],
)
def test_each_kind_of_source_is_drawn_and_exported(source, tmp_path):
    options = {"search": "1", "plane": "2, 3", "row_clusters": 12, "column_color": "fused at γ"}
    explorer = cl.explore(source, **options).wait()
    assert {"figure.png", "explorer.html"} < {
        p.name for p in explorer.export(tmp_path / "a").iterdir()
    }


def test_annotations_go_by_label_and_a_stray_one_is_named(model):
    shuffled = TABLE["kind"].sample(frac=1, random_state=0)
    expected = to_rgba_array(cl.plots.PALETTE)[BOARD.row_annotations["cluster"]]
    for figure in (
        overview(model, annotations=shuffled),
        cl.explore(X, row_annotations=shuffled).figure(),
    ):
        np.testing.assert_allclose(maps(figure)[0].collections[0].get_facecolors(), expected)
    with pytest.raises(ValueError, match="'r77'"):
        cl.explore(X, row_annotations=shuffled.rename({"r7": "r77"})).wait()


def test_the_figure_shows_the_models_order_layout_and_clusters(model):
    figure = overview(model, annotations=TABLE[["kind"]], row_clusters=3, names=["r3", "c1"])
    heat, (rows, columns) = figure.axes[0], maps(figure)
    ordered = np.asarray(model.standardized_)[model.row_order_][:, model.column_order_]
    np.testing.assert_array_equal(heat.images[0].get_array().filled(np.nan), ordered)
    np.testing.assert_array_equal(rows.collections[0].get_offsets(), model.row_layout_)
    strip = next(ax for ax in heat.child_axes if ax.images).images[0].get_array()[:, 0]
    clusters = model.row_clusters(3).to_numpy()[model.row_order_]
    np.testing.assert_allclose(strip, to_rgba_array(cl.plots.PALETTE)[clusters])
    assert rows.get_legend().get_title().get_text() == "cluster"
    assert [text.get_text() for text in rows.texts] == ["r3", verdict(model, "row", 3)]
    columns = maps(overview(model, coordinates=(3, 1)))[1]
    assert columns.get_xlabel() == "coordinate 3"
    expected = model.column_embedding_.iloc[:, [2, 0]]
    np.testing.assert_array_equal(columns.collections[0].get_offsets(), expected)


def test_beside_an_annotation_clusters_have_numbers_and_no_colors(model):
    figure = overview(model, annotations=TABLE[["kind"]], row_clusters=3, color="kind")
    strip = next(ax for ax in figure.axes[0].child_axes if ax.images)
    clusters = model.row_clusters(3).iloc[model.row_order_]
    assert (strip.images[0].get_array() == 1).all()  # white, and so not the gray of a gap
    edges = [line[0, 1] for line in strip.collections[0].get_segments()]
    assert edges[1:-1] == list(np.flatnonzero(np.diff(clusters)) + 0.5)
    numbers = {text.get_text(): text.get_position()[1] for text in strip.texts}
    assert numbers == {str(k): np.flatnonzero(clusters == k).mean() for k in range(3)}
    on_map = {text.get_text(): text.get_position() for text in maps(figure)[0].texts}
    for k, middle in model.row_layout_.groupby(model.row_clusters(3)).median().iterrows():
        assert on_map[str(k)] == pytest.approx(tuple(middle))
    rows, columns = legends = figure.findobj(Legend)
    assert [box.get_title().get_text() for box in legends] == ["kind", "cluster"]
    colors = [{dot.get_markerfacecolor() for dot in box.legend_handles} for box in (rows, columns)]
    assert not colors[0] & colors[1]


def test_long_names_are_not_clipped():
    long = ("W" * 30 + "{}").format
    model = cl.CoManifold().fit(X.rename(index=long, columns=long))
    overview(model, annotations=[*TABLE["kind"].map(long)]).savefig(file := io.BytesIO())
    file.seek(0)
    image = imread(file)
    assert (image[[0, -1]] == 1).all() and (image[:, [0, -1]] == 1).all()


@pytest.mark.parametrize("wrong", [{"color": "knid"}, {"names": ["r99"]}, {"coordinates": (1, 7)}])
def test_the_figure_names_what_it_cannot_find(model, wrong):
    with pytest.raises(ValueError, match="knid|r99|7"):
        overview(model, **wrong)


@pytest.mark.parametrize(("kind", "mark"), [("pdf", b"/FontFile2"), ("svg", b">r3</text>")])
def test_pdf_and_svg_keep_their_text_and_a_missing_font_gives_one_hint(model, kind, mark):
    figure = overview(
        model, annotations=TABLE["kind"].map(dict(zip("abcd", "東西南北", strict=True)))
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(file := io.BytesIO(), format=kind)
    assert ["font.family" in str(each.message) for each in caught] == [True]
    assert mark in file.getvalue()


def test_the_page_is_small_stands_alone_and_replaces_no_table(tmp_path):
    model = cl.CoManifold().fit(cl.hide(cl.datasets.checkerboard(300, 40).data, 0.3))
    text = save(model, tmp_path / "page.html").read_text("utf-8")
    assert len(text) < 2e6 and not re.search(r"https?:|\bsrc=|\bhref=|@import", text)
    with pytest.raises(ValueError, match=".html"):
        save(model, tmp_path / "table.csv")


def test_an_export_keeps_the_users_selected_and_marks_both_axes_by_position(tmp_path):
    table = TABLE.rename(index={"r5": "r1"}).assign(selected=[*"pqr"] * 8)
    folder = cl.explore(table).select(np.arange(24) == 5, "c2").export(tmp_path)
    rows, columns = (pd.read_csv(folder / f"{name}.csv") for name in ("rows", "columns"))
    assert list(rows["selected (yours)"]) == list(table["selected"])
    assert list(np.flatnonzero(rows["selected"])) == [5]
    assert list(columns["label"][columns["selected"]]) == ["c2"]


def test_an_exact_name_wins_the_search():
    explorer = cl.explore(X.rename({"r1": "Nigeria", "r2": "Niger"}), search="niger ")
    assert list(explorer.selected_rows) == ["Niger"]
    assert list(explorer.set(search="nige").selected_rows) == ["Nigeria", "Niger"]


def test_a_new_table_gets_the_controls_as_they_were_at_first():
    explorer = cl.explore(TABLE, alpha=0.5)
    explorer.set(search="r1", standardize="rows", hide=0.3, alpha=1, row_clusters=5, row_level=1)
    model = explorer.set(source=X.T).model
    expected = cl.CoManifold(alpha=0.5).fit(X.T)
    pd.testing.assert_frame_equal(model.row_embedding_, expected.row_embedding_)
    assert (explorer.search, explorer.hide, explorer.row_clusters) == ("", 0, "auto")


def test_an_anndata_is_colored_by_its_obs_and_var(tmp_path):
    anndata = pytest.importorskip("anndata")
    var = pd.DataFrame({"half": [*"x" * 7, *"y" * 8]}, X.columns)
    data = anndata.AnnData(X, obs=TABLE[["kind"]], var=var)
    explorer = cl.explore(data, row_color="kind", column_color="half")
    for figure in overview(cl.CoManifold().fit(data), color=("kind", "half")), explorer.figure():
        assert [box.get_title().get_text() for box in figure.findobj(Legend)] == ["kind", "half"]
    assert list(pd.read_csv(explorer.export(tmp_path) / "columns.csv")["half"]) == list(var["half"])


def test_a_polars_frame_opens_with_its_text_as_annotations(model):
    polars = pytest.importorskip("polars")
    cells = TABLE.astype(object).where(TABLE.notna(), None).to_dict("list")
    explorer = cl.explore(polars.DataFrame(cells), row_color="kind")
    pd.testing.assert_frame_equal(explorer.model.column_embedding_, model.column_embedding_)


def test_years_stay_in_their_order_and_get_no_tree():
    rng = np.random.default_rng(0)
    walks = pd.DataFrame(rng.normal(size=(40, 57)).cumsum(axis=1), columns=range(1960, 2017))
    walks = cl.hide(walks, 0.2)
    model = cl.CoManifold(standardize=None).fit(walks.sample(frac=1, axis=1, random_state=0))
    heat = (figure := overview(model)).axes[0]
    np.testing.assert_array_equal(heatmaps(figure)[0], walks.iloc[model.row_order_])
    years = [int(text.get_text()) for text in heat.get_xticklabels()]
    assert len(years) > 12 and years == list(walks.columns[heat.get_xticks()])
    assert sum(not ax.images for ax in heat.child_axes) == 1  # the rows' tree alone


@pytest.mark.parametrize("compare", [("pattern", "values"), ("values", "unsigned"), "pattern"])
def test_the_heatmap_shows_the_patterns_that_were_compared(compare):
    table = BOARD.data + 100 * np.arange(24)[:, None]
    model = cl.CoManifold(compare=compare, standardize=None).fit(table)
    expected = table.to_numpy()
    for axis in np.flatnonzero(np.broadcast_to(compare, 2) != "values"):
        expected = zscore(expected, axis=1 - axis)
    expected = expected[model.row_order_][:, model.column_order_]
    np.testing.assert_allclose(heatmaps(overview(model))[0], expected, atol=1e-3)


def test_a_sparse_table_has_its_smoothed_copy_beside_it(model):
    sparse = cl.CoManifold().fit(cl.hide(X, 0.5))
    _, smoothed = heatmaps(overview(sparse, levels=(2, 1)))
    expected = sparse.sweep_.at(2, 1).U[sparse.row_order_][:, sparse.column_order_]
    np.testing.assert_array_equal(smoothed, expected)
    assert len(heatmaps(overview(model))) == 1


def test_thin_items_are_hollow_and_gray_ones_are_explained():
    table = X.copy()
    table.iloc[3] = [1.0, *[np.nan] * 14]
    model = cl.CoManifold().fit(table)
    rows, _ = maps(overview(model, annotations=TABLE["kind"].mask(X.index == "r7")))
    dots = rows.collections[0]
    assert list(np.flatnonzero(dots.get_facecolor()[:, 3] == 0)) == [3]
    assert dots.get_linewidth()[3] > 0 and dots.get_edgecolor()[3, 3] == 1
    entries = [text.get_text() for text in rows.get_legend().get_texts()]
    assert entries == [*"abcd", "no value", "thinly observed"]


def test_each_of_twenty_clusters_has_its_number(model):
    rows, _ = maps(overview(model, row_clusters=20))
    assert [text.get_text() for text in rows.texts if text.get_bbox_patch()] == [
        *map(str, range(20))
    ]


@pytest.mark.parametrize(("unit", "shift"), [(1, 101_300), (1e7, 1e9), (1e-5, 0)])
def test_the_color_bars_ticks_differ_and_do_not_collide(unit, shift):
    figure = overview(cl.CoManifold(standardize=None).fit(unit * X + shift))
    figure.draw_without_rendering()
    texts = figure.axes[1].get_yticklabels()
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) > 1 and all(box.count_overlaps(boxes) == 1 for box in boxes)
    shown = [float(text.get_text().replace(",", "").replace("−", "-")) for text in texts]
    np.testing.assert_allclose(shown, figure.axes[1].get_yticks(), rtol=1e-9, atol=1e-12)

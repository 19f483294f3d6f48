"""The explorer, its figure and its page, from Python. tests/browser looks at what is painted."""

import io
import re
import warnings

import anndata
import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgba_array
from matplotlib.image import imread
from matplotlib.legend import Legend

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


def test_the_model_is_a_plain_fit_on_every_value(explorer):
    assert explorer.model.standardize == "auto"
    found = explorer.set(alpha=0.5, hide=0.3, standardize="columns", compare="pattern").model
    expected = cl.CoManifold(alpha=0.5, standardize="columns", compare="pattern").fit(X)
    pd.testing.assert_frame_equal(found.row_embedding_, expected.row_embedding_)
    shown = explorer.figure().axes[0].images[0].get_array()
    assert shown.mask.mean() == pytest.approx(0.44, abs=0.01)


def test_search_and_select_replace_each_other(explorer):
    found = ["r2", "r20", "r21", "r22", "r23"]
    assert list(explorer.set(search="R2").selected_rows) == found
    chosen = explorer.select(["r1", "r5"], "c2").selection
    pd.testing.assert_frame_equal(chosen, X.loc[["r1", "r5"], ["c2"]])
    assert list(explorer.set(search="R2").selected_rows) == found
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
        anndata.AnnData(X, obs=TABLE[["kind"]]),
        BOARD,
        X.iloc[:3, :3].fillna(0),
        X.set_axis(["$x_{1$", "<b>", "twin", "twin"] * 6).assign(cluster="x", blank=None),
        X.reindex([*X.index, "empty"]),
        X.set_axis(pd.MultiIndex.from_product([list("abcd"), range(6)])),
    ],
    ids=["array", "AnnData", "data set", "tiny", "odd labels", "empty row", "two levels"],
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
    assert [text.get_text() for text in rows.texts] == ["r3"]
    columns = maps(overview(model, coordinates=(3, 1)))[1]
    assert columns.get_xlabel() == "coordinate 3"
    expected = model.column_embedding_.iloc[:, [2, 0]]
    np.testing.assert_array_equal(columns.collections[0].get_offsets(), expected)


def test_beside_an_annotation_clusters_have_numbers_and_no_colors(model):
    figure = overview(model, annotations=TABLE[["kind"]], row_clusters=3, color="kind")
    strip = next(ax for ax in figure.axes[0].child_axes if ax.images)
    colors, clusters = (
        strip.images[0].get_array()[:, 0],
        model.row_clusters(3).iloc[model.row_order_],
    )
    assert not np.ptp(colors[:, :3], axis=1).any()
    np.testing.assert_array_equal(np.diff(colors[:, 0]) != 0, np.diff(clusters) != 0)
    numbers = {text.get_text(): text.get_position()[1] for text in strip.texts[:-1]}
    assert numbers == {str(k): np.flatnonzero(clusters == k).mean() for k in range(3)}
    assert [box.get_title().get_text() for box in figure.findobj(Legend)] == ["kind", "cluster"]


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

"""The explorer, driven from Python. tests/browser drives it with a mouse."""

import anndata
import numpy as np
import pandas as pd
import pytest
from test_widgets_demos import ends

import comanifold_lite as cl

BOARD = cl.datasets.checkerboard(24, 15)
X = cl.hide(BOARD.data.add_prefix("c").add_prefix("r", axis=0), 0.2)
TABLE = X.assign(kind=BOARD.row_annotations["cluster"].map("abcd".__getitem__).to_numpy())


@pytest.fixture
def explorer():
    explorer = cl.explore(TABLE).wait()
    yield explorer
    explorer.close()


def test_every_control_runs_over_its_range(explorer):
    for name, control in explorer.widgets.items():
        before = control.value
        for value in *(getattr(control, "options", None) or ends(control)), before:
            control.value = value
            assert explorer.wait()[name] == value


def test_a_text_column_colors_the_rows_and_the_model_is_a_plain_fit(explorer):
    assert explorer["row_key"].title == "kind"
    model = explorer.set(alpha=0.5, hide=0.3, standardize="columns").model
    expected = cl.CoManifold(alpha=0.5, standardize="columns").fit(X)
    pd.testing.assert_frame_equal(model.row_embedding_, expected.row_embedding_)
    assert np.isnan(explorer["X"]).mean() == pytest.approx(0.44, abs=0.01)


def test_search_lasso_and_select(explorer):
    assert list(explorer.set(search="R2").selected_rows) == ["r2", "r20", "r21", "r22", "r23"]
    center = explorer.dots["rows"].points[0]
    explorer.lasso_rows(center + 0.3 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]))
    assert "r0" in explorer.selected_rows
    assert TABLE.loc[explorer.selected_rows, "kind"].nunique() == 1
    pd.testing.assert_frame_equal(
        explorer.select(["r1", "r5"], "c2").selection, X.loc[["r1", "r5"], ["c2"]]
    )


def test_hover_names_the_row_the_column_and_the_value(explorer):
    i, j = (order[2] for order in explorer["orders"])
    value = "missing" if np.isnan(X.iat[i, j]) else f"{X.iat[i, j]:.6g}"
    assert explorer.hover_matrix(2, 2) == f"row: r{i}\ncolumn: c{j}\nvalue: {value}"


def test_a_second_export_goes_beside_the_first(explorer, tmp_path):
    first, second = (explorer.select("r1").export(tmp_path / "out") for _ in range(2))
    assert (first.name, second.name) == ("out", "out-2")
    rows = pd.read_csv(second / "rows.csv", index_col=0)
    assert list(rows.index[rows["selected"]]) == ["r1"] and list(rows["kind"]) == list(
        TABLE["kind"]
    )


def test_an_error_shows_in_the_widget_until_a_good_file_comes():
    explorer = cl.explore()
    with pytest.raises(ValueError, match="1O.5"):
        explorer.set(source=b"id,a,b,c\nx,1,2,3\ny,4,1O.5,6\nz,7,8,8\n").wait()
    assert "1O.5" in explorer._frame({})["error"]
    assert explorer.set(source=TABLE.to_csv().encode()).model.row_embedding_.shape == (24, 3)


@pytest.mark.parametrize(
    "source",
    [
        X.to_numpy(),
        anndata.AnnData(X, obs=TABLE[["kind"]]),
        BOARD,
        X.iloc[:3, :3].fillna(0),
        X.set_axis(["$x_{1$", "<b>", "twin", "twin"] * 6),
        X.reindex([*X.index, "empty"]),
    ],
    ids=["array", "AnnData", "data set", "tiny", "odd labels", "empty row"],
)
def test_each_kind_of_source_is_drawn(source):
    explorer = cl.explore(source, search="1").wait()
    assert explorer.picture.tiles.keys() == {"matrix", "smooth", "rows", "columns"}

"""`export` and the `embed` command."""

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import adjusted_rand_score

import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.tables import results

BOARD = cl.datasets.checkerboard(24, 15)
X = cl.hide(BOARD.data.round(3).add_prefix("c").add_prefix("Köln ", axis=0).rename_axis("id"), 0.2)


@pytest.fixture
def embed(tmp_path, capsys):
    def run(table=X, *options, out="out"):
        text = table if isinstance(table, str) else table.to_csv()
        (tmp_path / "in.csv").write_text(text, encoding="utf-8")
        arguments = ["embed", str(tmp_path / "in.csv"), "--out", str(tmp_path / out), *options]
        return cli.main(arguments), *capsys.readouterr()

    return run


def read(path):
    return pd.read_csv(path, index_col=0, keep_default_na=False, na_values="")


def test_the_files_hold_the_models_results(embed, tmp_path):
    status, said, _ = embed(X.assign(coast=["yes", "no"] * 12))
    assert status == 0
    assert "24 rows × 15 columns, 20% missing; row labels from 'id'" in said and "'coast'" in said
    model, out = cl.CoManifold().fit(X), tmp_path / "out"
    assert sorted(path.name for path in out.iterdir()) == sorted(results.FILES)
    rows, columns = read(out / "rows.csv"), read(out / "columns.csv")
    assert list(rows)[3:] == ["cluster", "observed", "coast"] and list(rows.index) == list(X.index)
    np.testing.assert_allclose(rows.iloc[:, :3], model.row_embedding_)
    np.testing.assert_allclose(columns.iloc[:, :3], model.column_embedding_)
    assert adjusted_rand_score(rows["cluster"], BOARD.row_annotations["cluster"]) == 1
    pd.testing.assert_frame_equal(read(out / "filled.csv"), model.filled_)
    assert Image.open(out / "figure.png").width > 1000


def test_options_reach_the_model(embed, tmp_path):
    options = "--slides --alpha 0 --components 1 --standardize rows --row-clusters 7"
    assert embed(X, *options.split(), "--column-clusters", "fused")[0] == 0
    model = cl.CoManifold(1, alpha=0, metric="slides", bandwidth="median", standardize="rows").fit(
        X
    )
    rows = read(tmp_path / "out/rows.csv")
    np.testing.assert_allclose(rows[["coordinate_1"]], model.row_embedding_)
    assert rows["cluster"].nunique() == 7
    assert list(read(tmp_path / "out/columns.csv")["cluster"]) == list(model.column_labels_)


def test_labels_stay_text(embed, tmp_path):
    odd = ["NA", "007", "twin", "twin", "=1+1", "@SUM(A1)", "-2+3", "-5", "$x_{1$", "<b>x</b>"]
    safe = [*odd[:4], "'=1+1", "'@SUM(A1)", "'-2+3", *odd[7:]]
    table = X.iloc[:10, :10].set_axis(pd.Index(odd, name="=id")).set_axis(odd, axis=1)
    assert embed(table.assign(**{"+note": "=cmd()"}), "--header")[0] == 0
    rows, filled = (
        pd.read_csv(tmp_path / "out" / name, header=None, dtype=str, na_filter=False)
        for name in ("rows.csv", "filled.csv")
    )
    assert list(rows[0]) == ["label", *safe] and set(rows[6]) == {"'+note", "'=cmd()"}
    assert list(filled[0]) == list(filled.iloc[0]) == ["'=id", *safe]


def test_earlier_results_are_replaced_only_when_told(embed, tmp_path):
    embed()
    before = (tmp_path / "out/rows.csv").read_bytes()
    status, _, error = embed(X.T)
    assert status == 1 and "--overwrite" in error
    assert (tmp_path / "out/rows.csv").read_bytes() == before
    assert embed(X.T, "--overwrite")[0] == 0 and len(read(tmp_path / "out/rows.csv")) == 15


def test_the_input_is_never_replaced(tmp_path):
    X.to_csv(source := tmp_path / "filled.csv")
    assert cli.main(["embed", str(source), "--out", str(tmp_path), "--overwrite"]) == 1
    pd.testing.assert_frame_equal(read(source), X)


def test_an_interrupt_leaves_no_half_written_file(embed, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(results, "overview", interrupt)
    assert embed()[0] == 130
    assert not list((tmp_path / "out").iterdir())


@pytest.mark.parametrize(
    ("table", "options", "words"),
    [
        (X.astype(object).assign(c3=["1O.5"] + [1.5] * 23), [], ["Köln 0", "c3", "1O.5"]),
        (X.assign(c3=-np.inf), [], ["Köln 0", "c3", "infinite"]),
        (X.iloc[:2], [], ["at least 3"]),
        ("", [], ["empty"]),
        (X, ["--components", "99"], ["at most 14"]),
        (X, ["--row-clusters", "99"], ["only 24 rows"]),
    ],
    ids=range(6),
)
def test_bad_input_gives_one_line_and_writes_nothing(embed, tmp_path, table, options, words):
    status, _, error = embed(table, *options)
    assert status == 1 and error.count("\n") == 1 and all(word in error for word in words)
    assert not (tmp_path / "out").exists()


def test_an_empty_row_gets_one_plain_warning(embed, tmp_path):
    table = X.copy()
    table.iloc[3] = np.nan
    status, _, error = embed(table)
    assert status == 0 and error.startswith("Nothing is observed in row Köln 3.")
    assert read(tmp_path / "out/rows.csv")["cluster"].iloc[3] == -1


@pytest.mark.parametrize("shape", [(3, 3), (4, 15)])
def test_a_tiny_table_and_a_plain_array(embed, tmp_path, shape):
    table = BOARD.data.iloc[: shape[0], : shape[1]]
    assert embed(table.add_prefix("c"))[0] == 0
    out = cl.export(cl.CoManifold(2).fit(table.to_numpy()), tmp_path / "array")
    np.testing.assert_allclose(read(out / "filled.csv"), table)

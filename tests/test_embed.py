"""`export` and the `embed` command."""

import io
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.metrics import adjusted_rand_score

import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.explorer import figure
from comanifold_lite.exporting import folder

BOARD = cl.datasets.checkerboard(24, 15)
X = cl.hide(BOARD.data.round(3).add_prefix("c").add_prefix("Köln ", axis=0).rename_axis("id"), 0.2)
DIGITS = 5e-6  # coordinates are written to six significant digits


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
    assert model.summary() in said
    assert sorted(path.name for path in out.iterdir()) == sorted([*folder.FILES, "figure.png"])
    rows, columns = read(out / "rows.csv"), read(out / "columns.csv")
    assert list(rows)[3:6] == ["cluster", "observed", "coast"] and list(rows.index) == list(X.index)
    np.testing.assert_allclose(rows[["layout_1", "layout_2"]], model.row_layout_, DIGITS)
    assert list(rows.sort_values("heatmap_order").index) == list(X.index[model.row_order_])
    assert list(columns["n_observed"]) == list(X.count())
    np.testing.assert_allclose(rows.iloc[:, :3], model.row_embedding_, DIGITS)
    np.testing.assert_allclose(columns.iloc[:, :3], model.column_embedding_, DIGITS)
    assert adjusted_rand_score(rows["cluster"], BOARD.row_annotations["cluster"]) == 1
    np.testing.assert_allclose(read(out / "filled.csv")[X.columns], model.filled_, 0, 5.01e-4)
    profiles, apart = pd.read_csv(out / "profiles.csv"), model.row_separation()
    np.testing.assert_allclose(profiles.pop("separation"), apart[profiles["cluster"]], DIGITS)
    pd.testing.assert_frame_equal(profiles, model.row_profiles())
    assert "Köln 23" in (out / "explorer.html").read_text("utf-8").replace("\\u00f6", "ö")
    assert Image.open(out / "figure.png").width > 1000


def test_fills_keep_the_digits_of_their_column_and_of_its_spread(embed, tmp_path):
    table = X.assign(c0=X["c0"].round(), c1=X["c1"].round(1), c2=X["c2"] / 7)
    table.insert(1, "coast", ["yes", "no, inland"] * 12)
    table.insert(9, "sample_id", [f"{k:03}" for k in range(24)])
    assert embed(table)[0] == 0
    filled, numbers = cl.read_table(tmp_path / "out/filled.csv"), cl.tables.split(table)[0]
    pd.testing.assert_frame_equal(filled.mask(table.isna()), table, check_exact=True)
    model = cl.CoManifold().fit(numbers)
    decimals = dict.fromkeys(X, 3) | {"c0": 2, "c1": 2, "c2": 7}  # spreads of 1 to 9, and of 0.x
    exact = model.filled_, *model.fill_interval(0.9)
    fills = pd.read_csv(tmp_path / "out/fills.csv", index_col=[0, 1])
    assert list(fills.index) == [(r, c) for r in X.index for c in X if np.isnan(X.at[r, c])]
    fill, low, high = (M.stack()[fills.index] for M in exact)
    step = 10.0 ** -fills.index.get_level_values(1).map(decimals).to_numpy()
    np.testing.assert_allclose(fills["fill"], exact[0].round(decimals).stack()[fill.index], 1e-12)
    for outward in low - fills["low"], fills["high"] - high:  # rounding never narrows a bound
        assert outward.between(-step / 500 - 1e-12, step + 1e-12).all()
    np.testing.assert_allclose(filled[X.columns].stack()[fills.index], fills["fill"])


def cells(text, sep=","):
    return pd.read_csv(io.StringIO(text), sep=sep, header=None, dtype=str, na_filter=False)


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ",")])
def test_filled_csv_is_the_table_as_typed(embed, tmp_path, sep, decimal):
    def written(name, spell):
        return X[name].map(lambda x: spell(x).replace(".", decimal), na_action="ignore")

    typed = pd.DataFrame(
        {
            "whole": written("c0", lambda x: f"{10 * x + 60:.0f}"),
            "padded": written("c1", "{:.2f}0".format),
            "share": written("c2", lambda x: f"{5 * x + 40:.0f}%"),
            "name": X.index,
            "flag": written("c3", lambda x: "TRUE" if x > X["c3"].median() else "FALSE"),
            "vote": written("c4", lambda x: "Y" if x > X["c4"].median() else "N"),
            "view": written("c5", lambda x: "High" if x > X["c5"].median() else "Low"),
            "Total": [str(k * k % 17) for k in range(24)],
        }
    )
    text = typed.to_csv(index=False, sep=sep, na_rep="n/a")
    flags = "--answers Low High --numbers vote --text Total"
    assert embed("A title\n\n" + text, *flags.split())[0] == 0
    given, filled = (
        cells(text, sep),
        cells((tmp_path / "out/filled.csv").read_text("utf-8-sig"), sep),
    )
    pd.testing.assert_frame_equal(filled.mask(given == "n/a", "n/a"), given)
    fills = pd.read_csv(tmp_path / "out/fills.csv")
    assert len(fills) == typed.isna().sum().sum()
    words = {"flag": ("FALSE", "TRUE", 0.5), "vote": ("N", "Y", 0.5), "view": ("Low", "High", 1.5)}
    for row, column, fill in fills.iloc[:, :3].to_numpy():
        cell = filled.iat[1 + X.index.get_loc(row), typed.columns.get_loc(column)]
        if column in words:
            assert cell == words[column][fill > words[column][2]]
        else:
            factor = 100 if column == "share" else 1
            assert cell.endswith("%") == (column == "share") and "." not in cell.replace(
                decimal, ""
            )
            assert float(cell.rstrip("%").replace(decimal, ".")) == pytest.approx(factor * fill)


def test_header_lines_and_totals_return_to_filled_csv(embed, tmp_path):
    table = X.assign(Total=X.sum(axis=1).round(3))
    table.loc["Total"] = table.sum().round(3)
    top, body = table.to_csv(lineterminator="\n").split("\n", 1)
    assert "24 rows × 15 columns" in embed(text := f"{top}\n{',kg' * 16}\n{body}")[1]
    given, filled = cells(text), cells((tmp_path / "out/filled.csv").read_text("utf-8-sig"))
    pd.testing.assert_frame_equal(filled.mask(given == "", ""), given)
    assert (filled == "").sum().sum() == 1


def test_a_table_changed_since_it_was_read_is_written_as_it_is_now(tmp_path):
    table = cl.read_table(X.round().to_csv().encode())
    table.iloc[:, 0] += 62
    out = cl.export(cl.CoManifold().fit(table), tmp_path, table=table)
    pd.testing.assert_frame_equal(read(out / "filled.csv").mask(table.isna()), table)
    assert ".0," not in (out / "filled.csv").read_text("utf-8")


def test_rounding_does_not_bias_the_fills_of_votes(tmp_path):
    votes = (X.stack().quantile(0.75) < X).astype(float).mask(X.isna())
    model = cl.CoManifold().fit(votes)
    fills = pd.read_csv(cl.export(model, tmp_path) / "fills.csv")["fill"]
    np.testing.assert_allclose(fills, model.filled_.to_numpy()[X.isna()], atol=5.01e-4)


def test_an_absurd_cell_costs_its_column_no_digits(tmp_path):
    table = X.copy()
    table.iloc[np.argmax(X["c0"].notna()), 0] = 1e20
    model = cl.CoManifold().fit(table)
    fills = pd.read_csv(cl.export(model, tmp_path) / "fills.csv")["fill"]
    np.testing.assert_allclose(fills, model.filled_.to_numpy()[X.isna()], atol=5.01e-4)


def test_the_files_and_the_findings_are_of_the_clusters_asked_for(embed, tmp_path):
    table = X.copy()
    table.iloc[0] = [X.iloc[:, 0].mean(), *[np.nan] * 14]
    status, said, progress = embed(table, "--row-clusters", "7", "--column-clusters", "2")
    model = cl.CoManifold().fit(table)
    assert (status, progress) == (0, "")
    assert said.splitlines()[1:-1] == [finding.text for finding in model.findings(7, 2)]
    for axis, count in ("row", 7), ("column", 2):
        items = read(tmp_path / f"out/{axis}s.csv")
        apart = getattr(model, f"{axis}_separation")(count)[items["cluster"]]
        np.testing.assert_allclose(items["separation"], apart, DIGITS)
        assert list(items["thin"]) == list(getattr(model, f"{axis}_thin_"))
    assert read(tmp_path / "out/rows.csv")["thin"].iloc[0]


@pytest.mark.parametrize("axis", ["row", "column"])
def test_years_in_a_file_reach_the_model_as_an_order(axis):
    walks = np.random.default_rng(0).normal(size=(40, 8)).cumsum(axis=0).cumsum(axis=0).round(2)
    table = cl.hide(pd.DataFrame(walks, range(2024, 1984, -1)).add_prefix("s"), 0.2)
    text = (table if axis == "row" else table.T).rename_axis("name").to_csv()
    assert getattr(cl.CoManifold().fit(cl.read_table(text.encode())), f"{axis}_ordered_")


def test_an_anndatas_annotations_are_exported(tmp_path):
    anndata = pytest.importorskip("anndata")
    data = anndata.AnnData(X)
    data.obs["tissue"], data.var["pathway"] = ["lung", "skin"] * 12, [*"abc"] * 5
    out = cl.export(cl.CoManifold().fit(data), tmp_path, color="tissue")
    assert list(read(out / "rows.csv")["tissue"]) == ["lung", "skin"] * 12
    assert list(read(out / "columns.csv")["pathway"]) == [*"abc"] * 5


def test_selections_go_by_position_and_replace_no_column(tmp_path):
    table = X.rename({"Köln 1": "Köln 0"}).assign(**{"selected": "mine", "selected (yours)": "too"})
    model = cl.CoManifold().fit(table[X.columns])
    out = cl.export(model, tmp_path, table=table, selected=([1], [0, 4]))
    rows, columns = read(out / "rows.csv"), read(out / "columns.csv")
    assert np.flatnonzero(rows["selected"]).tolist() == [1]
    assert np.flatnonzero(columns["selected"]).tolist() == [0, 4]
    assert rows.filter(like="yours").iloc[0].tolist() == ["mine", "too"]


@pytest.mark.parametrize(
    ("flags", "decision"), [([], "columns"), (["--standardize", "none"], None)]
)
def test_mixed_units_are_standardized_unless_told_otherwise(embed, tmp_path, flags, decision):
    table = X.assign(c0=X["c0"] * 1000)
    said = embed(table, *flags, "--compare", "values", "unsigned")[1]
    model = cl.CoManifold(standardize=decision, compare=("values", "unsigned")).fit(table)
    assert ("the columns were standardized" in said) == bool(decision)
    for axis in "row", "column":
        written = read(tmp_path / f"out/{axis}s.csv").iloc[:, :3]
        np.testing.assert_allclose(written, getattr(model, f"{axis}_embedding_"), DIGITS, atol=1e-9)


@pytest.mark.parametrize("color", ["sea", "c4"])
def test_color_formats_and_stability(embed, tmp_path, color):
    table = X.assign(coast=["yes", "no"] * 12, sea=["Baltic", "Irish", "North"] * 8)
    flags = f"--color {color} --format svg --format pdf --stability --coordinates 1 3".split()
    assert embed(table, *flags)[0] == 0
    drawing = (tmp_path / "out/figure.svg").read_text("utf-8")
    assert ("Baltic" in drawing) == (color == "sea") and f">{color}<" in drawing
    assert (tmp_path / "out/figure.pdf").read_bytes().startswith(b"%PDF")
    stability = cl.CoManifold().fit(X).row_stability()
    np.testing.assert_allclose(read(tmp_path / "out/rows.csv")["stability"], stability, DIGITS)
    status, _, error = embed(table, "--overwrite")  # which would leave the old PDF among new files
    assert status == 1 and "--format pdf" in error


def test_annotations_go_by_label(tmp_path):
    model = cl.CoManifold().fit(X)
    rows = pd.DataFrame({"cluster": X.index}, X.index).sample(frac=1, random_state=0)
    columns = pd.Series(X.columns, X.columns, name="again")[::-1]
    out = cl.export(model, tmp_path / "a", annotations=rows, column_annotations=columns)
    assert list(read(out / "rows.csv")["cluster (yours)"]) == list(X.index)
    assert list(read(out / "columns.csv")["again"]) == list(X.columns)
    with pytest.raises(ValueError, match="Koln 3"):
        cl.export(model, tmp_path / "b", annotations=rows.rename({"Köln 3": "Koln 3"}))
    with pytest.raises(ValueError, match="table="):
        cl.export(model, tmp_path / "b", table=X[::-1])
    assert not (tmp_path / "b").exists()


def test_options_reach_the_model(embed, tmp_path):
    options = "--slides --alpha 0 --components 1 --standardize rows --row-clusters 7"
    assert embed(X, *options.split(), "--column-clusters", "fused")[0] == 0
    model = cl.CoManifold(1, alpha=0, metric="slides", bandwidth="median", standardize="rows").fit(
        X
    )
    rows = read(tmp_path / "out/rows.csv")
    np.testing.assert_allclose(rows[["coordinate_1"]], model.row_embedding_, DIGITS)
    assert rows["cluster"].nunique() == 7
    assert list(read(tmp_path / "out/columns.csv")["cluster"]) == list(model.column_clusters(None))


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
    assert list(filled[0]) == list(filled.iloc[0, :-1]) == ["'=id", *safe]
    for path in (tmp_path / "out").glob("*.csv"):
        cells = set(pd.read_csv(path, header=None, dtype=str, na_filter=False).stack())
        assert not cells & {*odd[4:7], "=id", "+note", "=cmd()"}


def test_earlier_results_are_replaced_only_when_told(embed, tmp_path):
    embed()
    before = (tmp_path / "out/rows.csv").read_bytes()
    status, _, error = embed(X.T)
    assert status == 1 and "--overwrite" in error
    assert (tmp_path / "out/rows.csv").read_bytes() == before
    assert embed(X.T, "--overwrite")[0] == 0 and len(read(tmp_path / "out/rows.csv")) == 15


def test_an_overwrite_that_fails_at_any_move_leaves_the_old_files(tmp_path, monkeypatch):
    paths, replace = [tmp_path / name for name in "abc"], Path.replace
    for path in paths[:2]:
        path.write_text("old")
    for failing in range(6):
        moves = iter(range(99))

        def flaky(source, target, moves=moves, failing=failing):
            if next(moves) == failing:
                raise PermissionError("in use")
            return replace(source, target)

        monkeypatch.setattr(Path, "replace", flaky)
        with suppress(PermissionError), folder.draft_in(tmp_path) as draft:
            for path in paths:
                (draft / path.name).write_text("new")
            folder.publish(draft, paths)
        expected = ["old"] * 2 if failing < 5 else ["new"] * 3
        assert [path.read_text() for path in tmp_path.iterdir()] == expected


@pytest.mark.skipif(sys.platform == "win32", reason="reads POSIX modes")
def test_the_draft_is_as_open_as_any_new_folder(tmp_path):
    (plain := tmp_path / "plain").mkdir()
    with folder.draft_in(tmp_path) as draft:
        assert draft.stat().st_mode == plain.stat().st_mode


def test_the_input_is_never_replaced(tmp_path):
    X.to_csv(source := tmp_path / "filled.csv")
    assert cli.main(["embed", str(source), "--out", str(tmp_path), "--overwrite"]) == 1
    pd.testing.assert_frame_equal(read(source), X)


def test_an_interrupt_leaves_no_half_written_file(embed, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(figure, "overview", interrupt)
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
        (X, ["--color", "cost"], ["'cost'", "'c0'"]),
        (X, ["--coordinates", "1", "9"], ["from 1 to 3"]),
        (X, ["--compare", "values", "values", "values"], ["compare"]),
    ],
    ids=range(9),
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

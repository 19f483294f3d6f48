"""Each rival on its own terms, and the study runner."""

import json
from math import comb
from pathlib import Path

import cloudpickle
import joblib
import numpy as np
import pandas as pd
import pytest
from distributed import Client
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import ari
from scipy.optimize import approx_fprime

import comanifold_lite as cl
from comanifold_lite import cli
from comanifold_lite.comparison import (
    METHODS,
    Case,
    available_methods,
    cases,
    frpcag,
    load_case,
    neighbor_recall,
    nlpca,
    protocol,
    runner,
    stored_results,
    study,
    summarize,
    workflows,
)
from comanifold_lite.comparison.case import GAPS
from comanifold_lite.comparison.linear import shared_distances
from comanifold_lite.comparison.methods import LADDER, knn_fill

BOARD = cl.datasets.checkerboard(48, 36)
LABELS = BOARD.row_annotations["cluster"]
SMALL = {"board": Case(BOARD.data, LABELS)}


@pytest.mark.parametrize("seed", range(3))
def test_nlpcas_loss_is_as_defined_and_its_gradient_matches_finite_differences(seed):
    rng = np.random.default_rng(seed)
    Z, A, B = rng.normal(size=(6, 3)), rng.normal(size=(4, 8)), rng.normal(size=(9, 5))
    mask = rng.random((6, 5)) < 0.7
    X = rng.normal(size=(6, 5)) * mask

    def plain(w):
        Z, A, B = w[:18].reshape(6, 3), w[18:50].reshape(4, 8), w[50:].reshape(9, 5)
        outputs = (np.tanh(Z[:, :m] @ A[:m] + A[3]) @ B[:8] + B[8] for m in (1, 2, 3))
        decay = 0.1 * (np.sum(A**2) + np.sum(B**2) + 0.01 * np.sum(Z**2))
        return (sum(np.sum((X - f)[mask] ** 2) for f in outputs) + decay) / 2

    value, gradients = nlpca.loss(Z, A, B, X, mask, 0.1)
    w = np.concatenate([Z, A, B], axis=None)
    assert value == pytest.approx(plain(w))
    np.testing.assert_allclose(np.concatenate(gradients, None), approx_fprime(w, plain), atol=1e-4)


@pytest.mark.parametrize("gamma", [0.3, 1, 100])
def test_frpcag_reaches_cvxpys_optimum(gamma):
    cp = pytest.importorskip("cvxpy")
    X = cl.hide(BOARD.data.to_numpy()[:14, :12], 0.3)
    L_r, L_c = (frpcag.laplacian(shared_distances(M), 4) for M in (X, X.T))
    U = cp.Variable(X.shape)
    roots = [np.linalg.cholesky(L.toarray() + 1e-12 * np.eye(L.shape[0])) for L in (L_r, L_c)]
    smoothness = cp.sum_squares(roots[0].T @ U) + cp.sum_squares(U @ roots[1])
    misfit = cp.sum(cp.abs(cp.multiply(~np.isnan(X), np.nan_to_num(X) - U)))
    problem = cp.Problem(cp.Minimize(misfit + gamma * smoothness))
    best = problem.solve(cp.CLARABEL)
    U.value = frpcag.smooth(X, L_r, L_c, gamma, tol=1e-9)
    assert problem.objective.value == pytest.approx(best, rel=1e-5)


@settings(max_examples=20)
@given(st.integers(0, 999))
def test_shared_distances_are_rescaled_by_the_number_shared(seed):
    X = cl.hide(np.random.default_rng(seed).normal(size=(6, 9)), 0.2, seed)
    expected = np.sqrt(9 * np.nanmean((X[:, None] - X) ** 2, axis=2))
    np.testing.assert_allclose(shared_distances(X), expected, atol=1e-7)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", available_methods())
def test_every_method_finds_plain_blocks_on_both_axes(name):
    X = cl.hide(BOARD.data.to_numpy(), 0.2)
    assert ari(METHODS[name](X, 3), LABELS) > 0.9
    assert ari(METHODS[name](X.T, 2), BOARD.column_annotations["cluster"]) > 0.9


def test_the_studys_comanifold_is_the_estimators():
    X = cl.hide(BOARD.data.to_numpy(), 0.5)
    np.testing.assert_allclose(METHODS["co-manifold"](X, 3), cl.CoManifold().fit_transform(X))


def test_neighbor_recall_by_hand():
    assert neighbor_recall([[0], [1], [3], [7]], [[0], [1], [5], [7]], 1) == 3 / 4


def test_all_methods_get_the_same_masks_and_no_hidden_value():
    seen = {"a": [], "b": []}

    def spy(name):
        def method(X, k):
            seen[name].append(X.copy())
            X[:] = 0  # which must not reach the next method
            return np.arange(len(X))[:, None]

        return method

    results = study(SMALL, {"a": spy("a"), "b": spy("b")}, [0.3, 0.6], 2)
    assert list(results) == ["dataset", "method", "missing", "mask", "ari", "recall", "seconds"]
    assert len(results) == 8 and results["recall"].isna().all()
    expected = [cl.hide(BOARD.data, share, seed) for share in (0.3, 0.6) for seed in (0, 1)]
    np.testing.assert_array_equal(seen["a"], expected)
    np.testing.assert_array_equal(seen["b"], expected)


@settings(max_examples=30)
@given(st.sampled_from(GAPS), st.floats(0, 0.9), st.integers(0, 999))
def test_every_kind_of_gaps_hides_its_share_of_what_was_observed(gaps, share, seed):
    case = Case(cl.hide(BOARD.data, 0.1), LABELS)
    X = case.masked(share, seed, gaps)
    observed, left = ~np.isnan(case.X), ~np.isnan(X)
    assert left.sum() == observed.sum() - round(share * observed.sum())
    np.testing.assert_array_equal(X[left], case.X[left])


def test_blocks_repeat_a_few_patterns_and_uneven_gaps_spread_the_counts():
    uniform, blocks, uneven = (
        np.isnan(SMALL["board"].masked(0.4, 0, gaps)) for gaps in ("uniform", "blocks", "uneven")
    )
    assert len(np.unique(blocks, axis=0)) <= 6  # five batches, one of them cut in two
    for axis in 0, 1:
        assert uneven.sum(axis).std() > 2 * uniform.sum(axis).std()


def test_each_part_of_an_answer_is_scored_by_hand():
    X = np.array([[i % 2 * 10 + i / 100, i, 1000 * i] for i in range(24)])
    labels = np.arange(24) // 12
    case = Case(X, labels, X[:, 1])
    gaps, sd = np.isnan(case.masked(0.2, 0)), X.std(axis=0)
    assert not gaps.all(axis=1).any()
    answer = {
        "picture": -X[:, 1:2],
        "clusters": np.arange(24) // 6,
        "auto": 1 - labels,
        "filled": X + np.where(gaps, 0.5, 9) * sd,
        "interval": (X + [-1, -1, 1], X + 2),
    }
    found = study({"case": case}, lambda X, k: answer, 0.2, 1).iloc[0]
    expected = {"recall": 1, "rank": 1, "ari_auto": 1, "error": 0.5}
    expected["coverage"] = gaps[:, :2].sum() / gaps.sum()
    expected["ari"] = (60 - 60 * 132 / 276) / ((60 + 132) / 2 - 60 * 132 / 276)
    assert found[list(expected)].to_dict() == pytest.approx(expected)


def test_fills_and_coclusters_are_scored_against_the_matrix_without_noise():
    rows, columns = np.arange(8) // 4, np.arange(6) // 3
    clean = np.array([[1.0, 5], [3, -1]])[np.ix_(rows, columns)]
    case = Case(clean + np.random.default_rng(0).normal(size=clean.shape), clean=clean)
    right = {"filled": clean, "coclusters": (1 - rows, columns)}
    wrong = {"filled": clean + [1, 1, 1, 3, 3, 3], "coclusters": (rows, 0 * columns)}
    found = study({"case": case}, {"a": lambda X, k: right, "b": lambda X, k: wrong}, 0.2, 1)
    true, guessed = 4 * comb(12, 2), 2 * comb(24, 2)  # pairs of cells that share a block
    chance = true * guessed / comb(48, 2)
    partly = (true - chance) / ((true + guessed) / 2 - chance)
    np.testing.assert_allclose(found[["error", "ari"]], [[0, 1], [1, partly]])


@pytest.mark.parametrize("name", protocol.COCLUSTERS)
def test_every_coclustering_finds_plain_blocks(name):
    noisy, clean = (cl.datasets.checkerboard(45, 36, 3, 3, noise) for noise in (0.2, 0))
    case = Case(noisy.data, noisy.row_annotations["cluster"], clean=clean.data.to_numpy())
    assert study({"case": case}, {name: protocol.COCLUSTERS[name]}, 0.3, 1)["ari"][0] == 1


def test_a_table_over_time_reaches_its_method_with_its_labels():
    table = pd.DataFrame(np.outer([1.0, -2, 5], np.arange(1, 21)), list("abc"), range(1990, 2010))
    case, seen = Case(table, axes=table.axes), []

    def method(X, k):
        seen.append(X)
        return workflows.straight_lines(X, k, axis=1)

    error = study({"case": case}, method, 0.2, 1)["error"][0]
    gappy = cl.hide(table, 0.2, 0).dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(seen[0], gappy)
    places, table = np.arange(gappy.shape[1]), table[gappy.columns]
    lines = [np.interp(places, places[~np.isnan(x)], x[~np.isnan(x)]) for x in gappy.to_numpy()]
    errors = ((table - np.array(lines)) / table.std(ddof=0)).to_numpy()[gappy.isna()]
    assert error == pytest.approx(np.sqrt(np.mean(errors**2)))


@pytest.mark.parametrize("seed", range(3))
def test_runs_are_long_and_lie_along_the_axis_named(seed):
    case = Case(np.ones((200, 200)))
    for along, gaps in enumerate(["runs down", "runs across"]):
        hidden = np.isnan(case.masked(0.2, seed, gaps))
        runs = [np.diff(hidden, axis=axis).sum() / 2 for axis in (along, 1 - along)]
        assert hidden.sum() / runs[0] > 18 and hidden.sum() / runs[1] < 2


def test_a_rivals_fill_ignores_the_units_of_the_columns():
    X, units = cl.hide(BOARD.data.to_numpy(), 0.3), np.geomspace(1e-3, 1e3, 36)
    plain, scaled = (workflows.fill(M, 4, knn_fill)["filled"] for M in (X, X * units + 7))
    np.testing.assert_allclose((scaled - 7) / units, plain, atol=1e-8)


def test_a_rival_is_reported_at_its_best_setting_under_other_masks(monkeypatch):
    case, seen = SMALL["board"], []

    def rival(X, k, good):
        mask = next(m for m in (0, 1000) if np.array_equal(X, case.masked(0.5, m), equal_nan=True))
        seen.append((mask, good))
        return np.eye(4)[case.labels] if good == mask else np.arange(48)[:, None]

    monkeypatch.setitem(protocol.GRIDS, "rival", {"good": [1000, 0]})
    task = case, {"rival": rival}, [0.5], 1, "uniform"
    monkeypatch.setattr(protocol, "tasks", lambda name: [task])
    found = protocol.full_study(["board"]).iloc[0]
    assert seen == [(0, 1000), (0, 0), (1000, 0)]
    assert found["setting"] == "{'good': 0}" and found["ari"] < 0.2


def test_standardizing_uses_only_what_is_left():
    left = Case(BOARD.data, LABELS, standardize=True).masked(0.5, 0)
    np.testing.assert_allclose([np.nanmean(left, 0), np.nanstd(left, 0) - 1], 0, atol=1e-12)


CALLS = []


def fragile(X, k):
    CALLS.append(1)
    if len(CALLS) == 4:
        raise KeyboardInterrupt
    return np.nan_to_num(X)[:, :k]


def test_an_interrupted_study_resumes_and_a_changed_one_starts_again(tmp_path):
    log = tmp_path / "log"
    CALLS.clear()
    with pytest.raises(KeyboardInterrupt):
        study(SMALL, fragile, 0.5, 6, checkpoint=log)
    log.write_text(log.read_text() + '\n["half a li')
    resumed = study(SMALL, fragile, 0.5, 6, checkpoint=log)
    assert len(CALLS) == 7
    assert resumed["ari"].equals(study(SMALL, fragile, 0.5, 6)["ari"])
    changed = {"fragile": lambda X, k: cl.low_rank_fill(X)}
    assert (study(SMALL, changed, 0.5, 6, checkpoint=log)["ari"] > resumed["ari"]).all()


def test_a_checkpoint_of_version_0_1_keeps_your_scores_and_not_the_old_methods(tmp_path):
    methods = {"co-manifold": METHODS["co-manifold"], "mine": lambda X, k: np.nan_to_num(X)}
    methods["mine, on ours"] = lambda X, k: cl.low_rank_fill(X)
    old = ""
    for name, function in methods.items():  # as that version wrote its lines
        fields = {"X": SMALL["board"].X, "labels": SMALL["board"].labels}
        fields |= {"coordinates": None, "standardize": False}
        key = f"{joblib.hash((fields, cloudpickle.dumps(function)))} {['board', name, 0.5, 0]}"
        old += f"\n{json.dumps([key, [0.123, float('nan'), 9.0]])}"
    (tmp_path / "log").write_text(old)
    found = study(SMALL, methods, 0.5, 1, checkpoint=tmp_path / "log").set_index("method")["ari"]
    assert found["mine"] == 0.123 and found.drop("mine").min() > 0.9
    assert (tmp_path / "log").read_text().startswith(old)


def test_a_checkpoint_of_version_0_2_keeps_all_of_your_scores(tmp_path):
    def mine(X, k):
        return {"picture": X}

    fields = {"X": SMALL["board"].X, "labels": SMALL["board"].labels}
    fields |= {"coordinates": None, "standardize": False}
    key = f"{joblib.hash((fields, cloudpickle.dumps(mine), 'blocks'))} {['board', 'mine', 0.5, 0]}"
    (tmp_path / "log").write_text(f"\n{json.dumps([key, list(range(9))])}")
    found = study(SMALL, mine, 0.5, 1, gaps="blocks", checkpoint=tmp_path / "log").iloc[0, 4:]
    names = ["ari", "recall", "seconds", "rank", "ari_auto", "error", "coverage", "accuracy"]
    assert found.to_dict() == {name: i for i, name in enumerate([*names, "tags"])}


def test_other_gaps_or_other_code_are_not_taken_from_a_checkpoint(tmp_path, monkeypatch):
    def lines(**options):
        study(SMALL, "DM-missing", 0.5, 1, checkpoint=tmp_path / "log", **options)
        return (tmp_path / "log").read_text().count("\n")

    assert [lines(), lines(), lines(gaps="blocks"), lines(gaps="uneven")] == [1, 1, 2, 3]
    monkeypatch.setattr(runner, "CODE", "the next version")
    assert lines() == 4


def test_another_file_is_not_taken_for_a_checkpoint(tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ValueError, match="not a study's checkpoint"):
        study(SMALL, "DM-missing", 0.5, 1, checkpoint=tmp_path / "notes")


def test_a_dask_cluster_gives_equal_results():
    arguments = SMALL, ["co-manifold", "NLPCA", {"mine": lambda X, k: np.nan_to_num(X)}], 0.8, 3
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(**options, dashboard_address=None) as client:
        with joblib.parallel_config(backend="dask"):
            remote = study(*arguments)
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values()) > 0
    pd.testing.assert_frame_equal(remote.iloc[:, :-1], study(*arguments).iloc[:, :-1])


@pytest.mark.parametrize("backend", ["multiprocessing", "threading"])
def test_joblibs_other_backends_give_equal_results(backend, tmp_path):
    arguments = SMALL, {"mine": lambda X, k: np.nan_to_num(X)}, 0.8, 3
    with joblib.parallel_config(backend=backend, n_jobs=2):
        parallel = study(*arguments, checkpoint=tmp_path / "log")
    pd.testing.assert_frame_equal(parallel.iloc[:, :-1], study(*arguments).iloc[:, :-1])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("lung5000",), "no data set"),
        ((SMALL, "PCA"), "no method"),
        ((SMALL, "NLPCA", 50), "under 1"),
        ((SMALL, lambda X, k: X), "finite coordinates"),
        (({"bare": Case(BOARD.data)}, "DM-missing"), "labels or true coordinates"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        study(*arguments)


def test_an_unknown_kind_of_gaps_is_named():
    with pytest.raises(ValueError, match="not 'rows'"):
        study(SMALL, gaps="rows")


def test_the_stored_results_are_those_of_todays_code():
    """If not, run `comanifold-lite study --out data/study.csv --overwrite`."""
    stored = stored_results().set_index(["dataset", "method", "missing"])
    for name, method in [
        ("senate", "defaults"),
        ("senate", "start"),
        ("linkage", "co-manifold"),
        ("blocks_4", "sweep"),
    ]:
        case, methods, shares, masks, _ = next(t for t in protocol.tasks(name) if method in t[1])
        seeds = range(1000, 1000 + masks)
        fresh = summarize(study({name: case}, {method: methods[method]}, shares[-1], seeds))
        fresh = fresh.iloc[0, 4:].drop("seconds").astype(float)
        kept = stored.loc[name, method, shares[-1]][fresh.index].astype(float)
        np.testing.assert_allclose(fresh, kept, atol=0.02)
    tables = {name.partition(",")[0] for name in stored.index.unique("dataset")}
    assert tables == set(cases.CASES) - set(cases.TUNING)
    assert set(stored.index.unique("method")) > {*LADDER, *protocol.ABLATIONS, *protocol.COCLUSTERS}
    assert all(len(stored.sort_index().loc["lung500", rung]) == 9 for rung in LADDER)


def test_a_listed_table_keeps_its_rows_columns_and_largest_classes():
    senate, case = cl.datasets.senate(), load_case("senate")
    parties = senate.row_annotations["party"]
    kept = parties.isin(["Democrat", "Republican"])
    np.testing.assert_array_equal(case.X, senate.data[kept].dropna(axis=1, how="all"))
    np.testing.assert_array_equal(case.labels, pd.factorize(parties[kept])[0])
    cancer = load_case("breast_cancer")
    assert cancer.X.shape == (500, 30) and cancer.standardize and not case.standardize


def test_the_accuracy_pages_main_figures_are_the_stored_ones():
    page = (Path(__file__).parents[1] / "docs/accuracy.md").read_text(encoding="utf-8")
    stored = stored_results().query("dataset in @cases.REPORT")
    for score, method, label in [
        ("recall", "defaults", "`row_layout_`"),
        ("recall", "UMAP for neighbors", "UMAP, tuned"),
        ("ari", "defaults", "`row_clusters(k)`"),
        ("ari", "UMAP for clusters", "UMAP and k-means, tuned"),
        ("coverage", "defaults", "mean of the tables"),
    ]:
        means = stored[stored["method"] == method].groupby("missing")[score].mean()
        assert f"| {label} | {means[0.2]:.3f} | {means[0.6]:.3f} |" in page
    errors = np.log(stored.pivot_table("error", ["missing", "dataset"], "method")).dropna()
    ratios = errors["defaults"] - errors[["KNNImputer", "IterativeImputer", "extra trees"]].min(
        axis=1
    )
    assert (
        "best rival | {:.3f} | {:.3f} |".format(*np.exp(ratios.groupby("missing").mean())) in page
    )


def test_the_command_writes_a_summary_and_replaces_nothing(tmp_path, capsys):
    command = f"study --datasets speeches --masks 1 --jobs 1 --out {tmp_path / 's.csv'}".split()
    assert cli.main(command) == 0
    assert list(pd.read_csv(tmp_path / "s.csv")) == list(stored_results())
    assert [path.name for path in tmp_path.iterdir()] == ["s.csv"]
    assert cli.main(command) == 1 and "--overwrite" in capsys.readouterr().err

"""The sweep and the multiscale metric."""

import threading
from concurrent.futures import CancelledError
from functools import partial

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import comanifold_lite as cl
from comanifold_lite.core import mm, quadratic
from comanifold_lite.core import sweep as core
from comanifold_lite.core.blocks import objective
from comanifold_lite.model.fill import scales
from comanifold_lite.runtime import ConvergenceWarning, computing

X = cl.hide(7 + 3 * cl.datasets.checkerboard(70, 30).data.to_numpy(), 0.4)


def naive(sweep, X, alpha, axis):
    """Slide 11, over the scales that the sweep says it used."""
    total, weights = 0, 0
    for l, k in sweep.weights(alpha):
        filled = np.moveaxis(np.where(np.isnan(X), sweep.at(l, k).U, X), axis, 0)
        weight = (sweep.gamma_r[l] * sweep.gamma_c[k]) ** alpha
        total, weights = total + weight * cdist(filled, filled), weights + weight
    return total if sweep.metric == "slides" else total / weights


@pytest.mark.parametrize("kind", ["slides", "anchored"])
@pytest.mark.parametrize("data", [X, np.nan_to_num(X)], ids=["gaps", "complete"])
def test_the_metric_is_slide_11s_sum(data, kind):
    sweep = cl.sweep(data, metric=kind)
    for alpha in -2, -0.5, 0, 1:
        rows, columns = sweep.row_distances(alpha), sweep.column_distances(alpha)
        assert (rows == rows.T).all() and not rows.diagonal().any()  # as squareform demands
        np.testing.assert_allclose(rows, naive(sweep, data, alpha, 0), rtol=1e-4)
        np.testing.assert_allclose(columns, naive(sweep, data, alpha, 1), rtol=1e-4)


def test_the_slides_metric_sums_every_scale_with_the_slides_weights():
    sweep = cl.sweep(X, metric="slides")
    for l in range(len(sweep.gamma_r)):
        ks = [k for row, k in sweep.scales if row == l]
        assert ks == list(range(len(ks))) and sweep.at(l, ks[-1]).column_labels.max() == 0
    expected = {at: (s.gamma_r * s.gamma_c) ** -2 for at, s in sweep.scales.items()}
    assert sweep.weights(-2) == pytest.approx(expected)


@pytest.mark.parametrize("data", ["lung100", "speeches", "helix"])
def test_the_scales_that_the_default_leaves_out_hardly_matter(data, monkeypatch):
    gappy = cl.hide(getattr(cl.datasets, data)().data.iloc[:, :100], 0.6)
    thinned = cl.sweep(gappy).row_distances()
    monkeypatch.setattr(scales, "STRIDE", 1)
    assert np.corrcoef(thinned.ravel(), cl.sweep(gappy).row_distances().ravel())[0, 1] > 0.995


def test_a_scale_is_the_same_whenever_it_is_asked_for():
    first, second = cl.sweep(X), cl.sweep(X)
    early = first.at(7, 4).U
    assert second.scales and second.at(7, 5).gamma_c == second.gamma_c[5]
    np.testing.assert_array_equal(second.at(7, 4).U, early)


def test_a_start_can_be_handed_in():
    low_rank, flat = cl.sweep(X), cl.sweep(X, start=np.full(X.shape, 7.0))
    handed = cl.sweep(X, start=cl.low_rank_fill(X))
    np.testing.assert_allclose(handed.row_distances(), low_rank.row_distances(), rtol=1e-3)
    assert not np.allclose(flat.row_distances(), low_rank.row_distances(), rtol=0.02)


def test_near_duplicates_keep_their_small_distance():
    twins = np.vstack([X, X[:5] + 0.01])
    sweep = cl.sweep(twins)
    np.testing.assert_allclose(sweep.row_distances(), naive(sweep, twins, -0.5, 0), rtol=1e-3)


@settings(max_examples=20)
@given(st.integers(0, 9999), st.integers(3, 15), st.integers(3, 15), st.floats(0, 0.4))
def test_the_grid_doubles_until_all_has_fused(seed, n, p, missing):
    data = cl.hide(np.random.default_rng(seed).normal(size=(n + 2, p + 2)), missing, seed)
    sweep = cl.sweep(data)
    np.testing.assert_allclose(sweep.gamma_r[1:] / sweep.gamma_r[:-1], 2)
    np.testing.assert_allclose(sweep.gamma_c[1:] / sweep.gamma_c[:-1], 2)
    assert sweep.at(-1, 0).row_labels.max() == 0
    assert all(sweep.at(l, -1).column_labels.max() == 0 for l in range(len(sweep.gamma_r)))
    for (l, k), scale in sweep.scales.items():
        assert (scale.gamma_r, scale.gamma_c) == (sweep.gamma_r[l], sweep.gamma_c[k])
        np.testing.assert_array_equal(scale.filled[~np.isnan(data)], data[~np.isnan(data)])


def test_the_grid_starts_below_the_first_fusion_and_passes_the_true_blocks():
    sweep = cl.sweep(X)
    counts = [(s.row_labels.max() + 1, s.column_labels.max() + 1) for s in sweep.scales.values()]
    assert counts[0] == X.shape and (4, 3) in counts


def excess(sweep):
    """For each scale, its F in X's units over that of the minimum which MM reaches from it."""
    start = cl.low_rank_fill(X)
    edges = cl.neighbor_graph(start, 4), cl.neighbor_graph(start.T, 4)
    for scale in sweep.scales.values():
        rest = scale.gamma_r, scale.gamma_c, *edges
        yield oracles.F(scale.U, X, *rest) / cl.cocluster(X, *rest, start=scale.U).objective[-1]


def test_each_scale_of_a_tightly_solved_sweep_is_at_a_minimum_of_f(monkeypatch):
    monkeypatch.setattr(core.Grid.__init__, "__defaults__", (1, [mm.QUADRATIC]))
    assert max(excess(cl.sweep(X, metric="slides"))) < 1.001


def test_most_quickly_solved_scales_are_near_a_minimum_and_the_metric_hardly_differs(monkeypatch):
    quick = cl.sweep(X, metric="slides")
    assert np.quantile(list(excess(quick)), 0.75) < 1.01
    monkeypatch.setattr(core.Grid.__init__, "__defaults__", (1, [mm.QUADRATIC]))
    tight = cl.sweep(X, metric="slides")
    assert np.corrcoef(quick.row_distances().ravel(), tight.row_distances().ravel())[0, 1] > 0.999


@pytest.mark.parametrize("metric", ["anchored", "slides"])
@pytest.mark.parametrize("data", ["senate", "lung100", "speeches", "checkerboard", "factbook"])
def test_each_scale_ends_within_five_percent_of_a_tight_solve_from_it(data, metric):
    table = cl.hide(getattr(cl.datasets, data)().data, 0.5)
    grid = cl.sweep(
        (table - table.mean()) / table.std() if data == "factbook" else table, metric=metric
    )._grid
    for l, k in grid.places():
        if l % 3 == k % 3 == 0:
            V = grid.at(l, k)
            V = V._replace(U=V.U.astype(float), W=V.W.astype(float), S=V.S.astype(float))
            history = [F for _, F in mm.minimize(V, *grid.gammas(l, k), mm.QUADRATIC)]
            assert history[0] < 1.05 * history[-1]


def test_a_quick_sweep_does_not_fuse_its_way_to_a_high_f():
    """A solve from a scale cannot part what has fused, so this one sets out from the start."""
    quick = cl.sweep(cl.hide(cl.datasets.senate().data, 0.5))._grid
    tight = core.Grid(quick.start, quick.stride, [mm.QUADRATIC])
    for place in (0, 6), (0, 9), (6, 0), (9, 0), (6, 6):
        ours, theirs = (objective(grid.at(*place), *grid.gammas(*place)) for grid in (quick, tight))
        assert ours < 1.1 * theirs


def rises(grid):
    """The largest share by which a step of the sweep raises F."""
    for place in grid.places()[1:]:
        V = grid.at(*grid._finer(*place))
        for run in grid.runs:
            (*_, V), history = zip(*mm.minimize(V, *grid.gammas(*place), run), strict=True)
            yield (np.diff(history) / history[1:]).max(initial=0)


def test_no_step_of_a_sweep_raises_f_though_unchecked_contraction_would():
    grid = cl.sweep(X)._grid
    assert max(rises(grid)) <= 0
    for step, rising in (quadratic.quadratic_step, False), (quadratic._step, True):
        grid.runs = [mm.Settings(partial(step, rigid=0.01, cg_steps=3), 1e-5)]
        assert (max(rises(grid)) > 0) == rising  # contracting far too early


def test_every_step_of_alpha_changes_the_weights_and_the_mean_fill_is_near_the_metric():
    sweep = cl.sweep(X)
    weights = [[*sweep.weights(alpha).values()] for alpha in np.linspace(-1, 1, 21)]
    assert np.abs(np.diff(weights, axis=0)).sum(axis=1).min() > 0.02
    mean = sweep.filled(-0.5)
    assert np.corrcoef(cdist(mean, mean).ravel(), sweep.row_distances().ravel())[0, 1] > 0.999


def test_a_scale_that_does_not_settle_warns(monkeypatch):
    monkeypatch.setattr(core.Grid.__init__, "__defaults__", (1, [mm.QUICK[1]._replace(max_iter=1)]))
    with pytest.warns(ConvergenceWarning):
        cl.sweep(X).weights()


def test_cocluster_and_the_fit_run_the_one_mm_loop(monkeypatch):
    assert core.minimize is mm.minimize
    monkeypatch.setattr(mm, "objective", lambda *_: 1 / 0)
    for call in lambda: cl.cocluster(X, 1, 1), lambda: cl.CoManifold().fit(X):
        with pytest.raises(ZeroDivisionError):
            call()


def test_a_stop_flag_ends_the_work_and_its_threads():
    stop, before = threading.Event(), threading.active_count()
    sweep = cl.sweep(X)
    stop.set()
    with pytest.raises(CancelledError):
        cl.sweep(X, stop=stop)
    with pytest.raises(CancelledError):
        sweep.distances(0, -0.5, stop)
    with pytest.raises(CancelledError), computing(stop):
        sweep.at(-1, -1)
    assert threading.active_count() == before
    np.testing.assert_array_equal(sweep.row_distances(), cl.sweep(X).row_distances())


@given(st.floats(0, 1), st.floats(0, 1), st.integers(0, 99))
def test_hide_takes_a_share_of_the_observed_and_more_hides_a_superset(a, b, seed):
    fewer, more = (np.isnan(cl.hide(X, fraction, seed)) for fraction in sorted([a, b]))
    gaps = np.isnan(X)
    assert (gaps <= fewer).all() and (fewer <= more).all()
    assert more.sum() - gaps.sum() == round(max(a, b) * (~gaps).sum())

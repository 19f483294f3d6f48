"""The sweep and the multiscale metric."""

import threading
from concurrent.futures import CancelledError

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import comanifold_lite as cl
from comanifold_lite.core import metric, multiscale
from comanifold_lite.runtime import ConvergenceWarning

X = cl.hide(7 + 3 * cl.datasets.checkerboard(70, 30).data.to_numpy(), 0.4)


def naive(sweep, X, alpha, axis):
    total, weights = 0, 0
    for (l, k), scale in sweep.scales.items():
        filled = np.moveaxis(np.where(np.isnan(X), scale.U + sweep.pull(axis), X), axis, 0)
        weight = (sweep.gamma_r[l] * sweep.gamma_c[k]) ** alpha
        total, weights = total + weight * cdist(filled, filled), weights + weight
    return total if sweep.metric == "slides" else total / weights


@pytest.mark.parametrize("stored", [0, 10**9])
@pytest.mark.parametrize("kind", ["slides", "anchored", "guided"])
@pytest.mark.parametrize("data", [X, np.nan_to_num(X)], ids=["gaps", "complete"])
def test_the_metric_is_the_naive_sum(data, kind, stored, monkeypatch):
    monkeypatch.setattr(metric, "MOST_STORED", stored)
    sweep = cl.sweep(data, metric=kind)
    assert sweep.pull(0).any() == (kind == "guided" and data is X)
    for alpha in -2, -0.5, 0, 1:
        rows, columns = sweep.row_distances(alpha), sweep.column_distances(alpha)
        np.testing.assert_allclose(rows, naive(sweep, data, alpha, 0), rtol=1e-4)
        np.testing.assert_allclose(columns, naive(sweep, data, alpha, 1), rtol=1e-4)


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


def test_each_scale_of_the_slides_sweep_is_near_a_minimum_of_f_in_xs_units():
    sweep, start = cl.sweep(X, metric="slides"), cl.low_rank_fill(X)
    edges = cl.neighbor_graph(start), cl.neighbor_graph(start.T)
    ratios = []
    for scale in sweep.scales.values():
        rest = scale.gamma_r, scale.gamma_c, *edges
        polished = cl.cocluster(X, *rest, start=scale.U)
        ratios.append(oracles.F(scale.U, X, *rest) / polished.objective[-1])
    assert np.median(ratios) < 1.01


def test_a_scale_that_does_not_settle_warns(monkeypatch):
    monkeypatch.setattr(multiscale, "MAX_STEPS", 1)
    with pytest.warns(ConvergenceWarning):
        cl.sweep(X)


def test_a_stop_flag_ends_the_work_and_its_threads():
    stop, before = threading.Event(), threading.active_count()
    sweep = cl.sweep(X)
    stop.set()
    with pytest.raises(CancelledError):
        cl.sweep(X, stop=stop)
    with pytest.raises(CancelledError):
        sweep.distances(0, -0.5, stop)
    assert threading.active_count() == before
    np.testing.assert_array_equal(sweep.row_distances(), cl.sweep(X).row_distances())


@given(st.floats(0, 1), st.floats(0, 1), st.integers(0, 99))
def test_hide_takes_a_share_of_the_observed_and_more_hides_a_superset(a, b, seed):
    fewer, more = (np.isnan(cl.hide(X, fraction, seed)) for fraction in sorted([a, b]))
    gaps = np.isnan(X)
    assert (gaps <= fewer).all() and (fewer <= more).all()
    assert more.sum() - gaps.sum() == round(max(a, b) * (~gaps).sum())


def test_the_pull_brings_the_gaps_of_many_small_clusters_closer_to_the_truth():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(8, 8))[np.arange(400) % 8]
    data = cl.hide(truth + rng.normal(0, 0.2, truth.shape), 0.5)
    data, truth = (M[~np.isnan(data).all(axis=1)] for M in (data, truth))
    start, pull, gaps = cl.low_rank_fill(data), cl.sweep(data).pull(0), np.isnan(data)
    assert not pull[~gaps].any()
    assert np.std((start + pull - truth)[gaps]) < 0.8 * np.std((start - truth)[gaps])

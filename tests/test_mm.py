"""The penalty, both majorizers and contraction, against the slides' formulas."""

import numpy as np
import oracles
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import lengths, random_edges
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, laplacian
from scipy.spatial.distance import cdist

import comanifold_lite as cl
from comanifold_lite.core import blocks
from comanifold_lite.core.quadratic import quadratic_step
from comanifold_lite.runtime import ConvergenceWarning

seeds = st.integers(0, 9999)
MAJORIZERS = "linear", "quadratic"


def instance(seed):
    """X, a complete V, and the rest of F's arguments."""
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 9, 2)
    X = cl.hide(rng.normal(size=(n, p)), 0.3, seed)
    gammas = rng.uniform(0.02, 0.6, 2)
    return X, rng.normal(size=(n, p)), (*gammas, random_edges(rng, n), random_edges(rng, p))


def G(U, V, X, gamma_r, gamma_c, rows, columns, power):
    """The majorizer: tangent in z (power 1, with the gaps filled), or in z² (power 2)."""
    total = np.nansum(((np.where(np.isnan(X), V, X) if power == 1 else X) - U) ** 2) / 2
    for gamma, edges, A, B in (gamma_r, rows, U, V), (gamma_c, columns, U.T, V.T):
        z, v = lengths(A, edges), lengths(B, edges)
        slope = cl.omega_prime(v) / (power * v ** (power - 1))
        total += gamma * np.sum(cl.omega(v) + slope * (z**power - v**power))
    return total


@given(st.floats(1e-3, 1e3))
def test_omega_prime_is_the_slope_of_omega(z):
    assert cl.omega(z) == pytest.approx(oracles.omega(z))
    slope = (cl.omega(z * 1.0001) - cl.omega(z * 0.9999)) / (0.0002 * z)
    assert cl.omega_prime(z) == pytest.approx(slope, rel=1e-6)
    assert (cl.omega(0), cl.omega_prime(0)) == (0, 5e11)


@settings(max_examples=40)
@given(seeds, st.sampled_from([1, 2]), st.floats(1e-3, 3))
def test_g_touches_f_and_lies_above_it(seed, power, distance):
    X, V, rest = instance(seed)
    U = V + distance * np.random.default_rng(seed + 1).normal(size=V.shape)
    assert cl.objective(X, U, *rest) == pytest.approx(oracles.F(U, X, *rest))
    assert G(V, V, X, *rest, power) == pytest.approx(cl.objective(X, V, *rest))
    assert G(U, V, X, *rest, power) >= cl.objective(X, U, *rest)


@pytest.mark.parametrize("seed", range(4))
def test_a_linear_step_minimizes_its_majorizer(seed):
    X, V, rest = instance(seed)
    U = cl.cocluster(X, *rest, "linear", start=V, keep_iterates=True).iterates[1]
    least = G(U, V, X, *rest, 1)
    for move in np.random.default_rng(0).normal(0, 0.01, (50, *U.shape)):
        assert G(U + move, V, X, *rest, 1) > least


@pytest.mark.parametrize("seed", range(4))
def test_a_quadratic_step_solves_the_linear_system(seed):
    X, V, (gamma_r, gamma_c, rows, columns) = instance(seed)
    U = quadratic_step(
        blocks.uncontracted(X, ~np.isnan(X), V, rows, columns), gamma_r, gamma_c, 1e9, 200
    ).U
    L = []
    for M, edges in (V, rows), (V.T, columns):
        z = lengths(M, edges)
        springs = coo_array((cl.omega_prime(z) / z, edges.T), (len(M),) * 2).toarray()
        L.append(laplacian(springs + springs.T))
    residual = np.nan_to_num(U - X) + gamma_r * L[0] @ U + gamma_c * U @ L[1]
    np.testing.assert_allclose(residual, 0, atol=1e-9)


@settings(max_examples=25)
@given(seeds, st.sampled_from(MAJORIZERS))
def test_the_history_is_the_true_f_and_never_rises(seed, majorizer):
    X, _, rest = instance(seed)
    result = cl.cocluster(X, *rest, majorizer, keep_iterates=True)
    true = [oracles.F(U, X, *rest) for U in result.iterates]
    np.testing.assert_allclose(result.objective, true, rtol=1e-6)
    assert len(true) > 2 and (np.diff(result.objective) <= 0).all()
    np.testing.assert_array_equal(result.U, result.iterates[-1])
    for label in set(result.row_labels):
        assert np.ptp(result.U[result.row_labels == label], axis=0).max() == 0


@pytest.mark.parametrize("missing", [0, 0.3, 0.6])
@pytest.mark.parametrize("gamma", [0.1, 1, 5])
@pytest.mark.parametrize("data", ["checkerboard", "lung100"])
def test_the_majorizers_end_within_three_percent(data, gamma, missing):
    X = cl.hide(getattr(cl.datasets, data)().data, missing)
    linear, quadratic = (cl.cocluster(X, gamma, gamma, majorizer=m).objective for m in MAJORIZERS)
    assert linear[0] == quadratic[0]
    assert linear[-1] == pytest.approx(quadratic[-1], rel=0.03)


@settings(max_examples=40)
@given(seeds)
def test_contraction_changes_no_objective(seed):
    X, V, rest = instance(seed)
    rng, small = np.random.default_rng(seed), blocks.uncontracted(X, ~np.isnan(X), V, *rest[2:])
    for _ in range(2):
        marked = (rng.random(len(axis.edges)) < 0.3 for axis in (small.rows, small.columns))
        small = blocks.contracted(small, *marked)
        true = oracles.F(blocks.expanded(small), X, *rest)
        assert blocks.objective(small, *rest[:2]) == pytest.approx(true, rel=1e-12)


def test_fused_columns_still_count_in_a_rows_norm():
    X = np.array([[1.0] * 4, [-1.0] * 4])
    result = cl.cocluster(X, 1, 1, [[0, 1]], [[0, 1], [1, 2], [2, 3]], tol=1e-14)
    u = result.U[0, 0]  # F = 4 (1 − u)² + √(4u), which is stationary where 8 (1 − u) √u = 1
    assert not result.column_labels.any()
    assert 8 * (1 - u) * np.sqrt(u) == pytest.approx(1, abs=1e-5)


def test_a_missed_tolerance_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        cl.cocluster(cl.datasets.checkerboard().data, 1, 1, max_iter=1)


@pytest.mark.parametrize("bad", [{"gamma_r": -1}, {"majorizer": "cubic"}, {"start": np.eye(2)}])
def test_bad_input_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        cl.cocluster(np.eye(4), **{"gamma_r": 1, "gamma_c": 1} | bad)


@settings(max_examples=30)
@given(seeds, st.integers(1, 40), st.integers(1, 5))
def test_the_graph_holds_the_nearest_neighbors_and_is_connected(seed, k, groups):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(30, 3)) + 100 * rng.integers(groups, size=(30, 1))
    edges = cl.neighbor_graph(X, k)
    nearest = cdist(X, X).argsort()[:, 1 : k + 1]
    wanted = {(min(i, j), max(i, j)) for i in range(30) for j in nearest[i]}
    found = set(map(tuple, edges))
    assert wanted <= found and len(found) == len(edges) and (edges[:, 0] < edges[:, 1]).all()

    def parts(pairs):
        return connected_components(
            coo_array((np.ones(len(pairs)), np.array(list(pairs)).T), (30, 30))
        )[0]

    assert parts(found) == 1 and len(found - wanted) == parts(wanted) - 1


@pytest.mark.parametrize("shape", [(80, 40), (40, 80)])
def test_the_low_rank_fill_recovers_a_low_rank_matrix(shape):
    rng = np.random.default_rng(0)
    X = 7 + rng.normal(size=(shape[0], 3)) @ rng.normal(size=(3, shape[1]))
    gappy = cl.hide(X, 0.5)
    filled = cl.low_rank_fill(gappy)
    np.testing.assert_array_equal(filled[~np.isnan(gappy)], X[~np.isnan(gappy)])
    assert np.std(filled - X) < 0.02 * X.std()

"""Convex biclustering against CVXPY and cases solved by hand."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracles import convex_objective, random_edges

import comanifold_lite as cl
from comanifold_lite.runtime import ConvergenceWarning


def instance(seed, strength):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 12, 2)
    rows, columns = random_edges(rng, n), random_edges(rng, p)
    weights = (strength * rng.exponential(size=len(edges)) for edges in (rows, columns))
    return rng.normal(5, 2, (n, p)), rows, next(weights), columns, next(weights)


def optimum(X, rows, row_weights, columns, column_weights):
    cp = pytest.importorskip("cvxpy")
    U = cp.Variable(X.shape)
    penalty = row_weights @ cp.norm(U[rows[:, 0]] - U[rows[:, 1]], axis=1)
    penalty += column_weights @ cp.norm(U[:, columns[:, 0]] - U[:, columns[:, 1]], axis=0)
    problem = cp.Problem(cp.Minimize(cp.sum_squares(X - U) / 2 + penalty))
    problem.solve(cp.CLARABEL, canon_backend="SCIPY")
    return convex_objective(U.value, X, rows, row_weights, columns, column_weights)


@pytest.mark.parametrize("strength", [0.05, 0.5, 1.5, 20])
@pytest.mark.parametrize("seed", range(5))
def test_the_optimum_is_cvxpys_and_the_gap_is_a_true_bound(seed, strength):
    problem = instance(seed, strength)
    best = optimum(*problem)
    for tol in 1e-1, 1e-3, 1e-5, 1e-6:
        result = cl.convex_bicluster(*problem, tol=tol)
        value = convex_objective(result.U, *problem)
        assert result.objective == pytest.approx(value, rel=1e-9)
        assert (value - best) / value <= result.gap + 1e-10
        assert result.gap <= tol
    assert value == pytest.approx(best, rel=1e-6)


def test_two_rows_move_toward_each_other_by_their_weight():
    X = [[1, 1, 1, 1], [-1, -1, -1, -1]]
    result = cl.convex_bicluster(X, [[0, 1]], [1], [[0, 1], [1, 2], [2, 3]], 9, tol=1e-12)
    np.testing.assert_allclose(result.U, np.divide(X, 2), atol=1e-5)


@settings(max_examples=30)
@given(st.integers(0, 9999), st.sampled_from([1e-9, 1, 1e9]), st.sampled_from([0.1, 1, 3]))
def test_units_and_transposition_change_nothing_and_labels_mean_equal_rows(seed, unit, strength):
    X, rows, w_r, columns, w_c = instance(seed, strength)
    plain = cl.convex_bicluster(X, rows, w_r, columns, w_c, tol=1e-9)
    other = cl.convex_bicluster(unit * X.T, columns, unit * w_c, rows, unit * w_r, tol=1e-9)
    np.testing.assert_allclose(other.U.T / unit, plain.U, atol=2e-3)
    for label in set(plain.row_labels):
        assert np.ptp(plain.U[plain.row_labels == label], axis=0).max() == 0


def test_no_edges_leave_x_and_huge_weights_leave_its_mean():
    X = np.arange(12.0).reshape(3, 4) ** 2
    np.testing.assert_allclose(cl.convex_bicluster(X, [], [], [], []).U, X, atol=1e-12)
    fused = cl.convex_bicluster(X, [[0, 1], [1, 2]], 1e12, [[0, 1], [1, 2], [2, 3]], 1e12)
    np.testing.assert_allclose(fused.U, X.mean())
    assert not fused.row_labels.any() and not fused.column_labels.any()


def test_a_missed_tolerance_warns():
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        assert cl.convex_bicluster(*instance(0, 0.5), max_iter=2).gap > 1e-6


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": [[1, np.nan], [2, 3]]}, "cocluster"),
        ({"row_edges": [[0, 2]]}, "from 0 to 1"),
        ({"row_edges": [[0.0, 1.0]]}, "integers"),
        ({"row_weights": [-1]}, "at least 0"),
        ({"row_weights": [1, 2]}, "one for each"),
        ({"tol": 0}, "tol"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"X": np.eye(2), "row_edges": [[0, 1]], "row_weights": [1]}
    with pytest.raises(ValueError, match=message):
        cl.convex_bicluster(**good | change, column_edges=[], column_weights=[])

"""Convex biclustering (Chi, Allen and Baraniuk, 2017), solved through its dual.

Since w‖d‖ = max {λ·d : ‖λ‖ ≤ w}, each edge (i, j) gets a vector λ in a ball of radius w. Start
from U = X, and for each edge subtract λ from row i and add it to row j; likewise for the columns.
Then ½‖X‖² − ½‖U‖² is a lower bound on the optimum, and the best λ's make it the optimum.
"""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..model.inputs import as_matrix, check_count
from ..runtime import ConvergenceWarning, check_stop, kernel, safe_interrupts
from .graphs import block_sums, check_edges, components, edge_lengths, transposed


@dataclass(frozen=True, repr=False)
class Biclustering:
    """The result of `convex_bicluster`."""

    U: np.ndarray
    objective: float
    gap: float  # (objective − a lower bound on the optimum) / objective
    gaps: np.ndarray  # the gap at each check
    row_labels: np.ndarray
    column_labels: np.ndarray


@safe_interrupts()
def convex_bicluster(
    X: Any,
    row_edges: Any,
    row_weights: Any,
    column_edges: Any,
    column_weights: Any,
    tol: float = 1e-6,
    max_iter: int = 100_000,
) -> Biclustering:
    """Minimize ½‖X − U‖² + Σ w_kl ‖U_k· − U_l·‖ + Σ w_ij ‖U_·i − U_·j‖.

    Parameters
    ----------
    X : array or DataFrame, with no gaps
    row_edges, column_edges : (m, 2) integers
    row_weights, column_weights : m numbers, or one for all
        They include γ.
    tol : float
        Stop at this relative duality gap.
    max_iter : int
        Passes over the edges, after which the solver warns and returns.
    """
    X = as_matrix(X)
    if np.isnan(X).any():
        raise ValueError("Convex biclustering needs a complete matrix. For gaps, use cocluster.")
    check_count("max_iter", max_iter)
    if not tol > 0:
        raise ValueError(f"tol must be a positive number, not {tol!r}.")
    edges = (
        check_edges(row_edges, X.shape[0], "row_edges"),
        check_edges(column_edges, X.shape[1], "column_edges"),
    )
    weights = (
        _check_weights(row_weights, len(edges[0]), "row_weights"),
        _check_weights(column_weights, len(edges[1]), "column_weights"),
    )
    return solve_dual(X, edges, weights, tol, max_iter)


def _check_weights(weights: Any, m: int, name: str) -> np.ndarray:
    w = np.asarray(weights, float)
    if w.shape not in [(), (m,)] or not np.all(np.isfinite(w) & (w >= 0)):
        raise ValueError(f"{name} must be finite, at least 0, and one for each of the {m} edges.")
    return w * np.ones(m)


def solve_dual(
    X: np.ndarray, edges: tuple, weights: tuple, tol: float, max_iter: int = 100_000
) -> Biclustering:
    """Ascend one edge at a time, with Nesterov's momentum from pass to pass."""
    center = X.mean()
    unit = np.abs(X - center).max() or 1.0
    X = (X - center) / unit
    real = np.float32 if tol >= 1e-5 else np.float64  # the λ's take most of the memory
    rows, columns = (
        (e, w / unit, np.zeros((2, len(e), width), real), np.zeros(len(e), bool))
        for e, w, width in zip(edges, weights, X.shape[::-1], strict=True)
    )
    U, before, gaps, done, run, dual = X, X, [], 0, 0, 0.0
    while True:
        for _ in range(min(3 + done // 8, max_iter - done)):
            check_stop()
            momentum = max(run - 1, 0) / (run + 2)
            U, before, last = _pass(U, before, momentum, done % 2, rows, columns), U, dual
            dual = _dual(X, U)
            done, run = done + 1, run + 1 if dual >= last else 0  # restart after an overshoot
        V, primal, r, c = _primal(X, U, rows[:2], columns[:2], rows[3], columns[3])
        gaps.append(max(primal - dual, 0) / primal if primal > 1e-24 else 0.0)
        if gaps[-1] <= tol or done >= max_iter:
            break
    if gaps[-1] > tol:
        message = f"The duality gap is {gaps[-1]:.1e}, above tol. Raise max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=4)
    return Biclustering(center + unit * V, primal * unit**2, gaps[-1], np.array(gaps), r, c)


@kernel
def _pass(
    U: np.ndarray, before: np.ndarray, momentum: float, turn: int, rows: tuple, columns: tuple
) -> np.ndarray:
    U = U + momentum * (U - before)
    _ascend(U, momentum, turn, rows)
    T = transposed(U)
    _ascend(T, momentum, turn, columns)
    return transposed(T)


@kernel
def _ascend(U: np.ndarray, momentum: float, turn: int, graph: tuple) -> None:
    """Move each λ toward closing its edge, pull it back into its ball, and keep U in step.

    Under half of the exact step, which is (U_i − U_j) / 2, lets U settle much sooner.
    """
    edges, w, duals, inside = graph
    radius = 1 - np.finfo(duals.dtype).eps  # rounding must not push a λ out
    for e in range(len(edges)):
        a, b = U[edges[e, 0]], U[edges[e, 1]]
        now, other = duals[turn, e], duals[1 - turn, e]  # the λ before is overwritten by the next
        square = 0.0
        for c in range(len(a)):
            ahead = now[c] + momentum * (np.float64(now[c]) - other[c])
            square += (ahead + 0.22 * (a[c] - b[c])) ** 2
        inside[e] = square < w[e] ** 2
        shrink = 1.0 if square <= (radius * w[e]) ** 2 else radius * w[e] / np.sqrt(square)
        for c in range(len(a)):
            ahead = now[c] + momentum * (np.float64(now[c]) - other[c])
            other[c] = shrink * (ahead + 0.22 * (a[c] - b[c]))
            change = other[c] - ahead
            a[c] -= change
            b[c] += change


@kernel
def _dual(X: np.ndarray, U: np.ndarray) -> float:
    x, u, total = X.ravel(), U.ravel(), 0.0
    for i in range(len(x)):
        total += (x[i] - u[i]) * (x[i] + u[i])
    return total / 2


@kernel
def _primal(
    X: np.ndarray, U: np.ndarray, rows: tuple, columns: tuple, r: np.ndarray, c: np.ndarray
) -> tuple:
    """Average U over the edges whose λ is inside its ball, which have fused. Score the result."""
    r, c = components(U.shape[0], rows[0][r]), components(U.shape[1], columns[0][c])
    m, n = np.bincount(r).astype(np.float64), np.bincount(c).astype(np.float64)
    means, V, total = block_sums(U, r, c) / np.outer(m, n), np.empty_like(U), 0.0
    for i in range(len(r)):
        for j in range(len(c)):
            V[i, j] = means[r[i], np.uint64(c[j])]
            total += (X[i, j] - V[i, j]) ** 2 / 2
    total += (rows[1] * edge_lengths(means, _relabeled(rows[0], r), n)).sum()
    total += (columns[1] * edge_lengths(transposed(means), _relabeled(columns[0], c), m)).sum()
    return V, total, r, c


@kernel
def _relabeled(edges: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return labels[edges.ravel()].reshape(edges.shape)

"""Convex biclustering (Chi, Allen and Baraniuk, 2017), solved through its dual."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..inputs import as_matrix, check_count
from .graphs import block_sums, check_edges, components, edge_lengths, transposed
from .runtime import ConvergenceWarning, kernel


@dataclass(frozen=True, repr=False)
class Biclustering:
    """The result of `convex_bicluster`."""

    U: np.ndarray
    objective: float
    gap: float  # (objective − a lower bound on the optimum) / objective
    gaps: np.ndarray  # the gap at each check
    row_labels: np.ndarray
    column_labels: np.ndarray


def convex_bicluster(
    X: Any,
    row_edges: Any,
    row_weights: Any,
    column_edges: Any,
    column_weights: Any,
    tol: float = 1e-6,
    max_iter: int = 100_000,
) -> Biclustering:
    """Minimize ½‖X − U‖² + Σ w_kl ‖U_k· − U_l·‖ + Σ w_ij ‖U_·i − U_·j‖."""
    X = as_matrix(X)
    if np.isnan(X).any():
        raise ValueError("Convex biclustering needs a complete matrix. For gaps, use cocluster.")
    check_count("max_iter", max_iter)
    edges = (
        check_edges(row_edges, X.shape[0], "row_edges"),
        check_edges(column_edges, X.shape[1], "column_edges"),
    )
    weights = (
        _check_weights(row_weights, len(edges[0]), "row_weights"),
        _check_weights(column_weights, len(edges[1]), "column_weights"),
    )
    return solve_dual(X, edges, weights, zero_duals(X, edges), tol, max_iter)


def _check_weights(weights: Any, m: int, name: str) -> np.ndarray:
    w = np.asarray(weights, float)
    if w.shape not in [(), (m,)] or not np.all(np.isfinite(w) & (w >= 0)):
        raise ValueError(f"{name} must be finite, at least 0, and one for each of the {m} edges.")
    return w * np.ones(m)


def zero_duals(X: np.ndarray, edges: tuple) -> tuple:
    return np.zeros((len(edges[0]), X.shape[1])), np.zeros((len(edges[1]), X.shape[0]))


def solve_dual(
    X: np.ndarray, edges: tuple, weights: tuple, duals: tuple, tol: float, max_iter: int = 100_000
) -> Biclustering:
    center = X.mean()
    X = X - center
    n, p = X.shape
    U = transposed(
        _subtract(transposed(_subtract(X.copy(), edges[0], duals[0])), edges[1], duals[1])
    )
    inside = np.zeros(len(edges[0]), bool), np.zeros(len(edges[1]), bool)
    gaps, done = [], 0
    while done < max_iter:
        for _ in range(5 + done // 8):
            _ascend(U, edges[0], weights[0], duals[0], inside[0], 1.5)
            T = transposed(U)
            _ascend(T, edges[1], weights[1], duals[1], inside[1], 1.5)
            U = transposed(T)
            done += 1
        r, c = components(n, edges[0][inside[0]]), components(p, edges[1][inside[1]])
        V = (block_sums(U, r, c) / np.outer(np.bincount(r), np.bincount(c)))[r].take(c, axis=1)
        primal = 0.5 * ((X - V) ** 2).sum()
        primal += weights[0] @ edge_lengths(V, edges[0], np.ones(p))
        primal += weights[1] @ edge_lengths(transposed(V), edges[1], np.ones(n))
        dual = 0.5 * np.vdot(X - U, X + U)
        gaps.append(max(primal - dual, 0) / primal if primal > 0 else 0.0)
        if gaps[-1] <= tol:
            break
    else:
        warnings.warn(f"The duality gap is {gaps[-1]:.1e}.", ConvergenceWarning, stacklevel=3)
    return Biclustering(V + center, primal, gaps[-1], np.array(gaps), r, c)


@kernel
def _subtract(U: np.ndarray, edges: np.ndarray, duals: np.ndarray) -> np.ndarray:
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        for c in range(U.shape[1]):
            U[i, c] -= duals[e, c]
            U[j, c] += duals[e, c]
    return U


@kernel
def _ascend(U: Any, edges: Any, w: Any, duals: Any, inside: Any, relax: float) -> None:
    step = np.empty(U.shape[1])
    for e in range(len(edges)):
        i, j, square = edges[e, 0], edges[e, 1], 0.0
        for c in range(U.shape[1]):
            step[c] = duals[e, c] + relax / 2 * (U[i, c] - U[j, c])
            square += step[c] ** 2
        inside[e] = square < w[e] ** 2
        shrink = 1.0 if square <= w[e] ** 2 else w[e] / np.sqrt(square)
        for c in range(U.shape[1]):
            change = shrink * step[c] - duals[e, c]
            duals[e, c] += change
            U[i, c] -= change
            U[j, c] += change

"""Slide 9: convex biclustering (Chi, Allen and Baraniuk, 2017), solved through its dual.

    minimize ½‖X − U‖² + Σ w_kl ‖U_k· − U_l·‖ + Σ w_ij ‖U_·i − U_·j‖

Since w‖d‖ = max {λ·d : ‖λ‖ ≤ w}, each edge (i, j) gets a vector λ in a ball of radius w. Start
from U = X, and for each edge subtract λ from row i and add it to row j; likewise for the columns.
Then ½‖X‖² − ½‖U‖² is a lower bound on the optimum, and the best λ's make it the optimum.
"""

import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..runtime import ConvergenceWarning, check_stop, kernel
from .graphs import block_sums, components, edge_lengths

STEP = 0.22  # 0.5 would close an edge at once; under half of that lets U settle much sooner


@dataclass(frozen=True, repr=False)
class Biclustering:
    """The result of `convex_bicluster`."""

    U: np.ndarray
    objective: float
    gap: float  # the duality gap: (objective − a lower bound on the optimum) / objective
    gaps: np.ndarray  # the duality gap at each check
    row_labels: np.ndarray
    column_labels: np.ndarray


class Duals(NamedTuple):
    """The edges of one axis, and their dual variables."""

    edges: np.ndarray
    w: np.ndarray
    lambdas: np.ndarray  # (2, edges, length of a row): the λ's of the last two passes, in turn
    inside: np.ndarray  # whether λ is strictly inside its ball, which means that the edge has fused


def convex_bicluster(
    X: np.ndarray,
    row_edges: np.ndarray,
    w_r: np.ndarray,
    column_edges: np.ndarray,
    w_c: np.ndarray,
    tol: float = 1e-6,
    max_iter: int = 100_000,
) -> Biclustering:
    """Raise the lower bound one edge at a time, with Nesterov's momentum from pass to pass."""
    center = X.mean()
    unit = np.abs(X - center).max() or 1.0
    X = (X - center) / unit
    real = np.float32 if tol >= 1e-5 else np.float64  # the λ's take most of the memory
    rows, columns = (
        Duals(edges, w / unit, np.zeros((2, len(w), length), real), np.zeros(len(w), bool))
        for edges, w, length in ((row_edges, w_r, X.shape[1]), (column_edges, w_c, len(X)))
    )
    U, before, bound, gaps, run, next_check = X, X, 0.0, [], 0, 3
    for passes in range(1, max_iter + 1):
        check_stop()
        momentum, turn = max(run - 1, 0) / (run + 2), passes % 2
        U, before = U + momentum * (U - before), U
        U = _ascend(U, *rows, momentum, turn)
        U = _ascend(U.T.copy(), *columns, momentum, turn).T.copy()
        last, bound = bound, np.sum((X - U) * (X + U)) / 2
        run = run + 1 if bound >= last else 0  # an overshoot restarts the momentum
        if passes in (next_check, max_iter):
            next_check += 3 + passes // 8
            V, objective, r, c = _primal(X, U, rows, columns)
            gaps.append(max(objective - bound, 0) / objective if objective > 1e-24 else 0.0)
            if gaps[-1] <= tol:
                break
    else:
        message = f"The duality gap is {gaps[-1]:.1e}, above tol. Raise max_iter."
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return Biclustering(center + unit * V, objective * unit**2, gaps[-1], np.array(gaps), r, c)


@kernel
def _ascend(
    U: np.ndarray,
    edges: np.ndarray,
    w: np.ndarray,
    lambdas: np.ndarray,
    inside: np.ndarray,
    momentum: float,
    turn: int,
) -> np.ndarray:
    """λ ← the point of its ball nearest to λ + STEP (U_i − U_j), edge by edge. U keeps in step."""
    radius = 1 - np.finfo(lambdas.dtype).eps  # rounding must not push a λ out
    for e in range(len(edges)):
        a, b = U[edges[e, 0]], U[edges[e, 1]]
        now, other = lambdas[turn, e], lambdas[1 - turn, e]  # the next λ overwrites the one before
        square = 0.0
        for c in range(len(a)):
            ahead = now[c] + momentum * (np.float64(now[c]) - other[c])
            square += (ahead + STEP * (a[c] - b[c])) ** 2
        inside[e] = square < w[e] ** 2
        shrink = 1.0 if square <= (radius * w[e]) ** 2 else radius * w[e] / np.sqrt(square)
        for c in range(len(a)):
            ahead = now[c] + momentum * (np.float64(now[c]) - other[c])
            other[c] = shrink * (ahead + STEP * (a[c] - b[c]))
            change = other[c] - ahead
            a[c] -= change
            b[c] += change
    return U


def _primal(
    X: np.ndarray, U: np.ndarray, rows: Duals, columns: Duals
) -> tuple[np.ndarray, float, np.ndarray, np.ndarray]:
    """Average U over the groups that have fused. Returns that, its objective and the groups."""
    r = components(U.shape[0], rows.edges[rows.inside])
    c = components(U.shape[1], columns.edges[columns.inside])
    m, n = np.bincount(r).astype(float), np.bincount(c).astype(float)
    means = block_sums(U, r, c) / np.outer(m, n)
    V = means.take(c, axis=1).take(r, axis=0)
    penalty = rows.w @ edge_lengths(means, r[rows.edges], n)
    penalty += columns.w @ edge_lengths(means.T.copy(), c[columns.edges], m)
    return V, float(np.sum((X - V) ** 2) / 2 + penalty), r, c

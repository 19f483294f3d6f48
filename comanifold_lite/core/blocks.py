"""Slide 8: the objective F, on a matrix in which rows (or columns) that have fused count as one.

Fused rows stay fused, so each group is contracted to one row, and coarse scales cost almost
nothing. On a first reading, take every size and count to be 1.
"""

from typing import NamedTuple

import numpy as np

from .graphs import block_sums, components, distinct, edge_lengths
from .penalty import omega


class Axis(NamedTuple):
    """The groups of fused rows (or columns), and the graph between the groups."""

    labels: np.ndarray  # the group of each original row
    sizes: np.ndarray  # the rows in each group
    edges: np.ndarray
    counts: np.ndarray  # the original edges that each edge stands for
    z: np.ndarray  # the length of each edge, in the full-size U


class Blocks(NamedTuple):
    """One value of U for each block of a row group and a column group.

    A block with W observed entries, whose sum is S, has the loss ½ W U² − S U + constant.
    """

    U: np.ndarray
    W: np.ndarray
    S: np.ndarray
    constant: float
    rows: Axis
    columns: Axis


def objective(V: Blocks, gamma_r: float, gamma_c: float) -> float:
    """F(U) = ½‖P_Θ(X − U)‖² + γ_r Σ Ω(‖U_k· − U_l·‖) + γ_c Σ Ω(‖U_·i − U_·j‖)."""
    loss = V.constant + np.sum((V.W * V.U / 2 - V.S) * V.U, dtype=float)
    rows, columns = (axis.counts @ omega(axis.z) for axis in (V.rows, V.columns))
    return float(loss + gamma_r * rows + gamma_c * columns)


def uncontracted(
    X: np.ndarray, W: np.ndarray, U: np.ndarray, row_edges: np.ndarray, column_edges: np.ndarray
) -> Blocks:
    """Every entry a block of its own, at the values U and in their precision.

    W weighs the entries of X. On the slides it is the mask Θ: 1 where observed, 0 in a gap.
    """
    rows, columns = (
        Axis(np.arange(n), np.ones(n, U.dtype), edges, np.ones(len(edges)), np.empty(0))
        for n, edges in zip(X.shape, (row_edges, column_edges), strict=True)
    )
    X, W = np.where(W > 0, X, 0).astype(U.dtype, order="C"), W.astype(U.dtype, order="C")
    return moved(Blocks(U, W, W * X, np.sum(W * X * X, dtype=float) / 2, rows, columns), U)


def expanded(V: Blocks) -> np.ndarray:
    """U at its full size."""
    return V.U.take(V.columns.labels, axis=1).take(V.rows.labels, axis=0)


def moved(V: Blocks, U: np.ndarray) -> Blocks:
    """The same groups, at the values U."""
    rows = V.rows._replace(z=edge_lengths(U, V.rows.edges, V.columns.sizes))
    columns = V.columns._replace(z=edge_lengths(U.T.copy(), V.columns.edges, V.rows.sizes))
    return V._replace(U=U, rows=rows, columns=columns)


def contracted(V: Blocks, row_fused: np.ndarray, column_fused: np.ndarray) -> Blocks:
    """Join the groups at the two ends of each marked edge, at their mean."""
    if not (row_fused.any() or column_fused.any()):
        return V
    (r, rows), (c, columns) = _joined(V.rows, row_fused), _joined(V.columns, column_fused)
    totals = V.U * V.rows.sizes[:, None] * V.columns.sizes
    U = block_sums(totals, r, c) / np.outer(rows.sizes, columns.sizes)
    U, W, S = (M.astype(V.U.dtype) for M in (U, block_sums(V.W, r, c), block_sums(V.S, r, c)))
    return moved(Blocks(U, W, S, V.constant, rows, columns), U)


def _joined(axis: Axis, fused: np.ndarray) -> tuple[np.ndarray, Axis]:
    """The new group of each old group, and the axis that they make."""
    if not fused.any():
        return np.arange(len(axis.sizes)), axis
    groups = components(len(axis.sizes), axis.edges[fused])
    sizes = np.bincount(groups, axis.sizes).astype(axis.sizes.dtype)
    edges, counts = distinct(groups[axis.edges], axis.counts)
    return groups, Axis(groups[axis.labels], sizes, edges, counts, np.empty(0))

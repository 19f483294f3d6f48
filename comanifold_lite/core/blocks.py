"""F on a contracted matrix, in which rows (or columns) that have fused count as one."""

from typing import NamedTuple

import numpy as np

from ..runtime import kernel
from .graphs import block_sums, edge_lengths, transposed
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


def uncontracted(X: np.ndarray, U: np.ndarray, edges: tuple, anchor: float = 0) -> Blocks:
    """Every entry a block of its own. A gap counts as `anchor` observations of its value in U."""
    rows, columns = (
        Axis(np.arange(n), np.ones(n, U.dtype), e, np.ones(len(e)), np.empty(0))
        for n, e in zip(X.shape, edges, strict=True)
    )
    gaps = np.isnan(X)
    W, target = np.where(gaps, anchor, 1).astype(U.dtype), np.where(gaps, U, X).astype(U.dtype)
    S = W * target
    return moved(Blocks(U, W, S, np.multiply(S, target, dtype=float).sum() / 2, rows, columns), U)


def expanded(V: Blocks) -> np.ndarray:
    """U at its full size."""
    return V.U.take(V.columns.labels, axis=1)[V.rows.labels]


@kernel
def moved(V: Blocks, U: np.ndarray) -> Blocks:
    """The same groups, with the values U."""
    r, c = V.rows, V.columns
    rows = Axis(r.labels, r.sizes, r.edges, r.counts, edge_lengths(U, r.edges, c.sizes))
    z = edge_lengths(transposed(U), c.edges, r.sizes)
    return Blocks(U, V.W, V.S, V.constant, rows, Axis(c.labels, c.sizes, c.edges, c.counts, z))


@kernel
def value(V: Blocks, gamma_r: float, gamma_c: float) -> float:
    """F of the full-size U."""
    F, U, W, S = V.constant, V.U.ravel(), V.W.ravel(), V.S.ravel()
    for i in range(len(U)):
        F += (0.5 * W[i] * U[i] - S[i]) * U[i]
    for gamma, axis in (gamma_r, V.rows), (gamma_c, V.columns):
        for e in range(len(axis.z)):
            F += gamma * axis.counts[e] * omega(axis.z[e])
    return F


@kernel
def merged(V: Blocks, r: np.ndarray, c: np.ndarray) -> Blocks:
    """Join the row groups with equal r and the column groups with equal c, at their mean."""
    rows, columns = _merged_axis(V.rows, r), _merged_axis(V.columns, c)
    totals = np.empty_like(V.U)
    for i in range(len(r)):
        for j in range(len(c)):
            totals[i, j] = V.U[i, j] * V.rows.sizes[i] * V.columns.sizes[j]
    U = block_sums(totals, r, c)
    for i in range(len(rows.sizes)):
        for j in range(len(columns.sizes)):
            U[i, j] /= rows.sizes[i] * columns.sizes[j]
    W, S = block_sums(V.W, r, c), block_sums(V.S, r, c)
    return moved(Blocks(U, W, S, V.constant, rows, columns), U)


@kernel
def _merged_axis(axis: Axis, groups: np.ndarray) -> Axis:
    """Relabel the edges by group, drop those inside a group, and add up the parallel ones."""
    n, edges = groups.max() + 1, axis.edges
    if n == len(groups):
        return axis
    sizes, labels = np.zeros(n, axis.sizes.dtype), np.empty_like(axis.labels)
    for i in range(len(groups)):
        sizes[groups[i]] += axis.sizes[i]
    for i in range(len(labels)):
        labels[i] = groups[axis.labels[i]]
    first, following = np.full(n, -1), np.empty(len(edges), np.int64)
    for e in range(len(edges)):  # list the edges by their lower end
        i = min(groups[edges[e, 0]], groups[edges[e, 1]])
        following[e], first[i] = first[i], e
    joined, counts, m = np.empty_like(edges), np.zeros(len(edges)), 0
    slot = np.full(n, -1)  # the latest joined edge whose upper end is j
    for i in range(n):
        e, begin = first[i], m
        while e >= 0:
            j = max(groups[edges[e, 0]], groups[edges[e, 1]])
            if j != i:
                if slot[j] < begin:
                    slot[j], joined[m, 0], joined[m, 1] = m, i, j
                    m += 1
                counts[slot[j]] += axis.counts[e]
            e = following[e]
    return Axis(labels, sizes, joined[:m], counts[:m], axis.z)

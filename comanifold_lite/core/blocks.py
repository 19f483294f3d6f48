"""F on a contracted matrix, in which rows (or columns) that have fused count as one."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from .graphs import block_sums, edge_lengths, transposed
from .penalty import omega
from .runtime import kernel


class Axis(NamedTuple):
    """The groups of fused rows (or columns), and the graph between the groups."""

    labels: np.ndarray  # the group of each original row
    sizes: np.ndarray  # the rows in each group
    edges: np.ndarray
    counts: np.ndarray  # the original edges that each edge stands for

    def merged(self, groups: np.ndarray) -> "Axis":
        sizes = np.bincount(groups, self.sizes).astype(self.sizes.dtype)
        if len(sizes) == len(groups):
            return self
        return Axis(groups[self.labels], sizes, *_merge_edges(self.edges, self.counts, groups))


class Blocks:
    """One value of U for each block of a row group and a column group.

    A block with W observed entries, whose sum is S, has the loss ½ W U² − S U + constant.
    """

    def __init__(
        self, U: np.ndarray, W: np.ndarray, S: np.ndarray, constant: float, axes: tuple[Axis, Axis]
    ) -> None:
        self.U, self.W, self.S, self.constant, self.axes = U, W, S, constant, axes

    @classmethod
    def of(cls, X: np.ndarray, U: np.ndarray, edges: tuple, anchor: float = 0) -> "Blocks":
        """Every entry a block of its own, in the precision of U.

        A gap counts as `anchor` observations of its value in U.
        """
        rows, columns = (
            Axis(np.arange(n), np.ones(n, U.dtype), e, np.ones(len(e)))
            for n, e in zip(X.shape, edges, strict=True)
        )
        gaps = np.isnan(X)
        W, target = np.where(gaps, anchor, 1).astype(U.dtype), np.where(gaps, U, X).astype(U.dtype)
        S = W * target
        return cls(U, W, S, 0.5 * np.multiply(S, target, dtype=float).sum(), (rows, columns))

    def moved(self, U: np.ndarray) -> "Blocks":
        return Blocks(U, self.W, self.S, self.constant, self.axes)

    def merged(self, r: np.ndarray, c: np.ndarray) -> "Blocks":
        """Join the row groups with equal r and the column groups with equal c, at their mean."""
        rows, columns = self.axes
        axes = rows.merged(r), columns.merged(c)
        U = block_sums(self.U * rows.sizes[:, None] * columns.sizes, r, c)
        U /= axes[0].sizes[:, None] * axes[1].sizes
        return Blocks(U, block_sums(self.W, r, c), block_sums(self.S, r, c), self.constant, axes)

    def expanded(self) -> np.ndarray:
        """U at its full size."""
        return self.U.take(self.axes[1].labels, axis=1)[self.axes[0].labels]

    @cached_property
    def z(self) -> tuple[np.ndarray, np.ndarray]:
        """The length of each row edge and of each column edge, in the full-size U."""
        rows, columns = self.axes
        return (
            edge_lengths(self.U, rows.edges, columns.sizes),
            edge_lengths(transposed(self.U), columns.edges, rows.sizes),
        )

    def objective(self, gammas: tuple[float, float]) -> float:
        """F of the full-size U."""
        F = self.constant + _loss(self.U.ravel(), self.W.ravel(), self.S.ravel())
        for gamma, axis, z in zip(gammas, self.axes, self.z, strict=True):
            F += gamma * (axis.counts @ omega(z))
        return F


@kernel
def _loss(U: np.ndarray, W: np.ndarray, S: np.ndarray) -> float:
    total = 0.0
    for i in range(len(U)):
        total += (0.5 * W[i] * U[i] - S[i]) * U[i]
    return total


@kernel
def _merge_edges(edges: np.ndarray, counts: np.ndarray, groups: np.ndarray) -> tuple:
    """Relabel the edges by group, drop those inside a group, and add up the parallel ones."""
    n = groups.max() + 1
    first, following = np.full(n, -1), np.empty(len(edges), np.int64)
    for e in range(len(edges)):  # list the edges by their lower end
        i = min(groups[edges[e, 0]], groups[edges[e, 1]])
        following[e], first[i] = first[i], e
    merged, totals, m = np.empty_like(edges), np.zeros_like(counts), 0
    slot = np.full(n, -1)  # the latest merged edge whose upper end is j
    for i in range(n):
        e, begin = first[i], m
        while e >= 0:
            j = max(groups[edges[e, 0]], groups[edges[e, 1]])
            if j != i:
                if slot[j] < begin:
                    slot[j], merged[m, 0], merged[m, 1] = m, i, j
                    m += 1
                totals[slot[j]] += counts[e]
            e = following[e]
    return merged[:m], totals[:m]

"""Graphs on the rows of a matrix. An edge list is an (m, 2) array of row numbers."""

from typing import Any

import numpy as np

from ..model.inputs import as_matrix, check_count
from ..runtime import kernel, safe_interrupts


@safe_interrupts()
def neighbor_graph(X: Any, n_neighbors: int = 10) -> np.ndarray:
    """Join each row of a complete matrix to its nearest rows, then bridge separate parts.

    Returns each undirected edge once, as (i, j) with i < j. `n_neighbors` is capped at n − 1.
    For the columns pass ``X.T``; for a matrix with gaps pass ``low_rank_fill(X)``.
    """
    check_count("n_neighbors", n_neighbors)
    X = as_matrix(X)
    if np.isnan(X).any():
        raise ValueError("X has gaps. Build the graph from low_rank_fill(X).")
    X -= X.mean(axis=0)
    n = len(X)
    edges, _ = _nearest_outside(X, np.arange(n), min(n_neighbors, n - 1))
    while (parts := components(n, edges)).max() > 0:
        exits, lengths = _nearest_outside(X, parts, 1)
        by_length = np.argsort(lengths)
        _, shortest = np.unique(parts[by_length], return_index=True)
        edges = np.vstack([edges, exits[by_length[shortest]]])
    return np.column_stack(np.divmod(np.unique(edges.min(axis=1) * n + edges.max(axis=1)), n))


def _nearest_outside(X: np.ndarray, parts: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Edges from each row to the k nearest rows in other parts, and their squared lengths."""
    n, squares = len(X), np.einsum("ij,ij->i", X, X)
    nearest, lengths = np.zeros((n, k), np.int64), np.full((n, k), np.finfo(float).max)
    for first in range(0, n if k else 0, 256):
        _keep_nearest(X[first : first + 256] @ X.T, first, squares, parts, nearest, lengths)
    return np.column_stack([np.arange(n).repeat(k), nearest.ravel()]), lengths.ravel()


@kernel
def _keep_nearest(
    gram: np.ndarray,
    first: int,
    squares: np.ndarray,
    parts: np.ndarray,
    nearest: np.ndarray,
    lengths: np.ndarray,
) -> None:
    for i in range(first, first + len(gram)):
        for j in range(len(squares)):
            length, rank = squares[i] + squares[j] - 2 * gram[i - first, j], nearest.shape[1] - 1
            if length < lengths[i, rank] and parts[i] != parts[j]:
                while rank > 0 and length < lengths[i, rank - 1]:  # insertion sort
                    lengths[i, rank], nearest[i, rank] = lengths[i, rank - 1], nearest[i, rank - 1]
                    rank -= 1
                lengths[i, rank], nearest[i, rank] = length, j


def check_edges(edges: Any, n: int, name: str) -> np.ndarray:
    """Return a caller's edges as an (m, 2) integer array over n items."""
    edges = np.asarray(edges)
    if edges.size == 0:
        return np.empty((0, 2), np.int64)
    if edges.ndim != 2 or edges.shape[1] != 2 or edges.dtype.kind not in "iu":
        raise ValueError(f"{name} must be integers of shape (m, 2): one pair for each edge.")
    if edges.min() < 0 or edges.max() >= n:
        raise ValueError(f"{name} must hold positions from 0 to {n - 1}.")
    return np.array(edges, np.int64, order="C")


@kernel
def components(n: int, edges: np.ndarray) -> np.ndarray:
    """Number the connected parts of a graph 0, 1, … in order of first appearance."""
    parent = np.arange(n)
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        while parent[i] != parent[j]:  # climb both trees, hanging the higher under the lower
            if parent[i] < parent[j]:
                i, j = j, i
            above, parent[i] = parent[i], parent[j]
            i = above
    labels, count = np.empty(n, np.int64), 0
    for i in range(n):
        labels[i] = count if parent[i] == i else labels[parent[i]]
        count += parent[i] == i
    return labels


@kernel
def edge_lengths(U: np.ndarray, edges: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """z = ‖U_i· − U_j·‖ for each edge (i, j), counting column c `sizes[c]` times."""
    z = np.empty(len(edges))
    for e in range(len(edges)):
        i, j, total = edges[e, 0], edges[e, 1], U.dtype.type(0)
        for c in range(U.shape[1]):
            difference = U[i, c] - U[j, c]
            total += sizes[c] * difference * difference
        z[e] = np.sqrt(total)
    return z


@kernel
def transposed(U: np.ndarray) -> np.ndarray:
    """Uᵀ laid out by rows, so that one kernel serves both axes."""
    n, p = U.shape
    T = np.empty((p, n), U.dtype)
    for first in range(0, n, 32):
        strip = U[first : first + 32]
        for j in range(p):
            target = T[j, first : first + 32]
            for i in range(len(strip)):
                target[i] = strip[i, j]
    return T


@kernel
def block_sums(U: np.ndarray, row_labels: np.ndarray, column_labels: np.ndarray) -> np.ndarray:
    """Add up U within each block of one row group and one column group."""
    rows = np.zeros((row_labels.max() + 1, U.shape[1]), U.dtype)
    for i in range(U.shape[0]):
        group = rows[row_labels[i]]
        for j in range(U.shape[1]):
            group[j] += U[i, j]
    if column_labels.max() + 1 == U.shape[1]:
        return rows
    sums = np.zeros((len(rows), column_labels.max() + 1), U.dtype)
    for i in range(len(rows)):
        for j in range(U.shape[1]):
            sums[i, np.uint64(column_labels[j])] += rows[i, j]
    return sums

"""Graphs on the rows of a matrix. An edge list is an (m, 2) array of row numbers.

For the columns, pass `U.T.copy()`: Uᵀ laid out by rows, so that one kernel serves both axes.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..runtime import kernel


def components(n: int, edges: np.ndarray) -> np.ndarray:
    """Number the connected parts of a graph on n items 0, 1, … in order of first appearance."""
    graph = coo_array((np.ones(len(edges)), edges.T), (n, n))
    return connected_components(graph, directed=False)[1].astype(np.int64)


def distinct(edges: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each edge once, as i < j, with the sum of its counts. An edge from i to i is dropped."""
    i, j = np.minimum(*edges.T), np.maximum(*edges.T)
    n, kept = j.max(initial=0) + 1, i < j
    codes, which = np.unique((i * n + j)[kept], return_inverse=True)
    return np.column_stack(np.divmod(codes, n)), np.bincount(which, counts[kept])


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
def block_sums(U: np.ndarray, r: np.ndarray, c: np.ndarray) -> np.ndarray:
    """Add up U within each block, where row i is in the group r[i] and column j in c[j]."""
    sums = np.zeros((r.max() + 1, c.max() + 1))
    for i in range(len(r)):
        group = sums[r[i]]
        for j in range(len(c)):
            group[np.uint64(c[j])] += U[i, j]
    return sums

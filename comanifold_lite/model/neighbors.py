"""Nearest neighbors, in memory and time that grow about linearly along a long axis."""

from collections.abc import Callable

import numpy as np

from ..core.graphs import block_sums, components, distinct
from ..core.metric import distances
from ..runtime import check_stop, each, kernel
from .prepare.order import sample

EXACT = 10_000  # rows; past this, each row searches only the cells around it
CELL, OVERLAP = 400, 8  # rows in a cell, and the cells that list each row


def central(X: np.ndarray) -> np.ndarray:
    """A point amid the rows. Measured from there, their differences keep their digits."""
    return np.median(X[sample(len(X), 101)], axis=0)


def euclidean(X: np.ndarray) -> np.ndarray:
    """The distances between all rows of a complete matrix."""
    Z = np.ascontiguousarray(X - central(X), float)
    D = distances(Z, Z)
    return np.minimum(D, D.T)  # the two differ only by rounding


def neighbor_edges(X: np.ndarray, k: int) -> np.ndarray:
    """Join each row to its k nearest, and then the central rows of any separate parts likewise."""
    n, k = len(X), min(k, len(X) - 1)
    edges = np.column_stack([np.arange(n).repeat(k), neighbors(X, k).ravel()])
    if (parts := components(n, edges)).max() > 0:
        means = block_sums(np.ascontiguousarray(X), parts, np.arange(X.shape[1]))
        away = X - (means / np.bincount(parts)[:, None])[parts]
        central_first = np.argsort(np.vecdot(away, away), kind="stable")
        centers = central_first[np.unique(parts[central_first], return_index=True)[1]]
        edges = np.vstack([edges, centers[neighbor_edges(X[centers], 1)]])
    return distinct(edges, np.ones(len(edges)))[0]


def neighbors(X: np.ndarray, k: int) -> np.ndarray:
    """The positions of the k other rows that are nearest each row."""
    n, X = len(X), X - central(X)
    if n <= EXACT:
        return others(nearest(X, X, k + 1), np.arange(n))
    cells = nearest(X, X[sample(n, n // CELL)], OVERLAP)
    found = np.empty((n, k + 1), int)
    members = np.argsort(cells, axis=None, kind="stable") // cells.shape[1]
    lists = np.split(members, np.cumsum(np.bincount(cells.ravel()))[:-1])

    def search(cell: int) -> None:
        own = lists[cell][cells[lists[cell], 0] == cell]
        near = np.union1d(lists[cell][sample(len(lists[cell]), EXACT)], sample(n, k + 1))
        A, B = ((X[rows] - X[own[0]]).astype(np.float32) for rows in (own, near))
        found[own] = near[nearest(A, B, k + 1)]

    list(each(search, np.unique(cells[:, 0])))
    return others(found, np.arange(n))


def nearest(A: np.ndarray, B: np.ndarray, k: int) -> np.ndarray:
    """For each row of A, the k nearest rows of B."""
    halves = np.vecdot(B, B) / 2
    return least(lambda rows: halves - A[rows] @ B.T, len(A), min(k, len(B)))


def least(scores: Callable[[slice], np.ndarray], n: int, k: int) -> np.ndarray:
    """The places of the k least scores in each of n rows, least first, a few rows at a time."""

    def select(first: int) -> np.ndarray:
        check_stop()
        return _least(np.ascontiguousarray(scores(slice(first, first + 512))), k)

    return np.vstack(list(each(select, range(0, max(n, 1), 512))))


def others(found: np.ndarray, own: np.ndarray) -> np.ndarray:
    """Drop each row's own position from its list, or if that is absent, the last."""
    itself = found == own[:, None]
    itself[:, -1] |= ~itself.any(axis=1)
    return found[~itself].reshape(len(found), -1)


@kernel
def _least(scores: np.ndarray, k: int) -> np.ndarray:
    places = np.zeros((len(scores), k), np.int64)
    for i in range(len(scores)):
        best = np.full(k, np.finfo(scores.dtype).max, scores.dtype)
        for j, score in enumerate(scores[i]):
            if score < best[k - 1]:
                rank = k - 1
                while rank > 0 and score < best[rank - 1]:  # insertion sort
                    best[rank], places[i, rank] = best[rank - 1], places[i, rank - 1]
                    rank -= 1
                best[rank], places[i, rank] = score, j
    return places

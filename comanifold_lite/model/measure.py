"""The multiscale metric along one axis, between any of its items, by values or by pattern."""

from functools import cached_property, reduce
from typing import Any

import numpy as np

from ..core.blocks import expanded
from ..core.graphs import edge_lengths, transposed
from ..core.metric import distances, filled, multiscale_distances
from .neighbors import nearest, neighbors
from .order import sample
from .smoothing import Smoothing
from .units import typical

COMPARISONS = "values", "pattern", "unsigned"
LARGEST_MATRIX = 2**31  # bytes
ALL = slice(None)


def comparisons(compare: Any) -> list[str]:
    """`compare` for the rows and for the columns."""
    pair = list(compare) if isinstance(compare, tuple | list) else [compare] * 2
    if len(pair) != 2 or not all(kind in COMPARISONS for kind in pair):
        raise ValueError(
            "compare must be 'values', 'pattern', 'unsigned', or a pair of those for the rows and "
            f"the columns, not {compare!r}."
        )
    return pair


class Measure:
    """Distances between the rows (axis 0) or the columns (axis 1). `unit` × them is in X's units.

    "pattern" centers each filled item and scales it to length 1, so that d² = 2 (1 − correlation).
    "unsigned" takes the nearer of an item and its negative, so that d² = 2 (1 − |correlation|).
    """

    def __init__(self, smoothing: Smoothing, axis: int, alpha: float, compare: str) -> None:
        self.smoothing, self.axis, self.compare = smoothing, axis, compare
        self.n, X = smoothing.X.shape[axis], smoothing.X
        if smoothing.complete and not smoothing.slides:  # every X̃ is X, so no sweep is needed
            self.weights: dict[Any, float] = {None: 1.0}
            guess, total = X, 1.0
        else:
            self.weights, total = smoothing.weights(alpha)
            guess = smoothing.first
        # Single precision is enough for differences from a central item.
        central = np.median(guess.take(sample(self.n, 101), axis), axis, keepdims=True)
        self.center = central if compare == "values" else guess.mean(1 - axis, keepdims=True)
        self.scale = max(typical(np.abs(guess - self.center).max(1 - axis)), np.ptp(guess) / 1e15)
        self.unit = total * (self.scale if compare == "values" else 1.0)
        self.Y = self._single((X - self.center) / self.scale)
        if None not in self.weights:
            self.shift = self._single((smoothing.offset - self.center) / self.scale)

    def items(self, place: Any, rows: Any = ALL) -> np.ndarray:
        """These items of X̃ at one scale, as the rows of an array."""
        if place is None:
            return self.compared(self.Y[rows])
        V = self.smoothing.sweep.at(*place)
        V = V._replace(U=transposed(V.U), rows=V.columns, columns=V.rows) if self.axis else V
        U = expanded(V._replace(rows=V.rows._replace(labels=V.rows.labels[rows])))
        U *= self.smoothing.start.unit / self.scale
        U += np.broadcast_to(self.shift, self.Y.shape)[rows]
        return self.compared(filled(self.Y[rows], U))

    def compared(self, Z: np.ndarray) -> np.ndarray:
        if self.compare == "values":
            return Z
        Z = Z - Z.mean(axis=1, keepdims=True)
        return Z / np.maximum(np.linalg.norm(Z, axis=1, keepdims=True), 1e-12)

    @cached_property
    def average(self) -> np.ndarray:
        """The weighted mean of X̃ over the scales. Its distances are close to the metric's."""
        return reduce(np.add, (weight * self.items(at) for at, weight in self.weights.items()))

    def between(self, rows: Any, columns: Any) -> np.ndarray:
        """The distances from some items to others."""

        def measure(place: Any) -> np.ndarray:
            A = self.items(place, rows)
            return self.apart(A, A if columns is rows else self.items(place, columns))

        return multiscale_distances(self.weights, measure)

    def near_new(self, Z: np.ndarray, k: int) -> np.ndarray:
        """The k rows of `average` that are nearest each new, complete row."""
        return nearest(self.as_items(Z), self._with_negatives(self.average), k) % self.n

    def apart(self, A: np.ndarray, B: np.ndarray) -> np.ndarray:
        D = distances(A, B)
        return np.minimum(D, distances(A, -B)) if self.compare == "unsigned" else D

    def matrix(self, items: np.ndarray) -> np.ndarray:
        """All distances between these items, in X's units. Past 3,000, in single precision."""
        n = len(items)
        if 4 * n**2 > LARGEST_MATRIX:
            raise ValueError(
                f"The distances between {n:,} items would take {4 * n**2 / 2**30:.1f} GiB, past "
                f"the limit of {LARGEST_MATRIX / 2**30:.0f} GiB. Use row_neighbors or row_graph_."
            )
        D = np.empty((n, n), float if n <= 3000 else np.float32)
        for first in range(0, n, 1500):  # a band at a time, up to the diagonal, and its mirror
            band, own = slice(first, first + 1500), items[first : first + 1500]
            square = self.between(own, own)
            D[band, band] = np.minimum(square, square.T)  # the two differ only by rounding
            if first:
                D[band, :first] = self.between(own, items[:first])
                D[:first, band] = D[band, :first].T
        D *= self.unit
        return D

    def graph(self, k: int) -> tuple[np.ndarray, np.ndarray]:
        """About the k nearest others of each item, and the distances to them, without `matrix`."""
        found = neighbors(self._with_negatives(self.average), k)[: self.n]
        edges = np.column_stack([np.arange(self.n).repeat(k), found.ravel()])
        ones = np.ones(self.Y.shape[1], np.float32)
        lengths = multiscale_distances(
            self.weights, lambda at: edge_lengths(self._with_negatives(self.items(at)), edges, ones)
        ).reshape(found.shape)
        order = lengths.argsort(axis=1)
        return np.take_along_axis(found % self.n, order, 1), np.take_along_axis(lengths, order, 1)

    def as_items(self, Z: np.ndarray) -> np.ndarray:
        """New, complete rows, as `items` would give them."""
        center = self.center if self.compare == "values" else Z.mean(axis=1, keepdims=True)
        return self.compared(self._single((Z - center) / self.scale))

    def _with_negatives(self, Z: np.ndarray) -> np.ndarray:
        return np.vstack([Z, -Z]) if self.compare == "unsigned" else Z

    def _single(self, M: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(M.T if self.axis else M, np.float32)

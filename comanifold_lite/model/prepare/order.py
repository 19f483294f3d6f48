"""Put the rows and columns in an order that their values alone decide, and leave out empty ones.

Everything after this is then the same, to the last digit, in whatever order a table came.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .inputs import check_observed

THIN = 5  # an item is thin with fewer values than this, and under half as many as is usual


class Order(NamedTuple):
    """The order of one axis."""

    taken: np.ndarray  # for each place in the order, the position in the user's table
    twins: np.ndarray  # for each place, the first place that holds the same values and gaps
    size: int  # the length of the user's axis
    solid: int  # the thin items take the places from this one on
    times: np.ndarray | None  # for each place, the date or number that is its label

    def restore(self, values: np.ndarray, axis: int = 0) -> np.ndarray:
        """Back in the user's order, with NaN (or −1, for integers) for the empty items."""
        places = np.zeros(self.size, int)
        places[self.taken] = np.arange(len(self.taken))
        restored, empty = values.take(places, axis), np.ones(self.size, bool)
        empty[self.taken] = False
        np.moveaxis(restored, axis, 0)[empty] = -1 if values.dtype.kind == "i" else np.nan
        return restored


def arranged(
    X: np.ndarray, by_row: bool = False, times: Sequence[Any] = (None, None)
) -> tuple[np.ndarray, Order, Order]:
    """X sorted by a fingerprint of each row and of each column, and the two orders.

    The units of the columns (or `by_row`, of the rows) only break ties, and so do the `times`.
    """
    rows, columns = map(np.flatnonzero, check_observed(X))
    Y = X[np.ix_(rows, columns)]
    low = np.fmin.reduce(Y, int(by_row), keepdims=True)
    spans = np.fmax.reduce(Y, int(by_row), keepdims=True) - low
    cells = _bits(np.floor((Y - low) * (100 * np.pi / np.where(spans, spans, 1))))  # no round edges
    c = _mixed(cells).sum(axis=0)
    r = _mixed(cells + c).sum(axis=1)
    c = _mixed(cells + r[:, None]).sum(axis=0)
    exact = _mixed(_bits(Y) + r[:, None]).sum(axis=0)
    c_order = _sorted(X.T, columns, c, exact, times[1])
    r_order = _sorted(X, rows, r, _fingerprints(X[np.ix_(rows, c_order.taken)]), times[0])
    return X[np.ix_(r_order.taken, c_order.taken)], r_order, c_order


def _sorted(X: np.ndarray, kept: np.ndarray, rough: Any, exact: Any, times: Any) -> Order:
    """The order of these rows of X, by their rough and then their exact fingerprints."""
    counts = (~np.isnan(X[kept])).sum(axis=1)
    thin = counts < min(THIN, np.median(counts) / 2)
    stamps = np.zeros(len(X)) if times is None else times
    taken = kept[np.lexsort((exact, stamps[kept], rough, thin))]
    keys = _fingerprints(np.column_stack([X[taken], stamps[taken]]))
    times = None if times is None else times[taken]
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    return Order(taken, first[which], len(X), max(int((~thin).sum()), 3), times)


def restore(M: np.ndarray, rows: Order, columns: Order) -> np.ndarray:
    """An arranged matrix, back in the user's order and shape."""
    return rows.restore(columns.restore(M, axis=1))


def _fingerprints(X: np.ndarray) -> np.ndarray:
    """A number for each row, which only rows with the same values and gaps share."""
    return _mixed(_bits(X) + _mixed(np.arange(X.shape[1], dtype=np.uint64))).sum(axis=1)


def sample(n: int, most: int) -> np.ndarray:
    """At most `most` evenly spaced places out of n. In this order, that is a random sample."""
    return np.arange(min(n, most)) * n // min(n, most)


def _bits(X: np.ndarray) -> np.ndarray:
    """NaN and 0 each have several bit patterns. Here they have one."""
    return np.add(np.fmin(X, np.inf), 0, dtype=float).view(np.uint64)


def _mixed(bits: np.ndarray) -> np.ndarray:
    """Scramble. Sums of these wrap around exactly, so they do not depend on their order."""
    for _ in range(2):
        bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ bits >> np.uint64(29)

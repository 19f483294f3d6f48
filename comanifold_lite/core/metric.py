"""Step 2: add up the distances between the filled rows, over the scales of a sweep."""

import threading
from itertools import product
from typing import Any

import numpy as np

from ..runtime import THREADS, Team, computing, kernel, precision
from .graphs import transposed

HEIGHT = 64  # rows in a strip
MOST_STORED = 75_000_000  # distances, at 4 bytes each


class Metric:
    """d(i, j) = Σ weights[l + k] ‖X̃_i − X̃_j‖, along one axis.

    Scales with equal l + k share a weight. While they fit, the sums for each l + k are stored,
    and new weights then cost one pass over them. Pairs are kept in strips: see `_strip`.
    """

    def __init__(self, scales: dict[tuple[int, int], Any], axis: int, pull: np.ndarray) -> None:
        self.scales, self.axis, self.pull = scales, axis, pull
        self.levels: np.ndarray | None = None

    @computing()
    def __call__(
        self, weights: np.ndarray, factor: float, stop: threading.Event | None, progress: bool
    ) -> np.ndarray:
        first, shares = self.scales[0, 0], weights.astype(np.float32)
        kept = (first.row_labels, first.column_labels)[self.axis] >= 0
        if not np.isnan(first.X).any():  # every X̃ is X
            return factor * euclidean(first.X.T if self.axis else first.X)
        if len(weights) * _size(kept.sum()) > MOST_STORED:
            pairs = self._sums(0 * np.arange(len(shares)), shares, stop, progress)[0]
        else:
            if self.levels is None:
                self.levels = self._sums(np.arange(len(shares)), shares**0, stop, progress)
            pairs = shares @ self.levels
        return _square(pairs, kept, factor * first.unit)

    def _sums(
        self, slots: np.ndarray, shares: np.ndarray, stop: threading.Event | None, progress: bool
    ) -> np.ndarray:
        """Add each scale's distances, times shares[l + k], to row slots[l + k] of the result."""
        first, flip = self.scales[0, 0], -1 if self.axis else 1
        kept = (first.row_labels >= 0, first.column_labels >= 0)[::flip]
        X = ((first.X.T if self.axis else first.X)[np.ix_(*kept)] - first.center) / first.unit
        U = (first.U.T if self.axis else first.U)[np.ix_(*kept)]
        middle = (np.median(U, axis=0) - first.center) / first.unit
        gaps, pull = np.isnan(X), self.pull.T if self.axis else self.pull
        seen: dict[bytes, int] = {}  # equal rows follow the first of them, past any rounding
        rows = np.where(gaps, np.inf, X + 0.0)
        twins = np.array([seen.setdefault(row.tobytes(), i) for i, row in enumerate(rows)])
        Y = np.ascontiguousarray(np.where(gaps, pull, X - middle)[twins], np.float32)
        shared = np.ascontiguousarray(gaps), Y, middle.astype(np.float32)
        sums = np.zeros((slots.max() + 1, _size(len(X))), np.float32)
        # No two jobs add to the same place: each takes one slot, or some rows of the only slot.
        hands = _deal(len(X), THREADS if len(sums) == 1 else 1)

        def add(slot: int, strips: np.ndarray) -> None:
            for (l, k), scale in self.scales.items():
                if slots[l + k] == slot:
                    team.tick(strips is hands[0])
                    r, c = (scale.row_labels, scale.column_labels)[::flip]
                    blocks = transposed(scale.blocks) if self.axis else scale.blocks
                    Z = _filled(*shared, blocks, r[kept[0]][twins], c[kept[1]])
                    _add_distances(Z, strips, shares[l + k], sums[slot])

        label = f"{('row', 'column')[self.axis]} distances" * progress
        with Team(stop, label, len(self.scales)) as team:
            for job in [team.submit(add, *job) for job in product(range(len(sums)), hands)]:
                job.result()
        return sums


@computing()
def euclidean(X: np.ndarray) -> np.ndarray:
    """The distances between the rows of a complete matrix."""
    Z = X - np.median(X, axis=0)
    unit = np.abs(Z).max() or 1.0
    Z = np.ascontiguousarray(Z / unit, np.float32)
    pairs = np.zeros(_size(len(X)), np.float32)
    with Team() as team:
        list(team.map(lambda s: _add_distances(Z, s, np.float32(1), pairs), _deal(len(X), THREADS)))
    return _square(pairs, np.ones(len(X), bool), unit)


def _size(n: int) -> int:
    strips = -(-n // HEIGHT)
    return HEIGHT**2 * strips * (strips + 1) // 2


def _deal(n: int, hands: int) -> list[np.ndarray]:
    """The first row of each strip, dealt out in turn."""
    begins = np.arange(0, n, HEIGHT)
    return [begins[hand::hands].copy() for hand in range(min(hands, len(begins)))]


def _square(pairs: np.ndarray, kept: np.ndarray, factor: float) -> np.ndarray:
    """The symmetric matrix, with NaN for the items that are not kept."""
    D = np.zeros((len(kept), len(kept)), precision(len(kept)))
    _unpack(pairs, np.flatnonzero(kept), factor, D)
    D[~kept], D[:, ~kept] = np.nan, np.nan
    return D


@kernel
def _strip(pairs: np.ndarray, begin: int) -> np.ndarray:
    """The part whose entry [j, h] is for the rows j and begin + h, with j < begin + HEIGHT."""
    start, end = begin * (begin + HEIGHT) // 2, begin + HEIGHT
    return pairs[start : start + end * HEIGHT].reshape(end, HEIGHT)


@kernel
def _unpack(pairs: np.ndarray, items: np.ndarray, factor: float, D: np.ndarray) -> None:
    for begin in range(0, len(items), HEIGHT):
        strip, end = _strip(pairs, begin), min(begin + HEIGHT, len(items))
        for j in range(end):
            for i in range(max(begin, j + 1), end):
                D[items[i], items[j]] = D[items[j], items[i]] = factor * strip[j, i - begin]


@kernel
def _filled(
    gaps: np.ndarray,
    Y: np.ndarray,
    middle: np.ndarray,
    blocks: np.ndarray,
    r: np.ndarray,
    c: np.ndarray,
) -> np.ndarray:
    """X̃ less a central row, where Y is X less that row, with the pull in its gaps."""
    rows = np.empty((len(blocks), len(c)), np.float32)
    for g in range(len(blocks)):
        for j in range(len(c)):
            rows[g, j] = blocks[g, np.uint64(c[j])] - middle[j]
    Z = np.empty_like(Y)
    for i in range(len(r)):
        row = rows[r[i]]
        for j in range(len(c)):
            Z[i, j] = Y[i, j] + np.float32(gaps[i, j]) * row[j]
    return Z


@kernel
def _add_distances(Z: np.ndarray, strips: np.ndarray, share: float, pairs: np.ndarray) -> None:
    """‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b, unless that would cancel most of its digits."""
    zero, two, little = np.float32(0), np.float32(2), np.float32(1e-3)
    squares = np.zeros(len(Z), np.float32)
    for i in range(len(Z)):
        total = zero
        for c in range(Z.shape[1]):
            total += Z[i, c] * Z[i, c]
        squares[i] = total
    for begin in strips:
        end = min(begin + HEIGHT, len(Z))
        d, strip, ours = Z[:end] @ Z[begin:end].T, _strip(pairs, begin), squares[begin:end]
        for j in range(end):
            limit, close = little * squares[j], np.int32(0)
            for h in range(len(ours)):
                d[j, h] = squares[j] + ours[h] - two * d[j, h]
                close |= d[j, h] < limit
            for h in range(len(ours) if close else 0):
                if d[j, h] < limit:
                    total = zero
                    for c in range(Z.shape[1]):
                        total += (Z[j, c] - Z[begin + h, c]) ** 2
                    d[j, h] = total
        for j in range(end):
            for h in range(len(ours)):
                strip[j, h] += share * np.sqrt(d[j, h])

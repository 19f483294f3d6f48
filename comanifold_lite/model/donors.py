"""Guesses at a row's gaps from the rows most like it, which see what a low-rank fit cannot."""

import numpy as np
from scipy.sparse import csr_array

from ..core.metric import filled
from ..runtime import each, kernel
from .neighbors import least, others
from .order import sample
from .start import Start
from .units import zeroed

DONORS = 32  # for each row
RELATED = 8  # columns that tell which donors to trust for a column
POOL = 4000  # rows, or columns, to choose from
FILLED = 0.1  # the weight of a donor's value that was itself a gap


class Donors:
    """Works on rows in the units of `start.Y`."""

    def __init__(self, start: Start) -> None:
        self.start, self.pool = start, sample(len(start.Y), POOL)
        Y = start.Y[self.pool]
        self.F = filled(Y, start.fit[self.pool]).astype(np.float32, order="C")
        self.trust = np.where(np.isnan(Y), FILLED, 1).astype(np.float32, order="C")
        self.related, self.relevance = _related_columns(self.F)

    def find(self, Y: np.ndarray, fitted: bool) -> np.ndarray:
        """The donors nearest each row, over the columns that the row itself observes."""
        rows = np.hstack([~np.isnan(Y), zeroed(Y)], dtype=np.float32)
        pool, k = np.hstack([self.F**2, -2 * self.F]), min(DONORS + fitted, len(self.F))
        found = least(lambda part: rows[part] @ pool.T, len(Y), k)
        if not fitted:
            return found
        own = np.full(len(Y), -1)
        own[self.pool] = np.arange(len(self.pool))
        return others(found, own)

    def local(self, Y: np.ndarray, donors: np.ndarray) -> np.ndarray:
        """The donors' mean, plus a low-rank fit to how the row differs from that mean."""
        n, k = donors.shape
        ranks = np.tile(1 / np.arange(1, k + 1, dtype=np.float32), n)
        S = csr_array((ranks, donors.ravel(), np.arange(n + 1) * k), (n, len(self.F)))
        mean = S @ (self.trust * self.F) / (S @ self.trust)
        return mean + self.start.regress(Y - mean, centered=True)

    def vote(self, Y: np.ndarray, donors: np.ndarray) -> np.ndarray:
        """For each gap, the mean of the donors that agree with the row in the related columns."""
        rows = zeroed(Y).astype(np.float32, order="C"), np.isnan(Y, order="C"), donors
        shared = self.F, self.trust, self.related, self.relevance
        parts = zip(*(np.array_split(M, 1 + len(Y) // 1000) for M in rows), strict=True)
        return np.vstack(list(each(lambda part: _vote(*part, *shared), parts)))


def _related_columns(F: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column, the others that correlate most with it, and r⁴ for each."""
    C = np.ascontiguousarray((F - F.mean(axis=0)).T)
    C /= np.maximum(np.linalg.norm(C, axis=1, keepdims=True), 1e-12)
    pool = sample(len(C), POOL)
    found = least(lambda part: -np.abs(C[part] @ C[pool].T), len(C), min(RELATED + 1, len(C)))
    related = others(pool[found], np.arange(len(C)))
    return related, np.column_stack([np.vecdot(C, C[column]) ** 4 for column in related.T])


@kernel
def _vote(
    Y: np.ndarray,
    gaps: np.ndarray,
    donors: np.ndarray,
    F: np.ndarray,
    trust: np.ndarray,
    related: np.ndarray,
    relevance: np.ndarray,
) -> np.ndarray:
    (n, p), k, votes = Y.shape, donors.shape[1], Y.copy()
    values, weights = np.empty((p, k), np.float32), np.empty((p, k), np.float32)
    misses = np.empty(k, np.float32)
    for i in range(n):
        for d in range(k):
            rank = np.float32((1 + d) ** -0.5)
            for j in range(p):
                values[j, d], weights[j, d] = F[donors[i, d], j], rank * trust[donors[i, d], j]
        for j in range(p):
            if gaps[i, j]:
                misses[:] = 0
                for r, c in enumerate(related[j]):
                    for d in range(0 if gaps[i, c] else k):
                        misses[d] += relevance[j, r] * (Y[i, c] - values[c, d]) ** 2
                floor = np.float32(0.02 * misses.sum() / k + 1e-12)
                total = weight = np.float32(0)
                for d in range(k):
                    w = weights[j, d] * floor / (misses[d] + floor)
                    total, weight = total + w * values[j, d], weight + w
                votes[i, j] = total / weight
    return votes

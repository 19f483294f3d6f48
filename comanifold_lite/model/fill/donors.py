"""Guess a row's gaps from the rows most like it, which see what a low-rank fit cannot."""

import numpy as np
from scipy.sparse import csr_array

from ..neighbors import least, others
from ..prepare.order import sample
from ..prepare.units import zeroed

DONORS = 32  # for each row; the later ones weigh little
POOL = 4000  # rows to choose from, which keeps the search linear


class Donors:
    """The rows of a matrix Y with gaps, and of its filled copy F, as donors."""

    def __init__(self, Y: np.ndarray, F: np.ndarray) -> None:
        self.Y, self.pool = Y, sample(len(Y), POOL)
        self.F, self.gaps = F[self.pool], np.isnan(Y[self.pool])

    def for_fitted(self) -> np.ndarray:
        """For each row of Y, the mean of its donors, with the weights 1, ½, ⅓, … by rank."""
        own = np.full(len(self.Y), -1)
        own[self.pool] = np.arange(len(self.pool))
        found = others(self._nearest(self.Y), own)
        return self._mean(found, np.ones(found.shape))

    def for_new(self, Y: np.ndarray) -> np.ndarray:
        """The same for new rows. A donor with nearly the same values and gaps takes over."""
        found, gaps = self._nearest(Y), np.isnan(Y)
        misses = [
            np.nansum((Y - self.F[nth]) ** 2, axis=1) + (gaps != self.gaps[nth]).sum(axis=1)
            for nth in found.T
        ]
        return self._mean(found, 1 / (np.transpose(misses) + 1e-30))

    def _nearest(self, Y: np.ndarray) -> np.ndarray:
        """Over the columns that each row observes."""
        rows, pool = np.hstack([~np.isnan(Y), zeroed(Y)]), np.hstack([self.F**2, -2 * self.F])
        return least(lambda part: rows[part] @ pool.T, len(Y), min(DONORS + 1, len(pool)))

    def _mean(self, found: np.ndarray, closeness: np.ndarray) -> np.ndarray:
        (n, k), weights = found.shape, closeness / np.arange(1, found.shape[1] + 1)
        weights /= weights.sum(axis=1, keepdims=True)
        S = csr_array((weights.ravel(), found.ravel(), np.arange(n + 1) * k), (n, len(self.F)))
        return S @ self.F

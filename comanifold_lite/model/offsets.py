"""Take out the column means, or the row means, before smoothing.

Smoothing across columns pulls a gap toward the other columns' means. That ruins the map when
baselines differ, and invents clusters when batches lack different columns.
"""

import numpy as np

from .units import quantile, typical, zeroed

DWARFS = 20


class Means:
    """Column means that outliers cannot move, each shrunk toward the others by its count."""

    def __init__(self, X: np.ndarray) -> None:
        self.limit = 8 * typical(X - quantile(X, 0.5))
        means, counts, squares = self._plain(X)
        seen = counts > 0
        self.within = squares / max(counts.sum() - seen.sum(), 1)  # the variance that they leave
        self.center = np.median(means[seen])
        spread = np.mean((means[seen] - self.center) ** 2 - self.within / counts[seen])
        self.between = max(spread, 0)
        self.values = self._shrunk(means, counts)

    def of(self, X: np.ndarray) -> np.ndarray:
        """The means of other columns, shrunk alike."""
        return self._shrunk(*self._plain(X)[:2])

    def _plain(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        observed, medians = ~np.isnan(X), np.nan_to_num(quantile(X, 0.5))
        deviations = zeroed(X - medians).clip(-self.limit, self.limit)
        counts = observed.sum(axis=0)
        shifts = deviations.sum(axis=0) / np.maximum(counts, 1)
        return medians + shifts, counts, np.vdot(deviations, deviations) - counts @ shifts**2

    def _shrunk(self, means: np.ndarray, counts: np.ndarray) -> np.ndarray:
        trust = counts * self.between / np.maximum(counts * self.between + self.within, 1e-300)
        return self.center + trust * (means - self.center)


class Offsets:
    """The means of one axis. Taking out both makes fills worse.

    The start can itself learn the many, poorly known means of the longer axis, so its `values` are
    those only if they dwarf all else.
    """

    def __init__(self, X: np.ndarray) -> None:
        columns, self.rows = Means(X), Means(X.T)
        self.ratio = self.rows.within / max(columns.within, 1e-300 + 1e-30 * self.rows.within)
        self.by_row = self.ratio < (1 / DWARFS if len(X) >= X.shape[1] else DWARFS)
        self.values = self.rows.values[:, None] if self.by_row else columns.values[None]

    def for_sweep(self, filled: np.ndarray) -> np.ndarray:
        """The means that leave less behind, which the start's fill tells better than X does."""
        return Means(filled.T).values[:, None] if self.ratio < 1 else Means(filled).values[None]

    def of(self, X: np.ndarray) -> np.ndarray:
        """The `values` for other rows with the same columns."""
        return self.rows.of(X.T)[:, None] if self.by_row else self.values

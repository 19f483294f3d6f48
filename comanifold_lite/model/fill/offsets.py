"""Take out the column means, or the row means, before fitting.

Smoothing across columns pulls a gap toward the other columns' means. That ruins the map when
baselines differ, and invents clusters when batches lack different columns.
"""

import numpy as np

from ..prepare.units import Scaling, quantile, typical, zeroed

DWARFS = 20  # the longer axis's means must leave this many times less variance to be taken out
CLIP = 8  # usual deviations, past which a value moves a mean no further


class Means:
    """Column means that outliers cannot move, each shrunk toward the others by its count."""

    def __init__(self, X: np.ndarray) -> None:
        self.limit = CLIP * typical(X - quantile(X, 0.5))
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
    """The `scaling` that takes out the means of one axis, and leaves values of about 1.

    Taking out both axes' means makes fills worse. The start can itself learn the many, poorly
    known means of the longer axis, so those are chosen only if they dwarf all else.
    """

    def __init__(self, X: np.ndarray) -> None:
        columns, self.rows = Means(X), Means(X.T)
        margin = 1 / DWARFS if len(X) >= X.shape[1] else DWARFS
        self.by_row = self.rows.within < margin * columns.within
        means = self.rows.values[:, None] if self.by_row else columns.values[None]
        largest = np.nanmax(np.abs(X - means)) / 1e9  # whose square must fit single precision
        self.scaling = Scaling(means, max(typical(X - means), largest))

    def of(self, new: np.ndarray) -> Scaling:
        """The scaling of other rows with the same columns."""
        if self.by_row:
            return self.scaling._replace(center=self.rows.of(new.T)[:, None])
        return self.scaling

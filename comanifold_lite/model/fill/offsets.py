"""Take out the column means, or the row means, before fitting.

Smoothing across columns pulls a gap toward the other columns' means. That ruins the map when
baselines differ, and invents clusters when batches lack different columns.
"""

import numpy as np

from ..prepare.units import Scaling, quantile, typical, zeroed

DWARFS = 20  # the longer axis's means must leave this many times less variance to be taken out
CLIP = 8  # usual deviations, past which a value moves a mean no further


class Means:
    """Column means that outliers cannot move. An empty column gets the median of the others."""

    def __init__(self, X: np.ndarray, limit: float | None = None) -> None:
        medians, counts = quantile(X, 0.5), (~np.isnan(X)).sum(axis=0)
        self.limit = limit or CLIP * typical(X - medians)
        deviations = zeroed(X - medians).clip(-self.limit, self.limit)
        shifts = deviations.sum(axis=0) / np.maximum(counts, 1)
        self.values = np.where(counts, medians + shifts, quantile(medians[:, None], 0.5))
        squares = np.vdot(deviations, deviations) - counts @ shifts**2
        self.within = squares / max(np.maximum(counts - 1, 0).sum(), 1)  # the variance left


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
            return self.scaling._replace(center=Means(new.T, self.rows.limit).values[:, None])
        return self.scaling

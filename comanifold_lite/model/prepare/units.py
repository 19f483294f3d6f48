"""Put columns (or rows) that are in different units on one scale, and take them back."""

from typing import Any, NamedTuple, Self

import numpy as np

# How much more of the variance one column may hold than a usual one does. Up to the first share
# the units are left alone, and from the second they are standardized. In between they are evened
# out by degrees, so that no map jumps.
ALIKE, MIXED = 0.15, 0.5
MAD = 0.6745  # the median absolute deviation of a standard normal variable
ROWS_FIT_BETTER = 2  # rows have the units if their spreads are this many times under the columns'


class Scaling(NamedTuple):
    """Z = (X − center) / spread. A constant column has no spread, and comes back constant."""

    center: Any
    spread: Any

    @classmethod
    def of(cls, X: np.ndarray, standardize: str | None) -> Self:
        """The mean and standard deviation of the observed entries of each column, or row."""
        if standardize is None:
            return cls(0.0, 1.0)
        axis = 0 if standardize == "columns" else 1
        count = np.maximum((~np.isnan(X)).sum(axis, keepdims=True), 1)
        low = np.fmin.reduce(X, axis, keepdims=True)  # from here, a constant's mean is exact
        center = low + np.nansum(X - low, axis, keepdims=True) / count
        return cls(center, np.sqrt(np.nansum((X - center) ** 2, axis, keepdims=True) / count))

    def apply(self, X: np.ndarray) -> np.ndarray:
        return (X - self.center) / np.where(self.spread, self.spread, 1.0)

    def undo(self, Z: np.ndarray) -> np.ndarray:
        return Z * self.spread + self.center

    def then(self, second: Scaling) -> Scaling:
        """One scaling that does the work of both."""
        return Scaling(self.undo(second.center), self.spread * second.spread)


class Units:
    """The `scaling` that standardizes the "columns" or "rows" to a `degree` from 0 to 1.

    Without a degree, it goes as far as their spreads differ.
    """

    def __init__(self, X: np.ndarray, along: str, degree: float | None = None) -> None:
        self.by_row, self.asked = along == "rows", degree is not None
        lines = X.T if self.by_row else X
        self.degree = _unlikeness(*_log_spreads(lines)) if degree is None else degree
        self.along = along if self.degree else None
        self.usual = typical(Scaling.of(X, self.along).spread)
        self.scaling = self._fitted(X)

    @classmethod
    def of_maps(cls, X: np.ndarray, standardize: str | None) -> Self:
        """What the user asked for."""
        if standardize == "auto":
            return cls(X, "columns")
        return cls(X, standardize, 1) if standardize else cls(X, "columns", 0)

    @classmethod
    def of_fill(cls, X: np.ndarray, standardize: str | None) -> Self:
        """Whatever the maps use, the fill evens out units along the axis that has them."""
        if standardize in ("columns", "rows"):
            return cls(X, standardize, 1)
        rows, columns = _log_spreads(X.T)[0], _log_spreads(X)[0]
        by_row = (
            rows.size and columns.size and rows.mean() + np.log(ROWS_FIT_BETTER) < columns.mean()
        )
        return cls(X, "rows" if by_row else "columns")

    def of(self, new: np.ndarray) -> Scaling:
        """The scaling of other rows with the same columns."""
        return self._fitted(new) if self.by_row else self.scaling

    def _fitted(self, X: np.ndarray) -> Scaling:
        center, spread = Scaling.of(X, self.along)
        if self.asked or not self.degree:
            return Scaling(center, spread)
        # No spread is under the least step between two values, so that a rare 0/1 is not blown up.
        steps = np.diff(np.sort(X, int(self.by_row)), axis=int(self.by_row))
        step = np.fmin.reduce(np.where(steps > 0, steps, np.nan), int(self.by_row), keepdims=True)
        spread = np.where(spread > 0, np.fmax(spread, step), self.usual) ** self.degree
        kept = (1 - self.degree) * spread / self.usual**self.degree  # of each column's mean
        return Scaling(center * (1 - kept), spread)


def _log_spreads(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each column that can tell, the log of a spread that ignores outliers, and its count."""
    deviations = np.abs(X - quantile(X, 0.5))
    deviations[deviations == 0] = np.nan  # so that a mostly constant column shows its step
    counts = (~np.isnan(deviations)).sum(axis=0)
    deviations, counts = deviations[:, counts >= 3], counts[counts >= 3]
    return np.log(np.nanmean(np.minimum(deviations, quantile(deviations, 0.9)), axis=0)), counts


def _unlikeness(logs: np.ndarray, counts: np.ndarray) -> float:
    """From 0 to 1, by the column whose spread is farthest from the usual, beyond chance."""
    if len(logs) < 2:
        return 0.0
    extreme = np.log(len(logs))  # the farthest of so many normal values is √(2 × this) out
    logs, chance = logs - np.median(logs), np.sqrt(2 * extreme / counts)
    # A few values often lie close by chance. And a small column takes nothing from the others,
    # so it counts only beyond their own scatter.
    scatter = np.sqrt(2 * extreme) * np.median(np.abs(logs)) / MAD
    above, below = logs - chance, -logs - np.maximum(chance + extreme / counts, scatter)
    ratio = np.exp(min(max(above.max(), below.max()), 100))
    return float(np.interp((ratio**2 - 1) / len(logs), [ALIKE, MIXED], [0, 1]))


def quantile(X: np.ndarray, q: float) -> np.ndarray:
    """The observed value at or just under the q-quantile of each column, or NaN."""
    counts = (~np.isnan(X)).sum(axis=0)
    places = (q * np.maximum(counts - 1, 0)).astype(int)
    return np.sort(X, axis=0)[places, np.arange(X.shape[1])]


def typical(values: np.ndarray) -> float:
    """The median size of the values that are neither 0 nor missing, or 1 if there is none."""
    sizes = np.sort(np.abs(values), axis=None)  # NaN goes last
    first, end = sizes.searchsorted(0, "right"), sizes.searchsorted(np.nan)
    return float(sizes[(first + end) // 2]) if first < end else 1.0


def zeroed(X: np.ndarray) -> np.ndarray:
    """X with 0 in its gaps."""
    return np.fmax(X, 0) + np.fmin(X, 0)

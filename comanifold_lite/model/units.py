"""Columns in different units, and cells that are absurd in any unit."""

from typing import Any, NamedTuple

import numpy as np

MIXED = 0.7  # the spread of the columns' log spreads, above which their units differ
DWARFS = 5  # one column is in a unit of its own if it varies this many times more, or less
ABSURD = 10  # a cell is absurd if it is this many times farther out than the cells around it


class Scaling(NamedTuple):
    """Z = (X − center) / spread. A constant column has no spread, and comes back constant."""

    center: Any
    spread: Any

    @classmethod
    def of(cls, X: np.ndarray, standardize: str | None) -> "Scaling":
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


def units_differ(X: np.ndarray) -> bool:
    """Whether the columns' spreads differ by more than a shared unit, and chance, would explain."""
    deviations = np.abs(X - quantile(X, 0.5))
    deviations[deviations == 0] = np.nan  # so that a mostly constant column shows its step
    counts = (~np.isnan(deviations)).sum(axis=0)
    if (told := counts >= 3).sum() < 2:
        return False
    logs, chance = np.log(quantile(deviations, 0.8))[told], 2 / counts[told]
    apart = np.abs(logs - np.median(logs))
    scatter = np.maximum(chance, 2.2 * np.median(apart) ** 2)  # a variance, from the median
    apart -= np.sqrt(scatter * 2 * np.log(len(logs)))  # the farthest that scatter alone would reach
    return bool(logs.var() - chance.mean() > MIXED**2 or apart.max() > np.log(DWARFS))


def absurd_cells(X: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    """Mark each cell that dwarfs both its column and the rest of its row, as 9999 among ones.

    So is a value from 1e15 up that is a billion times farther out than usual, however often it
    occurs: file formats write gaps that way. The columns are judged by `like`, or by X itself.
    """
    like = X if like is None else like
    medians = quantile(like, 0.5)
    deviations = np.abs(like - medians)
    usual = quantile(np.where(deviations > 0, deviations, np.nan), 0.5)
    reach = np.maximum(quantile(deviations, 0.98), 3 * usual)
    deviations = np.abs(X - medians)
    far = np.nan_to_num(deviations / reach) * ((~np.isnan(like)).sum(axis=0) > 4)
    runner_up = np.sort(far, axis=1)[:, -2:][:, :1]
    alone = (far > ABSURD) & (far > 3 * runner_up)
    return alone | (np.abs(X) >= 1e15) & (deviations > 1e9 * typical(usual))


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

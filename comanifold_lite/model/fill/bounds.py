"""What a fill cannot be, and the scale on which its errors are alike."""

from typing import NamedTuple, Self

import numpy as np

from ..prepare.units import Scaling

FEWEST = 20  # values, for a column to show its own bounds; with fewer it takes the table's
RECURS = 3  # times; an extreme that recurs is the end of a scale, as 1 is among ratings


class Bounds(NamedTuple):
    """Natural bounds: the end of a scale, or 0 for amounts.

    Where there is none, a fill may still pass the range by only the range's own width.
    """

    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, X: np.ndarray, by_row: bool) -> Self:
        return cls(_floor(X, int(by_row)), -_floor(-X, int(by_row)))

    def clip(self, M: np.ndarray) -> np.ndarray:
        return np.clip(M, self.low, self.high)


def _floor(X: np.ndarray, axis: int) -> np.ndarray:
    floors = []
    for along in axis, None:
        low, high = (end.reduce(X, along, keepdims=True) for end in (np.fmin, np.fmax))
        loose = np.maximum(2 * low - high, np.where(low >= 0, 0, -np.inf))
        floors.append(np.where((low == X).sum(along, keepdims=True) >= RECURS, low, loose))
    enough = (~np.isnan(X)).sum(axis, keepdims=True) >= FEWEST
    return np.where(enough, np.maximum(*floors), floors[1])


class Logs:
    """The logarithms of the columns (or rows) of positive amounts that are more symmetric so."""

    def __init__(self, X: np.ndarray, by_row: bool) -> None:
        self.low = np.fmin.reduce(X, int(by_row), keepdims=True)
        L = np.log(X, X.copy(), where=self.low > 0)
        self.skewed = _skewness(L, by_row) < _skewness(X, by_row)

    def apply(self, X: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(X, self.low / 2), X.copy(), where=self.skewed)

    def undo(self, L: np.ndarray) -> np.ndarray:
        return np.exp(np.minimum(L, 700), L.copy(), where=self.skewed)


def _skewness(X: np.ndarray, by_row: bool) -> np.ndarray:
    """Its size. Two values are as skewed either way, and rounding says so."""
    Z = np.nan_to_num(Scaling.of(X, "rows" if by_row else "columns").apply(X))
    return np.abs(np.mean(Z * Z * Z, int(by_row), keepdims=True)).round(6)

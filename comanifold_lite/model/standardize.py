"""Put columns, or rows, that are in different units on one scale."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class Scaling(NamedTuple):
    """Z = (X − center) / spread. A constant column has no spread, and comes back constant."""

    center: np.ndarray | float
    spread: np.ndarray | float

    @classmethod
    def of(cls, X: np.ndarray, standardize: str | None) -> "Scaling":
        """The mean and standard deviation of the observed entries of each column, or row."""
        if standardize is None:
            return cls(0.0, 1.0)
        if standardize not in ("columns", "rows"):
            raise ValueError(f'standardize must be None, "columns" or "rows", not {standardize!r}.')
        axis = 0 if standardize == "columns" else 1
        count = np.maximum((~np.isnan(X)).sum(axis, keepdims=True), 1)
        low = np.fmin.reduce(X, axis, keepdims=True)  # from here, a constant's mean is exact
        center = low + np.nansum(X - low, axis, keepdims=True) / count
        spread = np.sqrt(np.nansum((X - center) ** 2, axis, keepdims=True) / count)
        return cls(center, spread)

    def apply(self, X: np.ndarray) -> np.ndarray:
        return (X - self.center) / np.where(self.spread, self.spread, 1.0)

    def undo(self, Z: np.ndarray) -> np.ndarray:
        return Z * self.spread + self.center


def advice(X: pd.DataFrame) -> str:
    """A sentence, if a few columns vary so much that they alone set the row distances."""
    spreads = X.std().loc[lambda spread: spread > 0]
    if not spreads.max() > 10 * spreads.median():
        return ""
    return (
        f"Column {str(spreads.idxmax())!r} varies {spreads.max() / spreads.median():,.0f} times as "
        "much as most. If the units differ, standardize the columns"
    )

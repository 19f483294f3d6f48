"""A matrix with a known truth, and the ways in which a study hides its entries."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..model.prepare.inputs import as_matrix, hide
from ..model.prepare.units import Scaling

GAPS = "uniform", "blocks", "uneven", "runs down", "runs across"
RUNS = 10  # a series is cut into this many stretches, which are hidden whole


@dataclass(frozen=True, eq=False, repr=False)
class Case:
    """A matrix X, which may have gaps of its own, and the truth about its rows.

    `labels` are their classes, for the adjusted Rand index. A method is asked for as many
    coordinates as classes, or for three. `coordinates` are their true positions, for neighbor
    recall. `standardize` says that the columns are in different units: each is then centered and
    scaled by what remains of it after hiding. `clean` is X without its noise, to score fills and
    co-clusters against. With `axes`, the labels of the rows and columns, methods get a DataFrame.
    """

    X: Any
    labels: Any = None
    coordinates: Any = None
    standardize: bool = False
    clean: Any = None
    axes: Any = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "X", as_matrix(self.X))
        if self.labels is not None:
            object.__setattr__(self, "labels", pd.factorize(pd.Series(self.labels))[0])
            if (self.labels < 0).any() or not 1 <= self.labels.max() < len(self.labels) - 1:
                raise ValueError("labels must put every row in one of 2 or more shared classes.")
        if self.coordinates is not None:
            object.__setattr__(self, "coordinates", as_matrix(pd.DataFrame(self.coordinates)))
            if np.isnan(self.coordinates).any():
                raise ValueError("The true coordinates have gaps. Drop those rows.")
        for name, truth in (("labels", self.labels), ("coordinates", self.coordinates)):
            if truth is not None and len(truth) != len(self.X):
                raise ValueError(
                    f"X has {len(self.X)} rows, but there are {len(truth)} {name}. "
                    "To score the columns, pass X.T."
                )

    @property
    def n_components(self) -> int:
        return 3 if self.labels is None else int(self.labels.max()) + 1

    def masked(self, fraction: float, mask: int, gaps: str = "uniform") -> np.ndarray:
        """X with `fraction` of its observed entries hidden under the seed `mask`."""
        rng, (n, p) = np.random.default_rng(mask), self.X.shape
        if gaps == "uniform":
            X = hide(self.X, fraction, random_state=mask)
        elif gaps == "blocks":  # five batches of rows each lack other columns
            X = self._hide_first(fraction, rng.random((5, p))[rng.integers(5, size=n)])
        elif gaps == "uneven":  # each row and each column loses entries at a rate of its own
            turn = rng.exponential(size=(n, p)) / rng.lognormal(size=(n, 1)) / rng.lognormal(size=p)
            X = self._hide_first(fraction, turn)
        elif gaps in GAPS:
            turn = _runs(rng, n, p) if gaps == "runs down" else _runs(rng, p, n).T
            X = self._hide_first(fraction, turn)
        else:
            raise ValueError(f"gaps must be one of {GAPS}, not {gaps!r}.")
        return Scaling.of(X, "columns").apply(X) if self.standardize else X

    def _hide_first(self, fraction: float, turn: np.ndarray) -> np.ndarray:
        X, observed = self.X.copy(), np.flatnonzero(~np.isnan(self.X))
        order = observed[turn.flat[observed].argsort(kind="stable")]
        X.flat[order[: round(fraction * len(order))]] = np.nan
        return X


def _runs(rng: np.random.Generator, n: int, p: int) -> np.ndarray:
    """Random numbers that are constant on stretches of each column, cut at its own places."""
    stretch = (np.arange(n)[:, None] * RUNS / n + rng.random(p)).astype(int)
    return np.take_along_axis(rng.random((RUNS + 1, p)), stretch, axis=0)

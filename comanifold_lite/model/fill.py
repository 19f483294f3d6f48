"""The guesses at the gaps, which `holdout` weighs, and their blend."""

from functools import cached_property
from typing import Any

import numpy as np

from ..runtime import each
from .donors import Donors
from .smoothing import Smoothing
from .start import Start
from .units import Scaling

PLACES = [(0, 0), (3, 0), (3, 3), (6, 3)]  # the scales (l, k) that offer a guess


class Guesses:
    """Every guess at the gaps of X, in X's own units.

    - "start" is the low-rank fit, and "logs" the same on the logarithms of skewed amounts.
    - "local" and "vote" come from similar rows: see `Donors`.
    - A place (l, k) is U at that scale of the anchored sweep.

    `smoothing` is that of the standardized X, if it exists already.
    """

    def __init__(
        self,
        X: np.ndarray,
        standardize: str | None,
        n_neighbors: int,
        smoothing: Smoothing | None = None,
    ) -> None:
        self.X, self.standardize, self.scaling = X, standardize, Scaling.of(X, standardize)
        self.smoothing = smoothing or Smoothing(self.scaling.apply(X), n_neighbors, "anchored")
        self.by_row = standardize == "rows"  # then rows have the units, and so the ranges
        self.low = np.fmin.reduce(X)

    @cached_property
    def skewed(self) -> np.ndarray:
        """The columns of positive amounts with a long upper tail."""
        Z = Scaling.of(self.X, "columns").apply(self.X)
        tail = np.nansum(Z * Z * Z, axis=0) > (~np.isnan(Z)).sum(axis=0)
        return (self.low > 0) & tail & (not self.by_row)

    def blend(self, weights: dict[Any, float], new: np.ndarray | None = None) -> np.ndarray:
        """The weighted sum of the guesses, for X or for new rows, inside each column's range."""
        names = [name for name in weights if weights[name] > 0]
        made = zip(names, self.make(names, new), strict=True)
        return self.clipped(sum(weights[name] * M for name, M in made), new)

    def clipped(self, M: Any, new: np.ndarray | None = None) -> np.ndarray:
        X = new if self.by_row and new is not None else self.X
        ends = (end.reduce(X, int(self.by_row), keepdims=True) for end in (np.fmin, np.fmax))
        return np.clip(M, *ends)

    def make(self, names: list[Any], new: np.ndarray | None = None) -> list[np.ndarray]:
        """These guesses. New rows had no part in the sweep, so it has no guess for them."""
        start, scaling = self.smoothing.start, self.scaling
        offset, Y = start.offset, start.Y
        if new is not None:
            scaling = Scaling.of(new, "rows") if self.by_row else scaling
            offset, Y = start.prepare(scaling.apply(new))
        places = [name for name in names if name in PLACES]

        def restored(values: np.ndarray) -> np.ndarray:
            return scaling.undo(offset + start.unit * values.astype(float))

        def by_sweep() -> dict[Any, np.ndarray]:
            return {at: scaling.undo(self.smoothing.U(*at)) for at in places}

        def by_fits() -> dict[Any, np.ndarray]:
            made = {"start": restored(start.fit if new is None else start.regress(Y))}
            if "logs" in names:
                made["logs"] = self._from_logs(new)
            if from_donors := {"local", "vote"}.intersection(names):
                donors = self._donors.find(Y, fitted=new is None)
                for name in from_donors:
                    made[name] = restored(getattr(self._donors, name)(Y, donors))
            return made

        fits, scales = each(lambda job: job(), [by_fits, by_sweep])
        return [(fits | scales)[name] for name in names]

    @cached_property
    def _donors(self) -> Donors:
        return Donors(self.smoothing.start)

    @cached_property
    def _logs(self) -> tuple[Scaling, Start]:
        L = self._logged(self.X)
        scaling = Scaling.of(L, "columns")
        return scaling, Start(scaling.apply(L))

    def _logged(self, X: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(X, self.low / 10), X.copy(), where=self.skewed)

    def _from_logs(self, new: np.ndarray | None) -> np.ndarray:
        scaling, start = self._logs
        offset, fit = start.offset, start.fit
        if new is not None:
            offset, Y = start.prepare(scaling.apply(self._logged(new)))
            fit = start.regress(Y)
        L = scaling.undo(offset + start.unit * fit)
        return np.exp(np.minimum(L, 700), L, where=self.skewed)

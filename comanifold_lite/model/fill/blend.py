"""The second stage: blend the guesses with the weights that held-out entries give them."""

import math
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np

from ...core.metric import filled
from ...runtime import each
from ..prepare.table import Table
from .bounds import Bounds
from .donors import Donors
from .guesses import PLACES, Guesses, Recipe, in_order
from .holdout import Fold, Trial, error_unit, plan
from .scales import ALPHA, Sweep
from .series import line
from .start import low_rank

EARNED = 0.05  # of the held-out error; an order that means nothing takes off less
PRIOR = 4  # a column's error starts from this many entries with the whole table's error


class Fill:
    """The checked fill of a table's X. A complete table is tried only if someone asks."""

    def __init__(self, table: Table, n_neighbors: int, metric: str) -> None:
        self.table, self.X, self.metric = table, table.X, metric
        self.recipe = Recipe(table.standardize, n_neighbors, [o.times for o in table.orders])
        self.complete = not np.isnan(self.X).any()

    @cached_property
    def _tried(self) -> tuple[Guesses, Trial]:
        """The whole fit and the folds know nothing of each other, so they run side by side."""
        jobs: list[Any] = [partial(Guesses, self.X, self.recipe)]
        jobs += [
            partial(Fold, self.X, *fold, self.recipe) for fold in plan(self.X, self.recipe.times)
        ]
        guesses, *folds = each(lambda job: job(), jobs)
        return guesses, Trial(self.X, guesses, folds)

    @property
    def guesses(self) -> Guesses:
        return self._tried[0]

    @property
    def trial(self) -> Trial:
        return self._tried[1]

    @cached_property
    def sweep(self) -> Sweep:
        """Every scale in the maps' units. It sets out from the fill, or on the slides the start."""
        Z = self.table.units.scaling.apply(self.X)
        first = low_rank(Z) if self.metric == "slides" else self.compared(ALPHA)
        return Sweep(Z, first, self.recipe.n_neighbors, self.metric, self.table.orders)

    @property
    def alpha_matters(self) -> bool:
        if self.complete or self.metric == "slides":
            return not self.complete
        weights = self.trial.result.weights
        return len({_coarseness(name) for name in weights if weights[name] > 0}) > 1

    @cached_property
    def values(self) -> np.ndarray:
        """X with its gaps filled, by the hold-out's own weights."""
        return self.X if self.complete else self._blend(ALPHA)

    def at(self, alpha: float) -> np.ndarray:
        """The same with the weights tilted by (γ_r γ_c)^α."""
        return self.values if self.complete or alpha == ALPHA else self._blend(alpha)

    def compared(self, alpha: float) -> np.ndarray:
        """The matrix that the maps measure, in their units. On the slides it needs no hold-out."""
        if self.metric == "slides":
            return self.sweep.filled(alpha)[self.table.cells]
        return self.table.units.scaling.apply(self.at(alpha))

    def _blend(self, alpha: float) -> np.ndarray:
        weights = {name: w for name, w in self.trial.result.weights.items() if w > 0}
        tilts = np.array([*map(_coarseness, weights)]) * (alpha - ALPHA)
        tilted = np.array([*weights.values()]) * 2 ** (tilts - tilts.max())
        shares = zip(weights, tilted / tilted.sum(), strict=True)
        blend: Any = sum(share * self.guesses.made[name] for name, share in shares)
        twins = np.ix_(*(order.twins for order in self.table.orders))
        return filled(self.X, self.guesses.bounds.clip(blend)[twins])

    def ordered(self, axis: int) -> bool:
        """Whether the guesses from this axis's order have earned their weight."""
        return self.recipe.times[axis] is not None and self.trial.gain(in_order(axis)) >= EARNED

    def _share(self, axis: int) -> float:
        return sum(self.trial.result.weights.get(name, 0) for name in in_order(axis))

    def _doubt(self, doubts: dict[Any, np.ndarray]) -> Any:
        """Their geometric mean, with the weights that the guesses have in the fill."""
        shares = {None: 1 - self._share(0) - self._share(1), 0: self._share(0), 1: self._share(1)}
        return math.prod(doubt ** shares[axis] for axis, doubt in doubts.items())

    def of_new(self, new: np.ndarray, alpha: float) -> np.ndarray:
        """Trusted new rows with their gaps filled, from similar rows of the fill."""
        if not np.isnan(new).any():
            return new
        start = self.guesses.start
        scaling = start.scaling_of(new)
        Y = scaling.apply(new)
        mean = Donors(start.Y, start.scaling.apply(self.at(alpha))).for_new(Y)
        guess = start.around(Y, mean)
        if (times := self.recipe.times[1]) is not None:
            guess += self._share(1) * (line(Y, times, 1, mean) - guess)
        bounds = Bounds.of(new, True) if start.units.by_row else self.guesses.bounds
        guess[np.isnan(new).all(axis=1)] = np.nan
        return filled(new, bounds.clip(scaling.undo(guess)))

    def interval(self, level: Any) -> tuple[np.ndarray, np.ndarray]:
        """The fill ± q × its column's error × the doubt that the gaps around it leave.

        q is the `level` quantile of the held-out errors over those same widths (split conformal
        prediction). Skewed amounts are measured in logarithms, so their bounds are asymmetric.
        """
        if not isinstance(level, Real) or not 0 < float(level) < 1:
            raise ValueError(f"level must lie between 0 and 1, such as 0.9, not {level!r}.")
        trial, logs, guess = self.trial, self.guesses.logs, self.values
        i, j, p = trial.i, trial.j, self.X.shape[1]
        if (rank := int(np.ceil((len(i) + 1) * float(level)))) > len(i):
            return np.full(guess.shape, -np.inf), np.full(guess.shape, np.inf)  # too few to tell
        L, held = logs.apply(self.X), guess.copy()
        held[i, j] = trial.guess
        spread = error_unit(L, self.guesses)
        doubt = np.concatenate([self._doubt(fold.doubts) for fold in trial.folds])
        misses = np.abs(logs.apply(held) - L)[i, j] / spread[i, j] / np.sqrt(doubt)
        sums = np.bincount(j, misses, p) + PRIOR * misses.mean() + 1e-30
        entries = np.bincount(j, minlength=p) + PRIOR
        others = (sums[j] - misses) / (entries[j] - 1)  # an entry must not set its own width
        q = np.sort(misses / others)[rank - 1]
        reach = q * sums / entries * spread * np.sqrt(self._doubt(self.guesses.doubts()))
        low, high = (logs.undo(logs.apply(guess) + sign * reach) for sign in (-1, 1))
        clip = self.guesses.bounds.clip
        return np.minimum(clip(low), guess), np.maximum(clip(high), guess)


def _coarseness(name: Any) -> int:
    """l + k for a scale. Unsmoothed guesses count as the finest."""
    return sum(name) if name in PLACES else 0

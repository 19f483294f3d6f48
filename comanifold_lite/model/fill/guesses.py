"""The guesses at the gaps, which the hold-out weighs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.blocks import expanded
from ...core.metric import filled
from ..prepare.units import Scaling, Units, typical, zeroed
from .bounds import Bounds, Logs
from .donors import Donors
from .scales import grid
from .series import inside, line, neighbors_mean, wander
from .start import Start, low_rank

PLACES = [(3, 3), (6, 6)]  # the scales (l, k) that offer a guess; more gain under 1%
MISFIT = 3  # a row that a scale misses this many times more than is usual takes half of its guess
LINES = "line", "line by donors", "line by start", "line by surprises"


class Recipe(NamedTuple):
    """What the guesses need besides the values."""

    standardize: str | None
    n_neighbors: int
    times: Sequence[Any]  # of the rows and of the columns, or None

    def for_rows(self, rows: np.ndarray) -> Recipe:
        of_rows, of_columns = self.times
        return self._replace(times=[None if of_rows is None else of_rows[rows], of_columns])


def in_order(axis: int) -> list[Any]:
    return [(name, axis) for name in LINES]


class Guesses:
    """`made` holds every guess at X, in X's units and inside its bounds.

    - "start" is the low-rank fit, and "logs" the same on the logarithms of skewed amounts.
    - "local" is the mean of similar rows, plus a low-rank fit to how the row differs from it.
    - A place (l, k) is U at that scale of a sweep that sets out from "local". Rows and columns
      that it fits badly stay near "local".
    - Along an axis with `times`, ("line", axis) joins the observed values by straight lines. The
      others of `LINES` bend those lines as the similar rows do, as the start does, or as the
      other series depart from their own lines at that time.
    """

    def __init__(self, X: np.ndarray, recipe: Recipe) -> None:
        self.start = start = Start(X, Units.of_fill(X, recipe.standardize))
        Y, by_row, self.times = start.Y, start.units.by_row, recipe.times
        self.logs, self.bounds = Logs(X, by_row), Bounds.of(X, by_row)
        local = start.around(Y, Donors(Y, filled(Y, start.fit)).for_fitted())
        scales = grid(Y, local, recipe.n_neighbors)
        made: dict[Any, np.ndarray] = {"start": start.fit, "local": local}
        made |= {place: _where_it_fits(expanded(scales.at(*place)), Y, local) for place in PLACES}
        made = {name: start.scaling.undo(M) for name, M in made.items()}
        if self.logs.skewed.any():
            L = self.logs.apply(X)
            logs = Start(L, Units(L, "rows" if by_row else "columns"))
            made["logs"] = self.logs.undo(logs.scaling.undo(logs.fit))
        for axis, times in enumerate(self.times):
            if times is not None:
                made |= dict(zip(in_order(axis), self._lines(X, times, axis), strict=True))
        self.made = {name: self.bounds.clip(M) for name, M in made.items()}

    def doubts(self) -> dict[Any, np.ndarray]:
        """How each cell's variance compares: under the lines along an axis, or (None) the start."""
        lines = {a: wander(self.start.Y, t, a) for a, t in enumerate(self.times) if t is not None}
        return {None: self.start.doubt(), **lines}

    def _lines(self, X: np.ndarray, times: np.ndarray, axis: int) -> list[np.ndarray]:
        """Past the ends of a series, where there is no line to draw, all follow other series."""
        Y, scaling, between = self.start.Y, self.start.scaling, inside(X, times, axis)
        straight = line(X, times, axis, 0)
        by_start = line(X, times, axis, scaling.undo(self.start.left_out()))
        donors = Donors(Y, scaling.apply(np.where(between, straight, by_start)))
        by_donors = line(X, times, axis, scaling.undo(donors.for_fitted()))
        straight = np.where(between, straight, by_donors)
        mean = neighbors_mean(straight, times, axis)
        surprises = Scaling(mean, Scaling.of(X, "rows" if axis else "columns").spread)
        return [straight, by_donors, by_start, surprises.undo(low_rank(surprises.apply(X)))]


def _where_it_fits(U: np.ndarray, Y: np.ndarray, local: np.ndarray) -> np.ndarray:
    """A scale that fuses a rare group with the crowd misses the group's observed cells, and would
    miss its gaps. Such rows and columns lean on the `local` guess."""
    squares, observed, share = zeroed(Y - U) ** 2, ~np.isnan(Y), 1
    for axis in 0, 1:
        misses = squares.sum(axis, keepdims=True) / observed.sum(axis, keepdims=True).clip(1)
        share = share / (1 + (misses / (MISFIT**2 * typical(misses))) ** 2)
    return local + share * (U - local)

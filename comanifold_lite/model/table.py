"""A table made ready for the core, and all that is computed from it whatever α is."""

from functools import cached_property
from typing import Any

import numpy as np

from ..core.metric import filled
from .fill import Guesses
from .order import arranged, fingerprints
from .prepare.inputs import check_observed
from .scales import Sweep
from .smoothing import Smoothing
from .units import Scaling, absurd_cells, units_differ


class Table:
    """`given` is the user's matrix. X is its arrangement, with absurd cells made gaps, and Z is X
    in the units of the maps."""

    def __init__(self, given: np.ndarray, standardize: Any, n_neighbors: int, metric: str) -> None:
        if standardize not in ["auto", None, "columns", "rows"]:
            raise ValueError(
                f'standardize must be "auto", None, "columns" or "rows", not {standardize!r}.'
            )
        check_observed(given)
        self.given, self.absurd = given, absurd_cells(given)
        self.X, *self.orders = arranged(
            np.where(self.absurd, np.nan, given), int(standardize == "rows")
        )
        self.mixed, self.chosen = units_differ(self.X), standardize != "auto"
        self.standardize = standardize if self.chosen else "columns" if self.mixed else None
        self.scaling = Scaling.of(self.X, self.standardize)
        self.Z = self.scaling.apply(self.X)
        if not np.nanmax(np.abs(self.Z)):
            raise ValueError(
                f"Each of the {standardize} is constant, so standardizing leaves nothing. "
                "Pass standardize=None."
            )
        self.smoothing = Smoothing(self.Z, n_neighbors, metric)
        self.sweep = Sweep(self.smoothing, *self.orders)
        self.charts: dict[Any, Any] = {}  # at the default α

    @cached_property
    def guesses(self) -> Guesses:
        """Columns in different units are always filled as standardized, whatever the maps use."""
        standardize = self.standardize or ("columns" if self.mixed else None)
        shared = standardize == self.standardize and not self.smoothing.slides
        smoothing = self.smoothing if shared else None
        return Guesses(self.X, standardize, self.smoothing.n_neighbors, smoothing)

    @cached_property
    def trial(self) -> Any:
        from .holdout import Trial  # SciPy's optimizers are slow to import

        return Trial(self.guesses)

    @cached_property
    def guess(self) -> np.ndarray:
        """X with its gaps filled."""
        if self.smoothing.complete:
            return self.X
        blend = self.guesses.blend(self.trial.result.weights)
        return filled(self.X, blend[np.ix_(self.orders[0].twins, self.orders[1].twins)])

    def known(self, new: np.ndarray) -> np.ndarray:
        """For each new row, the place of an equal row of X, or −1."""
        keys, order = self._fingerprints
        sought = fingerprints(new)
        places = order[np.searchsorted(keys, sought, sorter=order).clip(max=len(keys) - 1)]
        return np.where(keys[places] == sought, places, -1)

    def guess_new(self, new: np.ndarray) -> np.ndarray:
        """New rows, in the user's order of columns, as X would hold them once filled."""
        Y = new[:, self.orders[1].taken]
        Y[absurd_cells(Y, like=self.X)] = np.nan
        known = self.known(new)
        if (todo := (known < 0) & np.isnan(Y).any(axis=1)).any():
            Y[todo] = filled(Y[todo], self.guesses.blend(self.trial.for_new_rows, Y[todo]))
        if (known >= 0).any():
            Y[known >= 0] = self.guess[known[known >= 0]]
        return Y

    def standardized_new(self, new: np.ndarray) -> np.ndarray:
        """New rows as Z would hold them once filled."""
        by_row = self.standardize == "rows"
        scaling = Scaling.of(new[:, self.orders[1].taken], "rows") if by_row else self.scaling
        return np.nan_to_num(scaling.apply(self.guess_new(new)))

    @cached_property
    def _fingerprints(self) -> tuple[np.ndarray, np.ndarray]:
        keys = fingerprints(self.given[self.orders[0].taken])
        return keys, keys.argsort(kind="stable")

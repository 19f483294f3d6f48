"""Choose a scale: hide some observed entries, fit without them, and see what predicts them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.multiscale import Sweep
from .standardize import Scaling

FOLDS = 10  # one fit holds out a tenth of the observed entries
ENOUGH = 200  # a small table takes further tenths, until this many entries have been predicted


@dataclass(frozen=True, repr=False)
class HoldOut:
    """Root-mean-square errors on held-out entries, in standard deviations if X was standardized.

    Attributes
    ----------
    errors : array
        The error of each scale (l, k) of the model's sweep.
    baseline_error : float
        The error of predicting each entry by the mean of its column.
    n_entries : int
        How many entries were held out.
    """

    errors: np.ndarray
    baseline_error: float
    n_entries: int

    @property
    def scale(self) -> tuple[int, int]:
        """The (l, k) with the least error."""
        l, k = np.unravel_index(self.errors.argmin(), self.errors.shape)
        return int(l), int(k)

    @property
    def error(self) -> float:
        return float(self.errors.min())

    def __repr__(self) -> str:
        return f"HoldOut(error={self.error:.3g}, baseline_error={self.baseline_error:.3g})"


def hold_out(
    X: np.ndarray, grid: Sweep, standardize: str | None, solve: Callable[[np.ndarray], Sweep]
) -> HoldOut:
    """Score each scale of `grid` by separate sweeps, which `solve` runs on a part of X."""
    squares, baseline, count = np.zeros((len(grid.gamma_r), len(grid.gamma_c))), 0.0, 0
    for held in _folds(X):
        rest = X.copy()
        rest[held] = np.nan
        scaling = Scaling.of(rest, standardize)
        Z, truth = scaling.apply(rest), scaling.apply(X)[held]
        if len(truth) == 0 or np.nanmin(Z) == np.nanmax(Z):
            continue
        squares += _squared_errors(solve(Z), grid, held, truth)
        means = scaling.apply(np.broadcast_to(Scaling.of(rest, "columns").center, X.shape))
        baseline += np.square(means[held] - truth).sum()
        count += len(truth)
        if count >= ENOUGH:
            break
    if count == 0:  # every entry is the only one of its row or column: the finest scale is used
        return HoldOut(squares * np.nan, np.nan, 0)
    return HoldOut(np.sqrt(squares / count), float(np.sqrt(baseline / count)), count)


def _folds(X: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Disjoint random sets of observed positions, none of which empties a row or a column."""
    observed = ~np.isnan(X)
    order = np.random.default_rng(2019).permutation(np.flatnonzero(observed))
    totals, folds = (observed.sum(axis=1), observed.sum(axis=0)), []
    for part in np.array_split(order, FOLDS):
        held = np.unravel_index(part, X.shape)
        i, j = (
            np.bincount(items)[items] < total[items]
            for items, total in zip(held, totals, strict=True)
        )
        folds.append((held[0][i & j], held[1][i & j]))
    return folds


def _squared_errors(trial: Sweep, grid: Sweep, held: tuple, truth: np.ndarray) -> np.ndarray:
    """The error of the trial's scale that matches each scale of the grid."""
    ls, ks = _match(trial.gamma_r, grid.gamma_r), _match(trial.gamma_c, grid.gamma_c)
    scales = [trial.at(l, k) for l in ls for k in ks]
    distinct = {id(scale): scale for scale in scales}
    errors = {key: np.square(scale.U[held] - truth).sum() for key, scale in distinct.items()}
    return np.reshape([errors[id(scale)] for scale in scales], (len(ls), len(ks)))


def _match(gammas: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The level with the nearest γ. Both grids end where all has fused, so their ends match."""
    levels = np.abs(np.log(wanted[:, None] / gammas)).argmin(axis=1)
    levels[-1] = len(gammas) - 1
    return levels

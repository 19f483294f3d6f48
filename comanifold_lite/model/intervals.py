"""Bounds on the fills, calibrated on the held-out entries (split conformal prediction)."""

from numbers import Real
from typing import Any

import numpy as np

from .holdout import Trial

PRIOR = 4  # a column's error starts from this many entries with the whole table's error


def fill_interval(
    trial: Trial, guess: np.ndarray, doubt: np.ndarray, level: Any
) -> tuple[np.ndarray, np.ndarray]:
    """guess ± q × its column's error × the doubt that the gaps in its row leave.

    q is the `level` quantile of the held-out errors over those same widths.
    """
    if not isinstance(level, Real) or not 0 < float(level) < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.9, not {level!r}.")
    X, i, j, p = trial.X, trial.i, trial.j, trial.X.shape[1]
    if (rank := int(np.ceil((len(i) + 1) * float(level)))) > len(i):
        return np.full(X.shape, -np.inf), np.full(X.shape, np.inf)  # too few entries to tell

    def widths(values: np.ndarray, doubt: np.ndarray, cells: Any) -> np.ndarray:
        """In a column of skewed amounts, a larger amount has a larger error."""
        growth = np.where(trial.skewed[cells[1]], values / means[cells[1]], 1) ** 0.75
        return trial.spread[cells] * growth * np.sqrt(doubt)

    means = np.where(trial.skewed, np.nanmean(X, axis=0), 1)
    held = widths(trial.guess, trial.doubt(), (i, j))
    misses = np.abs(trial.guess - X[i, j]) / np.where(held, held, 1)
    sizes = widths(guess, doubt, np.s_[:, :])
    sums = np.bincount(j, misses, p) + PRIOR * misses.mean() + 1e-30
    entries = np.bincount(j, minlength=p) + PRIOR
    others = (sums[j] - misses) / (entries[j] - 1)  # an entry must not set its own width
    reach = np.sort(misses / others)[rank - 1] * sums / entries * sizes
    return np.maximum(guess - reach, _floor(X)), np.minimum(guess + reach, -_floor(-X))


def _floor(X: np.ndarray) -> np.ndarray:
    """What each column cannot go below: a least value that recurs, as on a rating scale, or 0."""
    low = np.fmin.reduce(X)
    amounts = (low >= 0) & ((~np.isnan(X)).sum(axis=0) >= 20)
    return np.where((low == X).sum(axis=0) > 2, low, np.where(amounts, 0, -np.inf))

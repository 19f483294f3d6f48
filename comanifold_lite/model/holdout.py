"""Weigh the guesses: hide some observed entries, fit without them, and see what predicts them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import nnls

from ..runtime import each
from .fill import PLACES, Guesses
from .offsets import Means
from .order import sample
from .units import Scaling

FOLDS = 10  # one fit holds out a tenth of the observed entries
MOST_ROWS = 5000  # of a longer table, a sample tells as much
ENOUGH = 400  # a small table takes further tenths, until this many entries have been predicted


@dataclass(frozen=True, repr=False)
class HoldOut:
    """Root-mean-square errors on held-out entries, each in standard deviations of its column.

    Attributes
    ----------
    error, baseline_error : float
        Of the fill, and of a column's mean plus a row's mean.
    column_errors, column_baseline_errors : (p,)
        NaN for a column with no held-out entry.
    weights : dict
        The share of each guess in the fill. See `Guesses`.
    scale : (l, k)
        The best of the scales among the guesses.
    n_entries : int
    """

    error: float
    baseline_error: float
    column_errors: Any
    column_baseline_errors: Any
    weights: dict[Any, float]
    scale: tuple[int, int]
    n_entries: int

    def __repr__(self) -> str:
        return f"HoldOut(error={self.error:.3g}, baseline_error={self.baseline_error:.3g})"


class Trial:
    """The held-out cells (i, j), the blend's `guess` at them, and the `result`."""

    def __init__(self, whole: Guesses) -> None:
        self.X, self.skewed, rows = whole.X, whole.skewed, sample(len(whole.X), MOST_ROWS)
        spread = Scaling.of(self.X, "rows" if whole.by_row else "columns").spread
        self.spread = np.broadcast_to(spread, self.X.shape)
        plain = ["start", *["logs"] * bool(self.skewed.any()), "local", "vote"]
        names, folds = [*plain, *PLACES], _folds(self.X[rows])
        i, self.j = np.hstack([np.empty((2, 0), int), *folds])
        self.i = rows[i]
        self._fits = list(each(lambda held: _predict(whole, rows, held, names), folds))
        guesses = np.vstack([np.empty((0, len(names) + 1)), *(fit[0] for fit in self._fits)])

        units = self.spread[self.i, self.j, None]
        errors = (guesses - self.X[self.i, self.j, None]) / np.where(units, units, 1)
        baseline, errors = errors[:, -1], errors[:, :-1]
        weights, for_new_rows = _weights(errors), _weights(errors[:, : len(plain)])
        # Least squares heeds only the largest amounts. If logs suit the rest far better, they win.
        if "logs" in names and folds:
            logs, blend = np.median(np.abs([errors[:, 1], errors @ weights]), axis=1)
            if logs < blend / 2:
                weights = for_new_rows = np.eye(len(names))[1]
        self.guess = guesses[:, :-1] @ weights
        self.for_new_rows = dict(zip(plain, for_new_rows.tolist(), strict=False))
        (ours, our_columns), (theirs, columns) = self._rms(errors @ weights), self._rms(baseline)
        shares = dict(zip(names, weights.tolist(), strict=True))
        best = PLACES[np.square(errors[:, len(plain) :]).sum(axis=0).argmin()]
        self.result = HoldOut(ours, theirs, our_columns, columns, shares, best, len(errors))

    def doubt(self) -> np.ndarray:
        """`Start.doubt` of each held-out cell, in the fit that lacked it."""
        return np.concatenate([start.doubt()[held] for _, start, held in self._fits])

    def _rms(self, errors: np.ndarray) -> tuple[float, np.ndarray]:
        sums, counts = (np.bincount(self.j, w, self.X.shape[1]) for w in (errors**2, None))
        with np.errstate(invalid="ignore"):
            return float(np.sqrt(sums.sum() / counts.sum())), np.sqrt(sums / counts)


def _predict(whole: Guesses, rows: np.ndarray, held: tuple, names: list) -> tuple:
    """Fit these rows without the held cells. Returns each guess at those, the baseline's last."""
    rest = whole.X[rows]
    rest[held] = np.nan
    part = Guesses(rest, whole.standardize, whole.smoothing.n_neighbors)
    guesses = [*part.make(names), _baseline(part)]
    return np.column_stack([part.clipped(M)[held] for M in guesses]), part.smoothing.start, held


def _folds(X: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """Disjoint random sets of observed positions, none of which empties a row or a column."""
    observed, folds = ~np.isnan(X), []
    totals = observed.sum(axis=1), observed.sum(axis=0)
    for part in np.array_split(_like_the_gaps(observed), FOLDS):
        held = np.unravel_index(part, X.shape)
        i, j = (np.bincount(at)[at] < total[at] for at, total in zip(held, totals, strict=True))
        folds += [(held[0][i & j], held[1][i & j])] if (i & j).any() else []
        if sum(len(fold[0]) for fold in folds) >= ENOUGH:
            break
    return folds


def _like_the_gaps(observed: np.ndarray) -> np.ndarray:
    """The observed cells in the order in which to hold them out, which is usually at random.

    Gaps that come in blocks are harder to fill than scattered ones. If the rows' masks correlate,
    row after row first gives up the cells that another row lacks.
    """
    rng, (n, p) = np.random.default_rng(2019), observed.shape
    cells, other = rng.permutation(np.flatnonzero(observed)), rng.permutation(n)
    M = observed - observed.mean(axis=0)
    M -= M.mean(axis=1, keepdims=True)
    squares = np.vecdot(M, M)
    if np.sum(np.vecdot(M, M[other]) ** 2) <= 3 / p * (squares @ squares[other]):
        return cells
    turns = np.where(observed[other], n, rng.permutation(n)[:, None])
    return cells[turns.flat[cells].argsort(kind="stable")]


def _weights(errors: np.ndarray) -> np.ndarray:
    """The least-squares weights that are at least 0 and sum to 1, with a little ridge."""
    m, c = errors.shape
    gram = errors.T @ errors
    gram += np.eye(c) * (3 * gram.diagonal().min() / max(m, 1) + 1e-9 * gram.max() + 1e-30)
    root = np.linalg.cholesky(gram / gram.diagonal().min()).T
    weights = nnls(np.vstack([root, np.ones(c)]), np.eye(c + 1)[-1])[0]
    return weights / weights.sum()


def _baseline(guesses: Guesses) -> np.ndarray:
    """Each column's mean plus each row's mean."""
    Z, rows = guesses.smoothing.X, np.zeros((len(guesses.X), 1))
    for _ in range(2):
        columns = Means(Z - rows).values
        rows = Means((Z - columns).T).values[:, None]
    return guesses.scaling.undo(columns + rows)

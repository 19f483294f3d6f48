"""Weigh the guesses: hide some observed entries, fit without them, and see what predicts them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import nnls

from ..prepare.order import sample
from ..prepare.units import Scaling, Units, typical
from .guesses import PLACES, Guesses, Recipe
from .offsets import Means
from .series import runs

FOLDS = 10  # one fit holds out a tenth of the observed entries
MOST_ROWS, MOST_CELLS = 1000, 50_000  # of a table past both, a sample of the rows tells as much
ENOUGH = 400  # a small table takes further tenths, until this many entries, or runs, are predicted
IN_BLOCKS = 3  # gaps come in blocks if rows' masks correlate this many times more than by chance
LOUDEST = 5  # no entry counts more than one with this many times the usual errors
RIDGE = 3  # entries' worth of error, which spreads the weight over guesses that do equally well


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

    def __init__(self, X: np.ndarray, whole: Guesses, folds: Sequence[Fold]) -> None:
        """The weights heed errors in the fill's units. A fold without logs uses its start."""
        names, spread, units = [*whole.made], error_unit(X, whole), whole.start.scaling.spread
        self.folds = folds
        self.i, self.j = np.hstack([np.empty((2, 0), int), *(fold.cells for fold in folds)])
        at = [[fold.at.get(name, fold.at["start"]) for name in [*names, "means"]] for fold in folds]
        guesses = np.hstack([np.empty((len(names) + 1, 0)), *at]).T
        errors = (guesses - X[self.i, self.j, None]) / spread[self.i, self.j, None]
        errors, baseline = errors[:, :-1], errors[:, -1]
        heeded = errors * (spread / np.where(units, units, np.inf))[self.i, self.j, None]
        self.names, self.errors = names, _muffled(heeded)
        weights = _weights(self.errors)
        self.guess = guesses[:, :-1] @ weights
        ours, our_columns = _rms(errors @ weights, self.j, X.shape[1])
        theirs, their_columns = _rms(baseline, self.j, X.shape[1])
        shares = dict(zip(names, weights.tolist(), strict=True))
        best = min(PLACES, key=lambda place: np.square(errors[:, names.index(place)]).sum())
        self.result = HoldOut(ours, theirs, our_columns, their_columns, shares, best, len(errors))

    def gain(self, names: list[Any]) -> float:
        """The share of the held-out error that these guesses take off."""
        others = self.errors[:, [name not in names for name in self.names]]
        ours, theirs = (np.linalg.norm(E @ _weights(E)) for E in (self.errors, others))
        return float(1 - ours / theirs) if theirs else 0.0


class Fold:
    """A fit of some `rows` of X without the `held` cells. `at` holds each guess at those cells."""

    def __init__(self, X: np.ndarray, rows: np.ndarray, held: tuple, recipe: Recipe) -> None:
        rest = X[rows]
        rest[held] = np.nan
        guesses = Guesses(rest, recipe.for_rows(rows))
        made = guesses.made | {"means": guesses.bounds.clip(_means(rest, guesses.start.units))}
        self.at = {name: M[held] for name, M in made.items()}
        self.doubts = {axis: M[held] for axis, M in guesses.doubts().items()}
        self.cells = rows[held[0]], held[1]


def plan(X: np.ndarray, times: Sequence[Any]) -> list[tuple[np.ndarray, tuple]]:
    """For each fold, the rows to fit and the cells to hold out. None empties a row or a column."""
    most = max(MOST_ROWS, MOST_CELLS // X.shape[1])
    rows = sample(len(X), most) if times[0] is None else times[0].argsort()[-most:]
    observed, folds = ~np.isnan(X[rows]), []
    totals = observed.sum(axis=1), observed.sum(axis=0)
    turns = _like_the_gaps(observed, [None if times[0] is None else times[0][rows], times[1]])
    cells = np.flatnonzero(observed)
    for part in np.array_split(cells[turns.flat[cells].argsort()], FOLDS):
        held = np.unravel_index(part, observed.shape)
        i, j = (np.bincount(at)[at] < total[at] for at, total in zip(held, totals, strict=True))
        if (i & j).any():
            folds.append((rows, (held[0][i & j], held[1][i & j])))
        if sum(len(np.unique(turns[held])) for _, held in folds) >= ENOUGH:
            break
    return folds


def _like_the_gaps(observed: np.ndarray, times: Sequence[Any]) -> np.ndarray:
    """A turn for each cell to be held out, which is usually at random.

    Gaps that come together are harder to fill than scattered ones. So a series gives up runs as
    long as its gaps. If the rows' masks correlate, row after row gives up what another row lacks.
    """
    rng, (n, p) = np.random.default_rng(2019), observed.shape
    for axis in 1, 0:
        if times[axis] is not None:
            return runs(~observed.swapaxes(0, axis), times[axis], rng).swapaxes(0, axis)
    turns, other = rng.random((n, p)), rng.permutation(n)
    M = observed - observed.mean(axis=0)
    M -= M.mean(axis=1, keepdims=True)
    squares = np.vecdot(M, M)
    if np.sum(np.vecdot(M, M[other]) ** 2) > IN_BLOCKS / p * (squares @ squares[other]):
        turns += np.where(observed[other], n, rng.permutation(n)[:, None])
    return turns


def error_unit(X: np.ndarray, guesses: Guesses) -> np.ndarray:
    """A cell's column's standard deviation, or as far as rows have the units, its row's."""
    degree = guesses.start.units.degree * guesses.start.units.by_row
    rows, columns = (Scaling.of(X, along).spread for along in ("rows", "columns"))
    rows, columns = (np.where(spread > 0, spread, typical(spread)) for spread in (rows, columns))
    return rows**degree * columns ** (1 - degree)


def _muffled(errors: np.ndarray) -> np.ndarray:
    sizes = np.sqrt(np.mean(errors**2, axis=1, keepdims=True))
    return errors / np.maximum(sizes / (LOUDEST * typical(sizes)), 1)


def _weights(errors: np.ndarray) -> np.ndarray:
    """The least-squares weights that are at least 0 and sum to 1."""
    m, c = errors.shape
    gram = errors.T @ errors
    gram += np.eye(c) * (RIDGE * gram.diagonal().min() / max(m, 1) + 1e-12 * gram.max() + 1e-30)
    root = np.linalg.cholesky(gram / gram.diagonal().min()).T
    weights = nnls(np.vstack([root, np.ones(c)]), np.eye(c + 1)[-1])[0]
    return weights / weights.sum()


def _rms(errors: np.ndarray, j: np.ndarray, p: int) -> tuple[float, np.ndarray]:
    """Over all entries, and for each of p columns."""
    sums, counts = np.bincount(j, errors**2, p), np.bincount(j, minlength=p)
    with np.errstate(invalid="ignore"):
        return float(np.sqrt(sums.sum() / counts.sum())), np.sqrt(sums / counts)


def _means(X: np.ndarray, units: Units) -> np.ndarray:
    """The baseline: each column's mean plus each row's mean."""
    Z, rows = units.scaling.apply(X), np.zeros((len(X), 1))
    for _ in range(2):
        columns = Means(Z - rows).values
        rows = Means((Z - columns).T).values[:, None]
    return units.scaling.undo(columns + rows)

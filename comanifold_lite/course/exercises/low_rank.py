"""Lesson 09: alternating least squares, and choosing its settings."""

import numpy as np
from numpy import nan

from ..checks import Exercise
from . import Cases, Random, numbers


def _factors(rng: Random) -> Cases:
    yield np.array([[2.0, 4, nan], [nan, nan, 6]]), np.array([[1.0], [2], [3]]), 1.0
    for n, p, rank, ridge in (4, 4, 2, 0.5), (3, 6, 3, 2.0), (5, 3, 2, 0.1):
        yield numbers(rng, n, p, gaps=0.3), numbers(rng, p, rank), ridge
    yield np.array([[nan, nan], [0, 3]]), np.array([[1.0, 2], [0, 1]]), 3.0


def _problems(rng: Random) -> Cases:
    yield np.array([[3.0, nan], [nan, 1]]), 1, 1.0, 1
    for n, p, *settings in (3, 3, 1, 0.5, 2), (5, 4, 2, 2.0, 3), (4, 6, 3, 0.2, 5):
        yield numbers(rng, n, p, gaps=0.3), *settings
    yield numbers(rng, 4, 3), 2, 0.5, 2


def _fill(X: np.ndarray, shrink: float) -> np.ndarray:
    return np.where(np.isnan(X), shrink * np.nanmean(X), X)


def _folds(rng: Random) -> Cases:
    yield np.array([[1.0, 3], [nan, 5]]), np.array([[0, 1], [0, 1]]), _fill, [0.5, 1.5]
    for n, p, k, settings in (3, 4, 3, [2.0, 0.5, -1.0]), (5, 3, 2, [0.8, 3.0, -2.0, 5.0]):
        folds = rng.permutation(np.arange(n * p) % k).reshape(n, p)
        yield numbers(rng, n, p, gaps=0.2), folds, _fill, settings
    yield numbers(rng, *folds.shape), folds, _fill, settings


fit_rows = Exercise(
    _factors,
    "For the columns, pass X.T and A.",
    {
        "X = np.nan_to_num(X)": "That fits zeros in the gaps. Both sides must skip them.",
        "ridge * np.eye(B.shape[1]) → ridge": "The ridge belongs on the diagonal only.",
        "ridge = 1": "`ridge` has no effect on your result.",
        "ridge = 2 * ridge": "Your ridge is twice too large: the ½ cancels the 2 of the square.",
    },
)

als = Exercise(
    _problems,
    "Each half step is an exact minimization, so the loss can only fall.",
    {
        "np.sqrt(sizes[:rank]) → sizes[:rank]": "The start needs the square roots of `sizes`.",
        "* np.sqrt(sizes[:rank]) → ": "Your start leaves out the square roots of `sizes`.",
        "X = np.nan_to_num(X)": "You fit zeros in the gaps. Only the first B may see those zeros.",
        "rows(X → rows(np.nan_to_num(X)": "You fit zeros in the gaps. `fit_rows` needs the NaNs.",
        "return U → return fill_from(X, U)": "Return A Bᵀ itself, not X with its gaps filled.",
        "+ ridge * size → ": "U is right, but your loss leaves out the ridge's term.",
        "/ 2 → ": "U is right, but your loss is twice too large.",
        "size) / 2 → size * 2) / 2": "U is right, but the ridge's term lacks its ½.",
        "(misfit + → (2 * misfit +": "U is right, but the masked loss lacks its ½.",
        "nansum → sum": "U is right, but a gap got into your loss.",
    },
)

choose_by_hold_out = Exercise(
    _folds,
    "No guess was scored against a value that it had seen.",
    {
        "fill(training → fill(X": "`fill` sees the values that it is scored on. Hide them first.",
        "training = X.copy() → training = training if fold else X.copy()": (
            "Hidden entries stay hidden in the next fold. Start each fold from a new copy of X."
        ),
        "np.sqrt → ": "These are mean squared errors. Take the root.",
        "nanmean → mean": "Your errors are NaN: the gaps of X got into the mean.",
        "argmin → argmax": "You choose the setting with the largest error.",
        "settings[np.argmin(errors)] → np.argmin(errors)": "Return the setting, not its position.",
    },
)

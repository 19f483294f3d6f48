"""Match what a user passes to a fitted model by label, never by position."""

import warnings
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from .inputs import as_matrix, labels_of

FAR = 3  # widths of a column's range, outside which a new value draws a warning


def positions(chosen: Any, labels: Any, kind: str) -> np.ndarray:
    """Where a list of labels, or a boolean mask, points among the labels of an axis."""
    if isinstance(chosen, pd.Series) and chosen.dtype == bool and not chosen.index.equals(labels):
        chosen = chosen.index[chosen]  # a labeled mask is matched by label
    chosen = list(chosen)
    if len(chosen) == len(labels) and all(isinstance(item, bool | np.bool_) for item in chosen):
        return np.flatnonzero(chosen)
    if strays := [label for label in chosen if label not in labels]:
        close = get_close_matches(str(strays[0]), list(map(str, labels[:10_000])), 1)
        advice = f" Did you mean {close[0]!r}?" if close else ""
        raise ValueError(f"There is no {kind} {strays[0]!r}.{advice}")
    return np.flatnonzero(labels.isin(chosen))


def groups(given: Any, labels: Any, kind: str) -> tuple[np.ndarray, Any]:
    """A number for each item, and the names of the groups to describe.

    `given` holds a group for each item if it is as long as the axis and repeats itself. Otherwise
    it is a selection, which becomes group 0.
    """
    series = given if isinstance(given, pd.Series) else pd.Series(list(given))
    if len(series) != len(labels) or series.is_unique or series.dtype.kind == "b":
        numbers = np.ones(len(labels), int)
        numbers[positions(given, labels, kind)] = 0
        return numbers, np.array([0])
    if given is series and not series.index.equals(labels):
        positions(series.index, labels, kind)  # names a stray label
        series = series.loc[labels]
    return pd.factorize(series.mask(series.isin([-1])), sort=True)


def new_rows(X: Any, fitted: Any, old: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """New rows with their columns in the fitted order, and where in X each column was."""
    new, labels, p = as_matrix(X), labels_of(X), old.shape[1]
    columns = np.arange(p)
    if labels and fitted and not labels[1].equals(fitted[1]):
        ours, theirs = fitted[1], labels[1]
        if not (ours.is_unique and theirs.is_unique):
            raise ValueError("Column labels repeat, so they must come in the fitted order.")
        for stray, problem in (
            (theirs[~theirs.isin(ours)], "was not in the fitted table. Drop or rename it"),
            (ours[~ours.isin(theirs)], "is absent. If it was not measured, add it as NaN"),
        ):
            if len(stray):
                raise ValueError(f"Column {stray[0]!r} {problem}.")
        columns = theirs.get_indexer(ours)
    if new.shape[1] != p:
        raise ValueError(
            f"X has {new.shape[1]} features, but CoManifold is expecting {p} features as input."
        )
    new, low, high = new[:, columns], np.fmin.reduce(old), np.fmax.reduce(old)
    far = np.argwhere((np.abs(new - new.clip(low, high)) > FAR * (high - low)) & (low < high))
    if len(far):
        i, j = far[0]
        warnings.warn(
            f"{len(far):,} of the new values lie far outside their column's fitted range, such as "
            f"{new[i, j]:g} in row {labels[0][i] if labels else i}, column "
            f"{fitted[1][j] if fitted else j}. Check their units, and any codes for gaps.",
            stacklevel=3,
        )
    return new, columns

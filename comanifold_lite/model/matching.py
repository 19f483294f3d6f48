"""Match what a user passes to a fitted model by label, never by position."""

from typing import Any

import numpy as np

from .inputs import as_matrix, is_a, labels_of


def positions(chosen: Any, labels: Any, kind: str) -> np.ndarray:
    """Where a list of labels, or a boolean mask, points among the labels of an axis."""
    if (
        is_a(chosen, "pandas", "Series")
        and chosen.dtype == bool
        and not chosen.index.equals(labels)
    ):
        chosen = chosen.index[chosen]  # a labeled mask is matched by label
    chosen = list(chosen)
    if len(chosen) == len(labels) and all(isinstance(item, bool | np.bool_) for item in chosen):
        return np.flatnonzero(chosen)
    if strays := [label for label in chosen if label not in labels]:
        raise ValueError(f"There is no {kind} {strays[0]!r}.")
    return np.flatnonzero(labels.isin(chosen))


def new_rows(X: Any, fitted: Any, p: int) -> tuple[np.ndarray, np.ndarray]:
    """New rows with their columns in the fitted order, and where in X each column was."""
    new, labels = as_matrix(X), labels_of(X)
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
    return new[:, columns], columns

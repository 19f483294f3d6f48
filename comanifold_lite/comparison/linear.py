"""Steps that the rivals share."""

from typing import Any

import numpy as np
from scipy.linalg import eigh
from sklearn.metrics.pairwise import nan_euclidean_distances

from ..model.prepare.inputs import as_matrix, check_count, check_observed


def centered(X: Any, n_components: int) -> tuple[np.ndarray, np.ndarray]:
    """Check a rival's input. Return X less its column means, zero in the gaps, and the mask."""
    X = as_matrix(X)
    rows, columns = check_observed(X)
    if not rows.all():
        raise ValueError(f"Row {np.argmin(rows)} has nothing observed. Drop such rows first.")
    X = X[:, columns]
    check_count("n_components", n_components)
    if n_components >= min(X.shape):
        raise ValueError(f"n_components can be at most {min(X.shape) - 1} for this matrix.")
    if (np.nanmin(X, axis=0) == np.nanmax(X, axis=0)).all():
        raise ValueError("Every column of X is constant, so nothing tells the rows apart.")
    return np.nan_to_num(X - np.nanmean(X, axis=0)), ~np.isnan(X)


def shared_distances(X: np.ndarray) -> np.ndarray:
    """d(i, j)² = p × the mean of (X_ic − X_jc)² over the columns c that both rows observe.

    Two rows that share no column are put at the mean of the other distances.
    """
    D = nan_euclidean_distances(X)
    D = (D + D.T) / 2
    known = D[D > 0]
    D[np.isnan(D)] = known.mean() if known.size else 1.0
    np.fill_diagonal(D, 0)
    return D


def principal_components(U: np.ndarray, k: int) -> np.ndarray:
    """The first k left singular vectors of the centered U, each times its singular value."""
    U = U - U.mean(axis=0)
    m = min(U.shape)
    tall = len(U) > m
    values, vectors = eigh(U.T @ U if tall else U @ U.T, subset_by_index=(m - k, m - 1))
    return (U @ vectors if tall else vectors * np.sqrt(np.abs(values)))[:, ::-1]

"""What sets a group apart, what drives a coordinate, and how firm a cluster is.

The items are the rows of X here. For the columns, the estimator passes Xᵀ.
"""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from .prepare.inputs import hide
from .units import Scaling

REFITS, DROPPED = 10, 0.37  # for stability: each refit lacks this share of the observed entries


def profiles(X: np.ndarray, labels: np.ndarray, wanted: int) -> dict[str, np.ndarray]:
    """For the first `wanted` groups, each column's observed values inside against outside.

    The effect is the difference of means in standard deviations of the column, shrunk by
    √(m / (m + 3)), where m is the smaller count: a mean of two values should not top the list.
    """
    scaling, observed, placed = Scaling.of(X, "columns"), ~np.isnan(X), np.flatnonzero(labels >= 0)
    members = csr_array(
        (np.ones(len(placed)), (labels[placed], placed)), (labels.max() + 1, len(X))
    )
    sums, counts = members @ np.nan_to_num(scaling.apply(X)), members @ observed.astype(float)
    rest, rest_counts = sums.sum(axis=0) - sums, counts.sum(axis=0) - counts
    inside, outside = _ratio(sums, counts), _ratio(rest, rest_counts)
    fewer = np.minimum(counts, rest_counts)
    effect = (inside - outside) * np.sqrt(fewer / (fewer + 3))
    order = np.argsort(-np.abs(effect[:wanted]), axis=1, kind="stable")
    groups, columns = np.arange(wanted).repeat(X.shape[1]), order.ravel()
    table = {"inside": scaling.undo(inside), "outside": scaling.undo(outside), "effect": effect}
    table["observed"] = counts.astype(int)
    return {"cluster": groups, "position": columns} | {
        k: M[groups, columns] for k, M in table.items()
    }


def drivers(X: np.ndarray, coordinates: np.ndarray) -> np.ndarray:
    """The correlation of each column's observed values with each coordinate."""
    Z, observed = np.nan_to_num(Scaling.of(X, "columns").apply(X)).T, ~np.isnan(X).T
    C, counts = np.nan_to_num(coordinates), observed.sum(axis=1, keepdims=True)
    variances = _ratio(observed @ C**2, counts) - _ratio(observed @ C, counts) ** 2
    return _ratio(_ratio(Z @ C, counts), np.sqrt(np.maximum(variances, 0))).clip(-1, 1)


def stability(
    X: np.ndarray, labels: np.ndarray, refit: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """The share of refits in which an item lands in the cluster that best matches its own.

    `refit` gives the labels of a thinned X. Clusters are matched one to one, by their overlap.
    """
    from scipy.optimize import linear_sum_assignment

    stays, placed, k = np.zeros(len(labels)), np.zeros(len(labels)), labels.max() + 1
    for seed in range(REFITS):
        again = refit(hide(X, DROPPED, seed))
        both = (labels >= 0) & (again >= 0)
        overlaps = np.bincount(labels[both] * k + again[both], minlength=k * k).reshape(k, k)
        match = linear_sum_assignment(overlaps, maximize=True)[1]
        stays, placed = stays + (both & (match[labels] == again)), placed + both
    return _ratio(stays, placed)


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / np.where(b > 0, b, np.nan)

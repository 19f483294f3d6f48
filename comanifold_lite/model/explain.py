"""What sets a group apart, what drives a coordinate, and how firm and distinct a cluster is.

The items are the rows of X here. For the columns, the estimator passes Xᵀ.
"""

from collections.abc import Callable
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from ..runtime import advance
from .maps.chart import Chart
from .maps.tree import MOST_GROUPS
from .prepare.order import sample
from .prepare.units import Scaling

REFITS, DROPPED = 10, 0.37  # for stability: each refit lacks this share of the observed entries
APART = 0.5  # a cluster with a greater separation stands apart; chance alone seldom reaches it
COMPONENTS = 5  # principal components in which to look for a valley; in many, noise has some too
MOST_POINTS = 300  # are enough to find those components
MOST_MEMBERS = 2000  # of a cluster; in the arranged order, the first are a random sample
WIDTH = 0.6  # of the density's kernel, in standard deviations within the two clusters
STOPS = 40  # along the line between them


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


def stability(labels: np.ndarray, refit: Callable[[int], np.ndarray]) -> np.ndarray:
    """The share of refits in which an item lands in the cluster that best matches its own.

    `refit` gives the labels for a seed. Clusters are matched one to one, by their overlap.
    """
    stays, placed, k = np.zeros(len(labels)), np.zeros(len(labels)), labels.max() + 1
    for seed in range(REFITS if k > 1 else 0):
        advance("refitting")
        again = refit(seed)
        both = (labels >= 0) & (again >= 0)
        overlaps = np.bincount(labels[both] * k + again[both], minlength=k * k).reshape(k, k)
        match = linear_sum_assignment(overlaps, maximize=True)[1]
        stays, placed = stays + (both & (match[labels] == again)), placed + both
    return _ratio(stays, placed)


def principal_components(chart: Chart) -> np.ndarray:
    """Of the items that are not thin, from their distances to a sample of them (classical MDS)."""
    points, some = chart.metric.points[: chart.n], sample(chart.n, MOST_POINTS)
    squares = np.square(chart.metric.apart(points, points[some]), dtype=float)
    squares -= squares[some].mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(squares[some])  # the most negative come first
    lengths = np.sqrt(np.maximum(-values, -1e-9 * values[0] + 1e-30))
    return squares @ (vectors / lengths)[:, :MOST_GROUPS]


def separation(components: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each cluster, the shallowest valley between it and another: 0 for a slice, 1 if apart."""
    k = labels.max() + 1
    members = (np.flatnonzero(labels == cluster) for cluster in range(k))
    clusters = [components[rows[:MOST_MEMBERS], : max(COMPONENTS, k)] for rows in members]
    valleys = np.full((k, k), np.nan)
    for a, b in combinations(range(k), 2):
        valleys[a, b] = valleys[b, a] = _valley(clusters[a], clusters[b])
    return np.fmin.reduce(valleys)


def _valley(A: np.ndarray, B: np.ndarray) -> float:
    """1 − (least density between two clusters) / (the lower peak), on the line through their means.

    The density is a count of the items nearby, which gets the benefit of its standard error.
    """
    if not (len(A) and len(B)):
        return np.nan
    line = B.mean(axis=0) - A.mean(axis=0)
    a, b = A @ line, B @ line
    width = WIDTH * np.sqrt((a.var() + b.var()) / 2) + (line @ line) / STOPS + 1e-300
    stops = np.linspace(a.mean(), b.mean(), STOPS)
    counts = np.exp(-0.5 * np.square((stops[:, None] - np.append(a, b)) / width)).sum(axis=1)
    peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    return float(np.max(1 - (counts + np.sqrt(counts + 1)) / np.maximum(peaks, 1e-30)).clip(0))


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / np.where(b > 0, b, np.nan)

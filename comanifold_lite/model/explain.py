"""What sets a group apart, what drives a coordinate, and how firm and distinct a cluster is.

The items are the rows of X here. For the columns, the estimator passes Xᵀ.
"""

from collections.abc import Callable

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array

from ..runtime import advance
from .maps.chart import Chart
from .maps.layout import GROUP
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
    """For each cluster, the shallowest valley between it and another: 0 for a slice, 1 if apart.

    A valley is 1 − (least density) / (the lower peak), on the line between the two means. The
    density is a count of the items nearby, which gets the benefit of its standard error. Only the
    largest clusters are judged, and a few strays are no group to be a slice of.
    """
    k = min(labels.max() + 1, MOST_GROUPS)
    clusters = [components[labels == c, : max(COMPONENTS, k)][:MOST_MEMBERS] for c in range(k)]
    counts = _densities(clusters)
    before, after = (np.maximum.accumulate(c, axis=2) for c in (counts, counts[..., ::-1]))
    peaks = np.minimum(before, after[..., ::-1]).clip(1e-30)
    valleys = np.max(1 - (counts + np.sqrt(counts + 1)) / peaks, axis=2).clip(0)
    valleys[np.eye(k, dtype=bool) | (np.bincount(labels)[:k] < GROUP)] = np.nan
    return np.fmin.reduce(valleys, axis=1)


def _densities(clusters: list[np.ndarray]) -> np.ndarray:
    """[a, b] counts the items of both clusters near each stop from a's mean (0) to b's (1)."""
    means, places = np.array([A.mean(axis=0) for A in clusters]), []
    for A, mean in zip(clusters, means, strict=True):
        lines = means - mean
        places.append((A - mean) @ lines.T / (np.vecdot(lines, lines) + 1e-300))
    variances = np.array([t.var(axis=0) for t in places])
    widths = WIDTH * np.sqrt((variances + variances.T) / 2) + 1 / STOPS
    own = np.empty((*widths.shape, STOPS))
    for a, t in enumerate(places):
        away = (t[..., None] - np.linspace(0, 1, STOPS)) / widths[a, :, None]
        own[a] = np.exp(-0.5 * away**2).sum(axis=0)
    return own + own.swapaxes(0, 1)[..., ::-1]


def _ratio(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a / np.where(b > 0, b, np.nan)

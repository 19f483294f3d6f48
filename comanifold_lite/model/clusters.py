"""Trees and cluster labels for one axis, where some items may have nothing observed."""

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy


def linkage(coordinates: np.ndarray) -> np.ndarray:
    """Ward's tree on the coordinates, as a SciPy linkage. Empty items share one top branch."""
    n, empty = len(coordinates), np.isnan(coordinates[:, 0])
    m = n - empty.sum()
    tree = hierarchy.linkage(coordinates[~empty], "ward")
    nodes = np.concatenate([np.flatnonzero(~empty), n + np.arange(m - 1)])
    tree[:, :2] = nodes[tree[:, :2].astype(int)]
    if m == n:
        return tree
    top, queue, forks = tree[-1, 2], [(i, 1) for i in np.flatnonzero(empty)], []
    for fork in range(n - m - 1):  # in pairs, which keeps the branch shallow
        (a, size_a), (b, size_b) = queue[2 * fork : 2 * fork + 2]
        forks.append([a, b, top, size_a + size_b])
        queue.append((n + m - 1 + fork, size_a + size_b))
    return np.array([*tree, *forks, [nodes[-1], queue[-1][0], 1.05 * top, n]])


def cut(tree: np.ndarray, kept: np.ndarray, n_clusters: int) -> np.ndarray:
    """Labels from a `linkage`, with −1 for the items that are not `kept`."""
    n = len(kept)
    roots = np.arange(2 * n - 1)
    for fork in reversed(range(kept.sum() - n_clusters)):
        roots[tree[fork, :2].astype(int)] = roots[n + fork]
    return by_size(np.where(kept, roots[:n], -1))


def natural_count(tree: np.ndarray, n: int) -> int:
    """From 2 to 10 clusters of n items: where the next fork is lowest, relative to the last cut."""
    heights = tree[: n - 1, 2][::-1][: min(10, max(n // 2, 2))]
    heights = np.maximum(heights, 1e-6 * heights[0])
    return 2 + int(np.argmax(heights[:-1] / heights[1:])) if heights[0] > 0 else 1


def by_size(labels: np.ndarray) -> np.ndarray:
    """Number the clusters 0, 1, … from the largest down, and keep −1."""
    codes, _ = pd.factorize(np.where(labels < 0, np.nan, labels))
    ranks = np.argsort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable"))
    return np.where(codes < 0, -1, ranks[codes])

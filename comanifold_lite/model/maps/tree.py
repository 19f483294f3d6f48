"""A tree, and its cuts, from the same neighbor graph that the layout draws.

A walk on that graph stays in a group for about 1 / (1 − λ) steps. Each item gets the walk's slowest
eigenvectors, weighted by that time and scaled to length 1, and Ward's method joins those into
pieces. Ward would sooner halve a large group than set a small one apart, so between pieces its cost
is divided by the square of how often the walk passes from one to the other.

A few items are joined by Ward's method on their distances.
"""

import numpy as np
from scipy.cluster import hierarchy
from scipy.sparse import csr_array
from scipy.spatial.distance import pdist

from ...core.diffusion import DiffusionMap, diffusion_map
from ...core.graphs import components
from ..neighbors import nearest
from ..prepare.order import Order, sample

FEW = 30  # items, whose graph joins each to all, so that a walk can tell nothing
MOST_CELLS = 400  # a longer axis is first gathered into cells of items that lie together
# A weaker attraction joins no parts. An item's strongest is at least 1 / (2 × layout.NEIGHBORS),
# which is just over this, so no item is a part by itself.
CUT_OFF = 0.008
VECTORS, PIECES = 12, 20  # more of either changed no score
LONGEST_STAY = 50  # steps; parts that the walk never leaves count as if it did after so many
SELDOM = 1e-3  # a rate of passing under this is as good as none

# For "auto":
MOST_GROUPS = 50  # that it finds, if they are clear
MOST_SLICES, RESOLUTION = 10, 0.3  # if none is; a resolution of 1 would find many more
SLOW, JUMP = 0.1, 1.8  # rates under the first are all slow, and clear groups end at such a jump
ALIKE = 0.75  # rates, or squared distances, within this ratio show no further structure


class Tree:
    """`linkage` has a leaf for every item, in the user's order. Empty items share a top branch.

    Parameters
    ----------
    P : the layout's attraction, between the items that are not thin
    D : the distances between those items, which are read only if they are few
    cells : the cell of each item, numbered from 0. No cut divides a cell, until each is a cluster.
    trend : a number for each item. Each fork is turned so that it rises from leaf to leaf.
    """

    def __init__(
        self, P: csr_array, D: np.ndarray, cells: np.ndarray, trend: np.ndarray, order: Order
    ) -> None:
        n, m = P.shape[0], cells.max() + 1
        if m == 1:
            forks, self.natural = np.empty((0, 4)), 1
        elif n < FEW:
            leaders = np.unique(cells, return_index=True)[1]
            forks, self.natural = _by_distances(D[np.ix_(leaders, leaders)])
        else:
            members = csr_array((np.ones(n), (np.arange(n), cells[:n])))
            between = (members.T @ P @ members).toarray()
            walk = diffusion_map(between, min(MOST_GROUPS, m - 1), small=m)
            forks = _by_walk(walk, between, _parts(P, cells))
            self.natural = _natural_count(forks, between, 1 - walk.eigenvalues[: n // 3 + 1])
        forks = turned(forks, np.bincount(cells, trend) / np.bincount(cells))
        self.cells = order.restore(cells)
        self.linkage = _with_members(forks, self.cells, order.restore(trend))
        self.leaves = hierarchy.leaves_list(self.linkage).astype(int)

    def cut(self, n_clusters: int) -> np.ndarray:
        """A label for each item: 0 for the largest cluster, 1 for the next, and −1 if empty."""
        empty = self.cells < 0
        labels = _branches(self.linkage, n_clusters + int(empty.any()))[: len(empty)]
        places = np.zeros(labels.max() + 1, int)  # so that equal sizes are numbered in leaf order
        places[labels] = np.argsort(self.leaves)
        return by_size(np.where(empty, -1, places[labels]))


def cells_of(P: csr_array, layout: np.ndarray, twins: np.ndarray) -> np.ndarray:
    """The cell of each item. None spans two parts of the graph, however small a part is."""
    cells = twins
    if (n := len(twins)) > MOST_CELLS:
        parts = by_size(_parts(P, np.arange(n)))
        around = nearest(layout, layout[sample(n, MOST_CELLS)], 1)[:, 0]
        cells = around + MOST_CELLS * parts[twins].clip(max=MOST_GROUPS)
    return np.unique(cells, return_inverse=True)[1]


def _parts(P: csr_array, cells: np.ndarray) -> np.ndarray:
    """The part of the graph that each cell is in. Only faint attractions pass between parts."""
    return components(cells.max() + 1, cells[np.column_stack((P > CUT_OFF).nonzero())])


def by_size(labels: np.ndarray) -> np.ndarray:
    """Number the clusters 0, 1, … from the largest down, and keep −1."""
    _, which, sizes = np.unique(labels[labels >= 0], return_inverse=True, return_counts=True)
    numbered = np.full(len(labels), -1)
    numbered[labels >= 0] = np.argsort(np.argsort(-sizes, kind="stable"))[which]
    return numbered


def _branches(forks: np.ndarray, count: int) -> np.ndarray:
    """Undo the last forks until there are `count` branches. Returns the branch of every node."""
    n = len(forks) + 1
    below = forks[: n - count, :2].astype(int).ravel()
    return components(2 * n - count, np.column_stack([below, n + np.arange(len(below)) // 2]))


def _by_distances(D: np.ndarray) -> tuple[np.ndarray, int]:
    """Ward's forks, and the count with the best silhouette, unless all are about equally far."""
    forks, squares = hierarchy.ward(D[np.triu_indices(len(D), 1)]), np.sort(D)[:, 1:] ** 2
    if len(D) < 3 or squares[:, 0].mean() >= ALIKE * squares.mean():
        return forks, 1
    cuts = (_branches(forks, count)[: len(D)] for count in range(2, min(MOST_SLICES + 1, len(D))))
    return forks, 2 + int(np.argmax([silhouette(D, labels) for labels in cuts]))


def silhouette(D: np.ndarray, labels: np.ndarray) -> float:
    """The mean of (b − a) / max(a, b), or of 0 for a lone item. a is an item's mean distance to its
    own cluster, and b to the nearest other. scikit-learn's takes half a second to import."""
    members = np.eye(labels.max() + 1, dtype=bool)[labels]
    means = D @ members / np.maximum(members.sum(axis=0) - members, 1)
    a, b = means[members], np.where(members, np.inf, means).min(axis=1)
    return float(np.mean((a > 0) * (b - a) / np.maximum(a, b).clip(1e-30)))


def _by_walk(walk: DiffusionMap, between: np.ndarray, parts: np.ndarray) -> np.ndarray:
    """Ward's forks, the last of them redone with the cost that heeds the walk. Heights stay."""
    points = (walk.coordinates / (1 - walk.eigenvalues + 1 / LONGEST_STAY))[:, :VECTORS]
    points /= np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
    m, count = len(points), min(PIECES, len(points))
    apart = m**0.5 * pdist(parts[:, None], "hamming")  # so that parts join last
    forks = hierarchy.ward(pdist(points) + apart)
    branches = _branches(forks, count)
    nodes = [int(np.flatnonzero(branches == piece).max()) for piece in range(count)]
    members = np.eye(count)[branches[:m]]
    links, sums, sizes = members.T @ between @ members, members.T @ points, members.sum(axis=0)
    for fork in range(m - count, m - 1):
        leaving, centers = links / links.sum(axis=1), sums / sizes[:, None]
        ward = np.square(centers[:, None] - centers).sum(axis=2) / (1 / sizes[:, None] + 1 / sizes)
        cost = ward / (leaving + leaving.T + SELDOM) ** 2
        cost[np.tri(len(cost), dtype=bool)] = np.inf
        a, b = divmod(int(cost.argmin()), len(cost))
        forks[fork, :2], nodes[a] = (nodes[a], nodes.pop(b)), m + fork
        join = np.delete(np.eye(len(cost)), b, axis=0)
        join[a, b] = 1
        links, sums, sizes = join @ links @ join.T, join @ sums, join @ sizes
    return forks


def _natural_count(forks: np.ndarray, between: np.ndarray, rates: np.ndarray) -> int:
    """k clear groups show as k − 1 low rates of escape, 1 − λ, and then a jump.

    Noise can be cut equally well in any direction, so its rates are all alike. Between the
    two, take the cut with the highest modularity: the share of the edges inside its clusters, less
    a part of the share that chance would put there.
    """
    padded = np.append(0, rates) + SLOW
    jumps = padded[1:] / padded[:-1]
    count = int(jumps.argmax()) + 1
    after = rates[count - 1 : count + 2]
    clear = count > 1 and jumps.max() > JUMP
    noise = len(after) > 2 and after[0] > ALIKE * after[2] and (rates[: count - 1] < SELDOM).all()
    if clear or noise:
        return count
    most, scores = min(MOST_SLICES, len(between)), []
    finest = np.eye(most)[_branches(forks, most)[: len(between)]]
    shares, firsts = finest.T @ between @ finest / between.sum(), finest.argmax(axis=0)
    for count in range(1, most + 1):
        members = np.eye(count)[_branches(forks, count)[firsts]]
        links = members.T @ shares @ members
        scores.append(links.trace() - RESOLUTION * np.square(links.sum(axis=1)).sum())
    return int(np.argmax(scores)) + 1


def turned(forks: np.ndarray, trend: np.ndarray) -> np.ndarray:
    """A linkage with each fork turned so that the mean of `trend` rises from left to right."""
    branches = [(x, 1) for x in trend.tolist()]  # each is its mean and its size
    for fork in forks:
        (a, m), (b, n) = branches[int(fork[0])], branches[int(fork[1])]
        if a > b:
            fork[:2] = fork[1], fork[0]
        branches.append(((a * m + b * n) / (m + n), m + n))
    return forks


def _with_members(forks: np.ndarray, cells: np.ndarray, trend: np.ndarray) -> np.ndarray:
    """Hang each cell's items below it, in pairs at height 0, and the empty items at the top."""
    n, m = len(cells), len(forks) + 1
    if (cells < 0).any():
        forks = np.vstack([forks, [2 * m - 2, m, 1.05 * forks[:, 2].max(initial=0), 0]])
        forks[:, :2] += forks[:, :2] >= m  # the empty items are one more cell, numbered m
        forks[-1, 1], cells = m, np.where(cells < 0, m, cells)
    rows: list[list[float]] = []
    sizes = [1] * n

    def join(a: int, b: int, height: float = 0) -> int:
        sizes.append(sizes[a] + sizes[b])
        rows.append([a, b, height, sizes[-1]])
        return len(sizes) - 1

    def hang(items: list[int]) -> int:
        half = len(items) // 2
        return join(hang(items[:half]), hang(items[half:])) if half else items[0]

    ranked, ends = np.lexsort((trend, cells)).tolist(), np.cumsum(np.bincount(cells)).tolist()
    spans = list(zip([0, *ends], ends, strict=False))
    nodes = [hang(ranked[a:b]) for a, b in spans[::-1]][::-1]  # so no cut divides the empty items
    for a, b, height, _ in forks.tolist():
        nodes.append(join(nodes[int(a)], nodes[int(b)], height))
    return np.array(rows, float)

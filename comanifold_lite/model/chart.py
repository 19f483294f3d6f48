"""One axis, from its metric to its diffusion map, its neighbor graph, its layout and its tree.

A long axis is measured against a sample of landmarks, which keeps memory linear in its length.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ..core.diffusion import diffusion_map
from ..runtime import each
from . import layout
from .bandwidth import Affinity
from .maps.tree import MOST_CELLS, Tree
from .measure import Measure
from .neighbors import least, nearest, others
from .order import sample
from .table import Table

ALPHA = -0.5
EXACT = 2500  # items; past this, landmarks are used
LANDMARKS = 1500


def chart_of(table: Table, axis: int, alpha: float, *rest: Any) -> "Chart":
    """A chart. The table keeps those at the default α, since other layouts set out from theirs."""
    if alpha != ALPHA:
        return Chart(table, axis, alpha, *rest)
    if (axis, *rest) not in table.charts:
        table.charts[axis, *rest] = Chart(table, axis, alpha, *rest)
    return table.charts[axis, *rest]


class Chart:
    """Items are in the table's arranged order. All but the diffusion map waits to be asked for."""

    def __init__(
        self, table: Table, axis: int, alpha: float, compare: str, bandwidth: Any, n_components: int
    ) -> None:
        self.table, self.axis, self.order = table, axis, table.orders[axis]
        self.settings = alpha, compare, bandwidth, n_components
        self.measure = measure = Measure(table.smoothing, axis, alpha, compare)
        n = measure.n
        self.landmarks = np.arange(n) if n <= EXACT else sample(n, max(LANDMARKS, 2 * n_components))
        m = len(self.landmarks)
        self.D = measure.between(self.landmarks, self.landmarks)
        self.affinity = Affinity(bandwidth, measure.unit, m)
        self.map = diffusion_map(self.affinity.fit(self.D), min(max(n_components, 3), m - 1))
        coordinates = self.map.coordinates if m == n else self._placed(measure.average)
        self.coordinates = coordinates[self.order.twins]

    @cached_property
    def graph(self) -> tuple[np.ndarray, np.ndarray]:
        """Each item's nearest others, nearest first, and the distances to them."""
        n = self.measure.n
        k = min(layout.NEIGHBORS, n - 1)
        if len(self.D) < n:
            return self.measure.graph(k)
        found = others(least(self.D.__getitem__, n, k + 1), np.arange(n))
        return found, np.take_along_axis(self.D, found, axis=1)

    @cached_property
    def attraction(self) -> csr_array:
        return layout.attraction(*self.graph)

    @cached_property
    def layout(self) -> np.ndarray:
        """At another α it sets out from the default α's layout, so that points glide."""
        if self.settings[0] == ALPHA:
            return layout.from_diffusion_map(self.attraction, self.coordinates)[self.order.twins]
        usual = chart_of(self.table, self.axis, ALPHA, *self.settings[1:])
        return layout.from_layout(self.attraction, usual.layout)[self.order.twins]

    @cached_property
    def tree(self) -> Tree:
        cells = self.order.twins
        if len(cells) > MOST_CELLS:
            cells = nearest(self.layout, self.layout[sample(len(cells), MOST_CELLS)], 1)[:, 0]
        cells = np.unique(cells, return_inverse=True)[1]
        return Tree(self.attraction, cells, self.coordinates[:, 0], self.order)

    @property
    def n_clusters(self) -> int:
        """For "auto". A few items always pair up, even when all are equally far apart."""
        distances = self.graph[1]
        alike = len(distances) < 30 and distances[:, 0].mean() >= 0.85 * distances.mean()
        return 1 if alike else self.tree.natural

    def coordinates_of(self, Z: np.ndarray) -> np.ndarray:
        """Diffusion coordinates for new, complete rows, by Nyström's formula."""
        return self._placed(self.measure.as_items(Z))

    def layout_of(self, Z: np.ndarray) -> np.ndarray:
        """Each new, complete row goes among its nearest fitted rows, where most of them lie."""
        points = self.layout[self.measure.near_new(Z, 8)]
        ranks = 1 / np.arange(1, points.shape[1] + 1)
        pulls = ranks / (1 + np.square(points[:, :, None] - points[:, None]).sum(axis=3))
        pulls = pulls[np.arange(len(Z)), (pulls.sum(axis=2) * np.sqrt(ranks)).argmax(axis=1)]
        return np.einsum("ik,ikd->id", pulls / pulls.sum(axis=1, keepdims=True), points)

    def _placed(self, items: np.ndarray) -> np.ndarray:
        landmarks = self.measure.average[self.landmarks]

        def place(part: np.ndarray) -> np.ndarray:
            return self.affinity.place(self.measure.apart(part, landmarks), self.map)

        return np.vstack(list(each(place, np.array_split(items, 1 + len(items) // 500))))

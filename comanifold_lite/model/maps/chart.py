"""The third stage: one axis, from its metric to its diffusion map, graph, layout and tree.

Thin items have no say in any of these. They are placed afterwards, as new rows are.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...core.diffusion import diffusion_map
from ...runtime import each
from ..neighbors import least, others
from ..prepare.order import Order, sample
from . import layout
from .bandwidth import Affinity
from .metric import Metric
from .tree import Tree, cells_of

EXACT = 2500  # items; a longer axis is measured against landmarks, which keeps memory linear
LANDMARKS = 1500
PLACERS = 8  # fitted items, among which a new one is put in the layout


class Chart:
    """Items are in their arranged order. All but the diffusion map waits to be asked for.

    The layout sets out from that of a `guide`, if there is one, so that points glide.
    """

    def __init__(
        self, metric: Metric, order: Order, bandwidth: Any, n_components: int, guide: Chart | None
    ) -> None:
        self.metric, self.order, self.guide = metric, order, guide
        self.n = n = max(order.solid, n_components + 1)
        self.landmarks = sample(n, n if n <= EXACT else max(LANDMARKS, 2 * n_components))
        m = len(self.landmarks)
        self.D = metric.between(self.landmarks, self.landmarks)
        self.affinity = Affinity(bandwidth, metric.unit, m)
        self.map = diffusion_map(self.affinity.fit(self.D), min(max(n_components, 3), m - 1))
        known = self.map.coordinates[: n if m == n else 0]
        self.coordinates = self._with_the_rest(known, self.coordinates_of)

    @cached_property
    def graph(self) -> tuple[np.ndarray, np.ndarray]:
        """Each item's nearest others that are not thin, nearest first, and the distances."""
        n, k = self.n, min(layout.NEIGHBORS, self.n - 1)
        if len(self.D) < n:
            found, distances = self.metric.near(None, n, k)
        else:
            found = others(least(self.D.__getitem__, n, k + 1), np.arange(n))
            distances = np.take_along_axis(self.D, found, axis=1)
        thin = self.metric.near(self.metric.points[n:], n, k)
        return np.vstack([found, thin[0]]), np.vstack([distances, thin[1]])

    @cached_property
    def attraction(self) -> csr_array:
        return layout.attraction(*(part[: self.n] for part in self.graph))

    @cached_property
    def _solid_layout(self) -> np.ndarray:
        if self.guide:
            return layout.from_layout(self.attraction, self.guide.layout[: self.n])
        return layout.from_diffusion_map(self.attraction, self.coordinates[: self.n])

    @cached_property
    def layout(self) -> np.ndarray:
        return self._with_the_rest(self._solid_layout, self.layout_of)

    @cached_property
    def tree(self) -> Tree:
        cells = cells_of(self.attraction, self.layout[: self.n], self.order.twins[: self.n])
        cells = np.append(cells, cells[self.graph[0][self.n :, 0]])
        return Tree(self.attraction, self.D, cells, self.coordinates[:, 0], self.order)

    def coordinates_of(self, points: np.ndarray) -> np.ndarray:
        """Diffusion coordinates for other points, by Nyström's formula."""
        landmarks = self.metric.points[self.landmarks]

        def place(part: np.ndarray) -> np.ndarray:
            return self.affinity.place(self.metric.apart(part, landmarks), self.map)

        return np.vstack(list(each(place, np.array_split(points, 1 + len(points) // 500))))

    def layout_of(self, points: np.ndarray) -> np.ndarray:
        """Other points go among their nearest items, where most of those lie."""
        found, distances = self.metric.near(points, self.n, min(PLACERS, self.n))
        return layout.among(self._solid_layout[self.order.twins[found]], distances)

    def _with_the_rest(self, known: np.ndarray, place: Any) -> np.ndarray:
        """The places of the first items, followed by those that `place` gives the others."""
        return np.vstack([known, place(self.metric.points[len(known) :])])[self.order.twins]

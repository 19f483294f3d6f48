"""The results for one axis, in the user's order and with the user's labels.

`CoManifold` offers each twice: `Side.layout` is its `row_layout_` and its `column_layout_`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from . import explain
from .fill.blend import Fill
from .maps.chart import Chart
from .maps.tree import by_size
from .prepare.inputs import AXES, check_count, hide, labeled
from .prepare.matching import groups, positions
from .prepare.table import Table

LAYOUT = ["layout_1", "layout_2"]
SMALL_MATRIX, LARGEST_MATRIX = 2**25, 2**31  # bytes; past the first, single precision will do


@dataclass(repr=False, eq=False)
class Side:
    """The rows (axis 0) or the columns (axis 1) of a fitted model."""

    refit: Callable[[Any], list[Side]]  # the same model's sides, for another table
    table: Table
    fill: Fill
    axis: int
    chart: Chart
    coordinates: list[str]  # their names

    @property
    def name(self) -> str:
        return AXES[self.axis]

    @property
    def names(self) -> pd.Index:
        return self.table.axes[self.axis]

    @cached_property
    def embedding(self) -> Any:
        """The diffusion map: (n, n_components)."""
        return self.restore(self.chart.coordinates[:, : len(self.coordinates)], self.coordinates)

    @cached_property
    def eigenvalues(self) -> np.ndarray:
        """The diffusion map's eigenvalues, less the 1 of the constant eigenvector."""
        return self.chart.map.eigenvalues[: len(self.coordinates)].copy()

    @cached_property
    def layout(self) -> Any:
        """A picture that keeps neighbors: (n, 2). Distances between its groups mean little."""
        return self.restore(self.chart.layout, LAYOUT)

    @cached_property
    def distances(self) -> Any:
        """The metric between all items: (n, n). It is refused if it would take over 2 GiB."""
        order, metric = self.chart.order, self.chart.metric
        if (size := 4 * order.size**2) > LARGEST_MATRIX:
            raise ValueError(
                f"The distances between {order.size:,} items would take {size / 2**30:.1f} GiB, "
                f"past the limit of {LARGEST_MATRIX / 2**30:.0f} GiB. "
                "Use row_neighbors or row_graph_."
            )
        places = order.restore(order.twins)
        D = metric.between(places, places)
        D = np.minimum(D, D.T, dtype=float if size < SMALL_MATRIX else None)
        D *= metric.unit
        D[places < 0], D[:, places < 0] = np.nan, np.nan
        return labeled(D, self.names, self.names) if self.table.labels else D

    @cached_property
    def graph(self) -> tuple[np.ndarray, np.ndarray]:
        """The positions of each item's nearest others, nearest first, and the distances to them."""
        (found, distances), order = self.chart.graph, self.chart.order
        unit = np.float64(self.chart.metric.unit)
        return order.restore(order.taken[found]), order.restore(distances * unit)

    @cached_property
    def observed(self) -> Any:
        """The share of each item's entries that is observed."""
        return self._label((~np.isnan(self.table.given)).mean(axis=1 - self.axis), "observed")

    @cached_property
    def thin(self) -> Any:
        """Whether an item has too few values to shape the map, and was placed afterwards."""
        thin = np.zeros(len(self.names), bool)
        thin[self.chart.order.taken[self.chart.n :]] = True
        return self._label(thin, "thin")

    @cached_property
    def ordered(self) -> bool:
        """Whether the labels are dates or numbers, and their order helps to predict the values."""
        return self.fill.ordered(self.axis)

    @cached_property
    def linkage(self) -> np.ndarray:
        """The tree of the neighbor graph, as a SciPy linkage with a leaf for every item."""
        return self.chart.tree.linkage.copy()

    @cached_property
    def order(self) -> np.ndarray:
        """The items' positions in the heatmap's order: the tree's, or if it helps, the labels'."""
        times: Any = self.table.times[self.axis]
        return times.argsort() if self.ordered else self.chart.tree.leaves.copy()

    @cached_property
    def labels(self) -> Any:
        """The clusters, in the number that "auto" chooses."""
        return self.clusters()

    def clusters(self, n_clusters: int | str | None = "auto") -> Any:
        """A label for each item: 0 for the largest cluster, 1 for the next, and so on.

        A number cuts the tree into that many, and "auto" chooses the number. None gives the items
        that have fused at `hold_out().scale`; unless the table is made of clear blocks, few have.
        """
        if n_clusters is None:
            scale = self.fill.sweep.at(*self.fill.trial.result.scale)
            return self._label(by_size(getattr(scale, f"{self.name}_labels")), "cluster")
        count: Any = self.chart.tree.natural if n_clusters == "auto" else n_clusters
        check_count("n_clusters", count)
        if count > (most := len(self.chart.order.taken)):
            raise ValueError(f"n_clusters is {count}, but only {most:,} {self.name}s hold a value.")
        return self._label(self.chart.tree.cut(int(count)), "cluster")

    def profiles(self, n_clusters: Any = "auto") -> pd.DataFrame:
        """What sets each cluster apart, from observed values alone, strongest first.

        Pass a number of clusters, "auto", a group for each item, or a selection (labels or a mask).
        `inside` and `outside` are means in the table's units, `effect` is their difference in
        standard deviations, shrunk where values are few, and `observed` is the count inside.
        """
        if isinstance(n_clusters, str) or not np.iterable(n_clusters):
            labels = np.asarray(self.clusters(n_clusters))
            clusters = np.arange(labels.max() + 1)
        else:
            labels, clusters = groups(n_clusters, self.names, self.name)
        found = pd.DataFrame(explain.profiles(self.table.trusted(self.axis), labels, len(clusters)))
        found["cluster"] = clusters[found["cluster"]]
        others = self.table.axes[1 - self.axis][found.pop("position")]
        found.insert(1, AXES[1 - self.axis], others.to_flat_index())
        return found

    def drivers(self) -> pd.DataFrame:
        """For `row_drivers`, each column's correlation with each coordinate of the rows."""
        points = np.hstack([self.embedding, self.layout])
        found = explain.drivers(self.table.trusted(self.axis), points)
        return labeled(found, self.table.axes[1 - self.axis], self.coordinates + LAYOUT)

    def neighbors(self, label: Any, k: int = 10) -> pd.Series:
        """The distances to the k items nearest this one, in the metric and not the picture."""
        check_count("k", k)
        metric, taken = self.chart.metric, self.chart.order.taken
        if len(found := positions([label], self.names, self.name)) > 1:
            raise ValueError(f"{len(found)} {self.name}s are labeled {label!r}. Rename them.")
        if not len(place := np.flatnonzero(taken == found[0])):
            raise ValueError(f"Nothing is observed in {self.name} {label}, so nothing is near it.")
        distances = metric.between(place, slice(self.chart.n))[0].astype(float) * metric.unit
        nearest = np.argsort(distances, kind="stable")
        nearest = nearest[nearest != place][:k]
        return labeled(distances[nearest], self.names[taken[nearest]], "distance")

    def separation(self, n_clusters: int | str | None = "auto") -> pd.Series:
        """For each cluster, from 0 for a slice of a continuum to 1 for a group that stands apart.

        It is the depth of the shallowest valley in the density between it and another cluster.
        """
        labels = np.asarray(self.clusters(n_clusters))
        clusters = pd.RangeIndex(labels.max() + 1, name="cluster")
        present, solid = np.unique_inverse(labels[self.chart.order.taken[: self.chart.n]])
        found = explain.separation(self._components, solid)
        return pd.Series(found, present[: len(found)], name="separation").reindex(clusters)

    def stability(self, n_clusters: int | str = "auto") -> Any:
        """For each item, the share of ten refits in which it stays with its cluster.

        Each refit lacks a random 37% of the observed entries, as a bootstrap sample does. One
        cluster has nothing to part from, and gets NaN.
        """
        labels, table = np.asarray(self.clusters(n_clusters)), self.table

        def refit(seed: int) -> np.ndarray:
            part = table.label(table.restore(hide(table.X, explain.DROPPED, seed)))
            try:
                side = self.refit(part)[self.axis]
            except ValueError:  # too little is left of a tiny table
                return np.full(len(labels), -1)
            return side.chart.tree.cut(min(labels.max() + 1, len(side.chart.order.taken)))

        return self._label(explain.stability(labels, refit), "stability")

    def restore(self, values: np.ndarray, names: Any) -> Any:
        """One entry for each item, from the arranged order to the user's."""
        return self._label(self.chart.order.restore(values), names)

    @cached_property
    def _components(self) -> np.ndarray:
        return explain.principal_components(self.chart)

    def _label(self, values: np.ndarray, names: Any) -> Any:
        return labeled(values, self.names, names) if self.table.labels else values

"""`CoManifold`: check the input once, run the three steps, and put the labels back."""

import copy
import html
import threading
import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from inspect import signature
from typing import Any, Self

import numpy as np

from ..core.metric import filled
from ..runtime import computing
from ..runtime import progress as progressing
from . import explain, summary
from .bandwidth import BANDWIDTH, check_bandwidth
from .chart import ALPHA, Chart, chart_of
from .maps.tree import by_size
from .measure import comparisons
from .order import restore
from .prepare.inputs import AXES, as_matrix, check_count, check_observed, is_a, labeled, labels_of
from .prepare.matching import groups, new_rows, positions
from .scales import Sweep, all_distances, check_alpha
from .smoothing import check_options
from .table import Table
from .transformer import Transformer
from .units import Scaling

LAYOUT = ["layout_1", "layout_2"]


def usual_components(X: Any) -> int:
    """Three coordinates, or as many as a tiny table allows."""
    return int(min(3, *(kept.sum() - 1 for kept in check_observed(as_matrix(X)))))


def _twins(method: Callable[..., Any], wrap: Any = lambda twin: twin) -> tuple[Any, Any]:
    """`method(self, axis, …)` for the rows and for the columns."""

    def on(axis: int) -> Any:
        def twin(self: "CoManifold", *args: Any, **kwargs: Any) -> Any:
            with self._working(f"{AXES[axis]}{method.__name__.replace('_', ' ')}"):
                return method(self, axis, *args, **kwargs)

        this, _, *rest = signature(method).parameters.values()
        twin.__signature__ = signature(method).replace(parameters=[this, *rest])  # type: ignore
        twin.__name__, twin.__doc__ = AXES[axis] + method.__name__, method.__doc__
        return wrap(twin)

    return on(0), on(1)


def _kept(compute: Callable[..., Any]) -> property:
    """An attribute that is computed on first use."""

    def get(self: "CoManifold") -> Any:
        self._check_fitted()
        if compute.__name__ not in self._results:
            self._results[compute.__name__] = compute(self)
        return self._results[compute.__name__]

    return property(get, doc=compute.__doc__)


@dataclass(repr=False, eq=False)
class CoManifold(Transformer):
    """Coordinates for the rows and for the columns of a matrix with gaps.

    Co-clusters the matrix at many scales (γ_r, γ_c), sums the distances between the filled rows
    (and columns) with weights (γ_r γ_c)^α, and embeds each axis by a diffusion map.

    Results are labeled when X is a DataFrame or AnnData, and arrays otherwise. An item with nothing
    observed gets NaN, or the label −1. Each `row_` name has a `column_` twin. `fit` makes the
    diffusion maps, and everything else is computed when first asked for.

    Parameters
    ----------
    n_components : int
        Coordinates for each item, at most min(n, p) − 1.
    alpha : float
        A negative α favors fine scales, and a positive one coarse scales.
    n_neighbors : int
        Neighbors of each item in the two graphs, capped at the size of the axis.
    metric : {"anchored", "slides"}
        See `sweep`. ``metric="slides", bandwidth="median"`` gives the slides' metric and kernel.
    bandwidth : str or float
        The kernel of the diffusion map. See `affinity`.
    standardize : {"auto", None, "columns", "rows"}
        Give the observed entries of each column, or row, mean 0 and standard deviation 1. "auto"
        does that to the columns if their spreads differ widely. None leaves the maps' units alone.
    compare : {"values", "pattern", "unsigned"}, or a pair for (rows, columns)
        "pattern" compares items by correlation, which ignores their level and scale. "unsigned"
        ignores its sign too, so that reversed items are alike.
    progress : bool
        Whether long work shows its progress.
    """

    n_components: int = 3
    _: KW_ONLY
    alpha: float = ALPHA
    n_neighbors: int = 10
    metric: str = "anchored"
    bandwidth: str | float = BANDWIDTH
    standardize: str | None = "auto"
    compare: str | tuple[str, str] = "values"
    progress: bool = True

    def fit(self, X: Any, y: Any = None, *, stop: threading.Event | None = None) -> Self:
        """Embed the rows and columns of X, in which NaN is a gap. `y` is ignored.

        An AnnData also receives "X_comanifold" and "X_comanifold_layout", in `obsm` and `varm`.
        Setting `stop` from another thread raises `concurrent.futures.CancelledError`. A fit that
        fails leaves the model as it was.
        """
        check_options(self.n_neighbors, self.metric)
        model = copy.copy(self)
        with computing(stop), progressing("fitting", 1, self.progress):
            model._prepare(X)
            model._embed()
            model._warn_of_empty_items()
            if is_a(X, "anndata", "AnnData"):
                for axis, slot in enumerate((X.obsm, X.varm)):
                    slot["X_comanifold"] = np.array(model._embedding(axis))
                    slot["X_comanifold_layout"] = np.array(model._layout(axis))
        self.__dict__ = model.__dict__
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return `row_embedding_`."""
        rows = self.fit(X).row_embedding_
        frame = self._output(np.asarray(rows), self._names, X)
        return rows if frame is None else frame

    def reembed(self, **params: Any) -> Self:
        """A new model with another `alpha`, `n_components`, `bandwidth` or `compare`.

        It shares this model's sweep and fill, so only steps 2 and 3 run.
        """
        if others := sorted(set(params) - {"alpha", "n_components", "bandwidth", "compare"}):
            raise ValueError(f"A change of {others[0]} needs a new sweep: set it and call fit.")
        with self._working("embedding"):
            model = copy.copy(self).set_params(**params)
            model._embed()
        return model

    def _embedding(self, axis: int) -> Any:
        """The diffusion map: (n, n_components)."""
        return self._items(axis, self._charts[axis].coordinates[:, : len(self._names)], self._names)

    def _eigenvalues(self, axis: int) -> np.ndarray:
        """The diffusion map's eigenvalues, less the 1 of the constant eigenvector."""
        return self._charts[axis].map.eigenvalues[: len(self._names)].copy()

    def _layout(self, axis: int) -> Any:
        """A picture that keeps neighbors: (n, 2). Distances between its groups mean little."""
        return self._items(axis, self._charts[axis].layout, LAYOUT)

    def _distances(self, axis: int) -> Any:
        """The multiscale metric: (n, n). It is refused if it would take over 2 GiB."""
        D = all_distances(self._charts[axis].measure, self._table.orders[axis])
        return labeled(D, self._labels[axis], self._labels[axis]) if self._labels else D

    def _graph(self, axis: int) -> tuple[np.ndarray, np.ndarray]:
        """The positions of each item's nearest others, nearest first, and the distances to them."""
        chart, order = self._charts[axis], self._table.orders[axis]
        found, distances = chart.graph
        return order.restore(order.taken[found]), order.restore(
            distances * np.float64(chart.measure.unit)
        )

    def _observed(self, axis: int) -> Any:
        """The share of each item's entries that is observed."""
        shares = (~np.isnan(self._table.given)).mean(axis=1 - axis)
        return labeled(shares, self._labels[axis], "observed") if self._labels else shares

    def _linkage(self, axis: int) -> np.ndarray:
        """The tree of the neighbor graph, as a SciPy linkage with a leaf for every item."""
        return self._charts[axis].tree.linkage.copy()

    def _order(self, axis: int) -> np.ndarray:
        """The positions of the items in the order of the tree, which is the heatmap's."""
        return self._charts[axis].tree.leaves.copy()

    def _clusters(self, axis: int, n_clusters: int | str | None = "auto") -> Any:
        """A label for each item: 0 for the largest cluster, 1 for the next, and so on.

        A number cuts the tree into that many, and "auto" into 1 to 10. None gives the items that
        have fused at `hold_out().scale`; unless the table is made of clear blocks, few have.
        """
        if n_clusters is None:
            scale = self.sweep_.at(*self.hold_out().scale)
            labels = by_size(scale.column_labels if axis else scale.row_labels)
        else:
            tree, most = self._charts[axis].tree, self._table.X.shape[axis]
            count = self._charts[axis].n_clusters if n_clusters == "auto" else n_clusters
            check_count("n_clusters", count)
            if int(count) > most:
                raise ValueError(
                    f"n_clusters is {count}, but only {most:,} {AXES[axis]}s hold a value."
                )
            labels = tree.cut(int(count))
        return labeled(labels, self._labels[axis], "cluster") if self._labels else labels

    def _profiles(self, axis: int, n_clusters: Any = "auto") -> Any:
        """What sets each cluster apart, from observed values alone, strongest first.

        Pass a number of clusters, "auto", a group for each item, or a selection (labels or a mask).
        `inside` and `outside` are means in the table's units, `effect` is their difference in
        standard deviations, shrunk where values are few, and `observed` is the count inside.
        """
        import pandas as pd

        names, X = self._axes(), self._trusted(axis)
        if isinstance(n_clusters, str) or not np.iterable(n_clusters):
            labels = np.asarray(self._clusters(axis, n_clusters))
            clusters = np.arange(labels.max() + 1)
        else:
            labels, clusters = groups(n_clusters, names[axis], AXES[axis])
        table = pd.DataFrame(explain.profiles(X, labels, len(clusters)))
        table["cluster"] = clusters[table["cluster"]]
        table.insert(1, AXES[1 - axis], names[1 - axis][table.pop("position")].to_flat_index())
        return table

    def _drivers(self, axis: int) -> Any:
        """For `row_drivers`, each column's correlation with each coordinate of the rows."""
        points = np.hstack([self._embedding(axis), self._layout(axis)])
        found = explain.drivers(self._trusted(axis), points)
        return labeled(found, self._axes()[1 - axis], [*self._names, *LAYOUT])

    def _neighbors(self, axis: int, label: Any, k: int = 10) -> Any:
        """The distances to the k items nearest this one, in the metric and not the picture."""
        check_count("k", k)
        chart, order, names = self._charts[axis], self._table.orders[axis], self._axes()[axis]
        found = positions([label], names, AXES[axis])
        if len(found) > 1:
            raise ValueError(f"{len(found)} {AXES[axis]}s are labeled {label!r}. Rename them.")
        if not len(place := np.flatnonzero(order.taken == found[0])):
            raise ValueError(f"Nothing is observed in {AXES[axis]} {label}, so nothing is near it.")
        distances = chart.measure.between(place, slice(None))[0].astype(float) * chart.measure.unit
        nearest = np.argsort(distances, kind="stable")
        nearest = nearest[nearest != place][:k]
        return labeled(distances[nearest], names[order.taken[nearest]], "distance")

    def _stability(self, axis: int, n_clusters: int | str = "auto") -> Any:
        """For each item, the share of ten refits in which it stays with its cluster.

        Each refit lacks a random 37% of the observed entries, as a bootstrap sample does.
        """
        table = self._table
        labels = np.asarray(self._clusters(axis, n_clusters))[table.orders[axis].taken]

        def refit(X: np.ndarray) -> np.ndarray:
            try:
                part = Table(X, table.standardize, table.smoothing.n_neighbors, self.sweep_.metric)
            except ValueError:  # too little is left of a tiny table
                return np.full(len(labels), -1)
            tree = chart_of(part, axis, *self._charts[axis].settings).tree
            return tree.cut(min(labels.max() + 1, part.X.shape[axis]))

        return self._items(axis, explain.stability(table.X, labels, refit), "stability")

    row_embedding_, column_embedding_ = _twins(_embedding, _kept)
    row_eigenvalues_, column_eigenvalues_ = _twins(_eigenvalues, _kept)
    row_layout_, column_layout_ = _twins(_layout, _kept)
    row_distances_, column_distances_ = _twins(_distances, _kept)
    row_graph_, column_graph_ = _twins(_graph, _kept)
    row_observed_, column_observed_ = _twins(_observed, _kept)
    row_linkage_, column_linkage_ = _twins(_linkage, _kept)
    row_order_, column_order_ = _twins(_order, _kept)
    row_labels_, column_labels_ = _twins(_clusters, _kept)
    row_clusters, column_clusters = _twins(_clusters)
    row_profiles, column_profiles = _twins(_profiles)
    row_drivers, column_drivers = _twins(_drivers)
    row_neighbors, column_neighbors = _twins(_neighbors)
    row_stability, column_stability = _twins(_stability)

    @_kept
    def data_(self) -> Any:
        """X as it was given, with NaN in its gaps."""
        return self._cells(self._table.given.copy())

    @_kept
    def standardized_(self) -> Any:
        """The matrix of the maps: X itself unless `standardize_` says otherwise."""
        scaling = Scaling.of(self._trusted(0), self.standardize_)
        return self._cells(scaling.apply(self._table.given))

    @_kept
    def sweep_(self) -> Sweep:
        """The co-clustering of `standardized_` at every scale."""
        return self._table.sweep

    @_kept
    def filled_(self) -> Any:
        """X in its own units, with its gaps filled by the blend that `hold_out` chose.

        A fill stays inside its column's observed range. An empty row or column stays empty.
        """
        with self._working("filling"):
            return self._around_observed(self._table.guess)

    def hold_out(self, stop: threading.Event | None = None) -> Any:
        """The `HoldOut` errors of the fill. The first call runs a separate fit."""
        with computing(stop), self._working("holding out"):
            result = self._table.trial.result
        return replace(
            result,
            column_errors=self._items(1, result.column_errors, "error"),
            column_baseline_errors=self._items(1, result.column_baseline_errors, "baseline error"),
        )

    def fill_interval(self, level: float = 0.9) -> tuple[Any, Any]:
        """Bounds, shaped like `filled_`, that held this share of the held-out values.

        They are wider for noisy columns and thinly observed rows. Both equal an observed value.
        """
        from .intervals import fill_interval

        with self._working("filling"):
            table = self._table
            doubt = table.guesses.smoothing.start.doubt()
            low, high = fill_interval(table.trial, table.guess, doubt, level)
        return self._around_observed(low), self._around_observed(high)

    def fill(self, X: Any) -> Any:
        """New rows with their gaps filled from the fitted table. Columns are matched by label."""
        with self._working("filling"):
            new, columns = new_rows(X, self._labels, self._table.given)
            guess = self._table.orders[1].restore(self._table.guess_new(new), axis=1)
        guess[np.isnan(new).all(axis=1)] = np.nan
        values = filled(new, guess)[:, np.argsort(columns)]
        return labeled(values, *labels) if (labels := labels_of(X)) else values

    def transform(self, X: Any, *, layout: bool = False) -> Any:
        """Place new rows on the diffusion map, or on the layout. The fitted rows do not move.

        Columns are matched by label. A row that equals a fitted row gets that row's place.
        """
        with self._working("placing"):
            table, chart, (new, _) = (
                self._table,
                self._charts[0],
                new_rows(X, self._labels, self._table.given),
            )
            known, names = table.known(new), LAYOUT if layout else self._names
            points = (chart.layout if layout else chart.coordinates)[known]
            if (known < 0).any():
                Z = table.standardized_new(new[known < 0])
                points[known < 0] = chart.layout_of(Z) if layout else chart.coordinates_of(Z)
        points = np.where(np.isnan(new).all(axis=1)[:, None], np.nan, points[:, : len(names)])
        if (frame := self._output(points, names, X)) is not None:
            return frame
        return labeled(points, labels[0], names) if (labels := labels_of(X)) else points

    @property
    def feature_names_in_(self) -> np.ndarray:
        self._check_fitted()
        if not self._labels or not all(isinstance(name, str) for name in self._labels[1]):
            raise AttributeError("The columns of X were not named by strings.")
        return np.asarray(self._labels[1], object)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns that `transform` returns."""
        self._check_fitted()
        return np.array(self._names, object)

    def summary(self) -> str:
        """What the fit decided and where it may mislead, with the held-out error once measured."""
        with self._working("summary"):
            labels = self._labels or [range(n) for n in self._table.given.shape]
            return "\n".join(summary.lines(self._table, self._charts, labels))

    def _repr_html_(self) -> str:
        lines = self.summary().splitlines() if hasattr(self, "_table") else ["Not fitted"]
        items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
        title = f"<code>{html.escape(repr(self))}</code>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{title}<ul>{items}</ul></div>'

    def _prepare(self, X: Any) -> None:
        self._table: Table = Table(as_matrix(X), self.standardize, self.n_neighbors, self.metric)
        self._labels: Any = labels_of(X)
        self.n_features_in_: int = self._table.given.shape[1]
        self.standardize_: str | None = self._table.standardize

    def _embed(self) -> None:
        """Steps 2 and 3, on both axes."""
        check_alpha(self.alpha)
        check_bandwidth(self.bandwidth)
        check_count("n_components", self.n_components)
        if self.n_components > (most := min(self._table.X.shape) - 1):
            raise ValueError(
                f"n_components is {self.n_components}, but this table allows at most {most}: one "
                "fewer than its rows or columns that hold a value."
            )
        self._results: dict[str, Any] = {}
        self._names = [f"coordinate_{i + 1}" for i in range(self.n_components)]
        self._charts: list[Chart] = [
            chart_of(self._table, axis, self.alpha, compare, self.bandwidth, self.n_components)
            for axis, compare in enumerate(comparisons(self.compare))
        ]

    def _warn_of_empty_items(self) -> None:
        parts = []
        for axis, order in enumerate(self._table.orders):
            if count := len(empty := np.setdiff1d(np.arange(order.size), order.taken)):
                names = [str(self._labels[axis][i] if self._labels else i) for i in empty[:10]]
                parts.append(f"{AXES[axis]}{'s' * (count > 1)} {summary.listed(names, count)}")
        if parts:
            warnings.warn(
                f"Nothing is observed in {', or in '.join(parts)}. "
                "Such items get NaN coordinates and the cluster label -1.",
                stacklevel=3,
            )

    def _working(self, label: str) -> Any:
        self._check_fitted()
        return progressing(label, 1, self.progress)

    def _trusted(self, axis: int) -> np.ndarray:
        """X without its absurd cells, with this axis's items as rows."""
        X = np.where(self._table.absurd, np.nan, self._table.given)
        return X.T if axis else X

    def _axes(self) -> Any:
        """The labels, or positions in their place."""
        return self._labels or labeled(self._table.given, None, None).axes

    def _items(self, axis: int, values: np.ndarray, names: Any) -> Any:
        """One entry for each item, in the user's order, and labeled if X was."""
        values = self._table.orders[axis].restore(values)
        return labeled(values, self._labels[axis], names) if self._labels else values

    def _cells(self, M: np.ndarray) -> Any:
        return labeled(M, *self._labels) if self._labels else M

    def _around_observed(self, M: np.ndarray) -> Any:
        return self._cells(filled(self._table.given, restore(M, *self._table.orders)))

"""`CoManifold`: prepare the table, fill it, and map both axes of the fill."""

import copy
import html
import threading
import warnings
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.utils.validation import check_is_fitted

from ..core.metric import filled
from ..runtime import advance, computing
from ..runtime import progress as progressing
from . import explain, findings
from .fill.blend import Fill
from .fill.holdout import HoldOut
from .fill.scales import ALPHA, NEIGHBORS, Sweep
from .findings import Finding
from .maps.bandwidth import BANDWIDTH, check_bandwidth
from .maps.chart import Chart
from .maps.metric import Metric, SlidesMetric, comparisons
from .prepare.inputs import check_alpha, check_count, check_sweep, is_a, labeled, labels_of
from .prepare.matching import new_rows
from .prepare.table import Table
from .side import LAYOUT, Side

LATE = {"alpha", "n_components", "bandwidth", "compare", "progress"}  # these need no new fill


def _result(axis: int, name: str) -> Any:
    """An attribute of one `Side`."""

    def get(self: CoManifold) -> Any:
        with self._working(name):
            return getattr(self._sides[axis], name)

    return property(get, doc=getattr(Side, name).__doc__)


def _question[**P, R](
    axis: int, method: Callable[Concatenate[Side, P], R], stages: int = 1
) -> Callable[Concatenate[CoManifold, P], R]:
    """A method of one `Side`."""

    @wraps(method)
    def ask(self: CoManifold, /, *args: P.args, **kwargs: P.kwargs) -> R:
        with self._working(method.__name__, stages):
            return method(self._sides[axis], *args, **kwargs)

    return ask


def _sides(model: CoManifold, X: Any) -> list[Side]:
    return model._refitted(X)._sides


@dataclass(repr=False, eq=False)
class CoManifold(TransformerMixin, BaseEstimator):
    """Coordinates for the rows and for the columns of a matrix with gaps.

    Fills the gaps from a low-rank fit, similar rows and co-clusterings at several scales, weighted
    by how well each predicts held-out values. Then embeds each axis of that by a diffusion map.

    Results are labeled when X is a DataFrame or AnnData, and arrays otherwise. An item with nothing
    observed gets NaN, or the label −1. Each `row_` name has a `column_` twin. `fit` makes the
    fill and the diffusion maps, and everything else is computed when first asked for.

    Parameters
    ----------
    n_components : int, optional
        Coordinates for each item, at most min(n, p) − 1. By default three, or as many as fit.
    alpha : float
        Tilts the weights of the scales in the maps: a lower α favors fine scales.
    n_neighbors : int
        Neighbors of each item in the two graphs, capped at the size of the axis.
    metric : {"anchored", "slides"}
        "anchored" measures on the fill, and "slides" is slide 11's sum (see `sweep`). With
        ``bandwidth="median"`` that gives the slides' metric and kernel.
    bandwidth : str or float
        The kernel of the diffusion map. See `affinity`.
    standardize : {"auto", None, "columns", "rows"}
        Give the observed entries of each column, or row, mean 0 and standard deviation 1. "auto"
        does that to the columns as far as their spreads differ. None leaves the maps' units alone.
    compare : {"values", "pattern", "unsigned"}, or a pair for (rows, columns)
        "pattern" compares items by correlation, which ignores their level and scale. "unsigned"
        ignores its sign too, so that reversed items are alike.
    progress : bool
        Whether long work shows its progress.
    """

    n_components: int | None = None
    _: KW_ONLY
    alpha: float = ALPHA
    n_neighbors: int = NEIGHBORS
    metric: str = "anchored"
    bandwidth: str | float = BANDWIDTH
    standardize: str | None = "auto"
    compare: str | tuple[str, str] = "values"
    progress: bool = True

    row_embedding_ = _result(0, "embedding")
    column_embedding_ = _result(1, "embedding")
    row_eigenvalues_ = _result(0, "eigenvalues")
    column_eigenvalues_ = _result(1, "eigenvalues")
    row_layout_ = _result(0, "layout")
    column_layout_ = _result(1, "layout")
    row_distances_ = _result(0, "distances")
    column_distances_ = _result(1, "distances")
    row_graph_ = _result(0, "graph")
    column_graph_ = _result(1, "graph")
    row_observed_ = _result(0, "observed")
    column_observed_ = _result(1, "observed")
    row_thin_ = _result(0, "thin")
    column_thin_ = _result(1, "thin")
    row_ordered_ = _result(0, "ordered")
    column_ordered_ = _result(1, "ordered")
    row_linkage_ = _result(0, "linkage")
    column_linkage_ = _result(1, "linkage")
    row_order_ = _result(0, "order")
    column_order_ = _result(1, "order")
    row_labels_ = _result(0, "labels")
    column_labels_ = _result(1, "labels")
    row_clusters = _question(0, Side.clusters)
    column_clusters = _question(1, Side.clusters)
    row_profiles = _question(0, Side.profiles)
    column_profiles = _question(1, Side.profiles)
    row_drivers = _question(0, Side.drivers)
    column_drivers = _question(1, Side.drivers)
    row_neighbors = _question(0, Side.neighbors)
    column_neighbors = _question(1, Side.neighbors)
    row_separation = _question(0, Side.separation)
    column_separation = _question(1, Side.separation)
    row_stability = _question(0, Side.stability, explain.REFITS)
    column_stability = _question(1, Side.stability, explain.REFITS)

    def fit(self, X: Any, y: Any = None, *, stop: threading.Event | None = None) -> Self:
        """Embed the rows and columns of X, in which NaN is a gap. `y` is ignored.

        An AnnData also receives "X_comanifold" and "X_comanifold_layout", in `obsm` and `varm`,
        unless it is a view. Setting `stop` from another thread raises
        `concurrent.futures.CancelledError`. A fit that fails leaves the model as it was.
        """
        with computing(stop):
            model = self._refitted(X)
            if is_a(X, "anndata", "AnnData"):
                model.annotations_ = X.obs.copy(), X.var.copy()
                for side, slot in zip(model._sides, (X.obsm, X.varm), strict=True):
                    if not X.is_view:
                        slot["X_comanifold"] = np.array(side.embedding)
                        slot["X_comanifold_layout"] = np.array(side.layout)
        empty = [(side.name, side.names[np.asarray(side.observed) == 0]) for side in model._sides]
        if named := [findings.items(name, labels) for name, labels in empty if len(labels)]:
            warnings.warn(
                f"Nothing is observed in {', or in '.join(named)}. "
                "Such items get NaN coordinates and the cluster label -1.",
                stacklevel=2,
            )
        self.__dict__ = model.__dict__
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Fit, and return `row_embedding_`."""
        return self.fit(X).row_embedding_

    def reembed(self, **params: Any) -> Self:
        """A new model with another `alpha`, `n_components`, `bandwidth` or `compare`.

        It shares this model's fill and sweep, so only the maps are made again.
        """
        with self._working("embedding"):
            model = copy.copy(self).set_params(**params)
            changed = {
                name for name, value in model.get_params().items() if value != self._fitted[name]
            }
            if early := sorted(changed - LATE):
                raise ValueError(f"A change of {early[0]} needs a new sweep: set it and call fit.")
            model._embed(self._usual if changed <= {"alpha"} else None)
        return model

    @property
    def data_(self) -> Any:
        """X as it was given, with NaN in its gaps."""
        check_is_fitted(self)
        return self._table.label(self._table.given.copy())

    @property
    def distrusted_(self) -> Any:
        """Whether each cell was too far out to trust, and was fitted as a gap."""
        check_is_fitted(self)
        return self._table.label(self._table.distrusted.copy())

    @property
    def standardized_(self) -> Any:
        """X in the units of the maps: X itself unless `standardize_` says otherwise."""
        check_is_fitted(self)
        table = self._table
        Z = table.units.scaling.apply(table.given[table.cells])
        return table.label(table.restore(Z))

    @property
    def sweep_(self) -> Sweep:
        """The co-clustering of `standardized_` at every scale, from the fill."""
        with self._working("co-clustering"):
            return self._fill.sweep

    @property
    def filled_(self) -> Any:
        """X in its own units, with its gaps filled by the blend that `hold_out` chose.

        A fill keeps to natural bounds, such as 0 for amounts. An empty row or column stays empty.
        """
        with self._working("filling"):
            return self._around_observed(self._fill.values)

    @property
    def alpha_matters_(self) -> bool:
        """Whether another α would give other maps."""
        with self._working("filling"):
            return self._fill.alpha_matters

    @property
    def feature_names_in_(self) -> np.ndarray:
        check_is_fitted(self)
        if not all(isinstance(name, str) for name in self._table.axes[1]):
            raise AttributeError("The columns of X were not named by strings.")
        return np.asarray(self._table.axes[1], object)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of the columns that `transform` returns."""
        check_is_fitted(self)
        return np.array(self._sides[0].coordinates, object)

    def hold_out(self, stop: threading.Event | None = None) -> HoldOut:
        """The errors of the fill on held-out values, and the weights of its guesses."""
        with computing(stop), self._working("holding out"):
            result, columns = self._fill.trial.result, self._sides[1]
        return replace(
            result,
            column_errors=columns.restore(result.column_errors, "error"),
            column_baseline_errors=columns.restore(result.column_baseline_errors, "baseline error"),
            weights=dict(result.weights),
        )

    def fill_interval(self, level: float = 0.9) -> tuple[Any, Any]:
        """Bounds, shaped like `filled_`, that held this share of the held-out values.

        They are wider for noisy columns and thinly observed rows. Both equal an observed value.
        """
        with self._working("filling"):
            low, high = self._fill.interval(level)
        return self._around_observed(low), self._around_observed(high)

    def fill(self, X: Any) -> Any:
        """New rows with their gaps filled from the fitted table. Columns are matched by label."""
        with self._working("filling"):
            new, columns = new_rows(X, self._table.labels, self._table.given)
            guess = self._fill.of_new(self._table.arrange(new), ALPHA)
        values = filled(new, self._table.orders[1].restore(guess, axis=1))[:, np.argsort(columns)]
        return labeled(values, *labels) if (labels := labels_of(X)) else values

    def transform(self, X: Any, *, layout: bool = False) -> Any:
        """Place new rows on the diffusion map, or on the layout. The fitted rows do not move.

        Columns are matched by label.
        """
        with self._working("placing"):
            table, rows = self._table, self._sides[0]
            new = table.arrange(new_rows(X, table.labels, table.given)[0])
            Z = table.units.of(new).apply(self._fill.of_new(new, self._fitted["alpha"]))
            points = rows.chart.metric.points_of(np.nan_to_num(Z))
            places = rows.chart.layout_of(points) if layout else rows.chart.coordinates_of(points)
        names = LAYOUT if layout else rows.coordinates
        places = np.where(np.isnan(new).all(axis=1)[:, None], np.nan, places[:, : len(names)])
        return labeled(places, labels[0], names) if (labels := labels_of(X)) else places

    def findings(self, row_clusters: Any = "auto", column_clusters: Any = "auto") -> list[Finding]:
        """What the fit decided and where it may mislead, each as (kind, axis, text)."""
        with self._working("summing up"):
            counts = zip(self._sides, (row_clusters, column_clusters), strict=True)
            return self._findings + [found for cut in counts for found in findings.of_cut(*cut)]

    def summary(self) -> str:
        """The `findings`, one to a line."""
        return "\n".join(finding.text for finding in self.findings())

    def _repr_html_(self) -> str:
        lines = self.summary().splitlines() if hasattr(self, "_table") else ["Not fitted"]
        items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
        title = f"<code>{html.escape(repr(self))}</code>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{title}<ul>{items}</ul></div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    @cached_property
    def _findings(self) -> list[Finding]:
        sides = (finding for side in self._sides for finding in findings.of_side(side))
        return [*findings.of_table(self._table), *findings.of_fill(self._fill), *sides]

    def _refitted(self, X: Any) -> Self:
        """A copy of this model, taken through the three stages."""
        check_sweep(self.n_neighbors, self.metric)
        model = copy.copy(self)
        with progressing("fitting", 3, self.progress):
            advance("preparing")
            model._table = table = Table(X, self.standardize)
            advance("filling")
            model._fill = Fill(table, self.n_neighbors, self.metric)
            model._fill.compared(ALPHA)
            advance("mapping")
            model._embed(None)
        model.n_features_in_, model.standardize_ = table.given.shape[1], table.units.along
        model.annotations_ = None, None
        return model

    def _embed(self, usual: list[Chart] | None) -> None:
        """Map both axes. Layouts set out from the `usual` charts, those at the default α."""
        check_alpha(self.alpha)
        check_bandwidth(self.bandwidth)
        most = min(self._table.X.shape) - 1
        count = min(3, most) if self.n_components is None else self.n_components
        check_count("n_components", count)
        if count > most:
            raise ValueError(
                f"n_components is {count}, but this table allows at most {most}: one fewer than "
                "its rows or columns that hold a value."
            )
        self._usual = usual or self._charts(ALPHA, count, [None, None])
        tilted = self.alpha != ALPHA and self._fill.alpha_matters
        charts = self._charts(self.alpha, count, self._usual) if tilted else self._usual
        names = [f"coordinate_{i + 1}" for i in range(count)]
        self._sides = [
            Side(partial(_sides, clone(self)), self._table, self._fill, axis, chart, names)
            for axis, chart in enumerate(charts)
        ]
        self._fitted = self.get_params()
        self.__dict__.pop("_findings", None)

    def _charts(self, alpha: float, count: int, guides: list[Any]) -> list[Chart]:
        Z, charts = self._fill.compared(alpha), []
        for axis, compare in enumerate(comparisons(self.compare)):
            items, order = Z.swapaxes(0, axis), self._table.orders[axis]
            if self.metric == "slides":
                metric: Metric = SlidesMetric(items, compare, self._fill.sweep, axis, alpha)
                order = order._replace(solid=len(order.taken))  # no item is thin on the slides
            else:
                metric = Metric(items, compare)
            charts.append(Chart(metric, order, self.bandwidth, count, guides[axis]))
        return charts

    def _working(self, label: str, stages: int = 1) -> Any:
        check_is_fitted(self)
        return progressing(label, stages, self.progress)

    def _around_observed(self, M: np.ndarray) -> Any:
        return self._table.label(filled(self._table.given, self._table.restore(M)))

"""`CoManifold`: check the input once, run the three steps, and put the labels back."""

import copy
import html
import threading
import warnings
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from ..core.diffusion import BANDWIDTH, check_bandwidth, diffusion_map
from ..core.metric import euclidean
from ..core.multiscale import Sweep, check_alpha, check_options, sweep
from ..runtime import computing
from . import clusters
from .annotated import annotate, as_frame, is_anndata
from .holdout import HoldOut, hold_out
from .inputs import check_count, check_observed
from .standardize import Scaling, advice

_AXES = "row", "column"


def usual_components(X: Any) -> int:
    """Three coordinates, or as many as a tiny table allows."""
    return int(min(3, *(kept.sum() - 1 for kept in check_observed(as_frame(X).to_numpy()))))


class CoManifold(BaseEstimator):
    """Coordinates for the rows and for the columns of a matrix with gaps.

    Co-clusters the matrix at every scale (γ_r, γ_c), sums the distances between the filled rows
    (and columns) with weights (γ_r γ_c)^α, and embeds each axis by a diffusion map.

    Parameters
    ----------
    n_components : int
        Coordinates for each item, at most min(n, p) − 1.
    alpha : float
        A negative α favors fine scales, and a positive one coarse scales.
    n_neighbors : int
        Neighbors of each item in the two graphs, capped at the size of the axis.
    metric : {"guided", "anchored", "slides"}
        See `sweep`. ``metric="slides", bandwidth="median"`` is the method as published.
    bandwidth : str or float
        The kernel of the diffusion map. See `diffusion_map`.
    standardize : {None, "columns", "rows"}
        Give the observed entries of each column, or row, mean 0 and standard deviation 1.
    progress : bool
        Whether a long fit shows a progress bar.

    Attributes
    ----------
    row_embedding_, column_embedding_ : (n, n_components), (p, n_components)
        NaN for an item with nothing observed. Like every result that has one entry for each
        item, these are labeled when X is a DataFrame or AnnData, and arrays otherwise.
    row_distances_, column_distances_ : (n, n), (p, p)
        The multiscale metric.
    row_eigenvalues_, column_eigenvalues_ : (n_components,)
    row_observed_, column_observed_ : (n,), (p,)
        The share of each item's entries that is observed.
    standardized_ : (n, p)
        The matrix that was fitted: X itself unless `standardize` is set.
    sweep_, filled_, row_labels_, column_labels_, row_linkage_, column_linkage_
        Computed on first access.
    """

    row_embedding_: Any
    column_embedding_: Any

    def __init__(
        self,
        n_components: int = 3,
        *,
        alpha: float = -0.5,
        n_neighbors: int = 10,
        metric: str = "guided",
        bandwidth: str | float = BANDWIDTH,
        standardize: str | None = None,
        progress: bool = True,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.bandwidth = bandwidth
        self.standardize = standardize
        self.progress = progress

    def fit(self, X: Any, y: None = None, *, stop: threading.Event | None = None) -> Self:
        """Embed the rows and columns of X, in which NaN is a gap. `y` is ignored.

        An AnnData also receives the embeddings, as ``obsm["X_comanifold"]`` and
        ``varm["X_comanifold"]``. Setting `stop` from another thread raises
        `concurrent.futures.CancelledError`. A fit that fails leaves the model as it was.
        """
        model = copy.copy(self)
        model._prepare(X)
        model._embed(stop)
        if is_anndata(X):
            annotate(X, model.row_embedding_, model.column_embedding_)
        self.__dict__ = model.__dict__
        return self

    def fit_transform(self, X: Any, y: None = None) -> Any:
        """Fit, and return `row_embedding_`."""
        return self.fit(X).row_embedding_

    def reembed(self, **params: Any) -> Self:
        """Return a new model with another `alpha`, `n_components` or `bandwidth`.

        It shares this model's sweep and hold-out, so only steps 2 and 3 run.
        """
        check_is_fitted(self)
        if others := sorted(set(params) - {"alpha", "n_components", "bandwidth"}):
            raise ValueError(f"A change of {others[0]} needs a new sweep: set it and call fit.")
        model = copy.copy(self).set_params(**params)
        model._check_embedding()
        model._embed()
        return model

    @property
    def sweep_(self) -> Sweep:
        """The co-clustering of `standardized_` at every scale."""
        return self.scales()

    def scales(self, stop: threading.Event | None = None) -> Sweep:
        """`sweep_`, with a stop flag: a complete matrix is swept only when first asked."""
        check_is_fitted(self)
        if "sweep" not in self._shared:
            self._shared["sweep"] = self._solve(np.asarray(self.standardized_), stop=stop)
        return self._shared["sweep"]

    def hold_out(self, stop: threading.Event | None = None) -> HoldOut:
        """How well each scale predicts held-out entries. The first call runs a separate fit."""
        check_is_fitted(self)
        if "hold_out" not in self._shared:
            solve = partial(self._solve, stop=stop)
            grid = self.scales(stop)
            self._shared["hold_out"] = hold_out(self._X, grid, self._standardize, solve)
        return self._shared["hold_out"]

    @property
    def filled_(self) -> Any:
        """X in its own units, with each gap filled from the scale that `hold_out` chose.

        A row or column with nothing observed stays empty. If a few columns are in far larger units
        than the rest, the fill comes from a sweep of the standardized columns, whatever
        `standardize` is: on one common scale the small columns would get impossible values.
        """
        check_is_fitted(self)
        X = self._X.copy()
        if (gaps := np.isnan(X)).any():
            if "fill" not in self._shared:
                self._shared["fill"] = self._estimates()[gaps]
            X[gaps] = self._shared["fill"]
        return self._labeled(X, 0, 1)

    def row_clusters(self, n_clusters: int | str | None = None) -> Any:
        """A label for each row: 0 for the largest cluster, 1 for the next, −1 for an empty row.

        A number cuts `row_linkage_` into that many, and "auto" cuts it at its widest gap. None
        gives the rows that have fused at the scale that `hold_out` chose. Unless the table is made
        of clear blocks, that scale is fine, and most rows are alone in it.
        """
        return self._clusters(0, n_clusters)

    def column_clusters(self, n_clusters: int | str | None = None) -> Any:
        """Like `row_clusters`, for the columns."""
        return self._clusters(1, n_clusters)

    @property
    def row_labels_(self) -> Any:
        """The default `row_clusters`."""
        return self.row_clusters()

    @property
    def column_labels_(self) -> Any:
        """The default `column_clusters`."""
        return self.column_clusters()

    @property
    def row_linkage_(self) -> np.ndarray:
        """Ward's tree on `row_embedding_`, as a SciPy linkage with a leaf for every row."""
        return self._linkage(0)

    @property
    def column_linkage_(self) -> np.ndarray:
        """Like `row_linkage_`, for the columns."""
        return self._linkage(1)

    def summary(self) -> str:
        """A few lines on the fit, with the held-out error if `hold_out` has run."""
        check_is_fitted(self)
        n, p = self._X.shape
        lines = [f"{n:,} rows × {p:,} columns, {np.isnan(self._X).mean():.0%} missing"]
        for name, labels, share in zip(_AXES, self._labels, self._observed, strict=True):
            if share.min() < 1:
                least = labels[share.argmin()]
                lines.append(f"Least observed {name}: {least} ({share.min():.0%})")
        if result := self._shared.get("hold_out"):
            lines.append(
                f"Held-out error: {result.error:.3g}, against {result.baseline_error:.3g} for "
                f"column means ({result.n_entries:,} entries)"
            )
        else:
            lines.append("Held-out error: call hold_out() to measure it")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        lines = self.summary().splitlines() if hasattr(self, "_X") else ["Not fitted"]
        items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
        title = f"<code>{html.escape(repr(self))}</code>"
        return f'<div class="tex2jax_ignore mathjax_ignore">{title}<ul>{items}</ul></div>'

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_()}

    def _estimates(self) -> np.ndarray:
        if self._standardize or not advice(pd.DataFrame(self._X)):
            U = self.sweep_.at(*self.hold_out().scale).U
            return Scaling.of(self._X, self._standardize).undo(U)
        scaling = Scaling.of(self._X, "columns")
        grid = self._solve(scaling.apply(self._X))
        return scaling.undo(grid.at(*hold_out(self._X, grid, "columns", self._solve).scale).U)

    def _prepare(self, X: Any) -> None:
        """Check X, and keep all that the later results need, safe from `set_params`."""
        frame = as_frame(X)
        self._X, self._labels = frame.to_numpy(), frame.axes
        self._has_labels = isinstance(X, pd.DataFrame) or is_anndata(X)
        check_observed(self._X)
        observed = ~np.isnan(self._X)
        self._observed = observed.mean(axis=1), observed.mean(axis=0)
        check_options(self.n_neighbors, self.metric)
        self._check_embedding()
        self._euclidean = observed.all() and self.metric != "slides"  # which needs no sweep
        self._standardize, self._shared = self.standardize, dict[str, Any]()
        self._solve = partial(
            sweep, n_neighbors=self.n_neighbors, metric=self.metric, progress=self.progress
        )
        Z = Scaling.of(self._X, self.standardize).apply(self._X)
        if self.standardize and not np.nansum(np.abs(Z)):
            raise ValueError(
                f"Each of the {self.standardize} is constant, so standardizing leaves nothing. "
                "Pass standardize=None."
            )
        self.standardized_ = self._labeled(Z, 0, 1)
        self.row_observed_ = self._labeled(self._observed[0], 0, "observed")
        self.column_observed_ = self._labeled(self._observed[1], 1, "observed")
        self.n_features_in_ = frame.shape[1]
        self._warn_of_empty_items()

    def _warn_of_empty_items(self) -> None:
        parts = []
        for name, labels, share in zip(_AXES, self._labels, self._observed, strict=True):
            if count := len(empty := labels[share == 0]):
                more = f" and {count - 10:,} more" if count > 10 else ""
                parts.append(f"{name}{'s' * (count > 1)} {', '.join(map(str, empty[:10]))}{more}")
        if parts:
            warnings.warn(
                f"Nothing is observed in {', or in '.join(parts)}. "
                "Such items get NaN coordinates and the cluster label -1.",
                stacklevel=4,
            )

    def _check_embedding(self) -> None:
        check_alpha(self.alpha)
        check_bandwidth(self.bandwidth)
        check_count("n_components", self.n_components)
        if self.n_components > (most := min(map(np.count_nonzero, self._observed)) - 1):
            raise ValueError(
                f"n_components is {self.n_components}, but this table allows at most {most}: one "
                "fewer than its rows or columns that hold a value."
            )

    @computing()
    def _embed(self, stop: threading.Event | None = None) -> None:
        """Steps 2 and 3, on both axes."""
        names = [f"coordinate_{i + 1}" for i in range(self.n_components)]
        for axis, name in enumerate(_AXES):
            if self._euclidean:
                D = euclidean(np.moveaxis(np.asarray(self.standardized_), axis, 0))
            else:
                D = self.scales(stop).distances(axis, self.alpha, stop, self.progress)
            psi = diffusion_map(D, self.n_components, self.bandwidth)
            setattr(self, f"{name}_distances_", self._labeled(D, axis, axis))
            setattr(self, f"{name}_embedding_", self._labeled(psi.coordinates, axis, names))
            setattr(self, f"{name}_eigenvalues_", psi.eigenvalues)
        self._trees: dict[int, np.ndarray] = {}

    def _linkage(self, axis: int) -> np.ndarray:
        check_is_fitted(self)
        if axis not in self._trees:
            embedding = self.column_embedding_ if axis else self.row_embedding_
            self._trees[axis] = clusters.linkage(np.asarray(embedding))
        return self._trees[axis].copy()

    def _clusters(self, axis: int, n_clusters: int | str | None) -> Any:
        check_is_fitted(self)
        kept = self._observed[axis] > 0
        if n_clusters is None:
            scale = self.sweep_.at(*self.hold_out().scale)
            labels = clusters.by_size(scale.column_labels if axis else scale.row_labels)
        else:
            if n_clusters == "auto":
                n_clusters = clusters.natural_count(self._linkage(axis), kept.sum())
            check_count("n_clusters", n_clusters)
            if int(n_clusters) > kept.sum():
                raise ValueError(
                    f"n_clusters is {n_clusters}, but only {kept.sum():,} {_AXES[axis]}s hold a "
                    "value."
                )
            labels = clusters.cut(self._linkage(axis), kept, int(n_clusters))
        return self._labeled(labels, axis, "cluster")

    def _labeled(self, values: np.ndarray, axis: int, columns: int | str | list[str]) -> Any:
        """Label without copying. `columns` is an axis of X, a list, or the name of a Series."""
        if not self._has_labels:
            return values
        if isinstance(columns, str):
            return pd.Series(values, self._labels[axis], name=columns, copy=False)
        names = self._labels[columns] if isinstance(columns, int) else columns
        return pd.DataFrame(values, self._labels[axis], names, copy=False)

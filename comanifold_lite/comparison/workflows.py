"""What an analyst gets from a raw table, from us and from the rivals.

Each is a function (X, number of classes) that returns a dict of the parts that `scores` judges.
"""

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import ExtraTreesRegressor

from ..model.estimator import CoManifold
from ..model.prepare.inputs import as_matrix
from ..model.prepare.units import Scaling
from ..model.steps import low_rank_fill, sweep
from .methods import knn_umap


def defaults(X: Any, k: int, first: Any = None, **settings: Any) -> dict:
    """What `CoManifold` gives, perhaps with other settings or with the gaps filled `first`."""
    model = CoManifold(progress=False, **settings).fit(fill(X, k, first)["filled"] if first else X)
    shown = dict(picture=model.row_layout_, clusters=model.row_clusters(k), auto=model.row_labels_)
    return shown | ({} if first else dict(filled=model.filled_, interval=model.fill_interval(0.9)))


def umap_picture(X: Any, k: int, **settings: Any) -> dict:
    return {"picture": knn_umap(X, 2, **settings)}


def fill(X: Any, k: int, by: Any, **settings: Any) -> dict:
    """Standardize the columns, fill them `by` a function, and restore their units."""
    scaling = Scaling.of(X := as_matrix(X), "columns")
    return {"filled": scaling.undo(by(scaling.apply(X), **settings))}


def swept(Y: Any, at: tuple[int, int] | None = None) -> np.ndarray:
    """The fill of one scale, or the α-weighted mean of all."""
    return sweep(Y).at(*at).filled if at else sweep(Y).filled()


def straight_lines(X: Any, k: int, axis: int) -> dict:
    return {"filled": X.interpolate(axis=axis, limit_direction="both")}


def regressions(Y: Any, rounds: int, model: Any = None) -> np.ndarray:
    from sklearn.experimental import enable_iterative_imputer  # noqa: F401 (newer releases warn)
    from sklearn.impute import IterativeImputer

    return IterativeImputer(model, max_iter=rounds, random_state=0).fit_transform(Y)


def trees(Y: Any, leaf: int) -> np.ndarray:
    return regressions(Y, 4, ExtraTreesRegressor(50, min_samples_leaf=leaf, random_state=0))


def fused_groups(X: Any, k: int) -> dict:
    """The sweep's own co-clusters, at the scale that comes nearest to k groups on each axis."""
    pairs = [(scale.row_labels, scale.column_labels) for scale in sweep(X).scales.values()]
    return {"coclusters": min(pairs, key=lambda pair: sum(abs(g.max() + 1 - k) for g in pair))}


def cut_trees(X: Any, k: int) -> dict:
    model = CoManifold(progress=False).fit(X)
    return {"coclusters": (model.row_clusters(k), model.column_clusters(k))}


def two_k_means(X: Any, k: int) -> dict:
    Y, kmeans = low_rank_fill(X), KMeans(k, n_init=10, random_state=0)
    return {"coclusters": (kmeans.fit_predict(Y), kmeans.fit_predict(Y.T))}

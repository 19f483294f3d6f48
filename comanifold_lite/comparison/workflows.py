"""What an analyst gets from a raw table, from us and from the rivals.

Each is a function (X, number of classes) that returns a dict of the parts that `scores` judges.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import fcluster, ward
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from sklearn.neighbors import NearestNeighbors

from ..model.estimator import CoManifold
from ..model.steps import sweep
from .case import standardized
from .methods import knn_umap

_model = partial(CoManifold, progress=False)


def defaults(X: Any, k: int) -> dict:
    model = _model().fit(X)
    shown = dict(picture=model.row_layout_, clusters=model.row_clusters(k), auto=model.row_labels_)
    return shown | dict(filled=model.filled_, interval=model.fill_interval(0.9))


def layout(X: Any, k: int, first: Any = None, **settings: Any) -> dict:
    """The picture and the clusters, with other settings or with the gaps filled `first`."""
    model = _model(**settings).fit(fill(X, k, first)["filled"] if first else X)
    return {"picture": model.row_layout_, "clusters": model.row_clusters(k)}


def diffusion_coordinates(X: Any, k: int) -> dict:
    Z = _model().fit_transform(X)
    return {"picture": Z[:, :2], "clusters": fcluster(ward(Z), k, "maxclust")}


def placed(X: Any, k: int, joint: bool = False) -> dict:
    """Coordinates of the even rows, and of the odd: by `transform`, or from one `joint` fit."""
    model = _model().fit(X if joint else X[::2])
    Z = model.row_embedding_
    return {"halves": (Z[::2], Z[1::2]) if joint else (Z, model.transform(X[1::2]))}


def columns(X: Any, k: int, compare: str) -> dict:
    """For items that an analyst's table holds in its columns."""
    model = _model(compare=compare).fit(X.T)
    return {"clusters": model.column_clusters(k), "neighbors": model.column_graph_[0][:, :10]}


def umap_picture(X: Any, k: int, **settings: Any) -> dict:
    return {"picture": knn_umap(X, 2, **settings)}


def fill(X: Any, k: int, by: Any, **settings: Any) -> dict:
    """Standardize the columns, fill them `by` a function, and restore their units."""
    Y, mean, scale = standardized(X)
    return {"filled": by(Y, **settings) * scale + mean}


def one_scale(Y: Any, at: tuple[int, int]) -> np.ndarray:
    return sweep(Y).at(*at).filled


def neighbors(Y: Any, **settings: Any) -> np.ndarray:
    return KNNImputer(**settings).fit_transform(Y)


def regressions(Y: Any, rounds: int = 10) -> np.ndarray:
    return IterativeImputer(max_iter=rounds, random_state=0).fit_transform(Y)


def trees(Y: Any, leaf: int = 1) -> np.ndarray:
    forest = ExtraTreesRegressor(50, min_samples_leaf=leaf, random_state=0)
    return IterativeImputer(forest, max_iter=4, random_state=0).fit_transform(Y)


def cosine(X: Any, k: int) -> dict:
    """The recommender's baseline: cosines between items, with each rater's mean taken out."""
    search = NearestNeighbors(n_neighbors=10, metric="cosine")
    return {"neighbors": search.fit(np.nan_to_num(X - np.nanmean(X, axis=0))).kneighbors()[1]}

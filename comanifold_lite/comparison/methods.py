"""The methods of the study.

Each is a function (X, n_components) that returns coordinates for the rows of a matrix with gaps.
For the columns, pass ``X.T``. Every diffusion map here has the default kernel, unless it says so.
"""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.impute import KNNImputer, SimpleImputer

from ..core.diffusion import BANDWIDTH
from ..model.steps import diffusion_map, euclidean, low_rank_fill, sweep
from .frpcag import frpcag
from .linear import shared_distances
from .nlpca import nlpca

Method = Callable[[Any, int], np.ndarray]


def comanifold(X: Any, k: int, metric: str = "guided", bandwidth: str = BANDWIDTH) -> np.ndarray:
    """`CoManifold`'s row embedding, without the time for its columns."""
    return diffusion_map(sweep(X, metric=metric).row_distances(), k, bandwidth).coordinates


def dm_missing(X: Any, k: int) -> np.ndarray:
    """A diffusion map on the distances over the entries that two rows share."""
    return diffusion_map(shared_distances(np.asarray(X, float)), k).coordinates


def fill_then_diffuse(X: Any, k: int, fill: Callable[[Any], np.ndarray]) -> np.ndarray:
    return diffusion_map(euclidean(fill(X)), k).coordinates


def knn_fill(X: Any) -> np.ndarray:
    return np.asarray(KNNImputer().fit_transform(X))


def mean_fill(X: Any) -> np.ndarray:
    return np.asarray(SimpleImputer().fit_transform(X))


def knn_umap(X: Any, k: int) -> np.ndarray:
    from umap import UMAP

    return UMAP(n_components=k, random_state=0, n_jobs=1).fit_transform(knn_fill(X))


def knn_phate(X: Any, k: int) -> np.ndarray:
    from phate import PHATE

    return PHATE(k, random_state=0, verbose=-1).fit_transform(knn_fill(X))


METHODS: dict[str, Method] = {
    "co-manifold": comanifold,
    "co-manifold as published": partial(comanifold, metric="slides", bandwidth="median"),
    "co-manifold, slides' metric": partial(comanifold, metric="slides"),
    "co-manifold, anchored metric": partial(comanifold, metric="anchored"),
    "co-manifold, local kernel": partial(comanifold, bandwidth="local"),
    "DM-missing": dm_missing,
    "NLPCA": nlpca,
    "FRPCAG γ=1": partial(frpcag, gamma=1),
    "FRPCAG γ=100": partial(frpcag, gamma=100),
    "mean fill + DM": partial(fill_then_diffuse, fill=mean_fill),
    "low-rank fill + DM": partial(fill_then_diffuse, fill=low_rank_fill),
    "KNNImputer + DM": partial(fill_then_diffuse, fill=knn_fill),
    "KNNImputer + UMAP": knn_umap,
    "KNNImputer + PHATE": knn_phate,
}
ON_THE_SLIDES = ["co-manifold", "DM-missing", "NLPCA", "FRPCAG γ=1", "FRPCAG γ=100"]
_PACKAGES = {"KNNImputer + UMAP": "umap", "KNNImputer + PHATE": "phate"}


def available_methods() -> list[str]:
    """The names in `METHODS`, less those whose package is not installed."""
    return [name for name in METHODS if find_spec(_PACKAGES.get(name, "numpy"))]


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise ValueError(f"There is no method {name!r}. Choose from: {'; '.join(METHODS)}.")
    if name not in available_methods():
        raise ValueError(f'{name} needs more packages. In your clone: pip install ".[rivals]"')
    return METHODS[name]

"""The study's methods: functions (X, n_components) that give coordinates for the rows of X."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.impute import KNNImputer, SimpleImputer

from ..model.estimator import CoManifold
from ..model.neighbors import euclidean
from ..model.steps import diffusion_map, low_rank_fill, sweep
from .frpcag import frpcag
from .linear import shared_distances
from .nlpca import nlpca

type Method = Callable[..., Any]


def comanifold(X: Any, k: int) -> np.ndarray:
    return CoManifold(k, progress=False).fit_transform(X)


def ablated(X: Any, k: int, metric: str, bandwidth: str = "balanced", start: Any = None) -> Any:
    """The diffusion map of a sweep in X's own units. `start` is a function that fills X."""
    distances = sweep(X, metric=metric, start=start and start(X)).row_distances()
    return diffusion_map(distances, k, bandwidth).coordinates


def dm_missing(X: Any, k: int) -> np.ndarray:
    """A diffusion map on the distances over the entries that two rows share."""
    return diffusion_map(shared_distances(np.asarray(X, float)), k).coordinates


def fill_then_diffuse(X: Any, k: int, fill: Callable[[Any], np.ndarray]) -> np.ndarray:
    return diffusion_map(euclidean(fill(X)), k).coordinates


def knn_fill(X: Any, donors: int = 5, weights: str = "uniform") -> np.ndarray:
    return np.asarray(KNNImputer(n_neighbors=donors, weights=weights).fit_transform(X))


def mean_fill(X: Any) -> np.ndarray:
    return np.asarray(SimpleImputer().fit_transform(X))


def knn_umap(X: Any, k: int, donors: int = 5, **settings: Any) -> np.ndarray:
    from umap import UMAP

    umap = UMAP(n_components=k, random_state=0, n_jobs=1, **settings)
    return umap.fit_transform(knn_fill(X, donors))


def knn_phate(X: Any, k: int) -> np.ndarray:
    from phate import PHATE

    return PHATE(k, random_state=0, verbose=-1).fit_transform(knn_fill(X))


_slides = partial(ablated, metric="slides", bandwidth="median")
LADDER: dict[str, Method] = {  # from the talk's method to ours, one change at a time
    "co-manifold, slides' metric and kernel, mean start": partial(_slides, start=mean_fill),
    "co-manifold, slides' metric and kernel": _slides,
    "co-manifold, slides' metric": partial(ablated, metric="slides"),
    "co-manifold, anchored metric": partial(ablated, metric="anchored"),
    "co-manifold": comanifold,
}
METHODS: dict[str, Method] = LADDER | {
    "co-manifold, local kernel": partial(ablated, metric="anchored", bandwidth="local"),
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

"""A whole fit at 50% missing, beside `KNNImputer` and then UMAP or PHATE on both axes.

The rival is the quickest of UMAP and PHATE, each on one thread or on all.
"""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from phate import PHATE
from sklearn.impute import KNNImputer
from umap import UMAP

import comanifold_lite as cl
from comanifold_lite.runtime import THREADS

from .timing import Row, seconds, side_by_side, surface

EMBEDDERS = {"UMAP": UMAP, "PHATE": partial(PHATE, verbose=-1)}


def matrices() -> Iterator[tuple[str, np.ndarray]]:
    yield "Lung500", cl.datasets.lung500().data.to_numpy()
    yield "helix", cl.datasets.helix().data.to_numpy()
    yield "700 × 300", surface(700, 300)
    yield "2,000 × 500", surface(2000, 500)
    for name in "speeches", "senate", "cuisines":  # no tuning for speed has looked at these
        yield name, getattr(cl.datasets, name)().data.to_numpy()


def rival(X: np.ndarray, name: str, jobs: int) -> None:
    filled = KNNImputer().fit_transform(X)
    for M in filled, filled.T:
        EMBEDDERS[name](n_components=3, n_jobs=jobs).fit_transform(M)


def run() -> Iterator[Row]:
    warnings.simplefilter("ignore")
    options = [(name, jobs) for name in EMBEDDERS for jobs in {1, THREADS}]
    for option in options:  # UMAP compiles on first use
        rival(cl.hide(surface(60, 50), 0.5), *option)
    for name, whole in matrices():
        X = cl.hide(whole, 0.5)
        X = X[~np.isnan(X).all(axis=1)]
        best = min((seconds(partial(rival, X, *option)), option) for option in options)[1]
        fit = partial(cl.CoManifold(progress=False).fit, X)
        ours, theirs = side_by_side(fit, partial(rival, X, *best), budget=5)
        yield Row(f"fit, {name}", ours, f"KNNImputer + {best[0]}", theirs, 2)

"""The study whose results ship with the package: who runs on what, and with which settings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
from sklearn.model_selection import ParameterGrid
from tqdm import tqdm

from ..model.steps import low_rank_fill
from . import workflows as w
from .cases import HELIX, SLIDES, load_case
from .methods import METHODS, ON_THE_SLIDES, available_methods, knn_fill, mean_fill
from .results import summarize
from .runner import study

FIRST_MASK = 1000  # defaults, and the rivals' settings, are chosen under lower seeds
_WIDE = {"donors": [15], "n_neighbors": [40], "min_dist": [0]}
_UMAP = [{}, {"n_neighbors": [8]}, {"donors": [15]}, _WIDE]
GRIDS = {
    **dict.fromkeys(["KNNImputer + UMAP", "UMAP for neighbors", "UMAP for clusters"], _UMAP),
    **dict.fromkeys(["FRPCAG γ=1", "FRPCAG γ=100"], {"weighted": [False, True]}),
    "NLPCA": {"steps": [20, 100, 400, 1500]},
    "KNNImputer": {"n_neighbors": [2, 5, 10, 20], "weights": ["uniform", "distance"]},
    "IterativeImputer": {"rounds": [1, 3, 10]},
    "extra trees": {"leaf": [1, 4]},
    "best scale": {"at": list(product([0, 2, 4], repeat=2))},
}
ABLATIONS = {
    "layout of the mean fill": partial(w.layout, first=mean_fill),
    "layout of the start": partial(w.layout, first=low_rank_fill),
    "layout, slides' metric": partial(w.layout, metric="slides"),
    "layout, units left alone": partial(w.layout, standardize=None),
    "diffusion coordinates": w.diffusion_coordinates,
    "start": partial(w.fill, by=low_rank_fill),
    "best scale": partial(w.fill, by=w.one_scale),
}


def tasks(name: str) -> Iterator[tuple]:
    """What runs on one data set: (case, methods, shares hidden, masks, kind of gaps)."""
    case, maps = load_case(name), {method: METHODS[method] for method in available_methods()}
    if name in SLIDES:
        masks, slides = 30 if name == "lung500" else 10, {m: maps.pop(m) for m in ON_THE_SLIDES}
        yield case, slides, [tenths / 10 for tenths in range(1, 10)], masks, "uniform"
        yield case, maps | {"defaults": w.layout}, [0.5, 0.8, 0.9], masks, "uniform"
    elif name in HELIX:
        yield case, maps | {"defaults": w.layout}, [0.1, 0.9], 5, "uniform"
    elif name in ("traits", "films"):
        ours = {how: partial(w.columns, compare=how) for how in ("values", "pattern", "unsigned")}
        yield case, ours | ({"cosine": w.cosine} if name == "films" else {}), [0], 1, "uniform"
    else:
        by_hand = replace(case, coordinates=knn_fill(case.masked(0, 0)))
        raw, uniform = replace(by_hand, standardize=False), ([0.2, 0.6], 3, "uniform")
        slow = {"IterativeImputer": w.regressions, "extra trees": w.trees}  # a model per column
        fillers = {"KNNImputer": w.neighbors} | (slow if case.X.shape[1] <= 30 else {})
        fills = {method: partial(w.fill, by=by) for method, by in fillers.items()}
        umaps = dict.fromkeys(["UMAP", "UMAP for neighbors", "UMAP for clusters"], w.umap_picture)
        for run in uniform, ([0.4], 1, "blocks"), ([0.4], 1, "uneven"):
            yield raw, {"defaults": w.defaults} | fills, *run
            yield by_hand, umaps if "KNNImputer + UMAP" in maps else {}, *run
        yield by_hand, {m: maps[m] for m in maps if m[:3] == "co-" or "+ DM" in m}, *uniform
        yield raw, ABLATIONS, *uniform
        yield raw, {"transform": w.placed, "joint": partial(w.placed, joint=True)}, *uniform


def full_study(datasets: list[str], masks: int | None = None, **options: Any) -> pd.DataFrame:
    """The summary behind `stored_results`. A rival's setting is its best under other masks."""
    parts = []
    for name in tqdm(datasets, unit=" data sets", delay=2):
        for case, methods, shares, usual, gaps in tasks(name):
            data, count = {name if gaps == "uniform" else f"{name}, {gaps}": case}, masks or usual
            run: Any = partial(study, data, gaps=gaps, progress=False, **options)
            for (method, function), share in product(methods.items(), shares):
                settings = ParameterGrid(GRIDS.get(method, {}))
                grid, best = {str(s): partial(function, **s) for s in settings}, "{}"
                if len(grid) > 1:
                    means = summarize(run(grid, share, (count + 2) // 3)).set_index("method")
                    goal = "recall" if name in HELIX or "for neighbors" in method else "ari"
                    best = means[goal].idxmax() if means[goal].count() else means.error.idxmin()
                results = run({best: grid[best]}, share, range(FIRST_MASK, FIRST_MASK + count))
                parts.append(summarize(results).assign(method=method, setting=best))
    return pd.concat(parts)

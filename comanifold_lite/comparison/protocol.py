"""The study whose results ship with the package: who runs on what, and with which settings."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

import pandas as pd
from sklearn.model_selection import ParameterGrid
from tqdm import tqdm

from ..model.steps import low_rank_fill
from . import workflows as w
from .case import Case
from .cases import COUPLED, HELIX, SLIDES, TIME_ACROSS, TIME_DOWN, load_case
from .methods import LADDER, METHODS, ON_THE_SLIDES, available_methods, knn_fill, mean_fill
from .results import summarize
from .runner import study

FIRST_MASK = 1000  # defaults, and the rivals' settings, are chosen under lower seeds
_WIDE = {"donors": [15], "n_neighbors": [40], "min_dist": [0]}
_UMAP = [{}, {"n_neighbors": [8]}, {"donors": [15]}, _WIDE]
GRIDS = {
    **dict.fromkeys(["KNNImputer + UMAP", "UMAP"], _UMAP),
    **dict.fromkeys(["FRPCAG γ=1", "FRPCAG γ=100"], {"weighted": [False, True]}),
    "NLPCA": {"steps": [20, 100, 400, 1500]},
    "KNNImputer": {"donors": [2, 5, 10, 20], "weights": ["uniform", "distance"]},
    "IterativeImputer": {"rounds": [1, 3, 10]},
    "extra trees": {"leaf": [1, 4]},
    "best scale": {"at": list(product([0, 3, 6], repeat=2))},
}
_FILLS = {"start": low_rank_fill, "best scale": w.swept, "KNNImputer": knn_fill}
_SLOW_FILLS = {"IterativeImputer": w.regressions, "extra trees": w.trees}  # a model per column
COCLUSTERS = {"fused groups": w.fused_groups, "trees": w.cut_trees, "k-means": w.two_k_means}
ABLATIONS = {
    "layout of the mean fill": partial(w.defaults, first=mean_fill),
    "layout of the start": partial(w.defaults, first=low_rank_fill),
    "layout, units left alone": partial(w.defaults, standardize=None),
}


def tasks(name: str) -> Iterator[tuple]:
    """What runs on one data set: (case, methods, shares hidden, masks, kind of gaps)."""
    case = load_case(name)
    curves = {method: METHODS[method] for method in ON_THE_SLIDES}
    others = {m: METHODS[m] for m in available_methods() if " + " in m} | {"defaults": w.defaults}
    if name in SLIDES:
        masks, rungs = 12, 4 if name == "lung500" else 1  # the ladder's sweeps are slow
        tenths = [i / 10 for i in range(1, 10)]
        yield case, curves, tenths, masks, "uniform"
        yield case, dict(list(LADDER.items())[:rungs]), tenths, min(masks, 5), "uniform"
        yield case, others, [0.5, 0.9], masks, "uniform"
    elif name in HELIX:
        yield case, curves | LADDER | others, [0.9], 3, "uniform"
    elif name in COUPLED:
        methods = _fills(_FILLS | {"sweep": w.swept}) | ({} if case.labels is None else COCLUSTERS)
        yield case, methods, [0.5, 0.8], 2, "uniform"
    elif name in TIME_DOWN | TIME_ACROSS:
        axis, runs = (0, "runs down") if name in TIME_DOWN else (1, "runs across")
        pair = {"defaults": w.defaults, "linear": partial(w.straight_lines, axis=axis)}
        yield from ((case, pair, [0.2], 5, gaps) for gaps in ("uniform", runs))
    else:
        yield from _raw_table(case, "KNNImputer + UMAP" in others)


def _fills(fillers: dict) -> dict:
    return {"defaults": w.defaults} | {m: partial(w.fill, by=by) for m, by in fillers.items()}


def _raw_table(case: Case, has_umap: bool) -> Iterator[tuple]:
    """We get the table as it is. UMAP and the ladder get it standardized, if its units differ."""
    by_hand = replace(case, coordinates=knn_fill(case.masked(0, 0)))
    raw = replace(by_hand, standardize=False)
    fills = _fills(_FILLS | (_SLOW_FILLS if case.X.shape[1] <= 30 else {}))
    own = {method: fills.pop(method) for method in ("start", "best scale")} | ABLATIONS
    umaps = dict.fromkeys(["UMAP for neighbors", "UMAP for clusters"] * has_umap, w.umap_picture)
    yield raw, fills | own, [0.2, 0.6], 2, "uniform"
    yield by_hand, umaps, [0.2, 0.6], 2, "uniform"
    yield (
        by_hand,
        LADDER | {"KNNImputer + DM": METHODS["KNNImputer + DM"]},
        [0.2, 0.6],
        1,
        "uniform",
    )
    yield (
        raw,
        {"layout, slides' metric": partial(w.defaults, metric="slides")},
        [0.2, 0.6],
        1,
        "uniform",
    )
    yield raw, fills, [0.4], 1, "blocks"
    yield by_hand, umaps, [0.4], 1, "blocks"


def full_study(datasets: list[str], masks: int | None = None, **options: Any) -> pd.DataFrame:
    """The summary behind `stored_results`."""
    parts = []
    for name in tqdm(datasets, unit=" data sets", delay=2, disable=None):
        for case, methods, shares, usual, gaps in tasks(name):
            data = {name if gaps == "uniform" else f"{name}, {gaps}": case}
            run = partial(study, data, gaps=gaps, progress=False, **options)
            for share in shares if methods else []:
                parts.append(_at_their_best(run, methods, share, masks or usual, name in HELIX))
    return pd.concat(parts, ignore_index=True)


def _at_their_best(run: Any, methods: dict, share: float, masks: int, curved: bool) -> pd.DataFrame:
    """Each method at its best setting under other masks. "A for B" is A, tuned for the aim B."""
    calls: dict[str, Any] = {}
    grids, best = {}, {}
    for method, function in methods.items():
        base = method.partition(" for ")[0]
        grids[method] = {f"{base}: {s}": s for s in ParameterGrid(GRIDS.get(base, {}))}
        calls |= {key: partial(function, **s) for key, s in grids[method].items()}

    def means(keys: Iterable[str], seeds: range) -> pd.DataFrame:  # one call keeps all cores busy
        return summarize(run({key: calls[key] for key in keys}, share, seeds))

    if tuned := [key for grid in grids.values() if len(grid) > 1 for key in grid]:
        trials = means(tuned, range(math.ceil(masks / 5))).set_index("method")
    for method, grid in grids.items():
        best[method] = next(iter(grid))
        if len(grid) > 1:
            tried = trials.loc[list(grid)]
            aim = tried["recall" if curved or method.endswith("for neighbors") else "ari"]
            best[method] = aim.idxmax() if aim.count() else tried["error"].idxmin()
    found = means(best.values(), range(FIRST_MASK, FIRST_MASK + masks))
    found = found.set_index("method", drop=False).loc[list(best.values())]
    found.insert(2, "setting", found["method"].str.partition(": ")[2].to_numpy())
    return found.assign(method=list(best))

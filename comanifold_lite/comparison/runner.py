"""Run data sets × methods × missing fractions × masks, and keep what has finished."""

import json
import os
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import numpy as np
import pandas as pd
from tqdm import tqdm

from .cases import Case, load_case
from .methods import ON_THE_SLIDES, Method, find_method
from .scores import cluster_score, neighbor_recall

KEYS = ["dataset", "method", "missing", "mask"]
SCORES = ["ari", "recall", "seconds"]


def study(
    datasets: Any,
    methods: Any = ON_THE_SLIDES,
    fractions: float | Iterable[float] = (0.1, 0.3, 0.5, 0.7, 0.9),
    masks: int | Iterable[int] = 5,
    *,
    checkpoint: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Score each method on each data set, under the same masks.

    A method receives only the masked matrix, less any row or column that the mask has emptied.

    Parameters
    ----------
    datasets : list or dict
        Names from `CASES`, or ``{name: Case}``. A list may hold such dicts too.
    methods : list or dict
        Names from `METHODS`, functions ``(X, n_components) -> coordinates``, or dicts of them.
    fractions : floats
        The shares of the observed entries to hide.
    masks : int or ints
        How many masks, or their seeds.
    checkpoint : path, optional
        A file that receives each result as it comes. A later call skips the results in it, unless
        the data or your function has changed.
    n_jobs : int, optional
        For joblib. Inside ``joblib.parallel_config(backend="dask")`` the cluster does the work.
    progress : bool
        Whether a long study shows a progress bar.

    Returns
    -------
    DataFrame
        One row for each dataset, method, missing and mask, with its ari, recall and seconds.
        A score is NaN where the case lacks labels, or true coordinates.
    """
    cases, functions = _named(datasets, load_case), _named(methods, find_method)
    if not all(isinstance(case, Case) for case in cases.values()):
        raise ValueError("A data set is a name, or {name: Case(X, labels)}.")
    shares = [
        float(share) for share in (fractions if isinstance(fractions, Iterable) else [fractions])
    ]
    seeds = [int(seed) for seed in masks] if isinstance(masks, Iterable) else range(masks)
    if not all(0 <= share < 1 for share in shares):
        raise ValueError(f"fractions must be at least 0 and under 1, not {shares}.")
    prints = {
        (data, name): joblib.hash((vars(case), cloudpickle.dumps(function) if checkpoint else 0))
        for data, case in cases.items()
        for name, function in functions.items()
    }
    jobs = {
        f"{prints[data, name]} {[data, name, share, seed]}": (data, name, share, seed)
        for data, name in prints
        for share in shares
        for seed in seeds
    }
    done = _read(Path(checkpoint)) if checkpoint else {}
    left = [
        joblib.delayed(_trial)(key, cases[data], functions[name], share, seed)
        for key, (data, name, share, seed) in jobs.items()
        if key not in done
    ]
    results = joblib.Parallel(n_jobs, return_as="generator_unordered")(left) if left else []
    label, before = ", ".join(map(str, cases)), len(jobs) - len(left)
    bar = tqdm(results, label, len(jobs), initial=before, delay=2, disable=not progress)
    with open(checkpoint, "a", encoding="utf-8") if checkpoint else nullcontext() as log:
        for key, scores in bar:
            done[key] = scores
            if log:  # the newline goes first, to end a line that an interrupt cut short
                print(f"\n{json.dumps([key, scores])}", end="", file=log, flush=True)
    return pd.DataFrame([[*job, *done[key]] for key, job in jobs.items()], columns=KEYS + SCORES)


def _trial(key: str, case: Case, method: Method, share: float, seed: int) -> tuple[str, list]:
    X = case.masked(share, seed)
    rows, columns = (~np.isnan(X).all(axis=axis) for axis in (1, 0))
    X = X[np.ix_(rows, columns)]
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        Z = np.asarray(method(X, case.n_components), float)
        seconds = time.perf_counter() - start
        if Z.ndim != 2 or len(Z) != len(X) or not np.isfinite(Z).all():
            raise ValueError(
                f"A method must return finite coordinates for each of the {len(X)} rows, but "
                f"{key.partition(' ')[2]} gave the shape {Z.shape}, with {np.isnan(Z).sum()} NaN."
            )
        ari = np.nan if case.labels is None else cluster_score(Z, case.labels[rows])
    recall = np.nan if case.coordinates is None else neighbor_recall(Z, case.coordinates[rows])
    return key, [ari, recall, seconds]


def _named(items: Any, find: Callable[[str], Any]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for item in [items] if isinstance(items, str | Mapping | Case) or callable(items) else items:
        if not isinstance(item, Mapping):
            item = {item if isinstance(item, str) else getattr(item, "__name__", "yours"): item}
        for name, value in item.items():
            if name in named:
                raise ValueError(f"Two entries are called {name!r}. Name them in a dict.")
            named[name] = find(value) if isinstance(value, str) else value
    return named


def _read(path: Path) -> dict[str, list[float]]:
    text = path.read_bytes() if path.exists() else b""
    if not b'\n["'.startswith(text[:3]):
        raise ValueError(f"{path} is not a study's checkpoint. Name a new file.")
    return dict(json.loads(line) for line in text.splitlines() if line.endswith(b"]]"))

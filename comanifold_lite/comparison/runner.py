"""Run data sets × methods × missing fractions × masks, and keep what has finished."""

import json
import os
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from itertools import product
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import numpy as np
import pandas as pd
from tqdm import tqdm

from .case import Case
from .cases import load_case
from .methods import ON_THE_SLIDES, Method, find_method
from .scores import RETIRED, SCORES, score

KEYS = ["dataset", "method", "missing", "mask"]
_OPTIONAL = "clean", "axes"  # left out of a key when unset, as in earlier versions' checkpoints
_FOLDERS = [Path(__file__).parents[1] / name for name in ("core", "model", "comparison")]
CODE = joblib.hash([path.read_bytes() for at in _FOLDERS for path in sorted(at.rglob("*.py"))])


def study(
    datasets: Any,
    methods: Any = ON_THE_SLIDES,
    fractions: float | Iterable[float] = (0.1, 0.3, 0.5, 0.7, 0.9),
    masks: int | Iterable[int] = 5,
    *,
    gaps: str = "uniform",
    checkpoint: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Score each method on each data set, under the same masks.

    `datasets` holds names from `CASES`, or ``{name: Case}``. `methods` holds names from `METHODS`,
    functions ``(X, n_components) -> coordinates``, or dicts of them. A method receives only the
    masked matrix, less any row or column that the mask has emptied. `fractions` are the shares
    to hide, `masks` a count or the seeds, and `gaps` one of `case.GAPS`.

    The file `checkpoint` receives each result as it comes. A later call skips the results in it,
    unless the data, your function or the code of ours that it names has changed. `n_jobs` is for
    joblib: inside ``joblib.parallel_config(backend="dask")`` the cluster does the work.

    Returns a row for each dataset, method, missing and mask, with its ari, recall and seconds.
    A method that returns a dict of parts, as in `workflows`, gets further scores.
    """
    cases, functions = _named(datasets, load_case), _named(methods, find_method)
    if not all(isinstance(case, Case) for case in cases.values()):
        raise ValueError("A data set is a name, or {name: Case(X, labels)}.")
    shares = [float(f) for f in (fractions if isinstance(fractions, Iterable) else [fractions])]
    seeds = [int(seed) for seed in masks] if isinstance(masks, Iterable) else range(masks)
    if not all(0 <= share < 1 for share in shares):
        raise ValueError(f"fractions must be at least 0 and under 1, not {shares}.")
    jobs: dict[str, tuple] = {}
    for (data, case), (name, function) in product(cases.items(), functions.items()):
        pickled = cloudpickle.dumps(function) if checkpoint else b""
        ours = [CODE] * (b"comanifold_lite" in pickled)  # a pickle only names what it imports
        fields = {k: v for k, v in vars(case).items() if v is not None or k not in _OPTIONAL}
        mark = joblib.hash((fields, pickled, *ours, *[gaps] * (gaps != "uniform")))
        jobs |= {f"{mark} {list(job)}": job for job in product([data], [name], shares, seeds)}
    done = _read(Path(checkpoint)) if checkpoint else {}
    left = [
        joblib.delayed(_trial)(key, cases[data], functions[name], share, seed, gaps)
        for key, (data, name, share, seed) in jobs.items()
        if key not in done
    ]
    # "multiprocessing" can neither send a lambda nor return results as they come. loky does both.
    backend = None if joblib.parallel.get_active_backend()[0].supports_return_generator else "loky"
    results = joblib.Parallel(n_jobs, backend, "generator_unordered")(left) if left else []
    label, before = ", ".join(map(str, cases)), len(jobs) - len(left)
    bar = tqdm(results, label, len(jobs), initial=before, delay=2, disable=not progress)
    with open(checkpoint, "a", encoding="utf-8") if checkpoint else nullcontext() as log:
        for key, scores in bar:
            done[key] = scores
            if log:  # the newline goes first, to end a line that an interrupt cut short
                print(f"\n{json.dumps([key, scores])}", end="", file=log, flush=True)
    rows = (zip(KEYS + SCORES + RETIRED, [*jobs[key], *done[key]], strict=False) for key in jobs)
    return pd.DataFrame(map(dict, rows))


def _trial(key: str, case: Case, method: Method, share: float, seed: int, gaps: str) -> tuple:
    X = case.masked(share, seed, gaps)
    rows, columns = (~np.isnan(X).all(axis=axis) for axis in (1, 0))
    X, whole = (M[np.ix_(rows, columns)] for M in (X, case.X if case.clean is None else case.clean))
    labels, truth = (v if v is None else v[rows] for v in (case.labels, case.coordinates))
    hidden = np.isnan(X) & ~np.isnan(whole)
    table = pd.DataFrame(X, case.axes[0][rows], case.axes[1][columns]) if case.axes else X
    with warnings.catch_warnings(action="ignore"):
        start = time.perf_counter()
        answer = method(table, case.n_components)
        seconds = time.perf_counter() - start
        names = SCORES if isinstance(answer, dict) else SCORES[:3]
        if not isinstance(answer, dict):
            answer = {"picture": (Z := np.asarray(answer, float))}
            if Z.ndim != 2 or len(Z) != len(X) or not np.isfinite(Z).all():
                job = key.partition(" ")[2]
                raise ValueError(f"{job} must return finite coordinates for all {len(X)} rows.")
        elif case.standardize and answer.keys() & {"filled", "interval"}:
            raise ValueError("A fill is scored in X's own units. Pass a Case without standardize.")
        if not (scores := score(answer, labels, truth, whole, hidden)):
            raise ValueError("A case needs labels or true coordinates to score against.")
    scores["seconds"] = seconds
    return key, [float(scores.get(name, np.nan)) for name in names]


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

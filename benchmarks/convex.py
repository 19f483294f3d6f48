"""Convex biclustering to within 1e-4 of the optimum, beside COBRAC.

COBRAC is the package cvxbiclustr. It gets one γ at a time, so it compresses nothing, and ever more
iterations until our code finds its objective close enough. It is charged the least solver time
that it reports for the last count that fell short, on one thread or on all.
We are charged the whole call, to a certified gap of 1e-4.
"""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from cvxbiclustr import bicluster
from scipy.sparse import coo_array

import comanifold_lite as cl
from comanifold_lite.runtime import THREADS

from .timing import Row, side_by_side

PENALTIES = {"light": 0.02, "medium": 0.1, "heavy": 0.5}  # weight over the median edge length
PATIENCE = 10  # seconds; a run this long that falls short ends the search


def matrices() -> Iterator[tuple[str, np.ndarray]]:
    president = Path(os.environ.get("COMANIFOLD_DATA", ""), "president.csv")
    if president.is_file():
        yield "president.csv", pd.read_csv(president, index_col=0).to_numpy(float)
    yield "Lung500", cl.datasets.lung500().data.to_numpy()
    yield "400 × 400", cl.datasets.checkerboard(400, 400, 6, 5, noise=2).data.to_numpy()


def lengths(U: np.ndarray, edges: np.ndarray) -> np.ndarray:
    return np.linalg.norm(U[edges[:, 0]] - U[edges[:, 1]], axis=1)


def problem(X: np.ndarray, penalty: float) -> list[np.ndarray]:
    """Edges and weights for the rows, then for the columns."""
    parts = []
    for M in X, X.T:
        edges = cl.neighbor_graph(M)
        parts += [edges, np.full(len(edges), penalty * np.median(lengths(M, edges)))]
    return parts


def objective(X: np.ndarray, U: np.ndarray, graphs: list[np.ndarray]) -> float:
    penalty = graphs[1] @ lengths(U, graphs[0]) + graphs[3] @ lengths(U.T, graphs[2])
    return np.square(X - U).sum() / 2 + penalty


def cobrac(X: np.ndarray, graphs: list[np.ndarray], goal: float) -> tuple[float, bool]:
    """A lower bound on the seconds that COBRAC needs to reach `goal`, and whether it did."""
    sides = ("row_weights", *graphs[:2], len(X)), ("col_weights", *graphs[2:], X.shape[1])
    weights = {name: coo_array((w, edges.T), (n, n)) for name, edges, w, n in sides}

    def solve(steps: int, threads: int) -> tuple[float, float]:
        level = bicluster(X, 1, **weights, max_iter=steps, tol=1e-12, n_threads=threads)[0]
        fused = pd.DataFrame(level.U).groupby(level.row_labels).transform("mean").T
        fused = fused.groupby(level.col_labels).transform("mean").T.to_numpy()
        return level.time, min(objective(X, V, graphs) for V in (level.U, fused))

    steps, fewer, spent = 4, 3, 0.0
    while spent < PATIENCE:
        spent, value = solve(steps, 1)
        if value <= goal:
            break
        steps, fewer = round(1.3 * steps), steps
    repeats = range(5 if spent < 0.3 else 1)
    return min(solve(fewer, n)[0] for n in {1, THREADS} for _ in repeats), value <= goal


def run() -> Iterator[Row]:
    ratios = []
    for name, X in matrices():
        for label, penalty in PENALTIES.items():
            case, graphs = f"convex biclustering, {name}, {label}", problem(X, penalty)
            (ours,) = side_by_side(partial(cl.convex_bicluster, X, *graphs, tol=1e-4), budget=0.2)
            optimum = objective(X, cl.convex_bicluster(X, *graphs).U, graphs)
            theirs, reached = cobrac(X, graphs, optimum * (1 + 1e-4))
            ratios.append((ours, theirs))
            yield Row(case, ours, "COBRAC", theirs, "" if reached else "COBRAC stopped short")
    ours, theirs = map(geometric_mean, zip(*ratios, strict=True))
    yield Row("convex biclustering, geometric mean", ours, "COBRAC", theirs)

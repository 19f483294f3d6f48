"""Step 2: co-cluster at every scale."""

import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..inputs import as_matrix, check_observed
from .blocks import Blocks
from .graphs import neighbor_graph
from .lowrank import low_rank_fit
from .quadratic import quadratic_step
from .runtime import Team, serial_blas


@dataclass(frozen=True, repr=False)
class Scale:
    gamma_r: float
    gamma_c: float
    row_labels: np.ndarray
    column_labels: np.ndarray
    blocks: np.ndarray
    X: np.ndarray
    center: float
    unit: float

    @property
    def U(self) -> np.ndarray:
        padded = np.pad(
            self.center + self.unit * self.blocks.astype(float), (0, 1), constant_values=np.nan
        )
        return padded.take(self.column_labels, axis=1)[self.row_labels]

    @property
    def filled(self) -> np.ndarray:
        return np.where(np.isnan(self.X), self.U, self.X)


@dataclass(frozen=True, repr=False)
class Sweep:
    gamma_r: np.ndarray
    gamma_c: np.ndarray
    scales: dict[tuple[int, int], Scale]
    _levels: dict = field(default_factory=dict)

    def at(self, l: int, k: int) -> Scale:
        l, k = range(len(self.gamma_r))[l], range(len(self.gamma_c))[k]
        while (l, k) not in self.scales:
            k -= 1
        return self.scales[l, k]

    def row_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self._distances(alpha, 0)

    def column_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self._distances(alpha, 1)

    def _distances(self, alpha: float, axis: int) -> np.ndarray:
        if axis not in self._levels:
            levels: dict = {}
            for (l, k), scale in self.scales.items():
                Z = scale.filled.T if axis else scale.filled
                Z = Z[:, ~np.isnan(Z).all(axis=0)]
                Z = Z - np.nanmean(Z, axis=0)
                G = Z @ Z.T
                d = np.sqrt(np.maximum(G.diagonal()[:, None] + G.diagonal() - 2 * G, 0))
                levels[l + k] = levels.get(l + k, 0) + d
            self._levels[axis] = levels
        base = self.gamma_r[0] * self.gamma_c[0]
        return sum((base * 2.0**s) ** alpha * d for s, d in self._levels[axis].items())


def _settle(V: Blocks, gammas: tuple[float, float]) -> Blocks:
    F = V.objective(gammas)
    for _ in range(200):
        V, previous = quadratic_step(V, gammas), F
        F = V.objective(gammas)
        if previous - F <= 1e-2 * F:
            break
    return V


@serial_blas()
def sweep(
    X: Any,
    n_neighbors: int = 10,
    metric: str = "auto",
    stop: threading.Event | None = None,
    progress: bool = False,
) -> Sweep:
    X = as_matrix(X)
    kept = check_observed(X)
    center, unit = np.nanmean(X), np.nanstd(X)
    Y = (X[np.ix_(*kept)] - center) / unit
    fit = low_rank_fit(Y)
    start = np.where(np.isnan(Y), fit, Y)
    edges = neighbor_graph(start, n_neighbors), neighbor_graph(start.T, n_neighbors)
    V = Blocks.of(Y, np.ascontiguousarray(start, np.float32), edges)
    share = V.W.mean()
    g = [0.01 * share * np.median(z[z > 0]) ** 1.5 if z.any() else 1.0 for z in V.z]
    scales = {}

    def climb(V: Blocks, l: int) -> None:
        for k in range(200):
            team.check()
            gammas = g[0] * 2.0**l, g[1] * 2.0**k
            V = _settle(V, gammas) if k else V
            r, c = (
                np.where(m, a.labels[m.cumsum() - 1], -1) for m, a in zip(kept, V.axes, strict=True)
            )
            scales[l, k] = Scale(
                gammas[0] * unit**1.5, gammas[1] * unit**1.5, r, c, V.U, X, center, unit
            )
            if V.U.shape[1] == 1:
                return

    with Team(stop) as team:
        tasks = []
        for l in range(200):
            V = _settle(V, (g[0] * 2.0**l, g[1]))
            tasks.append(team.submit(climb, V, l))
            if len(V.U) == 1:
                break
        for task in tasks:
            task.result()
    L, K = np.max(list(scales), axis=0) + 1
    return Sweep(
        g[0] * unit**1.5 * 2.0 ** np.arange(L),
        g[1] * unit**1.5 * 2.0 ** np.arange(K),
        dict(sorted(scales.items())),
    )

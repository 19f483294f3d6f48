"""Step 2: co-cluster at every scale γ_r = γ_r⁰ 2^l, γ_c = γ_c⁰ 2^k."""

import threading
import warnings
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from ..model.inputs import as_matrix, check_count, check_observed
from ..runtime import ConvergenceWarning, Team, computing
from .blocks import Blocks, uncontracted, value
from .graphs import neighbor_graph
from .lowrank import Start
from .metric import Metric
from .quadratic import quadratic_step

ANCHOR = {"guided": 0.1, "anchored": 0.1, "slides": 0.0}  # τ, for each metric
TOLERANCE, MAX_STEPS = 1e-2, 200  # for the MM steps at one scale
MAX_LEVELS = 100


@dataclass(frozen=True, repr=False)
class Scale:
    """The co-clustering at one (γ_r, γ_c). An item with nothing observed has the label −1."""

    gamma_r: float
    gamma_c: float
    row_labels: np.ndarray
    column_labels: np.ndarray
    blocks: np.ndarray  # (U − center) / unit, one number for each row group and column group
    X: np.ndarray
    center: float
    unit: float

    @property
    def U(self) -> np.ndarray:
        """The smoothed matrix."""
        values = self.center + self.unit * self.blocks.astype(float)
        values = np.pad(values, (0, 1), constant_values=np.nan)  # for the label −1
        return values.take(self.column_labels, axis=1)[self.row_labels]

    @property
    def filled(self) -> np.ndarray:
        """X̃ = P_Θ(X) + P_Θᶜ(U)."""
        return np.where(np.isnan(self.X), self.U, self.X)


@dataclass(frozen=True, repr=False)
class Sweep:
    """The result of `sweep`. `scales[l, k]` is the `Scale` at `gamma_r[l]`, `gamma_c[k]`."""

    gamma_r: np.ndarray
    gamma_c: np.ndarray
    scales: dict[tuple[int, int], Scale]
    metric: str
    _metrics: tuple[Metric, Metric]

    def at(self, l: int, k: int) -> Scale:
        """Look up a scale. Past the k at which the columns are one cluster, nothing changes."""
        l, k = range(len(self.gamma_r))[l], range(len(self.gamma_c))[k]
        while (l, k) not in self.scales:
            k -= 1
        return self.scales[l, k]

    def distances(
        self, axis: int, alpha: float, stop: threading.Event | None = None, progress: bool = False
    ) -> np.ndarray:
        """d(i, j) = Σ (γ_r γ_c)^α ‖X̃_i − X̃_j‖ between rows (axis 0) or columns (axis 1).

        Unless the metric is "slides", the weights are scaled to sum to 1, so d is in X's units.
        """
        check_alpha(alpha)
        levels = np.array([l + k for l, k in self.scales])
        logs = alpha * (np.log(self.gamma_r[0]) + np.log(self.gamma_c[0]))
        logs = logs + alpha * np.log(2) * np.arange(levels.max() + 1)
        weights = np.exp(logs - logs.max())
        total = weights[levels].sum()
        factor = total * np.exp(logs.max()) if self.metric == "slides" else 1.0
        return self._metrics[axis](weights / total, factor, stop, progress)

    def pull(self, axis: int) -> np.ndarray:
        """What the metric of the rows (0) or columns (1) adds to each X̃. It is 0 off the gaps."""
        first = self.scales[0, 0]
        pull = np.zeros(first.X.shape)
        pull[np.ix_(first.row_labels >= 0, first.column_labels >= 0)] = self._metrics[axis].pull
        return first.unit * pull

    def row_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self.distances(0, alpha)

    def column_distances(self, alpha: float = -0.5) -> np.ndarray:
        return self.distances(1, alpha)

    def __repr__(self) -> str:
        return f"<Sweep of {len(self.gamma_r)} values of γ_r by {len(self.gamma_c)} of γ_c>"


def check_alpha(alpha: Any) -> None:
    if not isinstance(alpha, Real) or not np.isfinite(float(alpha)):
        raise ValueError(f"alpha must be a finite number, not {alpha!r}.")


def check_options(n_neighbors: Any, metric: Any) -> None:
    check_count("n_neighbors", n_neighbors)
    if metric not in list(ANCHOR):
        raise ValueError(f"metric must be 'guided', 'anchored' or 'slides', not {metric!r}.")


@computing()
def sweep(
    X: Any,
    n_neighbors: int = 10,
    metric: str = "guided",
    stop: threading.Event | None = None,
    progress: bool = False,
) -> Sweep:
    """Minimize F on a grid of scales: for each l raise k until the columns are one cluster, and
    raise l until the rows are. Each scale starts from its finer neighbor.

    Parameters
    ----------
    X : array or DataFrame
        NaN is a gap.
    n_neighbors : int
        For the two graphs, which are built from `low_rank_fill`.
    metric : {"guided", "anchored", "slides"}
        "slides" minimizes F itself. "anchored" adds ½ τ ‖P_Θᶜ(U − low-rank fill)‖², with τ = 0.1,
        so that at fine scales the gaps are not set by the penalty alone. "guided" does that too,
        and adds `Sweep.pull` to every X̃ before measuring it.
    stop : threading.Event, optional
        Set it from another thread to raise `concurrent.futures.CancelledError`.
    progress : bool
        Whether a long sweep shows a progress bar.
    """
    X = as_matrix(X)
    kept = check_observed(X)
    check_options(n_neighbors, metric)
    Y, center, unit = _standardized(X[np.ix_(*kept)])
    scales: dict[tuple[int, int], Scale] = {}

    def climb(V: Blocks, l: int) -> None:
        for k in range(MAX_LEVELS):
            V = _settle(V, first[0] * 2**l, first[1] * 2**k, team) if k else V
            r, c = np.full(X.shape[0], -1), np.full(X.shape[1], -1)
            r[kept[0]], c[kept[1]] = V.rows.labels, V.columns.labels
            scales[l, k] = Scale(gammas[0, l], gammas[1, k], r, c, V.U, X, center, unit)
            if V.U.shape[1] == 1:
                return

    with Team(stop, "co-clustering" * progress) as team:
        guess = Start(Y, stop)
        start = guess.filled
        graph = partial(neighbor_graph, n_neighbors=n_neighbors)
        edges = tuple(team.map(graph, [start, start.T]))
        V = uncontracted(Y, np.ascontiguousarray(start, np.float32), edges, ANCHOR[metric])
        first = [_first_gamma(axis.z, V.W.mean()) for axis in (V.rows, V.columns)]
        gammas = np.outer(first, 2.0 ** np.arange(MAX_LEVELS)) * unit**1.5  # in X's own units
        pulls = [team.submit(guess.pull, axis) for axis in (0, 1) if metric == "guided"]
        tasks = []
        for l in range(MAX_LEVELS):
            V = _settle(V, first[0] * 2**l, first[1], team)
            tasks.append(team.submit(climb, V, l))
            if len(V.U) == 1:
                break
        for task in tasks:
            task.result()
        shifts = [pull.result() for pull in pulls] or [np.broadcast_to(0.0, Y.shape)] * 2
    scales = dict(sorted(scales.items()))
    L, K = np.max(list(scales), axis=0) + 1
    metrics = Metric(scales, 0, shifts[0]), Metric(scales, 1, shifts[1])
    return Sweep(gammas[0, :L], gammas[1, :K], scales, metric, metrics)


def _standardized(X: np.ndarray) -> tuple[np.ndarray, float, float]:
    """(X − center) / unit, with one center and one unit that a few outliers cannot move."""
    values = X[~np.isnan(X)]
    center = np.median(values)
    unit = np.median(np.abs(values[values != center] - center))
    return (X - center) / unit, center, unit


def _first_gamma(z: np.ndarray, weight: float) -> float:
    """A γ below the first fusions. An edge of length z closes when γ nears weight × z^1.5."""
    z = z[z > 1e-4]  # shorter edges join duplicates
    return float(0.01 * weight * np.median(z) ** 1.5) if z.size else 1.0


def _settle(V: Blocks, gamma_r: float, gamma_c: float, team: Team) -> Blocks:
    """MM steps from V, until one lowers F by under 1%.

    Two rows whose spring is twice as stiff as their data have no resting place short of fusion,
    so they are contracted at once. Solving tightly instead moves the metric by under 1%.
    """
    F = value(V, gamma_r, gamma_c)
    for step in range(MAX_STEPS):
        team.tick(step == 0)
        previous = F
        V, F = quadratic_step(V, gamma_r, gamma_c, 2.0, 3)
        if previous - F <= TOLERANCE * abs(F):
            return V
    warnings.warn(f"F was still falling after {MAX_STEPS} MM steps.", ConvergenceWarning, 2)
    return V

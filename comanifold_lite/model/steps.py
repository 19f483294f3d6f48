"""The core's steps one by one, for any array or DataFrame, with their input checked."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core import blocks, convex, diffusion, mm
from ..core.metric import filled
from ..runtime import computing, safe_interrupts
from ..runtime import progress as progressing
from .fill.scales import NEIGHBORS, Sweep
from .fill.start import low_rank
from .maps.bandwidth import BANDWIDTH, Affinity, check_bandwidth, precision
from .neighbors import euclidean as euclidean
from .neighbors import neighbor_edges
from .prepare.inputs import as_matrix, check_count, check_sweep
from .prepare.order import arranged
from .prepare.outliers import distrusted


@dataclass(frozen=True, repr=False)
class Coclustering:
    """The result of `cocluster`."""

    U: np.ndarray
    objective: np.ndarray  # F at the start and after each step
    row_labels: np.ndarray
    column_labels: np.ndarray
    iterates: list[np.ndarray]  # U at the start and after each step, if asked for


@computing()
def low_rank_fill(X: Any) -> np.ndarray:
    """Return X with its gaps filled from a fit of rank at most 16 to the observed entries."""
    X = as_matrix(X)
    if np.isnan(X).all():
        raise ValueError("Nothing is observed: every entry of X is missing.")
    return filled(X, low_rank(np.where(distrusted(X), np.nan, X))) if np.isnan(X).any() else X


@computing()
def neighbor_graph(X: Any, n_neighbors: int = 10) -> np.ndarray:
    """Join each row of a complete matrix to its nearest rows, then bridge separate parts.

    Returns each undirected edge once, as (i, j) with i < j. `n_neighbors` is capped at n − 1.
    For the columns pass ``X.T``; for a matrix with gaps pass ``low_rank_fill(X)``.
    """
    check_count("n_neighbors", n_neighbors)
    X = _complete(X, "X has gaps. Build the graph from a filled copy, as from low_rank_fill(X).")
    return neighbor_edges(X / (np.ptp(X) or 1), n_neighbors)


@safe_interrupts()
def convex_bicluster(
    X: Any,
    row_edges: Any,
    row_weights: Any,
    column_edges: Any,
    column_weights: Any,
    tol: float = 1e-6,
    max_iter: int = 100_000,
) -> convex.Biclustering:
    """Minimize ½‖X − U‖² + Σ w_kl ‖U_k· − U_l·‖ + Σ w_ij ‖U_·i − U_·j‖.

    Parameters
    ----------
    X : array or DataFrame, with no gaps
    row_edges, column_edges : (m, 2) integers
    row_weights, column_weights : m numbers, or one for all
        They include γ.
    tol : float
        Stop at this relative duality gap.
    max_iter : int
        Passes over the edges, after which the solver warns and returns.
    """
    X = _complete(X, "Convex biclustering needs a complete matrix. For gaps, use cocluster.")
    check_count("max_iter", max_iter)
    if not tol > 0:
        raise ValueError(f"tol must be a positive number, not {tol!r}.")
    rows, columns = _graphs(X, row_edges, column_edges)
    w_r = _weights(row_weights, len(rows), "row_weights")
    w_c = _weights(column_weights, len(columns), "column_weights")
    return convex.convex_bicluster(X, rows, w_r, columns, w_c, tol, max_iter)


@computing()
def objective(
    X: Any, U: Any, gamma_r: float, gamma_c: float, row_edges: Any, column_edges: Any
) -> float:
    """F(U) = ½‖P_Θ(X − U)‖² + γ_r Σ Ω(‖U_k· − U_l·‖) + γ_c Σ Ω(‖U_·i − U_·j‖)."""
    X = as_matrix(X)
    V = _centered(X, _like(X, U, "U"), row_edges, column_edges)
    return blocks.objective(V, float(gamma_r), float(gamma_c))


@computing()
def cocluster(
    X: Any,
    gamma_r: float,
    gamma_c: float,
    row_edges: Any = None,
    column_edges: Any = None,
    majorizer: str = "quadratic",
    *,
    start: Any = None,
    tol: float = 1e-6,
    max_iter: int = 2000,
    keep_iterates: bool = False,
) -> Coclustering:
    """Minimize F (see `objective`) from the observed entries of X, in X's own units.

    Parameters
    ----------
    X : array or DataFrame
        NaN is a gap.
    gamma_r, gamma_c : float
    row_edges, column_edges : (m, 2) integers, optional
        By default the `neighbor_graph` of the start.
    majorizer : {"quadratic", "linear"}
        "linear" is the slides' MM. Both lower the same F.
    start : (n, p) array, optional
        By default `low_rank_fill(X)`. F is not convex, so the start matters.
    tol, max_iter
        Stop once a step lowers F by under `tol` × F, or warn after `max_iter` steps.
    keep_iterates : bool
    """
    X, gammas = as_matrix(X), (float(gamma_r), float(gamma_c))
    if not all(0 <= gamma < np.inf for gamma in gammas):
        raise ValueError(f"gamma_r and gamma_c must be finite and at least 0, not {gammas}.")
    if majorizer not in ("quadratic", "linear"):
        raise ValueError(f"majorizer must be 'quadratic' or 'linear', not {majorizer!r}.")
    check_count("max_iter", max_iter)
    start = low_rank_fill(X) if start is None else _like(X, start, "start")
    rows = neighbor_graph(start) if row_edges is None else row_edges
    columns = neighbor_graph(start.T) if column_edges is None else column_edges
    settings = mm.Settings(
        (mm.LINEAR if majorizer == "linear" else mm.QUADRATIC).step, tol, max_iter
    )
    history, iterates, center = [], [], start.mean()
    for V, F in mm.minimize(_centered(X, start, rows, columns), *gammas, settings):
        history.append(F)
        if keep_iterates:
            iterates.append(blocks.expanded(V) + center)
    groups = mm.fused(V)
    labels = groups.rows.labels, groups.columns.labels
    return Coclustering(blocks.expanded(V) + center, np.array(history), *labels, iterates)


def sweep(
    X: Any,
    n_neighbors: int = NEIGHBORS,
    metric: str = "anchored",
    stop: threading.Event | None = None,
    progress: bool = False,
    *,
    start: Any = None,
) -> Sweep:
    """Minimize F on a grid of scales: for each l raise k until the columns are one cluster, and
    raise l until the rows are. A scale is solved when it is first asked for, or with `stop` or
    `progress`, now.

    Parameters
    ----------
    X : array or DataFrame
        NaN is a gap.
    n_neighbors : int
        For the two graphs, which are built from the start.
    metric : {"anchored", "slides"}
        "slides" minimizes F itself, and sums every scale. "anchored" first takes out the column
        (or row) means, and adds ½ τ ‖P_Θᶜ(U − start)‖², with τ = 0.1, so that at fine scales the
        gaps are not set by the penalty alone. It takes every third l and k.
    stop : threading.Event, optional
        Set it from another thread to raise `concurrent.futures.CancelledError`.
    progress : bool
        Whether a long sweep shows its progress.
    start : (n, p) array, optional
        The gaps' first values. By default those of `low_rank_fill`.
    """
    X = as_matrix(X)
    check_sweep(n_neighbors, metric)
    Y, *orders = arranged(X)
    cells = np.ix_(*(order.taken for order in orders))
    with computing(stop), progressing("co-clustering", 1, progress):
        first = low_rank(Y) if start is None else _like(X, start, "start")[cells]
        result = Sweep(Y, first, n_neighbors, metric, orders)
        if stop or progress:
            result.weights()
    return result


def affinity(D: Any, bandwidth: Any = BANDWIDTH) -> np.ndarray:
    """A = exp(−d²/σ²), between the items whose distances are not all NaN.

    - A number is σ, and "median" is the slides' σ: the median of the positive distances.
    - "local" puts σ_i σ_j for σ², where σ_i is the median of item i's positive distances.
    - "balanced" puts 0.3 σ_i σ_j, drops the diagonal, and scales rows and columns to sum to 1.
      That cancels whatever makes one item far from all others, such as its own noise. A_ii is
      then the affinity of i to its nearest item. Under ten items, this is the same as "local".
    """
    return _affinity(D, bandwidth)[0]


def diffusion_map(
    D: Any, n_components: int = 3, bandwidth: Any = BANDWIDTH
) -> diffusion.DiffusionMap:
    """Ψ(i) = (λ₁ψ₁(i), …, λ_dψ_d(i)), from the eigenpairs of P = diag(A1)⁻¹ A.

    Parameters
    ----------
    D : (n, n) array or DataFrame
        Distances. An item whose distances are all NaN gets NaN coordinates.
    n_components : int
        At most n − 1.
    bandwidth : {"balanced", "local", "median"} or float
        See `affinity`.
    """
    check_count("n_components", n_components)
    A, kept = _affinity(D, bandwidth)
    if n_components >= len(A):
        raise ValueError(f"n_components can be at most {len(A) - 1} for {len(A)} items.")
    found = diffusion.diffusion_map(A, n_components)
    coordinates = np.full((len(kept), n_components), np.nan)
    coordinates[kept] = found.coordinates
    return diffusion.DiffusionMap(coordinates, found.eigenvalues)


def _affinity(D: Any, bandwidth: Any) -> tuple[np.ndarray, np.ndarray]:
    """A, and which items are in it."""
    check_bandwidth(bandwidth)
    D = np.asarray(D)
    if D.ndim != 2 or D.shape[0] != D.shape[1] or len(D) < 2 or D.dtype.kind not in "biuf":
        raise ValueError(
            "D must be a square matrix of the distances between at least 2 items, but it holds "
            f"{D.dtype} in the shape {D.shape}. To embed a table, use CoManifold."
        )
    kept = (~np.isnan(D)).sum(axis=1) > 1
    D = D if kept.all() else D[np.ix_(kept, kept)]
    if not (D.size and 0 <= D.min() <= (unit := float(D.max()) or 1.0) < np.inf):
        raise ValueError("D holds a negative, infinite or missing distance.")
    D = np.divide(D, unit, out=np.empty(D.shape, precision(len(D))))
    if max(np.abs(D - D.T).max(), D.diagonal().max()) > 1e-5:
        raise ValueError("D must be symmetric, with zeros on its diagonal.")
    return Affinity(bandwidth, unit, len(D)).fit(D), kept


def _complete(X: Any, message: str) -> np.ndarray:
    X = as_matrix(X)
    if np.isnan(X).any():
        raise ValueError(message)
    return X


def _like(X: np.ndarray, U: Any, name: str) -> np.ndarray:
    message = f"{name} must have the shape of X, {X.shape}, and no gaps."
    if (U := _complete(U, message)).shape != X.shape:
        raise ValueError(message)
    return U


def _centered(X: np.ndarray, U: np.ndarray, row_edges: Any, column_edges: Any) -> blocks.Blocks:
    """A shift changes no F, and this one keeps its digits."""
    graphs = _graphs(X, row_edges, column_edges)
    return blocks.uncontracted(X - U.mean(), ~np.isnan(X), U - U.mean(), *graphs)


def _graphs(X: np.ndarray, row_edges: Any, column_edges: Any) -> tuple[np.ndarray, np.ndarray]:
    return _edges(row_edges, len(X), "row_edges"), _edges(column_edges, len(X.T), "column_edges")


def _edges(edges: Any, n: int, name: str) -> np.ndarray:
    edges = np.asarray(edges)
    if edges.size == 0:
        return np.empty((0, 2), np.int64)
    if edges.ndim != 2 or edges.shape[1] != 2 or edges.dtype.kind not in "iu":
        raise ValueError(f"{name} must be integers of shape (m, 2): one pair for each edge.")
    if edges.min() < 0 or edges.max() >= n:
        raise ValueError(f"{name} must hold positions from 0 to {n - 1}.")
    return np.array(edges, np.int64, order="C")


def _weights(weights: Any, m: int, name: str) -> np.ndarray:
    w = np.asarray(weights, float)
    if w.shape not in [(), (m,)] or not np.all(np.isfinite(w) & (w >= 0)):
        raise ValueError(f"{name} must be finite, at least 0, and one for each of the {m} edges.")
    return w * np.ones(m)

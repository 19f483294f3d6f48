"""Step 1: co-cluster an incomplete matrix by majorization-minimization (MM)."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from ..model.inputs import as_matrix, check_count
from ..runtime import ConvergenceWarning, check_stop, computing, safe_interrupts
from .blocks import Blocks, expanded, moved, uncontracted, value
from .convex import solve_dual
from .graphs import check_edges, components, neighbor_graph
from .lowrank import low_rank_fill
from .penalty import omega_prime
from .quadratic import quadratic_step


@dataclass(frozen=True, repr=False)
class Coclustering:
    """The result of `cocluster`."""

    U: np.ndarray
    objective: np.ndarray  # F at the start and after each step
    row_labels: np.ndarray
    column_labels: np.ndarray
    iterates: list[np.ndarray]  # U at the start and after each step, if asked for


@safe_interrupts()
def objective(
    X: Any, U: Any, gamma_r: float, gamma_c: float, row_edges: Any, column_edges: Any
) -> float:
    """F(U) = ½‖P_Θ(X − U)‖² + γ_r Σ Ω(‖U_k· − U_l·‖) + γ_c Σ Ω(‖U_·i − U_·j‖)."""
    X = as_matrix(X)
    U = _check_complete(U, X, "U")
    edges = _check_graphs(X, row_edges, column_edges)
    return value(uncontracted(X - U.mean(), U - U.mean(), edges), float(gamma_r), float(gamma_c))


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
    start = low_rank_fill(X) if start is None else _check_complete(start, X, "start")
    edges = _check_graphs(
        X,
        neighbor_graph(start) if row_edges is None else row_edges,
        neighbor_graph(start.T) if column_edges is None else column_edges,
    )
    center = start.mean()
    V = uncontracted(X - center, start - center, edges)
    steps = _linear_steps if majorizer == "linear" else _quadratic_steps
    history, iterates = [value(V, *gammas)], [start] if keep_iterates else []
    for step in islice(steps(V, gammas), max_iter):
        check_stop()
        F = value(step, *gammas)
        if history[-1] < F:  # only rounding is left
            break
        V = step
        history.append(F)
        if keep_iterates:
            iterates.append(expanded(V) + center)
        if history[-2] - F <= tol * F:
            break
    else:
        warnings.warn(
            f"F was still falling after {max_iter} MM steps. Raise max_iter or tol.",
            ConvergenceWarning,
            stacklevel=3,
        )
    r, c = (
        components(len(axis.sizes), axis.edges[axis.z == 0])[axis.labels]
        for axis in (V.rows, V.columns)
    )
    return Coclustering(expanded(V) + center, np.array(history), r, c, iterates)


def _linear_steps(V: Blocks, gammas: tuple[float, float]) -> Iterator[Blocks]:
    """The slides' MM: fill the gaps from V, weigh each edge by Ω′, solve convex biclustering."""
    edges = V.rows.edges, V.columns.edges
    while True:
        filled = np.where(V.W > 0, V.S, V.U)
        weights = gammas[0] * omega_prime(V.rows.z), gammas[1] * omega_prime(V.columns.z)
        V = moved(V, solve_dual(filled, edges, weights, tol=1e-6).U)
        yield V


def _quadratic_steps(V: Blocks, gammas: tuple[float, float]) -> Iterator[Blocks]:
    while True:
        V, _ = quadratic_step(V, *gammas, 1e4, 10)
        yield V


def _check_complete(U: Any, X: np.ndarray, name: str) -> np.ndarray:
    U = as_matrix(U)
    if U.shape != X.shape or np.isnan(U).any():
        raise ValueError(f"{name} must have the shape of X, {X.shape}, and no gaps.")
    return U


def _check_graphs(X: np.ndarray, row_edges: Any, column_edges: Any) -> tuple:
    n, p = X.shape
    return check_edges(row_edges, n, "row_edges"), check_edges(column_edges, p, "column_edges")

"""Fast robust PCA on graphs (Shahid et al., 2016): linear and coupled.

    minimize  ‖P_Θ(X − U)‖₁ + γ tr(Uᵀ L_r U) + γ tr(U L_c Uᵀ)

The original fits every entry; here the ℓ₁ term runs over the observed ones.
"""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ..core.graphs import transposed
from ..runtime import ConvergenceWarning, computing, kernel
from .linear import centered, principal_components, shared_distances


@computing()
def frpcag(X: Any, n_components: int, gamma: float = 1.0) -> np.ndarray:
    """Embed the rows of X by the singular vectors of U. For the columns pass ``X.T``."""
    if not 0 < gamma < np.inf:
        raise ValueError(f"gamma must be a positive number, not {gamma!r}.")
    Y, mask = centered(X, n_components)
    Y = np.where(mask, Y / Y[mask].std(), np.nan)
    U = smooth(Y, laplacian(shared_distances(Y)), laplacian(shared_distances(Y.T)), gamma)
    components = principal_components(U, n_components)
    return components / (np.linalg.norm(components, axis=0) + 1e-300)


def laplacian(D: np.ndarray, n_neighbors: int = 10) -> csr_array:
    """I − Deg^−½ W Deg^−½ for the neighbor graph with weights W = exp(−d²/σ²).

    σ is the mean distance to a neighbor.
    """
    n, k = len(D), min(n_neighbors, len(D) - 1)
    i = np.arange(n).repeat(k)
    j = np.argpartition(D + np.diag(np.full(n, np.inf)), k - 1)[:, :k].ravel()
    weights = np.exp(-((D[i, j] / (D[i, j].mean() or 1.0)) ** 2))
    W = csr_array((np.maximum(weights, 1e-12), (i, j)), shape=(n, n))  # isolate no outlier
    W = W.maximum(W.T)
    scale = diags_array(W.sum(axis=1) ** -0.5)
    return csr_array(eye_array(n) - scale @ W @ scale)


def smooth(
    X: np.ndarray, L_r: Any, L_c: Any, gamma: float, tol: float = 1e-3, steps: int = 5000
) -> np.ndarray:
    """Minimize the objective by restarted FISTA, until a step moves U by under `tol` × ‖U‖.

    Normalized Laplacians have norm at most 2, so 1/(8γ) is a safe step.
    """
    mask = ~np.isnan(X)
    X = np.ascontiguousarray(np.nan_to_num(X))
    threshold = np.ascontiguousarray(mask / (8 * gamma))
    U, V, t = X.copy(), X.copy(), 1.0
    for _ in range(steps):
        by_rows = _multiply(L_r.indptr, L_r.indices, L_r.data, V)
        by_columns = transposed(_multiply(L_c.indptr, L_c.indices, L_c.data, transposed(V)))
        t, last = (1 + np.sqrt(1 + 4 * t * t)) / 2, t
        moved, size, uphill = _step(U, V, by_rows, by_columns, X, threshold, (last - 1) / t)
        if moved <= tol**2 * size:
            return U
        if uphill > 0:
            V[:], t = U, 1.0
    warnings.warn(f"FRPCAG did not settle in {steps} steps.", ConvergenceWarning, stacklevel=2)
    return U


@kernel
def _multiply(starts: np.ndarray, at: np.ndarray, values: np.ndarray, V: np.ndarray) -> np.ndarray:
    """L V for a sparse L: SciPy's product, but vectorized."""
    product = np.zeros_like(V)
    for i in range(len(V)):
        target = product[i]
        for e in range(starts[i], starts[i + 1]):
            value, source = values[e], V[at[e]]
            for c in range(len(source)):
                target[c] += value * source[c]
    return product


@kernel
def _step(
    U: np.ndarray,
    V: np.ndarray,
    by_rows: np.ndarray,
    by_columns: np.ndarray,
    X: np.ndarray,
    threshold: np.ndarray,
    momentum: float,
) -> tuple[float, float, float]:
    """Step down the gradient from V, shrink toward X into U, and extrapolate into V."""
    moved = size = uphill = 0.0
    for i in range(U.shape[0]):
        for j in range(U.shape[1]):
            u = V[i, j] - (by_rows[i, j] + by_columns[i, j]) / 4
            u -= min(max(u - X[i, j], -threshold[i, j]), threshold[i, j])
            change = u - U[i, j]
            moved += change * change
            size += u * u
            uphill += (V[i, j] - u) * change
            U[i, j], V[i, j] = u, u + momentum * change
    return moved, size, uphill

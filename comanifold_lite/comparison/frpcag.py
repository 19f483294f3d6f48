"""Fast robust PCA on graphs (Shahid et al., 2016): linear and coupled.

    minimize  ‖P_Θ(X − U)‖₁ + γ tr(Uᵀ L_r U) + γ tr(U L_c Uᵀ)

The original fits every entry; here the ℓ₁ term runs over the observed ones.
"""

import warnings
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from ..runtime import ConvergenceWarning, computing
from .linear import centered, principal_components, shared_distances


@computing()
def frpcag(X: Any, n_components: int, gamma: float = 1.0, weighted: bool = False) -> np.ndarray:
    """Embed the rows of X by the singular vectors of U, `weighted` by their values or not."""
    if not 0 < gamma < np.inf:
        raise ValueError(f"gamma must be a positive number, not {gamma!r}.")
    Y, mask = centered(X, n_components)
    Y = np.where(mask, Y / Y[mask].std(), np.nan)
    U = smooth(Y, laplacian(shared_distances(Y)), laplacian(shared_distances(Y.T)), gamma)
    components = principal_components(U, n_components)
    return components if weighted else components / (np.linalg.norm(components, axis=0) + 1e-300)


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
    threshold, X = ~np.isnan(X) / (8 * gamma), np.nan_to_num(X)
    U, V, t = X, X, 1.0
    for _ in range(steps):
        new = V - (L_r @ V + V @ L_c) / 4  # down the gradient,
        new -= np.clip(new - X, -threshold, threshold)  # then toward the observed values
        change, U = new - U, new
        if np.vdot(change, change) <= tol**2 * np.vdot(U, U):
            return U
        t, last = (1 + np.sqrt(1 + 4 * t * t)) / 2, t
        V, t = (U, 1.0) if np.vdot(V - U, change) > 0 else (U + (last - 1) / t * change, t)
    warnings.warn(f"FRPCAG did not settle in {steps} steps.", ConvergenceWarning, stacklevel=2)
    return U

"""Nonlinear PCA for incomplete data (Scholz et al., 2005): nonlinear and uncoupled.

A decoder maps each row's code z_i in R^k to that row, f(z) = [tanh([z, 1] A), 1] B, through
2k + 2 hidden units. Codes and weights are fitted together on the observed entries:

    E = ½ Σ_m ‖P_Θ(X − f(Z with all but its first m codes zeroed))‖²
        + ½ ν (‖A‖² + ‖B‖² + 0.01 ‖Z‖²)

The sum over m = 1, …, k orders the codes by importance, as in PCA.
"""

from typing import Any

import numpy as np
from scipy.optimize import minimize

from ..runtime import computing
from .linear import centered, principal_components

CODE_DECAY = 0.01


def loss(
    Z: np.ndarray, A: np.ndarray, B: np.ndarray, X: np.ndarray, mask: np.ndarray, decay: float
) -> tuple[float, list[np.ndarray]]:
    """E, and its gradients in Z (n × k), A (k + 1 × h) and B (h + 1 × p).

    The last rows of A and B are the biases. X holds zeros wherever `mask` does.
    """
    n, k = Z.shape
    H, inflow = np.ones((k, n, len(B)), Z.dtype), A[-1]
    for m in range(k):
        inflow = inflow + Z[:, m, None] * A[m]
        H[m, :, :-1] = np.tanh(inflow)
    flat = H.reshape(k * n, -1)
    R = (flat @ B).reshape(k, n, -1)
    R *= mask
    R -= X
    R = R.reshape(k * n, -1)
    back = (R @ B[:-1].T).reshape(k, n, -1) * (1 - H[:, :, :-1] ** 2)
    for m in range(k - 1, 0, -1):  # code m feeds every level from m up
        back[m - 1] += back[m]
    dZ = (back @ A[:-1, :, None])[:, :, 0].T + decay * CODE_DECAY * Z
    dA = np.vstack([(Z.T[:, None] @ back)[:, 0], back[0].sum(axis=0)]) + decay * A
    penalty = np.vdot(A, A) + np.vdot(B, B) + CODE_DECAY * np.vdot(Z, Z)
    return float(np.vdot(R, R) + decay * penalty) / 2, [dZ, dA, flat.T @ R + decay * B]


@computing()
def nlpca(X: Any, n_components: int, decay: float = 0.001, steps: int = 20) -> np.ndarray:
    """Embed the rows of X by their codes, each scaled by its effect. For the columns pass ``X.T``.

    L-BFGS starts from PCA. A few `steps` suit clusters, and a curve needs a thousand or more.
    """
    Y, mask = centered(X, n_components)
    Y *= 0.1 / np.sqrt((Y**2).sum(axis=0) / mask.sum(axis=0)).max()
    k, h = n_components, 2 * n_components + 2
    Z = principal_components(Y, k)
    Z *= 0.3 / Z[:, 0].std()
    A = np.linalg.qr(np.random.default_rng(0).normal(size=(h, k + 1)))[0].T
    H = np.column_stack([np.tanh(Z @ A[:-1] + A[-1]), np.ones(len(Z))])
    B = np.linalg.solve(H.T @ H + 0.001 * len(H) * np.eye(h + 1), H.T @ Y) / mask.mean()
    start = [Z, A, B]
    ends = np.cumsum([part.size for part in start])[:-1]
    Y, mask = Y.astype(np.float32), mask.astype(np.float32)

    def unpack(w: np.ndarray) -> list[np.ndarray]:
        return [v.reshape(part.shape) for v, part in zip(np.split(w, ends), start, strict=True)]

    def objective(w: np.ndarray) -> tuple[float, np.ndarray]:
        Z, A, B = unpack(w.astype(np.float32))
        value, gradients = loss(Z, A, B, Y, mask, decay)
        return value, np.concatenate(gradients, axis=None, dtype=float)

    fit = minimize(
        objective,
        np.concatenate(start, axis=None),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": steps, "maxcor": 5, "ftol": 0, "gtol": 0},
    )
    Z, A, B = unpack(fit.x)
    outputs = [np.tanh(Z[:, :m] @ A[:m] + A[-1]) @ B[:-1] for m in range(k + 1)]
    effects = np.sqrt(np.diff(outputs, axis=0).var(axis=1).sum(axis=1))
    return Z * effects / (Z.std(axis=0) + 1e-300)

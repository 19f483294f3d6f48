"""One MM step under the quadratic majorizer.

Ω is concave in z² too, so Ω(z) ≤ constant + ½ k z² with k = Ω′(z_V) / z_V: each edge becomes a
spring. With L the Laplacians of the springs, the majorizer is least where

    P_Θ(U) + γ_r L_r U + γ_c U L_c = P_Θ(X).
"""

import numpy as np

from ..runtime import kernel
from .blocks import Axis, Blocks, merged, moved, value
from .graphs import components, transposed
from .penalty import omega_prime


@kernel
def quadratic_step(
    V: Blocks, gamma_r: float, gamma_c: float, stiff: float, cg: int
) -> tuple[Blocks, float]:
    """Contract the springs stiffer than `stiff`, then take `cg` conjugate-gradient steps from V.

    Returns the new point and its F.
    """
    while True:
        k_r, k_c = _springs(V.rows, gamma_r), _springs(V.columns, gamma_c)
        r, c = _fused(V.rows, k_r, stiff), _fused(V.columns, k_c, stiff)
        if r[-1] + 1 == len(r) and c[-1] + 1 == len(c):
            break
        V = merged(V, r, c)
    V = moved(V, _conjugate_gradient(V, k_r, k_c, cg))
    return V, value(V, gamma_r, gamma_c)


@kernel
def _springs(axis: Axis, gamma: float) -> np.ndarray:
    k = np.empty(len(axis.z))
    for e in range(len(k)):
        k[e] = gamma * axis.counts[e] * omega_prime(axis.z[e]) / max(axis.z[e], 1e-100)
    return k


@kernel
def _fused(axis: Axis, k: np.ndarray, stiff: float) -> np.ndarray:
    """Groups joined by springs that outweigh the data at their ends `stiff` times."""
    rigid, m = np.empty_like(axis.edges), 0
    for e in range(len(k)):
        i, j = axis.edges[e, 0], axis.edges[e, 1]
        if k[e] * (1 / axis.sizes[i] + 1 / axis.sizes[j]) > stiff:
            rigid[m, 0], rigid[m, 1] = i, j
            m += 1
    return components(len(axis.sizes), rigid[:m])


@kernel
def _laplacian(U: np.ndarray, edges: np.ndarray, k: np.ndarray) -> np.ndarray:
    LU = np.zeros_like(U)
    for e in range(len(edges)):
        i, j, spring = edges[e, 0], edges[e, 1], U.dtype.type(k[e])
        for c in range(U.shape[1]):
            pull = spring * (U[i, c] - U[j, c])
            LU[i, c] += pull
            LU[j, c] -= pull
    return LU


@kernel
def _left_side(U: np.ndarray, V: Blocks, k_r: np.ndarray, k_c: np.ndarray) -> np.ndarray:
    """A row edge pulls on every column of a group, hence the sizes."""
    AU, m, n = _laplacian(U, V.rows.edges, k_r), V.rows.sizes, V.columns.sizes
    UL = transposed(_laplacian(transposed(U), V.columns.edges, k_c))
    for i in range(len(m)):
        for j in range(len(n)):
            AU[i, j] = V.W[i, j] * U[i, j] + n[j] * AU[i, j] + m[i] * UL[i, j]
    return AU.ravel()


@kernel
def _degrees(axis: Axis, k: np.ndarray) -> np.ndarray:
    degrees = np.full_like(axis.sizes, 1e-30)
    for e in range(len(k)):
        degrees[axis.edges[e, 0]] += k[e]
        degrees[axis.edges[e, 1]] += k[e]
    return degrees


@kernel
def _conjugate_gradient(V: Blocks, k_r: np.ndarray, k_c: np.ndarray, steps: int) -> np.ndarray:
    """Jacobi-preconditioned conjugate gradients. Each step lowers the majorizer."""
    real, m, n = V.U.dtype.type, V.rows.sizes, V.columns.sizes
    d_r, d_c, jacobi = _degrees(V.rows, k_r), _degrees(V.columns, k_c), np.empty_like(V.U)
    for i in range(len(m)):
        for j in range(len(n)):
            jacobi[i, j] = real(1) / (V.W[i, j] + d_r[i] * n[j] + m[i] * d_c[j])
    U, P, r = V.U.copy(), np.zeros_like(V.U), _left_side(V.U, V, k_r, k_c)
    u, p, scale, S = U.ravel(), P.ravel(), jacobi.ravel(), V.S.ravel()
    for i in range(len(u)):
        r[i] = S[i] - r[i]
    previous = 1.0
    for _ in range(steps):
        rho = 0.0
        for i in range(len(u)):
            rho += r[i] * scale[i] * r[i]
        beta = real(rho / previous)
        for i in range(len(u)):
            p[i] = scale[i] * r[i] + beta * p[i]
        q, curvature = _left_side(P, V, k_r, k_c), 0.0
        for i in range(len(u)):
            curvature += p[i] * q[i]
        if min(rho, curvature) < 1e-250:  # solved
            break
        step, previous = real(rho / curvature), rho
        for i in range(len(u)):
            u[i] += step * p[i]
            r[i] -= step * q[i]
    return U

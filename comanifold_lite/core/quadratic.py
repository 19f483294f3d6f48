"""One MM step under the quadratic majorizer.

Ω is concave in z² too, so Ω(z) ≤ constant + ½ k z² with k = Ω′(z_V) / z_V: each edge becomes a
spring. With L the Laplacians of the springs, the majorizer is least where

    P_Θ(U) + γ_r L_r U + γ_c U L_c = P_Θ(X).
"""

import numpy as np

from .blocks import Blocks
from .graphs import components, transposed
from .penalty import omega_prime
from .runtime import kernel


def quadratic_step(V: Blocks, gammas: tuple[float, float], stiff: float, cg: int) -> Blocks:
    """Contract the springs stiffer than `stiff`, then take `cg` conjugate-gradient steps from V."""
    while True:
        springs = [
            gamma * axis.counts * omega_prime(z) / np.maximum(z, 1e-100)
            for gamma, axis, z in zip(gammas, V.axes, V.z, strict=True)
        ]
        r, c = (
            _fused(axis.edges, k, axis.sizes, stiff)
            for axis, k in zip(V.axes, springs, strict=True)
        )
        if (r.max() + 1, c.max() + 1) == V.U.shape:
            break
        V = V.merged(r, c)
    rows, columns = (
        (axis.edges, k.astype(V.U.dtype), axis.sizes)
        for axis, k in zip(V.axes, springs, strict=True)
    )
    return V.moved(_conjugate_gradient(V.U, V.W, V.S, rows, columns, cg))


@kernel
def _fused(edges: np.ndarray, springs: np.ndarray, sizes: np.ndarray, stiff: float) -> np.ndarray:
    """Groups joined by springs that outweigh the data of the lighter end `stiff` times."""
    rigid, m = np.empty_like(edges), 0
    for e in range(len(edges)):
        i, j = edges[e, 0], edges[e, 1]
        if springs[e] * (1 / sizes[i] + 1 / sizes[j]) > stiff:
            rigid[m, 0], rigid[m, 1] = i, j
            m += 1
    return components(len(sizes), rigid[:m])


@kernel
def _laplacian(U: np.ndarray, edges: np.ndarray, springs: np.ndarray) -> np.ndarray:
    LU = np.zeros_like(U)
    for e in range(len(edges)):
        i, j, k = edges[e, 0], edges[e, 1], springs[e]
        for c in range(U.shape[1]):
            pull = k * (U[i, c] - U[j, c])
            LU[i, c] += pull
            LU[j, c] -= pull
    return LU


@kernel
def _apply(U: np.ndarray, W: np.ndarray, rows: tuple, columns: tuple) -> np.ndarray:
    """The left side of the system. `rows` and `columns` are each (edges, springs, sizes)."""
    AU = _laplacian(U, rows[0], rows[1])
    UL = transposed(_laplacian(transposed(U), columns[0], columns[1]))
    for i in range(U.shape[0]):
        for j in range(U.shape[1]):
            AU[i, j] = W[i, j] * U[i, j] + columns[2][j] * AU[i, j] + rows[2][i] * UL[i, j]
    return AU


@kernel
def _degrees(edges: np.ndarray, springs: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    degrees = np.zeros_like(sizes)
    for e in range(len(edges)):
        degrees[edges[e, 0]] += springs[e]
        degrees[edges[e, 1]] += springs[e]
    return degrees


@kernel
def _conjugate_gradient(
    V: np.ndarray, W: np.ndarray, S: np.ndarray, rows: tuple, columns: tuple, steps: int
) -> np.ndarray:
    """Jacobi-preconditioned conjugate gradients. Each step lowers the majorizer."""
    real = V.dtype.type
    dr, dc = _degrees(*rows), _degrees(*columns)
    jacobi = np.empty_like(V)
    for i in range(V.shape[0]):
        for j in range(V.shape[1]):
            jacobi[i, j] = real(1) / (
                W[i, j] + dr[i] * columns[2][j] + rows[2][i] * dc[j] + real(1e-30)
            )
    U, P = V.copy(), np.zeros_like(V)
    u, p, m, r = U.ravel(), P.ravel(), jacobi.ravel(), (S - _apply(V, W, rows, columns)).ravel()
    previous = 1.0
    for _ in range(steps):
        rho = 0.0
        for i in range(len(u)):
            rho += r[i] * m[i] * r[i]
        beta = real(rho / previous)
        for i in range(len(u)):
            p[i] = m[i] * r[i] + beta * p[i]
        q, curvature = _apply(P, W, rows, columns).ravel(), 0.0
        for i in range(len(u)):
            curvature += p[i] * q[i]
        if rho <= 0 or curvature <= 0:
            break
        step, previous = real(rho / curvature), rho
        for i in range(len(u)):
            u[i] += step * p[i]
            r[i] -= step * q[i]
    return U

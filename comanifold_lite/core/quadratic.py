"""An MM step that lowers the same F as the slides' step, for a fraction of the work.

Ω is concave in z² too, so Ω(z) ≤ constant + ½ k z² with k = Ω′(z_V) / z_V: each edge becomes a
spring. With L the Laplacians of the springs, this majorizer is least where

    P_Θ(U) + γ_r L_r U + γ_c U L_c = P_Θ(X).
"""

import numpy as np

from ..runtime import kernel
from .blocks import Axis, Blocks, contracted, moved, objective
from .penalty import omega_prime

RIGID = 1e4  # a spring this many times as stiff as its data has closed, to within rounding


def quadratic_step(
    V: Blocks, gamma_r: float, gamma_c: float, rigid: float, cg_steps: int
) -> Blocks:
    """One step. Contracting early is a bet that MM does not cover, so it stands only if F falls."""
    U = _step(V, gamma_r, gamma_c, rigid, cg_steps)
    if U.U.size < V.U.size and objective(U, gamma_r, gamma_c) > objective(V, gamma_r, gamma_c):
        return _step(V, gamma_r, gamma_c, RIGID, cg_steps)
    return U


def _step(V: Blocks, gamma_r: float, gamma_c: float, rigid: float, cg_steps: int) -> Blocks:
    """Contract the springs that outweigh their data `rigid` times, then approach the solution."""
    while True:
        k_r, k_c = springs(V.rows, gamma_r), springs(V.columns, gamma_c)
        fused = _stiffness(V.rows, k_r) > rigid, _stiffness(V.columns, k_c) > rigid
        if not (fused[0].any() or fused[1].any()):
            return moved(V, conjugate_gradient(V, k_r, k_c, cg_steps))
        V, rigid = contracted(V, *fused), RIGID  # one bet to a step


def springs(axis: Axis, gamma: float) -> np.ndarray:
    """k = γ Ω′(z) / z, for each edge."""
    return gamma * axis.counts * omega_prime(axis.z) / np.maximum(axis.z, 1e-100)


def left_side(V: Blocks, k_r: np.ndarray, k_c: np.ndarray, U: np.ndarray) -> np.ndarray:
    """P_Θ(U) + L_r U + U L_c. A row edge pulls on every column of a group, hence the sizes."""
    columns = _laplacian(U.T.copy(), V.columns.edges, k_c, V.rows.sizes)
    return V.W * U + _laplacian(U, V.rows.edges, k_r, V.columns.sizes) + columns.T


def conjugate_gradient(V: Blocks, k_r: np.ndarray, k_c: np.ndarray, steps: int) -> np.ndarray:
    """A few steps from V, preconditioned by the diagonal. Each step lowers the majorizer."""
    d_r, d_c = _degrees(V.rows, k_r), _degrees(V.columns, k_c)
    diagonal = V.W + d_r[:, None] * V.columns.sizes + V.rows.sizes[:, None] * d_c
    U, residual = V.U.copy(), V.S - left_side(V, k_r, k_c, V.U)
    direction, previous = np.zeros_like(U), 1.0
    for _ in range(steps):
        scaled = residual / diagonal
        rho = np.vdot(residual, scaled)
        direction = scaled + rho / previous * direction
        response = left_side(V, k_r, k_c, direction)
        curvature = np.vdot(direction, response)
        if not min(rho, curvature) > 1e-30:  # solved
            break
        U += rho / curvature * direction
        residual -= rho / curvature * response
        previous = rho
    return U


@kernel
def _laplacian(U: np.ndarray, edges: np.ndarray, k: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """L U: each spring pulls its two rows together."""
    LU = np.zeros_like(U)
    for e in range(len(edges)):
        i, j, spring = edges[e, 0], edges[e, 1], U.dtype.type(k[e])
        for c in range(U.shape[1]):
            pull = spring * sizes[c] * (U[i, c] - U[j, c])
            LU[i, c] += pull
            LU[j, c] -= pull
    return LU


def _stiffness(axis: Axis, k: np.ndarray) -> np.ndarray:
    """Each spring's strength, over that of the data at its two ends."""
    return k * (1 / axis.sizes[axis.edges[:, 0]] + 1 / axis.sizes[axis.edges[:, 1]])


def _degrees(axis: Axis, k: np.ndarray) -> np.ndarray:
    """The diagonal of L, kept above zero for a row with no edge."""
    degrees = np.bincount(axis.edges.ravel(), k.repeat(2), len(axis.sizes))
    return (degrees + 1e-30).astype(axis.sizes.dtype)

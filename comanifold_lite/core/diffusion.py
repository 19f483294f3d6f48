"""Slide 12: the diffusion map (Coifman and Lafon, 2006)."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse.linalg import ArpackError, eigsh, lobpcg


@dataclass(frozen=True, repr=False)
class DiffusionMap:
    """Ψ(i) is `coordinates[i]`. The eigenvalue 1 of the constant eigenvector is left out."""

    coordinates: np.ndarray
    eigenvalues: np.ndarray


def affinity(D: np.ndarray, sigma: np.ndarray | float) -> np.ndarray:
    """A = exp(−d²/σ²), kept just above 0 so that no item is cut off from the rest."""
    return np.exp(np.maximum(-np.square(D / sigma), np.log(np.finfo(D.dtype).tiny) / 2))


def diffusion_map(A: np.ndarray, d: int, small: int = 150) -> DiffusionMap:
    """Ψ(i) = (λ₁ψ₁(i), …, λ_dψ_d(i)), from the eigenpairs of P = D⁻¹A, with D = diag(row sums).

    S = D^−½ A D^−½ is symmetric, with the same λ and the eigenvectors D^½ ψ. Each ψ has unit norm
    under the walk's stationary distribution, so that distances in the full Ψ are diffusion
    distances, and a positive third moment, which fixes its sign.
    """
    root = np.sqrt(A.sum(axis=1))
    S = A / root / root[:, None]
    constant = root / np.linalg.norm(root)  # the eigenvector whose ψ is constant
    S -= np.outer(3 * constant, constant)  # sends its eigenvalue from 1 to below all the others
    values, vectors = _largest_eigenpairs(S, d, small)
    psi = vectors / constant[:, None]
    signs = np.where(constant**2 @ psi**3 < 0, -1, 1)
    return DiffusionMap(values * psi * signs, values)


def _largest_eigenpairs(S: np.ndarray, d: int, small: int) -> tuple[np.ndarray, np.ndarray]:
    """By LAPACK up to `small` items, and then by iterations, which are not cubic."""
    n = len(S)
    if n <= max(small, 10 * d):
        values, vectors = eigh(S, subset_by_index=(n - d, n - 1), check_finite=False)
    else:
        S.flat[:: n + 1] += 1  # Lanczos's tolerance is relative, so keep the eigenvalues off 0
        first = np.random.default_rng(0).standard_normal((n, d)).astype(S.dtype)
        try:
            values, vectors = eigsh(S, d, which="LA", v0=first[:, 0], maxiter=100)
        except ArpackError:  # many eigenvalues are all but equal; this one warns if it falls short
            values, vectors = lobpcg(S, first, tol=1e-3, maxiter=200)
        values -= 1
    order = np.argsort(-values)
    return values[order].astype(float), vectors[:, order].astype(float)

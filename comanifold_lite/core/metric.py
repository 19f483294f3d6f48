"""Slide 11: the multiscale metric."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..runtime import check_stop, kernel


def filled(X: np.ndarray, U: np.ndarray) -> np.ndarray:
    """X̃ = P_Θ(X) + P_Θᶜ(U)."""
    return np.where(np.isnan(X), U, X)


def multiscale_distances(
    X: np.ndarray, scales: Iterable[tuple], alpha: float, between_rows: Callable
) -> np.ndarray:
    """d(i, j) = Σ (γ_r γ_c)^α ‖X̃_i· − X̃_j·‖, over the scales. A negative α favors the fine ones.

    `between_rows` gives ‖X̃_i· − X̃_j·‖ for every i and j.
    """
    d: Any = 0
    for gamma_r, gamma_c, U in scales:
        d += (gamma_r * gamma_c) ** alpha * between_rows(filled(X, U))
    return d


def distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """‖A_i· − B_j·‖ for every i and j, from ‖a − b‖² = ‖a‖² + ‖b‖² − 2 a·b."""
    check_stop()
    return _from_products(A @ B.T, A, B, np.vecdot(A, A), np.vecdot(B, B))


@kernel
def _from_products(
    D: np.ndarray, A: np.ndarray, B: np.ndarray, a2: np.ndarray, b2: np.ndarray
) -> np.ndarray:
    """Turn each a·b into a distance. Where that cancels most digits, subtract the rows instead."""
    for i in range(len(A)):
        row, little = D[i], D.dtype.type(1e-3 * a2[i])
        for j in range(len(B)):
            row[j] = a2[i] + b2[j] - (row[j] + row[j])
        for j in range(len(B)):
            if row[j] < little:
                row[j] = 0
                for c in range(A.shape[1]):
                    row[j] += (A[i, c] - B[j, c]) ** 2
        for j in range(len(B)):
            row[j] = np.sqrt(row[j])
    return D

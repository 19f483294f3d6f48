"""Widths for the diffusion map's affinity, and Nyström's formula for items that it has not seen."""

from numbers import Real
from typing import Any

import numpy as np

from ...core.diffusion import DiffusionMap, affinity

BANDWIDTH = "balanced"
NARROWER = 0.3  # times σ_i σ_j; balancing keeps so narrow a kernel from cutting items off
FEWEST_BALANCED = 10  # balancing frees n of the n(n − 1)/2 distances: too many, for fewer items


def check_bandwidth(bandwidth: Any) -> None:
    named = isinstance(bandwidth, str) and bandwidth in ("balanced", "local", "median")
    if not named and not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < np.inf):
        raise ValueError(
            "bandwidth must be 'balanced', 'local', 'median' or a positive number, "
            f"not {bandwidth!r}."
        )


def precision(n: int) -> type[np.floating]:
    """The type of an n × n affinity: single precision where double would be slow."""
    return np.float64 if n <= 1000 else np.float32


class Affinity:
    """A_ij = u_i u_j exp(−d²/(σ_i σ_j)). See `steps.affinity` for the choices of σ and u.

    Distances come in multiples of `unit`.
    """

    def __init__(self, bandwidth: Any, unit: float, n: int) -> None:
        self.bandwidth = bandwidth if isinstance(bandwidth, str) else bandwidth / unit
        self.balanced = bandwidth == "balanced" and n >= FEWEST_BALANCED

    def fit(self, D: np.ndarray) -> np.ndarray:
        """Choose σ and u from the distances between all pairs, and return A."""
        D = D.astype(precision(len(D)), copy=False)
        if self.bandwidth == "median":
            self.bandwidth = _positive_medians(D[np.tri(len(D), k=-1, dtype=bool)][None])[0]
        self.roots, self.u = self._roots(D), np.ones(len(D), D.dtype)
        A = affinity(D, np.outer(self.roots, self.roots))
        if self.balanced:
            np.fill_diagonal(A, 0)
            nearest = A.argmax(axis=1)
            self.u = _sinkhorn(A)
            A *= np.outer(self.u, self.u)
            np.fill_diagonal(A, A[np.arange(len(A)), nearest])  # so equal items have equal rows
        return A

    def place(self, D: np.ndarray, found: DiffusionMap) -> np.ndarray:
        """Ψ(x) = Σ_j P(x, j) ψ(j), from the distances of new items x to the fitted items j."""
        A = affinity(D, np.outer(self._roots(D), self.roots).astype(D.dtype))
        items, (second, first) = np.arange(len(A)), np.argpartition(A, -2, axis=1)[:, -2:].T
        A *= self.u
        if self.balanced:  # as on the diagonal, so that a fitted item gets its own place
            A[items, first] = A[items, second]
        psi = found.coordinates / np.where(found.eigenvalues, found.eigenvalues, 1)
        return (A @ psi.astype(A.dtype) / A.sum(axis=1, keepdims=True)).astype(float)

    def _roots(self, D: np.ndarray) -> np.ndarray:
        """√σ_i."""
        if isinstance(self.bandwidth, str):
            return np.sqrt(_positive_medians(D, 1) * (NARROWER**0.5 if self.balanced else 1))
        return np.full(len(D), np.sqrt(self.bandwidth), D.dtype)


def _positive_medians(D: np.ndarray, skipped: int = 0) -> np.ndarray:
    """The median of each row's positive entries, or 1. The least are `skipped` even if positive."""
    D, rows, n = np.sort(D, axis=1), np.arange(len(D)), D.shape[1]
    zeros = (D > 0).argmax(axis=1).clip(skipped)
    medians = (D[rows, (zeros + n - 1) // 2] + D[rows, (zeros + n) // 2]) / 2
    return np.where(medians > 0, medians, 1)


def _sinkhorn(A: np.ndarray) -> np.ndarray:
    """The u for which the rows and columns of u_i A_ij u_j each sum to 1."""
    u = np.ones(len(A), A.dtype)
    for _ in range(100):
        sums = u * (A @ u)
        u /= sums ** (2 / 3)
        if np.abs(sums - 1).max() < 1e-4:
            break
    return u

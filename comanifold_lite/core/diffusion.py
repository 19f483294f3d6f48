"""Step 3: the diffusion map (Coifman and Lafon, 2006)."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..inputs import check_count, check_distances
from .eigen import top_eigenpairs
from .runtime import precision, serial_blas

BANDWIDTH = "balanced"
FEWEST_BALANCED = 10  # balancing frees n of the n(n − 1)/2 distances: too many, for fewer items


@dataclass(frozen=True, repr=False)
class DiffusionMap:
    """Ψ(i) is `coordinates[i]`. The eigenvalue 1 of the constant eigenvector is left out."""

    coordinates: np.ndarray
    eigenvalues: np.ndarray


@serial_blas()
def diffusion_map(D: Any, n_components: int = 3, bandwidth: Any = BANDWIDTH) -> DiffusionMap:
    """Ψ(i) = (λ₁ψ₁(i), …, λ_dψ_d(i)), from the eigenpairs of P = diag(A1)⁻¹ A.

    Each ψ has unit norm under the walk's stationary distribution, so that distances in the full Ψ
    are diffusion distances, and a positive third moment, which fixes its sign.

    Parameters
    ----------
    D : (n, n) array or DataFrame
        Distances. An item whose distances are all NaN gets NaN coordinates.
    n_components : int
        At most n − 1.
    bandwidth : {"balanced", "local", "median"} or float
        See `affinity`.
    """
    D, kept = check_distances(D)
    check_count("n_components", n_components)
    if n_components >= len(kept):
        raise ValueError(f"n_components can be at most {len(kept) - 1} for {len(kept)} items.")
    S = _affinity(D, kept, bandwidth)
    root = np.sqrt(S.sum(axis=1))
    S /= root  # symmetric, with P's eigenvalues and the eigenvectors root × ψ
    S /= root[:, None]
    constant = root / np.linalg.norm(root)
    values, vectors = top_eigenpairs(S, n_components, constant)
    psi = vectors / constant[:, None]
    coordinates = np.full((len(D), n_components), np.nan)
    coordinates[kept] = values * psi * np.where(constant**2 @ psi**3 < 0, -1, 1)
    return DiffusionMap(coordinates, values)


def affinity(D: Any, bandwidth: Any = BANDWIDTH) -> np.ndarray:
    """A = exp(−d²/σ²), between the items whose distances are not all NaN.

    - A number is σ, and "median" is the slides' σ: the median of the positive distances.
    - "local" puts σ_i σ_j for σ², where σ_i is the median of item i's positive distances.
    - "balanced" puts 0.3 σ_i σ_j, drops the diagonal, and scales rows and columns to sum to 1.
      That cancels whatever makes one item far from all others, such as its own noise. A_ii is
      then the affinity of i to its nearest item. Under ten items, this is the same as "local".
    """
    return _affinity(*check_distances(D), bandwidth)


def check_bandwidth(bandwidth: Any) -> None:
    named = isinstance(bandwidth, str) and bandwidth in ("balanced", "local", "median")
    if not named and not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < np.inf):
        raise ValueError(
            "bandwidth must be 'balanced', 'local', 'median' or a positive number, "
            f"not {bandwidth!r}."
        )


def _affinity(D: np.ndarray, kept: np.ndarray, bandwidth: Any) -> np.ndarray:
    check_bandwidth(bandwidth)
    n, real = len(kept), precision(len(kept))
    balanced = bandwidth == "balanced" and n >= FEWEST_BALANCED
    parts = [slice(first, first + 64) for first in range(0, n, 64)]  # each fits in the cache

    def rows(part: slice) -> np.ndarray:
        return D[part] if n == len(D) else D[np.ix_(kept[part], kept)]

    if bandwidth == "median":
        pairs = np.concatenate([D[i, kept[:place]] for place, i in enumerate(kept)])
        sigma = np.repeat(_positive_medians(pairs[None]), n)
    elif isinstance(bandwidth, str):
        sigma = np.concatenate([_positive_medians(rows(part)) for part in parts])
    else:
        sigma = np.full(n, float(bandwidth))
    inverse = (1 / sigma / (0.3 if balanced else 1)).astype(D.dtype), (1 / sigma).astype(D.dtype)
    A, nearest = np.empty((n, n), real), np.empty(n, int)
    for part in parts:
        d = rows(part)
        np.multiply(d * -inverse[0][part, None], d * inverse[1], out=A[part], casting="unsafe")
        np.maximum(A[part], np.log(np.finfo(real).tiny) / 2, out=A[part])  # never quite 0
        np.exp(A[part], out=A[part])
        if balanced:
            np.fill_diagonal(A[part, part], 0)
            nearest[part] = A[part].argmax(axis=1)
    if balanced:
        _balance(A)
        np.fill_diagonal(A, A[np.arange(n), nearest])  # so equal items have equal rows
    return A


def _positive_medians(D: np.ndarray) -> np.ndarray:
    """The median of the positive entries of each row, or 1 if there is none."""
    D, rows, n = np.sort(D, axis=1), np.arange(len(D)), D.shape[1]
    zeros = (D > 0).argmax(axis=1)
    medians = (D[rows, (zeros + n - 1) // 2] + D[rows, (zeros + n) // 2]) / 2
    return np.where(medians > 0, medians, 1)


def _balance(A: np.ndarray) -> None:
    """Sinkhorn's iteration: scale A to u_i A_ij u_j, whose rows and columns each sum to 1."""
    u = np.ones(len(A), A.dtype)
    for _ in range(100):
        sums = u * (A @ u)
        u /= np.sqrt(sums)
        if np.abs(sums - 1).max() < 1e-4:
            break
    A *= u
    A *= u[:, None]

"""Step 3: the diffusion map (Coifman and Lafon, 2006)."""

from contextlib import nullcontext
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ..model.inputs import check_count
from ..runtime import by_rows, computing, precision
from .eigen import top_eigenpairs

BANDWIDTH = "balanced"
FEWEST_BALANCED = 10  # balancing frees n of the n(n − 1)/2 distances: too many, for fewer items


@dataclass(frozen=True, repr=False)
class DiffusionMap:
    """Ψ(i) is `coordinates[i]`. The eigenvalue 1 of the constant eigenvector is left out."""

    coordinates: np.ndarray
    eigenvalues: np.ndarray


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
    D, kept = _checked(D)
    check_count("n_components", n_components)
    if n_components >= len(kept):
        raise ValueError(f"n_components can be at most {len(kept) - 1} for {len(kept)} items.")
    with computing() if len(D) <= 1000 else nullcontext():  # threads slow small products down
        S = _affinity(D, kept, bandwidth)
        root = np.sqrt(S @ np.ones(len(S), S.dtype))
        _scale(S, 1 / root)  # symmetric, with P's eigenvalues and the eigenvectors root × ψ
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
    return _affinity(*_checked(D), bandwidth)


def check_bandwidth(bandwidth: Any) -> None:
    named = isinstance(bandwidth, str) and bandwidth in ("balanced", "local", "median")
    if not named and not (isinstance(bandwidth, Real) and 0 < float(bandwidth) < np.inf):
        raise ValueError(
            "bandwidth must be 'balanced', 'local', 'median' or a positive number, "
            f"not {bandwidth!r}."
        )


def _checked(D: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return a distance matrix, uncopied if it can be, and the items that are not all NaN."""
    D = np.asarray(D)
    if D.ndim != 2 or D.shape[0] != D.shape[1] or len(D) < 2 or D.dtype.kind not in "biuf":
        raise ValueError(
            "D must be a square matrix of the distances between at least 2 items, but it holds "
            f"{D.dtype} in the shape {D.shape}. To embed a table, use CoManifold."
        )
    D = D if D.dtype in (np.float32, np.float64) else D.astype(float)
    kept = np.arange(len(D))
    if np.isnan(D[0]).any():
        kept = np.flatnonzero([np.count_nonzero(~np.isnan(row)) > 1 for row in D])

    def check(part: slice) -> None:
        items, rows = kept[part], _rows(D, kept, part)
        if not 0 <= rows.min() <= (top := rows.max()) < np.inf:
            raise ValueError("D holds a negative, infinite or missing distance.")
        mirror = D[kept[:, None], items[:2]].T  # a sample tells a wrong kind of matrix
        if not max(np.abs(rows[:2] - mirror).max(), D[items, items].max()) <= 1e-5 * top:
            raise ValueError("D must be symmetric, with zeros on its diagonal.")

    by_rows(check, len(kept))
    return D, kept


def _rows(D: np.ndarray, kept: np.ndarray, part: slice) -> np.ndarray:
    return D[part] if len(kept) == len(D) else D[np.ix_(kept[part], kept)]


def _affinity(D: np.ndarray, kept: np.ndarray, bandwidth: Any) -> np.ndarray:
    check_bandwidth(bandwidth)
    n, real = len(kept), precision(len(kept))
    balanced = bandwidth == "balanced" and n >= FEWEST_BALANCED
    A, nearest, sigma = np.empty((n, n), real), np.empty(n, int), np.empty(n)
    unit = float(D[kept[0], kept].max()) or 1.0  # keeps single precision in range

    def measure(part: slice) -> None:
        np.multiply(_rows(D, kept, part), 1 / unit, out=A[part], casting="same_kind")
        if bandwidth in ("balanced", "local"):
            sigma[part] = _positive_medians(A[part])

    def weigh(part: slice) -> None:
        rows = np.square(A[part], out=A[part])
        rows *= (-1 / sigma[part, None] / (0.3 if balanced else 1)).astype(real)
        rows *= (1 / sigma).astype(real)
        np.maximum(rows, np.log(np.finfo(real).tiny) / 2, out=rows)  # so A is never quite 0
        np.exp(rows, out=rows)
        if balanced:
            np.fill_diagonal(A[part, part], 0)
            nearest[part] = rows.argmax(axis=1)

    by_rows(measure, n)
    if bandwidth == "median":
        sigma[:] = _positive_medians(np.concatenate([A[i, :i] for i in range(n)])[None])
    elif not isinstance(bandwidth, str):
        sigma[:] = bandwidth / unit
    by_rows(weigh, n)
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
        u /= sums ** (2 / 3)
        if np.abs(sums - 1).max() < 1e-4:
            break
    _scale(A, u)


def _scale(A: np.ndarray, u: np.ndarray) -> None:
    by_rows(lambda part: np.multiply(A[part], np.outer(u[part], u), out=A[part]), len(A))

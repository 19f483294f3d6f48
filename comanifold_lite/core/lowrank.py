"""A first guess at the gaps, from which MM starts and the graphs are built."""

from typing import Any

import numpy as np

from ..inputs import as_matrix
from .runtime import kernel, serial_blas

RANK = 12


def low_rank_fill(X: Any) -> np.ndarray:
    """Return X with its gaps filled by `low_rank_fit`, and its observed entries unchanged."""
    X = as_matrix(X)
    gaps = np.isnan(X)
    if gaps.all():
        raise ValueError("Nothing is observed: every entry of X is missing.")
    return np.where(gaps, low_rank_fit(X), X) if gaps.any() else X


@serial_blas()
def low_rank_fit(X: np.ndarray, rank: int = RANK, steps: int = 30) -> np.ndarray:
    """Fit X ≈ A Bᵀ on the observed entries by variational Bayes."""
    if X.shape[0] < X.shape[1]:
        return np.ascontiguousarray(low_rank_fit(X.T, rank, steps).T)
    center, scale = np.nanmean(X), np.nanstd(X) or 1.0
    mask = (~np.isnan(X)).astype(float)
    Y = np.nan_to_num((X - center) / scale)
    n, p = Y.shape
    r = min(rank, p)
    values, vectors = np.linalg.eigh(Y.T @ Y)
    B = (vectors[:, -r:] * np.sqrt(np.abs(values[-r:]) / n)).T.copy()
    BB = B[:, None] * B
    noise, total, count = 0.1, (Y**2).sum(), mask.sum()
    prior_a = np.zeros(r), np.eye(r)
    prior_b = np.zeros(r), np.diag(np.abs(values[-r:]) / n + 1e-9)
    for _ in range(steps):
        A, AA, prior_a, _ = _posterior(Y.T, mask.T, B, BB, noise, prior_a)
        B, BB, prior_b, error = _posterior(Y, mask, A, AA, noise, prior_b)
        noise = max((total + error) / count, 1e-6)
    return center + scale * (A.T @ B)


def _posterior(Y: Any, mask: Any, A: Any, AA: Any, noise: float, prior: Any) -> Any:
    r, p = len(A), Y.shape[1]
    mean, covariance = prior
    precision = np.linalg.inv(covariance)
    gram, projection = (AA.reshape(r * r, -1) @ mask).reshape(r, r, p), A @ Y
    S = _invert(gram / noise + precision[:, :, None])
    B = np.einsum("abj,bj->aj", S, projection / noise + (precision @ mean)[:, None])
    BB = S + B[:, None] * B
    mean = B.mean(axis=1)
    error = np.vdot(gram, BB) - 2 * np.vdot(projection, B)
    return B, BB, (mean, BB.mean(axis=2) - np.outer(mean, mean)), error


@kernel
def _invert(S: np.ndarray) -> np.ndarray:
    """Invert every positive definite S[:, :, j] in place, all at once (Gauss–Jordan)."""
    r, _, p = S.shape
    factor = np.empty(p, S.dtype)
    for a in range(r):
        for j in range(p):
            factor[j], S[a, a, j] = 1 / S[a, a, j], 1
        for c in range(r):
            for j in range(p):
                S[a, c, j] *= factor[j]
        for b in range(r):
            if b != a:
                for j in range(p):
                    factor[j], S[b, a, j] = S[b, a, j], 0
                for c in range(r):
                    for j in range(p):
                        S[b, c, j] -= factor[j] * S[a, c, j]
    return S

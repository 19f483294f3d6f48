"""A first guess at the gaps, from which MM starts and the graphs are built."""

import threading
from typing import Any

import numpy as np
from scipy.linalg import eigh

from ..model.inputs import as_matrix
from ..runtime import check_stop, computing, kernel
from .mixture import mixture_fit

RANK = 12
STEPS = 15
FAR = 5  # what is this many times larger than its peers is an outlier


@computing()
def low_rank_fill(X: Any) -> np.ndarray:
    """Return X with its gaps filled from a fit of rank at most 12 to the observed entries."""
    X = as_matrix(X)
    if np.isnan(X).all():
        raise ValueError("Nothing is observed: every entry of X is missing.")
    return Start(X).filled


class Start:
    """`filled` is X with its gaps guessed, and `tame` is the same in the units of `_tamed`."""

    def __init__(self, X: np.ndarray, stop: threading.Event | None = None) -> None:
        self.filled, self.gaps = X, np.isnan(X)
        if self.gaps.any():
            center, mask = np.median(X[~self.gaps]), 1.0 - self.gaps
            Y, self.units = _tamed(np.where(self.gaps, 0, X - center), mask)
            tall = X.shape[0] >= X.shape[1]
            fit, self.noise = _factorize(Y, mask, stop) if tall else _factorize(Y.T, mask.T, stop)
            self.tame = np.where(self.gaps, fit if tall else fit.T, Y)
            self.filled = np.where(self.gaps, center + self.units * self.tame, X)

    def pull(self, axis: int) -> np.ndarray:
        """What moves each gap from this guess toward a mixture of the rows (or of the columns).

        It goes all the way unless the mixture leaves over twice the noise, as on a smooth surface.
        """
        if not self.gaps.any():
            return np.zeros(self.gaps.shape, np.float32)
        F, gaps = (self.tame.T, self.gaps.T) if axis else (self.tame, self.gaps)
        fit, noise = mixture_fit(F, ~gaps)
        pull = min(2 * self.noise / noise, 1) * gaps * (fit - F)
        return (self.units * (pull.T if axis else pull)).astype(np.float32)


def _tamed(Y: np.ndarray, observed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Y / units, of mean square 1, in which no outlier can take over a least-squares fit.

    A cell that dwarfs the rest of its row and column is clipped. A row or column that dwarfs the
    others is scaled down, which keeps the rank.
    """
    sizes, units = np.abs(Y), np.ones((1, 1))
    if min(Y.shape) > 1:
        seconds = np.partition(sizes, -2, axis=1)[:, [-2]], np.partition(sizes, -2, axis=0)[-2]
        limits = FAR * np.maximum(*seconds)
        Y = np.where((sizes > limits) & (limits > 0), np.copysign(limits, Y), Y)
    if not Y.any():
        return Y, units
    for axis in 1, 0:
        counts = np.maximum(observed.sum(axis, keepdims=True), 1)
        norms = np.sqrt(np.square(Y / units).sum(axis, keepdims=True) / counts)
        units = units * np.maximum(norms / (FAR * np.median(norms[norms > 0])), 1)
    units *= np.sqrt(np.square(Y / units).sum() / observed.sum())
    return Y / units, units


def _factorize(Y: np.ndarray, mask: np.ndarray, stop: threading.Event | None) -> tuple:
    """Variational Bayes for Y_ij = a_i · b_j + noise, where `mask` is 1. Returns AᵀB and the noise.

    The a_i have one Gaussian prior and the b_j another. Both priors and the noise are learned,
    which shrinks away the factors that the data do not support, so nothing needs tuning.
    """
    n, p = Y.shape
    r = min(RANK, p)
    values, vectors = eigh(Y.T @ Y, subset_by_index=(p - r, p - 1))
    variances = np.abs(values) / n
    B = (vectors * np.sqrt(variances)).T.copy()
    BB = B[:, None] * B
    noise, total, count = 0.1, np.square(Y).sum(), mask.sum()
    prior_a, prior_b = (np.zeros(r), np.eye(r)), (np.zeros(r), np.diag(variances + 1e-9))
    for _ in range(STEPS):
        check_stop(stop)
        A, AA, prior_a, _ = _posterior(Y.T, mask.T, B, BB, noise, prior_a)
        B, BB, prior_b, error = _posterior(Y, mask, A, AA, noise, prior_b)
        noise = max((total + error) / count, 1e-6)
    return A.T @ B, noise


def _posterior(
    Y: np.ndarray, mask: np.ndarray, A: np.ndarray, AA: np.ndarray, noise: float, prior: tuple
) -> tuple:
    """From E a_i and E a_i a_iᵀ, one Bayesian regression for each column j.

    Returns E b_j, E b_j b_jᵀ, the prior that fits them, and the expected squared error less ‖Y‖².
    """
    r, p = len(A), Y.shape[1]
    mean, inverse = prior[0], np.linalg.inv(prior[1])
    half, gram, projection = np.tri(r, dtype=bool).nonzero(), np.empty((r, r, p)), A @ Y
    gram[half] = gram[half[::-1]] = AA[half] @ mask
    S = _invert(gram / noise + inverse[:, :, None])
    B = np.einsum("abj,bj->aj", S, projection / noise + (inverse @ mean)[:, None])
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

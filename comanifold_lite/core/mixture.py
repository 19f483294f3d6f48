"""A second opinion on the gaps: the typical values of the rows that a row resembles.

A low-rank fit shrinks a poorly observed row toward the mean of all rows, which blurs clusters.
A mixture shrinks it toward the clusters that it could belong to.
"""

import numpy as np

CLUSTERS, RUNS, STEPS = 20, 6, 5
PRIOR = 2  # each center starts with this many observations of its rows' filled values


def mixture_fit(filled: np.ndarray, mask: np.ndarray) -> tuple[np.ndarray, float]:
    """Fit row i ≈ Σ_k r_ik c_k, a mixture of round Gaussians, where `mask` is 1.

    Returns the fit, averaged over several short runs of expectation-maximization (EM), and the
    variance of the noise. `filled` seeds the centers c_k, and backs them where data are few.
    """
    n, mean = len(filled), filled.mean(axis=0)
    F, M = (np.ascontiguousarray(A, np.float32) for A in (filled - mean, mask))
    Y = F * M
    K, rng = min(CLUSTERS, max(n // 2, 1)), np.random.default_rng(0)
    ranks = np.argsort(np.square(filled - mean).sum(axis=1))  # so that row order does not matter
    C = F[ranks[np.concatenate([rng.choice(n, K, replace=False) for _ in range(RUNS)])]]
    errors = (np.square(C).sum(axis=1)[:, None] - 2 * C @ F.T).reshape(RUNS, K, n)
    R = (errors == errors.min(axis=1, keepdims=True)).astype(np.float32)
    R /= R.sum(axis=1, keepdims=True)
    total, count = np.square(Y).sum(), M.sum()
    for _ in range(STEPS):
        flat, sizes = R.reshape(-1, n), R.sum(axis=2, keepdims=True)
        C = (flat @ Y + PRIOR * (flat @ F) / (sizes.reshape(-1, 1) + 1)) / (flat @ M + PRIOR)
        errors = (np.square(C) @ M.T - 2 * C @ Y.T).reshape(RUNS, K, n)  # less the row's own ‖y‖²
        noise = np.maximum((total + (R * errors).sum(axis=(1, 2), keepdims=True)) / count, 1e-6)
        logs = np.log(sizes / n + 1e-3) - errors / (2 * noise)
        R = np.exp(np.maximum(logs - logs.max(axis=1, keepdims=True), -30))
        R /= R.sum(axis=1, keepdims=True)
    return mean + R.reshape(-1, n).T @ C / RUNS, float(noise.mean())

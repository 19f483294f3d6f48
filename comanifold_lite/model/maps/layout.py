"""A picture in two dimensions that keeps neighbors: t-SNE's objective on the multiscale metric.

Minimizes Σ p_ij log(p_ij / q_ij), where p is a narrow affinity along the neighbor graph and
q_ij ∝ 1 / (1 + ‖y_i − y_j‖²) (van der Maaten and Hinton, 2008). Two diffusion coordinates show
trends and hide neighbors; they serve as the start.
"""

import numpy as np
from scipy.sparse import csr_array

from ...runtime import check_stop, kernel
from ..prepare.units import typical

PERPLEXITY = 25  # about how many neighbors each item attends to
NEIGHBORS = 60
GROUP = 4  # items that lie together, far from the rest, are a group and not outliers
VOID = 2.5  # an edge this many times longer than the spacing at both its ends crosses a void
REPELLERS = 256  # each step, every item is pushed away from this many, drawn afresh


def attraction(neighbors: np.ndarray, distances: np.ndarray) -> csr_array:
    """p, with each item's Gaussian just wide enough to reach the perplexity. Rows sum to ≈ 1."""
    n, k = neighbors.shape
    squares = np.square(distances, dtype=np.float32)
    squares -= squares[:, :1]
    squares /= np.maximum(squares.mean(axis=1, keepdims=True), 1e-30)
    entropy, logs = np.log(min(PERPLEXITY, max(n / 6, 2))), np.zeros((n, 1), np.float32)
    for move in 4 * 0.5 ** np.arange(9):  # bisection on log(1 / width²)
        exponents = -np.minimum(np.exp(logs) * squares, 30)
        p = np.exp(exponents)
        sums = p.sum(axis=1, keepdims=True)
        too_wide = np.log(sums) - np.vecdot(p, exponents)[:, None] / sums > entropy
        logs += np.where(too_wide, move, -move)
    p *= _nearness(neighbors, distances)
    p /= p.sum(axis=1, keepdims=True)
    P = csr_array((p.ravel(), neighbors.ravel(), np.arange(n + 1) * k), (n, n))
    return csr_array(P + P.T) / 2


def _nearness(neighbors: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """About 1 for most edges, and 0 across a void, which a small group would otherwise bridge."""
    spacing = distances[:, min(GROUP - 1, distances.shape[1]) - 1]
    spacing = np.maximum(spacing, typical(distances[:, : PERPLEXITY // 2][:, -1]))
    ratios = distances / np.maximum(spacing[:, None], spacing[neighbors])
    return np.exp(-(np.minimum(ratios / VOID, 2.5) ** 4))


def among(places: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """A weighted mean of each new item's nearest `places`, less those that lie apart."""
    weights = 1 / (np.square(distances, dtype=float) + 1e-30) / np.arange(1, distances.shape[1] + 1)
    pulls = weights[:, None] / (1 + np.square(places[:, :, None] - places[:, None]).sum(axis=3))
    pulls = pulls[np.arange(len(places)), (pulls.sum(axis=2) * np.sqrt(weights)).argmax(axis=1)]
    return np.einsum("ik,ikd->id", pulls / pulls.sum(axis=1, keepdims=True), places)


def descend(P: csr_array, start: np.ndarray, boosts: list[float]) -> np.ndarray:
    """One gradient step for each boost, which multiplies the attraction. They slow to a stop."""
    n, steps = len(start), len(boosts)
    y, velocity = np.array(start.T, np.float32, order="C"), np.zeros((2, n), np.float32)
    graph = P.indptr.astype(np.uint32), P.indices.astype(np.uint32), P.data.astype(np.float32)
    rng = np.random.default_rng(0)
    for step, boost in enumerate(boosts):
        check_stop()
        repellers = rng.choice(n, REPELLERS, replace=False) if n > REPELLERS else np.arange(n)
        _step(y, velocity, *graph, repellers, boost, min(1, 3 * (1 - step / steps)) / boost)
    return (y - y.mean(axis=1, keepdims=True)).T.astype(float)


def from_diffusion_map(P: csr_array, coordinates: np.ndarray) -> np.ndarray:
    """From the first two diffusion coordinates, with a stronger attraction at first."""
    start = coordinates[:, :2] / np.maximum(coordinates[:, :2].std(axis=0), 1e-6)
    return descend(P, start, [4.0] * 30 + [1.0] * 120)


def from_layout(P: csr_array, start: np.ndarray) -> np.ndarray:
    """From the layout of a similar metric, for just long enough to settle."""
    return descend(P, start, [1] * 40)


@kernel
def _step(
    y: np.ndarray,
    velocity: np.ndarray,
    starts: np.ndarray,
    neighbors: np.ndarray,
    p: np.ndarray,
    repellers: np.ndarray,
    boost: float,
    rate: float,
) -> None:
    """The force on y_i is Σ_j (q_ij − boost × p_ij) (y_i − y_j) / (1 + ‖y_i − y_j‖²)."""
    n, zero, one = y.shape[1], np.float32(0), np.float32(1)
    a, b, push, total = y[0][repellers], y[1][repellers], np.empty_like(y), np.float64(0)
    for i in range(n):
        across = up = near = zero
        for j in range(len(a)):
            dx, dy = y[0, i] - a[j], y[1, i] - b[j]
            w = one / (one + dx * dx + dy * dy)
            across, up, near = across + w * w * dx, up + w * w * dy, near + w
        push[0, i], push[1, i], total = across, up, total + near
    norm = max(float(total) - len(a), 1e-6) / n  # no item repels itself
    for i in range(n):
        across = up = zero
        for e in range(starts[i], starts[i + 1]):
            dx, dy = y[0, i] - y[0, neighbors[e]], y[1, i] - y[1, neighbors[e]]
            w = p[e] / (one + dx * dx + dy * dy)
            across, up = across + w * dx, up + w * dy
        velocity[0, i] = 0.8 * velocity[0, i] + rate * (push[0, i] / norm - boost * across)
        velocity[1, i] = 0.8 * velocity[1, i] + rate * (push[1, i] / norm - boost * up)
    for i in range(n):
        y[0, i] += velocity[0, i]
        y[1, i] += velocity[1, i]

"""Lesson 06: from distances to coordinates, and the three steps in a chain."""

import numpy as np
from scipy.spatial.distance import cdist

from ...model.prepare.inputs import hide
from ..checks import Exercise
from . import Cases, Random


def _distances(rng: Random) -> Cases:
    yield np.array([[0.0, 1, 3], [1, 0, 2], [3, 2, 0]]), 2.0
    for n, sigma in (5, 0.8), (8, 1.5), (12, 3.0):
        points = rng.normal(size=(n, 3))
        yield cdist(points, points), sigma


def _affinities(rng: Random) -> Cases:
    yield (np.array([[1.0, 0.5, 0], [0.5, 1, 1], [0, 1, 1]]),)
    for D, sigma in _distances(rng):
        yield (np.exp(-((D / sigma) ** 2)),)


def _tables(rng: Random) -> Cases:
    for n, alpha, d, unit in (9, -0.5, 2, 1), (12, 0.5, 1, 0.01), (15, -1.0, 3, 10):
        X = (rng.normal(size=(n, 3)) @ rng.normal(size=(3, 9))).round(2)
        yield hide(unit * X, 0.3), alpha, d


def _signed(Z: np.ndarray) -> np.ndarray:
    Z = Z.reshape(len(Z), -1)
    return Z * np.sign(Z[np.abs(Z).argmax(axis=0), np.arange(Z.shape[1])])


gaussian_affinity = Exercise(
    _distances,
    "Beyond about 2σ, items no longer see each other.",
    {
        "distances = distances**0.5": "Your exponent has the distance, and not its square.",
        "sigma = sigma**0.5": "Your exponent has σ, and not its square.",
        "** 2 → ": "Your exponent is −distance/σ. Both should be squared.",
        "** 2 → ** 2 / 2": "This kernel has no factor 2.",
        "-( → (": "Your affinity grows with distance. Is the minus sign inside the square?",
    },
)

transition = Exercise(
    _affinities,
    "Row i says where a walker at i goes next.",
    {
        "keepdims=True → ": "Your columns add up to 1. Rows must: see `axis` and `keepdims`.",
        "axis=1, → ": "The whole matrix adds up to 1. Each row should.",
        "return A / np.outer(A.sum(1), A.sum(1)) ** 0.5": "That is S, the symmetric cousin of P.",
        "return np.diag(1 / A.sum(1)) * A": "Only the diagonal is left. The matrix product is `@`.",
    },
)

diffusion_coordinates = Exercise(
    lambda rng: ((A, 1 + i % 3) for i, (A,) in enumerate(_affinities(rng))),
    "Either sign of each coordinate is right.",
    {
        "1 : d + 1 → :d": "Your first coordinate is the constant eigenvector. Skip it.",
        "::-1 → :": "You took small eigenvalues. `eigh` sorts them upward.",
        "[:, ::-1] → [::-1]": "You reverse the rows of the eigenvectors. Each one is a column.",
        "[:, ::-1] → ": "You reverse the eigenvalues, but not their eigenvectors.",
        "values[::-1] → values": "You reverse the eigenvectors, but not their eigenvalues.",
        "eigh(S) → eigh(A)": "These come from the eigenvectors of A. Form S first.",
        "eigh(S) → eigh(transition(A))": "`eigh` needs a symmetric matrix, and P is not. Use S.",
        "values * → ": "These are the eigenvectors ψ. Each still needs its eigenvalue.",
        "/ np.sqrt(pi)[:, None] → ": "These are S's eigenvectors. P's are one division away.",
        "/ degrees.sum() → ": "The size is wrong. Divide by √π, where π adds up to 1.",
    },
    canonical=_signed,
)

pipeline = Exercise(
    _tables,
    "From a matrix with gaps to coordinates, by your own steps.",
    {
        "[distances > 0] → ": "Your median counts the zeros on the diagonal.",
        "median → mean": "σ is the median of the positive distances, not their mean.",
        "(A, d) → (distances, d)": "`diffusion_coordinates` takes affinities, not distances.",
        "(A, d) → (transition(A), d)": "`diffusion_coordinates` takes A, not P.",
        "alpha = -0.5": "α does not reach the metric.",
    },
    canonical=_signed,
    tolerance=1e-3,
)

"""Lesson 06: from distances to coordinates, and the three steps in a chain."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import cdist, squareform

from ...model.inputs import hide
from ...model.steps import affinity, diffusion_map, sweep
from ..checks import Exercise

Array = np.ndarray


def _distances(rng: np.random.Generator) -> Iterator[tuple[Array, float]]:
    yield np.array([[0.0, 1, 3], [1, 0, 2], [3, 2, 0]]), 2.0
    for n, sigma in (5, 0.8), (8, 1.5), (12, 3.0):
        points = rng.normal(size=(n, 3))
        yield cdist(points, points), sigma


def _affinities(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 0.5, 0], [0.5, 1, 1], [0, 1, 1]]),)
    for D, sigma in _distances(rng):
        yield (np.exp(-((D / sigma) ** 2)),)


def _psi(A: Array, d: int, first: int = 1, order: int = -1, **skip: bool) -> Array:
    """Ψ by the lesson's four steps, less those named in `skip`."""
    degrees = A.sum(axis=1)
    values, vectors = np.linalg.eigh(A / np.sqrt(np.outer(degrees, degrees)))
    vectors = vectors[::order] if skip.get("axis") else vectors[:, ::order]
    values, vectors = values[::order][first : first + d], vectors[:, first : first + d]
    psi = vectors if skip.get("degrees") else vectors / np.sqrt(degrees[:, None])
    psi = psi if skip.get("degrees") or skip.get("total") else psi * np.sqrt(degrees.sum())
    return psi if skip.get("values") else psi * values


def _signed(Z: Array) -> Array:
    Z = np.asarray(Z)
    return Z * np.sign(Z[np.abs(Z).argmax(axis=0), np.arange(Z.shape[1])])


def _tables(rng: np.random.Generator) -> Iterator[tuple[Array, float, int]]:
    for n, alpha, d in (12, -0.5, 2), (9, 0.5, 1), (15, -1.0, 3):
        yield hide(rng.normal(size=(n, 3)) @ rng.normal(size=(3, 9)), 0.3), alpha, d


def _chain(bandwidth: Callable, metric: str = "slides", alpha: float | None = None) -> Callable:
    fixed = alpha

    def chain(X: Array, alpha: float, d: int) -> Array:
        D = sweep(X, metric=metric).row_distances(alpha if fixed is None else fixed)
        return diffusion_map(D, d, bandwidth(D)).coordinates

    return chain


def _given(wrong: Callable) -> Callable:
    """The chain, when `diffusion_coordinates` is given something other than A."""

    def chain(X: Array, alpha: float, d: int) -> Array:
        D = sweep(X, metric="slides").row_distances(alpha)
        return _psi(wrong(D, affinity(D, "median")), d)

    return chain


gaussian_affinity = Exercise(
    solution=lambda distances, sigma: np.exp(-((distances / sigma) ** 2)),
    cases=_distances,
    mistakes={
        "You forgot to square the distance.": lambda D, sigma: np.exp(-D / sigma**2),
        "You forgot to square σ.": lambda D, sigma: np.exp(-(D**2) / sigma),
        "You forgot both squares.": lambda D, sigma: np.exp(-D / sigma),
        "The slides' kernel has no factor 2.": lambda D, sigma: np.exp(-((D / sigma) ** 2) / 2),
        "Your affinity grows with distance. Is the minus sign inside the square?": (
            lambda D, sigma: np.exp((D / sigma) ** 2)
        ),
    },
    success="Beyond about 2σ, items no longer see each other.",
)

transition = Exercise(
    solution=lambda A: A / A.sum(axis=1, keepdims=True),
    cases=_affinities,
    mistakes={
        "Your columns add up to 1, but each row must. A 1-D array of sums broadcasts across the "
        "columns.": lambda A: A / A.sum(axis=0),
        "The whole matrix adds up to 1. Each row should.": lambda A: A / A.sum(),
        "That is the symmetric cousin of P, whose rows do not add up to 1.": (
            lambda A: A / np.sqrt(np.outer(A.sum(axis=1), A.sum(axis=1)))
        ),
    },
    success="Row i says where a walker at i goes next.",
)

diffusion_coordinates = Exercise(
    solution=lambda A, d: _psi(A, d),
    cases=lambda rng: ((A, 1 + i % 3) for i, (A,) in enumerate(_affinities(rng))),
    mistakes={
        "Your first coordinate is the same for every item: that is the constant eigenvector.": (
            lambda A, d: _psi(A, d, first=0)
        ),
        "You took the smallest eigenvalues. `eigh` sorts them upward.": (
            lambda A, d: _psi(A, d, order=1)
        ),
        "You reverse the rows of the eigenvectors. Each eigenvector is a column.": (
            lambda A, d: _psi(A, d, axis=True)
        ),
        "These are the eigenvectors ψ. Each still needs its eigenvalue.": (
            lambda A, d: _psi(A, d, values=True)
        ),
        "These come from the eigenvectors of S. Those of P are one division away.": (
            lambda A, d: _psi(A, d, degrees=True)
        ),
        "The shape is right but the size is not. Divide by √π, where π adds up to 1.": (
            lambda A, d: _psi(A, d, total=True)
        ),
    },
    success="Either sign of each coordinate is right.",
    canonical=_signed,
)

pipeline = Exercise(
    solution=_chain(lambda D: np.median(squareform(D))),
    cases=_tables,
    mistakes={
        "Your median counts the zeros on the diagonal.": _chain(np.median),
        "σ is the median of the positive distances, not their mean.": _chain(
            lambda D: np.mean(squareform(D))
        ),
        "`diffusion_coordinates` takes affinities, not distances.": _given(lambda D, A: D),
        "`diffusion_coordinates` takes A, not P: it normalizes for itself.": _given(
            lambda D, A: A / A.sum(axis=1, keepdims=True)
        ),
        "α does not reach the metric.": _chain(lambda D: "median", alpha=-0.5),
        'Sweep with metric="slides": the default adds to F.': _chain(
            lambda D: "median", "anchored"
        ),
    },
    success="From a matrix with gaps to coordinates, by your own steps.",
    canonical=_signed,
    tolerance=1e-3,
)

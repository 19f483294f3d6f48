"""Lesson 07: a score, and the error of a comparison."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ...comparison import scores
from ..checks import Exercise

Array = np.ndarray


def _embeddings(rng: np.random.Generator) -> Iterator[tuple[Array, Array, int]]:
    yield np.array([[0.0], [1], [3], [7]]), np.array([[0.0], [1], [5], [7]]), 1
    for n, k in (12, 3), (30, 5), (20, 10):
        truth = rng.normal(size=(n, 2))
        yield truth + rng.normal(0, 0.5, (n, 2)), truth, k


def _ranked(Z: Array, truth: Array, ranks: slice) -> list[Array]:
    return [cdist(M, M).argsort()[:, ranks] for M in (Z, truth)]


def _shared(Z: Array, truth: Array, ranks: slice) -> float:
    a, b = _ranked(Z, truth, ranks)
    return (a[:, :, None] == b[:, None]).sum() / a.size


def _scores(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([0.9, 0.5, 0.7]), np.array([0.8, 0.3, 0.7])
    for m in 5, 30:
        luck = rng.random(m)
        yield luck + rng.normal(0.1, 0.05, m), luck


neighbor_recall = Exercise(
    solution=lambda Z, truth, k: scores.neighbor_recall(Z, truth, k),
    cases=_embeddings,
    mistakes={
        "Each item counts as its own neighbor, which flatters any embedding.": (
            lambda Z, truth, k: _shared(Z, truth, slice(k))
        ),
        "You compare the two lists place by place. Their order should not matter.": (
            lambda Z, truth, k: np.mean(np.equal(*_ranked(Z, truth, slice(1, k + 1))))
        ),
        "That is a count of neighbors. Make it a share of k.": (
            lambda Z, truth, k: k * _shared(Z, truth, slice(1, k + 1))
        ),
        "You keep one neighbor too few. A slice stops before its end.": (
            lambda Z, truth, k: _shared(Z, truth, slice(1, k))
        ),
        "Count the neighbors in each of your lists. Are there k of them?": (
            lambda Z, truth, k: np.nan_to_num(_shared(Z, truth, slice(1, k))) * (k - 1) / k
        ),
    },
    success="This score needs no classes, so it suits a curve or a surface.",
)

paired_difference = Exercise(
    solution=lambda a, b: (np.mean(a - b), np.std(a - b, ddof=1) / np.sqrt(len(a))),
    cases=_scores,
    mistakes={
        "That is the spread of one mask. The mean of m masks is steadier.": (
            lambda a, b: (np.mean(a - b), np.std(a - b, ddof=1))
        ),
        "Nearly. NumPy's std divides by m unless you tell it otherwise.": (
            lambda a, b: (np.mean(a - b), np.std(a - b) / np.sqrt(len(a)))
        ),
        "You treat the two lists as independent. Subtract first, so that a mask's luck cancels.": (
            lambda a, b: (np.mean(a - b), np.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(a)))
        ),
        "The difference should be positive when a is ahead.": (
            lambda a, b: (np.mean(b - a), np.std(a - b, ddof=1) / np.sqrt(len(a)))
        ),
    },
    success="A lead of under two standard errors may be luck.",
)

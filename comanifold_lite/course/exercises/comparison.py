"""Lesson 07: a score, the error of a comparison, and a second round."""

import numpy as np

from ..checks import Exercise
from . import Cases, Random, numbers


def _embeddings(rng: Random) -> Cases:
    yield np.array([[0.0], [1], [3], [7]]), np.array([[0.0], [1], [5], [7]]), 1
    for n, k in (12, 3), (30, 5), (20, 10):
        truth = rng.normal(size=(n, 2))
        yield truth + rng.normal(0, 0.5, (n, 2)), truth, k


def _scores(rng: Random) -> Cases:
    yield np.array([0.9, 0.5, 0.7]), np.array([0.8, 0.3, 0.7])
    for m in 5, 30:
        yield numbers(rng, m), numbers(rng, m)


def _rounds(rng: Random) -> Cases:
    for n, p, gamma, k in (5, 4, 0.5, 1), (8, 6, 1.0, 2), (12, 12, 0.3, 3):
        X = numbers(rng, n, p, gaps=0.3)
        yield X, np.where(np.isnan(X), numbers(rng, n, p), X), gamma, k


neighbor_recall = Exercise(
    _embeddings,
    "This score needs no classes, so it suits a curve or a surface.",
    {
        "1 : k + 1 → :k": "Each item counts as its own neighbor, which flatters any embedding.",
        "len(set(a) & set(b)) → sum(a == b)": "You compare place by place. Order must not matter.",
        "/ k → ": "That is a count of neighbors. Make it a share of k.",
        "k + 1 → k": "You keep one neighbor too few. A slice stops before its end.",
    },
)

paired_difference = Exercise(
    _scores,
    "A lead of under two standard errors may be luck.",
    {
        "np.sqrt(len(differences)) → 1": "That is the spread of one mask. A mean of m is steadier.",
        "ddof=1 → ": "Nearly. Your standard deviation divides by m. See `ddof` for m − 1.",
        "differences.std(ddof=1) → (a.var(ddof=1) + b.var(ddof=1)) ** 0.5": (
            "You treat the two lists as independent. Subtract first, so that a mask's luck cancels."
        ),
        "a - b → b - a": "The difference should be positive when a is ahead.",
    },
)

next_round = Exercise(
    _rounds,
    "Each round sees the same observed entries. Only the graphs and the start improve.",
    {
        "np.where(np.isnan(X), U, X) → U": "That is U. The observed entries must stay as in X.",
        "cl.cocluster(X, → cl.cocluster(filled,": (
            "That smooths `filled`, whose guesses then count as observations. Smooth X."
        ),
        ", start=filled → ": "That is the result from the default start. Set out from `filled`.",
        ", row_edges, column_edges, → ,": (
            "That is the result on graphs of ten neighbors, the default. Build both graphs with "
            "`k`, and pass them on."
        ),
    },
)

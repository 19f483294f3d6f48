"""Lesson 03: the fusion penalty, its effect on two rows, and a lower bound."""

import numpy as np

from ..checks import Exercise
from . import Cases, Random, numbers, some_edges, some_weights

_APART = "Your rows move apart, so a sign is reversed. The penalty rewards a smaller difference."


def graphs(rng: Random) -> Cases:
    yield np.array([[0.0, 0], [3, 4], [3, 2]]), np.array([[0, 1], [1, 2]]), np.array([1.0, 10])
    for n, p in (5, 5), (4, 7), (6, 3):
        yield numbers(rng, n, p), some_edges(rng, n), some_weights(rng, n)


def _pairs(rng: Random) -> Cases:
    """The rows meet at w = distance / 2, so w comes close to that from both sides, at any size."""
    for size in 1, 0.01, 10:
        for w in 1, 0, 4.9, 5, 5.1, 8, 50:
            yield np.zeros(2), size * np.array([6.0, 8.0]), float(size * w)
    for w in 0.2, 0.7, 50.0:
        yield numbers(rng, 4), numbers(rng, 4), w


def _duals(rng: Random) -> Cases:
    yield np.array([[4.0, 1.0], [0.0, 1.0]]), np.array([[0, 1]]), np.array([[1.0, 0.0]])
    for X, edges, _ in graphs(rng):
        yield X, edges, numbers(rng, len(edges), X.shape[1])


fusion_penalty = Exercise(
    graphs,
    "For the columns, pass U.T and the column edges.",
    {
        "@ lengths → @ lengths**2": "You square the norm. A squared norm never fuses anything.",
        "weights @ lengths → lengths.sum()": "The weights have no effect on your result.",
        "axis=1 → axis=0": "Wrong axis: each edge needs one norm, taken across the columns.",
        "axis=1) → axis=None) + 0 * weights": "That is one norm of all the edges. Each needs one.",
        "axis=1 → 1, axis=1": "Absolute values would fuse single entries. Rows need the 2-norm.",
    },
)

fuse_pair = Exercise(
    _pairs,
    "Rows that stay apart still move by w each: that is shrinkage bias.",
    {
        "min(w, distance / 2) → w": "For large w your rows pass each other. Where do they meet?",
        "distance / 2 → distance": "Your rows stop too late. Both move, so how far does each go?",
        "min(w, distance / 2) → (w if w < distance else distance / 2)": (
            "Your rows pass each other before they jump to the middle. How far does each go?"
        ),
        "min( → -min(": _APART,
        "min(w, distance / 2) → -w": _APART,
        "min(w, distance / 2) → (-w if w < distance / 2 else distance / 2)": _APART,
        "w = w * np.linalg.norm(x - y)": "Your step grows with the distance. Use a unit vector.",
        "w = w / 2": "Each row moves only half as far as it should. Differentiate in u alone.",
    },
)

lower_bound = Exercise(
    _duals,
    "Any λ's with ‖λ‖ ≤ w give a number that the optimum cannot go below.",
    {
        "duals = -duals": "The signs are swapped: λ should leave row k, and join row l.",
        "U[l] += dual → pass": "Only one end of each edge moves.",
        "zip(edges, duals, strict=True) → [(edges.T, duals)]": (
            "A row with several edges misses some of their λ's, as happens with `U[rows] -=`."
        ),
        "return → return -( ;; U**2) / 2 → U**2) / 2)": "Yours is minus the bound. X's term leads.",
    },
)

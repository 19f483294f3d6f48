"""Lesson 03: the fusion penalty, its effect on two rows, and a lower bound."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..checks import Exercise

Array = np.ndarray


def random_edges(rng: np.random.Generator, n: int) -> Array:
    return rng.permutation(list(combinations(range(n), 2)))[:n]


def differences(U: Array, edges: Array) -> Array:
    return U[edges[:, 0]] - U[edges[:, 1]]


def lengths(U: Array, edges: Array) -> Array:
    return np.linalg.norm(differences(U, edges), axis=1)


def _graphs(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    U = np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 2.0]])
    yield U, np.array([[0, 1], [1, 2]]), np.array([1.0, 10.0])
    for n, p in (5, 5), (4, 7), (6, 3):
        yield rng.normal(size=(n, p)), random_edges(rng, n), rng.uniform(0.5, 2, n)


def _pairs(rng: np.random.Generator) -> Iterator[tuple[Array, Array, float]]:
    yield np.array([0.0, 0.0]), np.array([6.0, 8.0]), 1.0
    for w in 0.0, 0.2, 0.7, 50.0:
        yield rng.normal(size=4), rng.normal(size=4), w
    yield np.zeros(2), np.array([3.0, 0.0]), 2.0


def _moved(x: Array, y: Array, step: float | np.floating) -> tuple[Array, Array]:
    move = step * (y - x) / np.linalg.norm(y - x)
    return x + move, y - move


def _duals(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    yield np.array([[4.0, 1.0], [0.0, 1.0]]), np.array([[0, 1]]), np.array([[1.0, 0.0]])
    for X, edges, _ in _graphs(rng):
        yield X, edges, rng.normal(0, 0.3, (len(edges), X.shape[1]))


def _bound(X: Array, edges: Array, duals: Array, first: int = -1, second: int = 1) -> float:
    U = X.copy()
    np.add.at(U, edges[:, 0], first * duals)
    np.add.at(U, edges[:, 1], second * duals)
    return (np.sum(X**2) - np.sum(U**2)) / 2


def _last_edge_wins(X: Array, edges: Array, duals: Array) -> float:
    U = X.copy()
    U[edges[:, 0]] -= duals
    U[edges[:, 1]] += duals
    return (np.sum(X**2) - np.sum(U**2)) / 2


fusion_penalty = Exercise(
    solution=lambda U, edges, weights: weights @ lengths(U, edges),
    cases=_graphs,
    mistakes={
        "You square the norm. A squared norm is smooth at zero, and never fuses anything.": (
            lambda U, edges, w: w @ lengths(U, edges) ** 2
        ),
        "The weights are missing.": lambda U, edges, w: lengths(U, edges).sum(),
        "Wrong axis: each edge needs one norm, taken across the columns.": (
            lambda U, edges, w: w @ np.linalg.norm(differences(U, edges), axis=0)
        ),
        "That is one norm of all the differences together. Each edge needs its own.": (
            lambda U, edges, w: w.sum() * np.linalg.norm(differences(U, edges))
        ),
        "You add absolute values, which would fuse single entries. Whole rows need the 2-norm.": (
            lambda U, edges, w: w @ np.abs(differences(U, edges)).sum(axis=1)
        ),
    },
    success="For the columns, pass U.T and the column edges.",
)

fuse_pair = Exercise(
    solution=lambda x, y, w: _moved(x, y, min(w, float(np.linalg.norm(x - y)) / 2)),
    cases=_pairs,
    mistakes={
        "Right for small w. For large w your rows run past each other. Where do they meet?": _moved,
        "Your rows stop too late. Both of them move, so how far does each go before they meet?": (
            lambda x, y, w: _moved(x, y, min(w, np.linalg.norm(x - y)))
        ),
        "Your rows jump to the middle too late, after passing each other. How far does each "
        "travel before they meet?": lambda x, y, w: _moved(
            x, y, w if w < np.linalg.norm(x - y) else np.linalg.norm(x - y) / 2
        ),
        "Your rows move apart. The penalty rewards a smaller difference.": (
            lambda x, y, w: _moved(x, y, -min(w, np.linalg.norm(x - y) / 2))
        ),
        "Your step grows with the distance. The gradient of a norm is a unit vector.": (
            lambda x, y, w: _moved(x, y, min(w, 0.5) * np.linalg.norm(x - y))
        ),
        "Each row moves only half as far as it should. Differentiate in u alone.": (
            lambda x, y, w: _moved(x, y, min(w, np.linalg.norm(x - y)) / 2)
        ),
    },
    success="Rows that stay apart still move by w each: that is shrinkage bias.",
)

lower_bound = Exercise(
    solution=lambda X, edges, duals: _bound(X, edges, duals),
    cases=_duals,
    mistakes={
        "The signs are swapped: λ leaves the first row of its edge, and joins the second.": (
            lambda X, edges, duals: _bound(X, edges, duals, 1, -1)
        ),
        "Only one end of each edge moves.": lambda X, edges, duals: _bound(X, edges, duals, -1, 0),
        "A row with several edges gets only one λ. `U[rows] -= ...` does not add up repeats: "
        "loop over the edges.": _last_edge_wins,
        "Yours is twice too large. Look at the front of each term.": (
            lambda X, edges, duals: 2 * _bound(X, edges, duals)
        ),
    },
    success="Any λ's with ‖λ‖ ≤ w give a number that the optimum cannot go below.",
)

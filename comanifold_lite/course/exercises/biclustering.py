"""Lesson 01: distances between rows, and means over groups."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.spatial.distance import cdist

from ..checks import Exercise

Array = np.ndarray


def _matrices(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]]),)
    for shape in (5, 5), (4, 7), (8, 3):
        yield (rng.normal(size=shape),)


def _grouped(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    X = np.array([[1.0, 2.0, 9.0], [3.0, 6.0, 5.0], [0.0, 2.0, 4.0]])
    yield X, np.array([0, 0, 1]), np.array([0, 0, 1])
    for n, p in (7, 7), (8, 5), (4, 9):
        rows, columns = rng.permutation(np.arange(n) % 3), rng.permutation(np.arange(p) % 2)
        yield rng.normal(size=(n, p)), rows, columns


def _pooled(X: Array, labels: Array, how: Callable = np.mean) -> Array:
    return np.column_stack([how(X[:, labels == g], axis=1) for g in range(labels.max() + 1)])


def _blocks(X: Array, r: Array, c: Array, how: Callable = np.mean) -> Array:
    return _pooled(_pooled(X, c, how).T, r, how).T


row_distances = Exercise(
    solution=lambda X: cdist(X, X),
    cases=_matrices,
    mistakes={
        "Wrong axis: these are the distances between the columns.": lambda X: cdist(X.T, X.T),
        "You sum over the wrong axis of the (n, n, p) differences. Which one has length p?": (
            lambda X: np.linalg.norm(X[:, None] - X, axis=1)
        ),
        "That is one norm of everything. Give `norm` the axis that has length p.": (
            lambda X: np.linalg.norm(X[:, None] - X)
        ),
        "These are squared distances. What is the last step of a norm?": lambda X: cdist(X, X) ** 2,
        "You add absolute differences. The Euclidean norm adds squares.": (
            lambda X: cdist(X, X, "cityblock")
        ),
        "You average the squares. The norm adds them up.": (
            lambda X: cdist(X, X) / np.sqrt(X.shape[1])
        ),
        "Only one triangle is filled. The distance from j to i is that from i to j.": (
            lambda X: np.triu(cdist(X, X))
        ),
    },
    success="For the columns, pass X.T.",
)

pool_columns = Exercise(
    solution=lambda X, column_labels: _pooled(X, column_labels),
    cases=lambda rng: ((X, c) for X, _, c in _grouped(rng)),
    mistakes={
        "You add the columns of a group. A large group should not get larger values.": (
            lambda X, c: _pooled(X, c, np.sum)
        ),
        "Right numbers, wrong way round: keep one row for each row of X.": (
            lambda X, c: _pooled(X, c).T
        ),
        "Wrong axis: the labels pick columns, and you use them to pick rows.": (
            lambda X, c: _pooled(X.T, c)
        ),
        "You average over the rows too. Each row should keep its own mean for each group.": (
            lambda X, c: _pooled(X, c).mean(axis=0)
        ),
    },
    success="Averaging m columns divides their noise by √m.",
)

block_means = Exercise(
    solution=lambda X, row_labels, column_labels: _blocks(X, row_labels, column_labels)[
        np.ix_(row_labels, column_labels)
    ],
    cases=_grouped,
    mistakes={
        "These are the right means, one for each block. Now give every entry of X its block's.": (
            _blocks
        ),
        "You add up each block. It should hold its average.": (
            lambda X, r, c: _blocks(X, r, c, np.sum)[np.ix_(r, c)]
        ),
        "Only the columns are averaged. A block is a group of rows as well.": (
            lambda X, r, c: _pooled(X, c)[:, c]
        ),
        "Only the rows are averaged. A block is a group of columns as well.": (
            lambda X, r, c: _pooled(X.T, r).T[r]
        ),
        "The last group is never visited. Labels run from 0 up to and including their maximum.": (
            lambda X, r, c: _blocks(X, r, c)[np.ix_(r, c)] * np.outer(r < r.max(), c < c.max())
        ),
        "Nothing was written. `U[rows][:, columns] = ...` writes into a copy: see `np.ix_`.": (
            lambda X, r, c: np.zeros_like(X)
        ),
    },
    success="A checkerboard like this is the U that the rest of the course looks for.",
)

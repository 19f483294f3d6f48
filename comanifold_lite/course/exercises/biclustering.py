"""Lesson 01: distances between rows, merging them, and means over groups."""

import numpy as np

from ..checks import Exercise
from . import Cases, Random, numbers


def _matrices(rng: Random) -> Cases:
    yield (np.array([[0.0, 0.0], [3.0, 4.0], [3.0, 0.0]]),)
    for shape in (5, 5), (4, 7), (8, 3):
        yield (numbers(rng, *shape),)


def _points(rng: Random) -> Cases:
    yield np.array([[0.0], [1], [5], [11]]), 2
    yield np.array([[0.0], [1], [5], [10.5], [30]]), 4
    for n, p, k in (5, 2, 1), (6, 2, 3), (9, 3, 2), (12, 2, 4), (16, 3, 3), (20, 2, 5), (24, 4, 4):
        yield numbers(rng, n, p), k


def _grouping(labels: np.ndarray) -> np.ndarray:
    """Which rows are together, and whether the labels count up from 0."""
    return np.append(labels[:, None] == labels, set(labels) == set(range(len(set(labels)))))


def _grouped(rng: Random) -> Cases:
    yield np.array([[1.0, 2, 9], [3, 6, 5], [0, 2, 4]]), np.array([0, 0, 1]), np.array([0, 0, 1])
    for n, p, k in (7, 7, 2), (8, 5, 3), (4, 9, 4):
        rows, columns = rng.permutation(np.arange(n) % 3), rng.permutation(np.arange(p) % k)
        yield numbers(rng, n, p), rows, columns


row_distances = Exercise(
    _matrices,
    "For the columns, pass X.T.",
    {
        "X = X.T": "Wrong axis: these are the distances between the columns.",
        "axis=2 → axis=1": "You sum over the wrong axis of the differences. Which has length p?",
        "axis=2 → axis=None": "That is one norm of everything. Give it the axis that has length p.",
        "axis=2) → axis=2) ** 2": "These are squared distances. What is the last step of a norm?",
        "axis=2 → 1, axis=2": "You add absolute differences. The Euclidean norm adds squares.",
        "X = X / X.shape[1] ** 0.5": "You average the squares. The norm adds them up.",
        "return np.triu(cdist(X, X))": "Only one triangle is filled. From j to i is as far.",
    },
)

merge_groups = Exercise(
    _points,
    "Run it down to one group, and its merges are the dendrogram.",
    {
        "m * n / (m + n) → 1": "You merge the closest means. The groups' sizes should count.",
        "np.sum(shift**2) → np.linalg.norm(shift)": "Square the distance in the cost.",
        "min(costs → max(costs": "You merge the dearest pair. Take the cheapest.",
        "> k → >= k": "You merge once too often. Stop when k groups are left.",
        "= label → = label + 1": "The groups are right, but their labels must be 0 to k − 1.",
    },
    canonical=_grouping,
)

block_means = Exercise(
    _grouped,
    "A checkerboard like this is the U that the rest of the course looks for.",
    {
        "return pool_columns(pool_columns(X, column_labels).T, row_labels).T": (
            "These are the right means, one for each block. Now give every entry of X its block's."
        ),
        ".mean() → .sum()": "You add up each block. It should hold its average.",
        "row_labels = np.arange(len(X))": "Only the columns are averaged. A block has rows too.",
        "column_labels = np.arange(len(X.T))": "Only the rows are averaged. A block has columns.",
        "empty → zeros ;; np.unique( → range(max( ;; labels):\n        → labels)):\n       ": (
            "The last group is never visited. Labels run up to and including their maximum."
        ),
    },
)

pool_columns = Exercise(
    lambda rng: ((X, c) for X, _, c in _grouped(rng)),
    "Averaging m columns divides their noise by √m.",
    {
        ".mean( → .sum(": "You add the columns of a group. A large group should not count more.",
        "column_stack → array": "Right numbers, wrong way round: keep a row for each row of X.",
        "X = X.T": "Wrong axis: the labels pick columns, and you use them to pick rows.",
        "column_stack → array ;; axis=1 → ": "You average over the rows too. Each keeps its own.",
    },
)

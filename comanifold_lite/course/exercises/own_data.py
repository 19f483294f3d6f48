"""Lesson 08: putting columns on one scale, and saying what sets a cluster apart."""

import numpy as np
from numpy import nan

from ..checks import Exercise
from . import Cases, Random, numbers


def _tables(rng: Random) -> Cases:
    yield np.array([[1.0, 100], [3, nan], [nan, 500], [8, 300]]), np.arange(4) < 2
    for n, p in (8, 8), (12, 4):
        yield numbers(rng, n, p, gaps=0.15) * 10.0 ** rng.integers(0, 4, p), np.arange(n) % 3 == 0


standardize_columns = Exercise(
    lambda rng: ((X,) for X, _ in _tables(rng)),
    'This is the idea of standardize="columns".',
    {
        "axis=0 → axis=1, keepdims=True": "Wrong axis: you standardize the rows.",
        "axis=0 → ": "One mean and one spread serve the whole table. Each column needs its own.",
        "np.nan → np.": "One gap has wiped out its whole column. Use the observed entries only.",
        "return → return np.nan_to_num( ;; std(X, axis=0) → std(X, axis=0))": (
            "The gaps have become values. Leave them as NaN: the method must know where they are."
        ),
        "(X - → X - (": "Check your parentheses: only the mean is divided.",
        "nanstd → nanvar": "You divide by the variance, so the units do not cancel.",
        "std(X, → std(X, ddof=1,": "Nearly. Here the spread divides by the count, not by one less.",
    },
)

cluster_profile = Exercise(
    _tables,
    "An effect has no unit, so columns can be ranked by it.",
    {
        "X[~inside] → X": "You compare the cluster with all the rows. Compare it with the rest.",
        "inside = ~inside": "The effect should be positive where the cluster is higher.",
        "np.nanstd(X, axis=0) → 1": "These still have their units. Divide by each column's spread.",
        "nanstd(X, → nanstd(X[inside],": "Divide by the spread of the whole column.",
        "np.nan → np.": "One gap has wiped out its whole column. Use the observed entries only.",
    },
)

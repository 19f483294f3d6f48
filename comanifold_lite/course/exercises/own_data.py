"""Lesson 08: putting columns on one scale."""

from collections.abc import Iterator

import numpy as np

from ...model.inputs import hide
from ..checks import Exercise

Array = np.ndarray


def _tables(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (np.array([[1.0, 100], [3, np.nan], [np.nan, 500]]),)
    for n, p in (8, 8), (12, 4):
        yield (hide(rng.normal(5, 1, (n, p)) * 10.0 ** rng.integers(0, 4, p), 0.2),)


def _scaled(X: Array, axis: int | None = 0, ddof: int = 0, power: int = 1) -> Array:
    spread = np.nanstd(X, axis, ddof=ddof, keepdims=True)
    return (X - np.nanmean(X, axis, keepdims=True)) / spread**power


standardize_columns = Exercise(
    solution=lambda X: _scaled(X),
    cases=_tables,
    mistakes={
        "Wrong axis: you standardize the rows.": lambda X: _scaled(X, 1),
        "One mean and one spread serve the whole table. Each column needs its own.": (
            lambda X: _scaled(X, None)
        ),
        "One gap has wiped out its whole column. Use the observed entries only.": (
            lambda X: (X - X.mean(axis=0)) / X.std(axis=0)
        ),
        "The gaps have become values. Leave them as NaN: the method must know where they are.": (
            lambda X: np.nan_to_num(_scaled(X))
        ),
        "Check your parentheses: only the mean is divided.": (
            lambda X: X - np.nanmean(X, axis=0) / np.nanstd(X, axis=0)
        ),
        "You divide by the variance, so the units do not cancel.": lambda X: _scaled(X, power=2),
        "Nearly. Here the spread divides by the count, not by the count less one.": (
            lambda X: _scaled(X, ddof=1)
        ),
    },
    success='This is what standardize="columns" does.',
)

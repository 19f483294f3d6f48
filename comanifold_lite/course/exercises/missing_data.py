"""Lesson 02: sums over the observed entries."""

from collections.abc import Iterator

import numpy as np

from ..checks import Exercise

Array = np.ndarray
_SMALL = np.array([[1.0, np.nan, 3.0, 0.0], [2.0, 4.0, np.nan, 6.0], [np.nan, 1.0, 5.0, 3.0]])


def _matrices(rng: np.random.Generator) -> Iterator[tuple[Array]]:
    yield (_SMALL,)
    for shape, share in ((6, 6), 0.3), ((8, 5), 0.5), ((4, 7), 0.0):
        X = rng.normal(3, 2, shape)
        X[1:-1][rng.random(shape)[1:-1] < share] = np.nan
        X[1, 0] = X[-1, -1] = 0
        X[:, 0] = np.nan_to_num(X[:, 0], nan=1)
        yield (X,)


def _with_estimates(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([[1.0, np.nan], [0.0, 4.0]]), np.array([[2.0, 5.0], [2.0, 1.0]])
    for (X,) in _matrices(rng):
        yield X, rng.normal(3, 2, X.shape)


def _pairs(rng: np.random.Generator) -> Iterator[tuple[Array, Array]]:
    yield np.array([1.0, np.nan, 3.0, 0.0, 2.0]), np.array([4.0, 4.0, np.nan, 4.0, np.nan])
    for (X,) in _matrices(rng):
        yield X[1], X[2]
    yield np.array([1.0, np.nan, np.nan]), np.array([np.nan, 2.0, 5.0])


def _shared(x: Array, y: Array, count: float | None = None) -> float:
    """The shared-entry distance, with `count` in place of the number of shared entries."""
    both = ~np.isnan(x - y)
    if not both.any():
        return np.nan
    return np.sqrt(len(x) / (count or both.sum()) * np.nansum((x - y) ** 2))


masked_loss = Exercise(
    solution=lambda X, U: np.nansum((X - U) ** 2) / 2,
    cases=_with_estimates,
    mistakes={
        "The mask is missing: one NaN makes a whole sum NaN. Multiplying by 0 will not remove it, "
        "since 0 * NaN is NaN, and `X == np.nan` is never true.": (
            lambda X, U: np.sum((X - U) ** 2) / 2
        ),
        "You masked X but not U, so U pays for not being zero in the gaps. P_Θ acts on the "
        "difference.": lambda X, U: np.sum((np.nan_to_num(X) - U) ** 2) / 2,
        "Yours is twice too large. Look at the front of the formula.": (
            lambda X, U: np.nansum((X - U) ** 2)
        ),
        "That is half the norm. The loss uses its square.": (
            lambda X, U: np.sqrt(np.nansum((X - U) ** 2)) / 2
        ),
        "You average over the observed entries. The loss adds them up.": (
            lambda X, U: np.nanmean((X - U) ** 2) / 2
        ),
        "You square the sum, so errors of opposite sign cancel. Square each entry first.": (
            lambda X, U: np.nansum(X - U) ** 2 / 2
        ),
        "You treat an observed 0 as a gap. Zero is a value: only NaN is missing.": (
            lambda X, U: np.nansum((X - U)[X != 0] ** 2) / 2
        ),
    },
    success="This is the first term of F(U), the objective of lesson 04.",
)

mean_fill = Exercise(
    solution=lambda X: np.where(np.isnan(X), np.nanmean(X, axis=0), X),
    cases=_matrices,
    mistakes={
        "Wrong axis: you fill with the mean of the row. `axis` names the axis that disappears.": (
            lambda X: np.where(np.isnan(X), np.nanmean(X, axis=1, keepdims=True), X)
        ),
        "Wrong axis: you take the mean of each row, and lay those along the columns.": (
            lambda X: np.where(np.isnan(X), np.nanmean(X, axis=1), X)
        ),
        "Every gap gets the same number. Each column should have its own mean.": (
            lambda X: np.where(np.isnan(X), np.nanmean(X), X)
        ),
        "The gaps are still there. The plain mean of a column with a gap is NaN, and "
        "`X == np.nan` is never true.": lambda X: X.copy(),
        "Your means count each gap as a zero. Average the observed entries only.": (
            lambda X: np.where(np.isnan(X), np.nan_to_num(X).mean(axis=0), X)
        ),
        "You replace the observed entries and keep the gaps: the mask is the wrong way round.": (
            lambda X: np.where(np.isnan(X), X, np.nanmean(X, axis=0))
        ),
    },
    success="You have built P_Θ(X) + P_Θᶜ(U), with column means for U.",
)

shared_distance = Exercise(
    solution=lambda x, y: _shared(x, y),
    cases=_pairs,
    mistakes={
        "Nothing makes up for the entries left out, so rows that share few look close.": (
            lambda x, y: _shared(x, y, len(x))
        ),
        "Nothing makes up for the entries left out, and rows that share none are at distance 0.": (
            lambda x, y: np.sqrt(np.nansum((x - y) ** 2))
        ),
        "That is the squared distance.": lambda x, y: _shared(x, y) ** 2,
        "The factor p/m scales the sum of squares, so it belongs under the root.": (
            lambda x, y: _shared(x, y) ** 2 / _shared(x, y, len(x))
        ),
        "You divide by m but leave out p. With no gaps the result should be Euclidean.": (
            lambda x, y: _shared(x, y) / np.sqrt(len(x))
        ),
        "m counts the entries observed in both vectors, not in x alone.": (
            lambda x, y: _shared(x, y, np.sum(~np.isnan(x)))
        ),
        "Nearly. With nothing shared the distance is unknown, and 0 would say 'identical'.": (
            lambda x, y: np.nan_to_num(_shared(x, y))
        ),
        "A gap got into the sum. Keep only the places where neither vector has one.": (
            lambda x, y: np.linalg.norm(x - y)
        ),
    },
    success="No value was invented. Now see what that costs.",
)

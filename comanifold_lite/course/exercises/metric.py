"""Lesson 05: from smoothed matrices to one distance."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ...model.inputs import hide
from ..checks import Exercise

Array = np.ndarray


def _sweeps(rng: np.random.Generator) -> Iterator[tuple[Array, list, float]]:
    X = np.array([[0.0, 0.0], [3.0, np.nan]])
    yield X, [(1.0, 1.0, np.array([[1.0, 0], [2, 4]])), (2.0, 8.0, np.zeros((2, 2)))], -0.5
    for shape, alpha in ((4, 4), -0.5), ((5, 3), 0.0), ((3, 6), 1.0):
        scales = [(r, c, rng.normal(size=shape)) for r in (0.5, 1.0) for c in (0.3, 0.6)]
        yield hide(rng.normal(size=shape), 0.4), scales, alpha


def _fill(X: Array, U: Array) -> Array:
    return np.where(np.isnan(X), U, X)


def _metric(
    fill: Callable = _fill,
    weigh: Callable = lambda r, c, alpha: (r * c) ** alpha,
    measure: Callable = lambda M: cdist(M, M),
) -> Callable:
    """The metric, with any of its parts replaced."""

    def metric(X: Array, scales: list, alpha: float) -> Any:
        return sum(weigh(r, c, alpha) * measure(fill(X, U)) for r, c, U in scales)

    return metric


def _shares(gamma_r: Array, gamma_c: Array, alpha: float) -> Array:
    weights = np.outer(gamma_r, gamma_c) ** alpha
    return weights / weights.sum()


fill_from = Exercise(
    solution=lambda X, U: _fill(X, U),
    cases=lambda rng: ((X, scales[0][2]) for X, scales, _ in _sweeps(rng)),
    mistakes={
        "That is U everywhere. An observed entry is never replaced.": lambda X, U: U,
        "The mask is the wrong way round.": lambda X, U: np.where(np.isnan(X), X, U),
        "You add U to the observed entries too. P_Θᶜ keeps U only in the gaps.": (
            lambda X, U: np.nan_to_num(X) + U
        ),
        "The gaps are still there. `X == np.nan` is never true, and 0 * NaN is NaN.": (
            lambda X, U: X
        ),
    },
    success="Only the gaps change from one scale to the next.",
)

scale_shares = Exercise(
    solution=_shares,
    cases=lambda rng: (
        (2.0 ** np.arange(L), first * 2.0 ** np.arange(K), alpha)
        for L, K, first, alpha in [(2, 2, 2, -1.0), (3, 3, 0.1, -0.5), (2, 5, 3, 1.0), (4, 2, 1, 0)]
    ),
    mistakes={
        "These are the weights. Their shares should add up to 1.": (
            lambda r, c, alpha: np.outer(r, c) ** alpha
        ),
        "A negative α should favor the small γ's. α already carries its sign.": (
            lambda r, c, alpha: _shares(r, c, -alpha)
        ),
        "Wrong axis: γ_r runs down the rows of the result.": (
            lambda r, c, alpha: _shares(c, r, alpha)
        ),
        "You pair the γ's one to one. Every γ_r meets every γ_c.": (
            lambda r, c, alpha: (r * c) ** alpha / np.sum((r * c) ** alpha)
        ),
        "Each row adds up to 1. The whole grid should.": (
            lambda r, c, alpha: (w := _shares(r, c, alpha)) / w.sum(axis=1, keepdims=True)
        ),
    },
    success="γ⁰ cancels: only l + k and α decide a scale's share.",
)

multiscale_metric = Exercise(
    solution=_metric(),
    cases=_sweeps,
    mistakes={
        "You measure U. The metric measures X̃, which keeps the observed entries.": _metric(
            fill=lambda X, U: U
        ),
        "The gaps are filled with zeros, so every scale gives the same distances.": _metric(
            fill=lambda X, U: np.nan_to_num(X)
        ),
        "You add squared norms.": _metric(measure=lambda M: cdist(M, M) ** 2),
        "Wrong axis: you measure the columns.": _metric(measure=lambda M: cdist(M.T, M.T)),
        "Every scale counts the same. Where is α?": _metric(weigh=lambda r, c, alpha: 1),
        "α applies to γ_c alone: ** binds more tightly than *.": _metric(
            weigh=lambda r, c, alpha: r * c**alpha
        ),
        "α already carries its sign.": _metric(weigh=lambda r, c, alpha: (r * c) ** -alpha),
        "You divide by the sum of the weights. Here, as in the formula, they stay as they are.": (
            lambda X, scales, alpha: (
                _metric()(X, scales, alpha) / sum((r * c) ** alpha for r, c, _ in scales)
            )
        ),
        "Only the last scale counts. Add to the total, rather than replacing it.": (
            lambda X, scales, alpha: _metric()(X, scales[-1:], alpha)
        ),
    },
    success="A sum of distances with positive weights is again a distance.",
)

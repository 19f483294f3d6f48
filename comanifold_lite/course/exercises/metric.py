"""Lesson 05: from a solver to a grid of smoothed matrices, and from those to one distance."""

import numpy as np

from ..checks import Exercise
from . import Cases, Random, numbers


def _toy(gamma_r: float, gamma_c: float, V: float) -> tuple[float, int, int]:
    """U is one number, which records where the solver started."""
    assert min(gamma_r, gamma_c) > 0, "γ must be above 0"
    assert max(gamma_r, gamma_c) < 1000, "γ is still doubling, long after all has fused"
    return V / 2 + gamma_r * gamma_c, max(int(9 / gamma_r - gamma_c), 1), max(int(4 / gamma_c), 1)


def _grids(rng: Random) -> Cases:
    for arguments in (0.0, 2.0, 2.0), (8.0, 1.0, 1.0), (1.0, 0.3, 0.7), (1.0, 9.0, 0.5), (2, 1, 5):
        yield _toy, *map(np.float64, arguments)


def _sweeps(rng: Random) -> Cases:
    X = np.array([[0.0, 0.0], [3.0, np.nan]])
    yield X, [(1.0, 1.0, np.array([[1.0, 0], [2, 4]])), (2.0, 8.0, np.zeros((2, 2)))], -0.5
    for shape, alpha in ((4, 4), -0.5), ((5, 3), 0.0), ((3, 6), 1.0):
        scales = [(r, c, numbers(rng, *shape)) for r in (0.5, 1.0) for c in (0.3, 0.6)]
        yield numbers(rng, *shape, gaps=0.4), scales, alpha


def _gammas(rng: Random) -> Cases:
    for L, K, first, alpha in (2, 2, 2, -1.0), (3, 3, 0.1, -0.5), (2, 5, 3, 1.0), (4, 2, 1, 0):
        yield 2.0 ** np.arange(L), first * 2.0 ** np.arange(K), alpha


sweep_grid = Exercise(
    _grids,
    "Lesson 10 hands it a solver of your own.",
    {
        "start, last = U, → last =": "Every level begins from the same `start`. See step 3.",
        "2**k, U) → 2**k, start)": "Start each scale of a level from the U just before it.",
        "U = start → U = U if l else start": "Start a level from the first U of the one before.",
        "if last → if row_groups == 1": "Let a level's first scale say whether it is the last.",
    },
)

fill_from = Exercise(
    lambda rng: ((X, scales[0][2]) for X, scales, _ in _sweeps(rng)),
    "Only the gaps change from one scale to the next.",
    {
        "return U": "That is U everywhere. An observed entry is never replaced.",
        "U, X) → X, U)": "The mask is the wrong way round.",
        "U, X) → U, X + U)": "You add U to the observed entries too. P_Θᶜ keeps only the gaps.",
        "return X": "The gaps are still there. Is nothing put in them, or a NaN? 0 * NaN is NaN.",
    },
)

scale_shares = Exercise(
    _gammas,
    "γ⁰ cancels: only l + k and α decide a scale's share.",
    {
        "weights.sum() → 1": "These are the weights. Their shares should add up to 1.",
        "alpha = -alpha": "A negative α should favor the small γ's. It already carries its sign.",
        "gamma_r, gamma_c = gamma_c, gamma_r": "Wrong axis: γ_r runs down the rows of the result.",
        "outer → multiply": "You pair the γ's one to one. Every γ_r meets every γ_c.",
        "sum() → sum(axis=1, keepdims=True)": "Each row adds up to 1. The whole grid should.",
    },
)

multiscale_metric = Exercise(
    _sweeps,
    "A sum of distances with positive weights is again a distance.",
    {
        "U, X) → U, U)": "You measure U. The metric measures X̃, which keeps the observed entries.",
        "U, X) → 0, X)": "The gaps are filled with zeros, so every scale gives the same distances.",
        "axis=2) → axis=2) ** 2": "You add squared norms.",
        "U, X) → U, X).T": "Wrong axis: you measure the columns.",
        "alpha = 0": "Every scale counts the same. Where is α?",
        "(gamma_r * gamma_c) → gamma_r * gamma_c": "α reaches γ_c alone: ** binds before *.",
        "alpha = -alpha": "α already carries its sign.",
        "return total → return total / sum((r * c) ** alpha for r, c, _ in scales)": (
            "You divide by the sum of the weights. Here, as in the formula, they stay as they are."
        ),
        "+= → =": "Only the last scale counts. Add to the total, inside the loop.",
    },
)

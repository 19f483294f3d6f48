"""Lesson 02: sums over the observed entries, and fills."""

import numpy as np
from numpy import nan

from ..checks import Exercise
from . import Cases, Random, numbers


def _matrices(rng: Random) -> Cases:
    yield (np.array([[1.0, nan, 3, 0], [2, 4, nan, 6], [nan, 1, 5, 3]]),)
    for shape, gaps in ((6, 6), 0.3), ((8, 5), 0.5), ((4, 7), 0.0):
        yield (numbers(rng, *shape, gaps=gaps),)


def _with_estimates(rng: Random) -> Cases:
    yield np.array([[1.0, nan], [0, 4]]), np.array([[2.0, 5], [2, 1]])
    for (X,) in _matrices(rng):
        yield X, numbers(rng, *X.shape)


def _pairs(rng: Random) -> Cases:
    yield np.array([1.0, nan, 3, 0, 2]), np.array([4.0, 4, nan, 4, nan])
    yield np.array([1.0, nan, nan]), np.array([nan, 2.0, 5])
    yield np.array([1.0, nan, 2]), np.array([nan, 2.0, 5])
    for (X,) in _matrices(rng):
        yield X[1], X[2]


def _with_counts(rng: Random) -> Cases:
    yield np.array([[1.0, nan], [2, 10], [4, 20], [9, 60]]), 2
    yield np.array([[1.0, nan, nan], [2, 7, nan], [nan, 5, 3], [nan, 1, 6], [nan, nan, 9]]), 2
    for k, (X,) in enumerate(_matrices(rng), 1):
        yield X, k


masked_loss = Exercise(
    _with_estimates,
    "This is the first term of F(U), the objective of lesson 04.",
    {
        "nansum → sum": "A gap got into the sum, and one NaN makes it NaN. Even 0 * NaN is NaN.",
        "X = np.nan_to_num(X)": "U pays for not being 0 in the gaps. P_Θ acts on the difference.",
        ") / 2 → ) ** 0.5 / 2": "That is half the norm. The loss uses its square.",
        "nansum → nanmean": "You average over the observed entries. The loss adds them up.",
        "(X - U) ** 2) → X - U) ** 2": "You square the sum, so errors cancel. Square each first.",
        "(X - U) → (X - U)[X != 0]": "You treat an observed 0 as a gap. Only NaN is missing.",
    },
)

mean_fill = Exercise(
    _matrices,
    "You have built P_Θ(X) + P_Θᶜ(U), with column means for U.",
    {
        "axis=0 → axis=1, keepdims=True": "These are row means. A gap gets its column's mean.",
        "axis=0 → axis=1": "Wrong axis: you lay the means of the rows along the columns.",
        "axis=0 → axis=None": "Every gap gets the same number. Each column needs its own mean.",
        "return X": "The gaps are still there. Is nothing put in them, or is that mean itself NaN?",
        "nanmean(X → mean(np.nan_to_num(X)": "Your means count each gap as a zero.",
        "np.nanmean(X, axis=0) → 0": "Every gap gets 0, and not the mean of its column.",
        "np.isnan → ~np.isnan": "You replace the observed entries, and keep the gaps.",
    },
)

shared_distance = Exercise(
    _pairs,
    "No value was invented.",
    {
        "len(x) * np.mean → np.sum": "Your p/m comes to 1. Is it there? Is m the count shared?",
        "len(x) * np.mean → len(differences) / len(x) * np.sum": "You scale by m/p, not by p/m.",
        "return np.nansum((x - y) ** 2) ** 0.5": "Is m the count shared? What if it is 0?",
        "np.sqrt → ": "That is the squared distance.",
        "np.sqrt(len(x) * np.mean → len(x) / len(differences) * np.sqrt(np.sum": (
            "The factor p/m scales the sum of squares, so it belongs under the root."
        ),
        "len(x) → 1": "Your sum is scaled by 1/m, not p/m. With no gaps it should be Euclidean.",
        "* np.mean → / sum(x == x) * np.sum": "m counts what both vectors have, not x alone.",
        "return np.nan → return 0": "With nothing shared the distance is unknown, and not 0.",
        "return np.linalg.norm(x - y)": "A gap got into the sum. Keep the places that both have.",
    },
)

neighbor_fill = Exercise(
    _with_counts,
    "This is scikit-learn's KNNImputer, a rival in lesson 07.",
    {
        "[:k] → [1 : k + 1]": "You skip the nearest donor. Row i lacks column j, so is no donor.",
        "[:k] → [::-1][:k]": "You take the farthest donors. `argsort` puts the nearest first.",
        "X.copy() → X = X.copy()": "Your guesses are reused as if observed. Read X, write a copy.",
        "& ~np.isnan(distances) → ": "A row that shares nothing with row i cannot be a donor.",
        "np.nanmean(X[:, j]) → np.nan": "Nearly. A gap with no donor gets its column's mean.",
    },
)

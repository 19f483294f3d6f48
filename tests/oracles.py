"""The slides' formulas, written out as plainly as possible, and helpers to compare pictures."""

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score


def random_edges(rng, n):
    """A path through all n items, and a few more pairs."""
    pairs = [(i, j) for i in range(n) for j in range(i + 1, n) if j == i + 1 or rng.random() < 0.3]
    return np.array(pairs)


def lengths(U, edges):
    return np.array([np.linalg.norm(U[i] - U[j]) for i, j in edges])


def omega(z):
    return np.sqrt(z) - 1e-12 * np.log(1 + np.sqrt(z) / 1e-12)


def convex_objective(U, X, rows, row_weights, columns, column_weights):
    penalty = row_weights @ lengths(U, rows) + column_weights @ lengths(U.T, columns)
    return np.sum((X - U) ** 2) / 2 + penalty


def F(U, X, gamma_r, gamma_c, rows, columns):
    penalty = gamma_r * omega(lengths(U, rows)).sum() + gamma_c * omega(lengths(U.T, columns)).sum()
    return np.nansum((X - U) ** 2) / 2 + penalty


def agreement(a, b):
    """The correlation between the distances within two sets of points."""
    return np.corrcoef(pdist(np.asarray(a)), pdist(np.asarray(b)))[0, 1]


def ari(coordinates, labels):
    found = KMeans(len(set(labels)), n_init=10, random_state=0).fit_predict(coordinates)
    return adjusted_rand_score(labels, found)

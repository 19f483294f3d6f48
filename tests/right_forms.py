"""A second right answer to each exercise, by another route or from another library.

They show that a check accepts other forms, and that the masters' answers are right.
"""

import numba
import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eig
from scipy.sparse.linalg import LinearOperator, cg
from scipy.spatial.distance import pdist, squareform
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.preprocessing import StandardScaler, normalize

import comanifold_lite as cl


def row_distances(X):
    return np.array([[np.hypot.reduce(np.abs(a - b)) for b in X] for a in X])


def merge_groups(X, k):
    return fcluster(linkage(X, "ward"), k, "maxclust") - 1


def block_means(X, r, c):
    return pd.DataFrame(X).groupby(r).transform("mean").T.groupby(c).transform("mean").T.values


def pool_columns(X, c):
    return pd.DataFrame(X.T).groupby(c).mean().T.to_numpy()


def masked_loss(X, U):
    return 0.5 * ((np.ma.masked_invalid(X) - U) ** 2).sum()


def mean_fill(X):
    return SimpleImputer().fit_transform(X)


def shared_distance(x, y):
    return float(nan_euclidean_distances([x], [y])[0, 0])


def neighbor_fill(X, k):
    return KNNImputer(n_neighbors=k).fit_transform(X)


def fusion_penalty(U, edges, weights):
    return sum(w * pdist(U[edge])[0] for edge, w in zip(edges, weights, strict=True))


def fuse_pair(x, y, w):
    """The difference is soft-thresholded, and the mean stays."""
    half = max(1 - 2 * w / np.linalg.norm(x - y), 0) * (x - y) / 2
    return [(x + y) / 2 + half, (x + y) / 2 - half]


def _incidence(edges, n):
    return np.array([[(i == k) - (i == l) for i in range(n)] for k, l in edges.tolist()], float)


def lower_bound(X, edges, duals):
    moves = _incidence(edges, len(X)).T @ duals
    return np.vdot(X, moves) - np.vdot(moves, moves) / 2


def omega_prime(z):
    return [0.5 / (value**0.5 + 1e-12) for value in z]


def tangent(z, v):
    return (z + v) / (2 * v**0.5)


def mm_step(X, V, gamma_r, gamma_c, row_edges, column_edges):
    cp = pytest.importorskip("cvxpy")
    U = cp.Variable(X.shape)
    G = cp.sum_squares(fill_from(X, V) - U) / 2
    for M, at, gamma, edges in (U, V, gamma_r, row_edges), (U.T, V.T, gamma_c, column_edges):
        D = _incidence(edges, len(at))
        G += gamma / (2 * np.linalg.norm(D @ at, axis=1) ** 0.5) @ cp.norm(D @ M, axis=1)
    cp.Problem(cp.Minimize(G)).solve()
    return U.value


def sweep_grid(solve, start, gamma_r, gamma_c):
    start, row_groups, column_groups = solve(gamma_r, gamma_c, start)
    level = [[gamma_r, gamma_c, start]]
    while column_groups > 1:
        U, _, column_groups = solve(gamma_r, 2 * level[-1][1], level[-1][2])
        level.append([gamma_r, 2 * level[-1][1], U])
    return level + (sweep_grid(solve, start, 2 * gamma_r, gamma_c) if row_groups > 1 else [])


def fill_from(X, U):
    return pd.DataFrame(X).fillna(pd.DataFrame(U)).to_numpy()


def scale_shares(gamma_r, gamma_c, alpha):
    return np.outer(*(g**alpha / sum(g**alpha) for g in (gamma_r, gamma_c)))


def multiscale_metric(X, scales, alpha):
    return squareform(sum(r**alpha * c**alpha * pdist(fill_from(X, U)) for r, c, U in scales))


def gaussian_affinity(distances, sigma):
    return stats.norm.pdf(distances, scale=sigma / 2**0.5) * sigma * np.pi**0.5


def transition(A):
    return normalize(sparse.csr_array(A), "l1").toarray()


def diffusion_coordinates(A, d):
    values, vectors = (each.real for each in eig(transition(A)))
    kept = np.argsort(-values)[1 : d + 1]
    sizes = np.sqrt(np.average(vectors**2, axis=0, weights=A.sum(axis=0)))
    return -(values * vectors / sizes)[:, kept]


def pipeline(X, alpha, d):
    model = cl.CoManifold(d, alpha=alpha, metric="slides", bandwidth="median", standardize=None)
    return model.fit_transform(X)


def neighbor_recall(Z, truth, k):
    return cl.comparison.neighbor_recall(Z, truth, k)


def paired_difference(a, b):
    return np.array([a.mean() - b.mean(), stats.sem(a - b)])


def standardize_columns(X):
    return StandardScaler().fit_transform(X)


def cluster_profile(X, inside):
    return pd.DataFrame(standardize_columns(X)).groupby(inside).mean().diff().iloc[1]


def fit_rows(X, B, ridge):
    fit = Ridge(ridge, fit_intercept=False).fit
    return np.array([fit(B * (x == x)[:, None], np.nan_to_num(x)).coef_ for x in X])


def als(X, rank, ridge, steps):
    values, vectors = np.linalg.eigh(np.nan_to_num(X).T @ np.nan_to_num(X))
    B, losses = vectors[:, -rank:] * values[-rank:] ** 0.25, []
    for _ in range(steps):
        A = fit_rows(X, B, ridge)
        B = fit_rows(X.T, A, ridge)
        losses.append(masked_loss(X, A @ B.T) + ridge / 2 * np.linalg.norm(np.r_[A, B]) ** 2)
    return A @ B.T, losses


def choose_by_hold_out(X, folds, fill, settings):
    def error(setting):
        misses = [(fill(np.where(folds == f, np.nan, X), setting) - X)[folds == f] for f in ids]
        return np.nanmean(np.concatenate(misses) ** 2) ** 0.5

    ids = range(folds.max() + 1)
    return min(settings, key=error), [error(setting) for setting in settings]


def shorten(duals, w):
    return np.array(
        [d * min(1, most / np.linalg.norm(d)) for d, most in zip(duals, w, strict=True)]
    )


def dual_solver(X, D_r, w_r, D_c, w_c, step, tol, max_steps):
    """The gap is what each edge's λ leaves unpaid of its penalty."""
    a, b, U, gaps = 0, 0, X, []
    while len(gaps) < max_steps and not (gaps and gaps[-1] <= tol):
        a, b = shorten(a + step * (D_r @ U), w_r), shorten(b + step * (D_c @ U.T), w_c)
        U = X - D_r.T @ a - (D_c.T @ b).T
        penalty = w_r @ np.hypot.reduce(D_r @ U, 1) + w_c @ np.hypot.reduce(D_c @ U.T, 1)
        unpaid = penalty - np.vdot(a, D_r @ U) - np.vdot(b, D_c @ U.T)
        gaps.append(unpaid / (masked_loss(X, U) + penalty))
    return U, gaps


@numba.njit
def spring_forces(U, edges, stiffness):
    L = np.zeros((len(U), len(U)))
    for e, (k, l) in enumerate(edges):
        L[k, l] = L[l, k] = -stiffness[e]
    return (np.diag(-L.sum(axis=1)) + L) @ U


def conjugate_gradient(apply, B, start, steps):
    A = LinearOperator((B.size, B.size), lambda u: apply(u.reshape(B.shape)), dtype=float)
    return cg(A, B.ravel(), start.ravel(), rtol=1e-12, maxiter=steps)[0].reshape(B.shape)


def spring_step(X, V, gamma_r, gamma_c, row_edges, column_edges, steps):
    def laplacian(M, edges, gamma):
        D = _incidence(edges, len(M))
        return D.T * gamma / 2 / np.linalg.norm(D @ M, axis=1).clip(0.01) ** 1.5 @ D

    L_r, L_c = laplacian(V, row_edges, gamma_r), laplacian(V.T, column_edges, gamma_c)
    return conjugate_gradient(
        lambda U: np.where(np.isnan(X), 0, U) + L_r @ U + U @ L_c, np.nan_to_num(X), V, steps
    )


def next_round(X, filled, gamma, k):
    graphs = (cl.neighbor_graph(M, n_neighbors=k) for M in (filled, np.transpose(filled)))
    U = cl.cocluster(X, gamma, gamma, *graphs, start=filled).U
    return pd.DataFrame(X).fillna(pd.DataFrame(U)).to_numpy()

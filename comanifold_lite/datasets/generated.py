"""Matrices made on the spot, so that their true geometry is known.

``noise`` is the standard deviation of the Gaussian noise added to each entry. Under one
``random_state``, another ``noise`` only rescales the same draws.
"""

from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.utils import Bunch

from ._bunch import bunch


def helix(
    n_rows: int = 189, n_columns: int = 300, noise: float = 0.0, random_state: int | None = 0
) -> Bunch:
    """Distances from points on a helix to points on a plane: X[i, j] = ‖y_i − z_j‖.

    Rows are y = (cos t, sin t, 0.75 t) for t evenly spaced from 0 to 9.4, just short of 3π.
    Columns are uniform on [−1, 1] × [2, 3] at height 0.

    Rows are annotated with ``t``, columns with ``x`` and ``y``; coordinates are y and z.
    """
    _check(noise, n_rows=n_rows, n_columns=n_columns)
    t = np.linspace(0, 9.4, n_rows)
    y = np.column_stack([np.cos(t), np.sin(t), 0.75 * t])
    rng = np.random.default_rng(random_state)
    return _distances_to_plane("a helix", y, {"t": t}, n_columns, 0.0, noise, rng)


def linkage(
    n_rows: int = 200, n_columns: int = 300, noise: float = 0.0, random_state: int | None = 0
) -> Bunch:
    """Distances from three Gaussian clouds to points on a plane: X[i, j] = ‖y_i − z_j‖.

    The clouds are equal in size, to within one point. Columns are uniform on
    [−1, 1] × [2, 3] at height 0.2.

    Rows are annotated with ``cluster``, columns with ``x`` and ``y``; coordinates are y and z.
    """
    _check(noise, n_rows=n_rows, n_columns=n_columns)
    means = np.array([[0, 0, 0], [-1, 1, 0.5], [1, 1, 1]])
    deviations = np.array([[0.2, 0.15, 0.1], [0.15, 0.2, 0.1], [0.2, 0.1, 0.15]])
    cluster = _even_groups(n_rows, 3)
    rng = np.random.default_rng(random_state)
    y = rng.normal(means[cluster], deviations[cluster])
    return _distances_to_plane("three clouds", y, {"cluster": cluster}, n_columns, 0.2, noise, rng)


def checkerboard(
    n_rows: int = 60,
    n_columns: int = 40,
    n_row_clusters: int = 4,
    n_column_clusters: int = 3,
    noise: float = 0.5,
    shuffle: bool = True,
    random_state: int | None = 0,
) -> Bunch:
    """Constant blocks plus noise: X[i, j] = μ[cluster of i, cluster of j] + noise.

    The block means μ are evenly spaced on [−2, 2] and dealt out at random, so no two are equal.
    The groups of an axis are equal in size, to within one. ``shuffle`` puts the rows and columns
    in random order, which hides the blocks. Both axes are annotated with ``cluster``.
    """
    _check(
        noise,
        n_rows=n_rows,
        n_columns=n_columns,
        n_row_clusters=n_row_clusters,
        n_column_clusters=n_column_clusters,
    )
    if n_row_clusters > n_rows or n_column_clusters > n_columns:
        raise ValueError(
            f"A {n_rows} × {n_columns} matrix cannot hold {n_row_clusters} × {n_column_clusters} "
            "blocks. Ask for fewer clusters or a larger matrix."
        )
    rng = np.random.default_rng(random_state)
    means = rng.permutation(np.linspace(-2, 2, n_row_clusters * n_column_clusters))
    rows, columns = _even_groups(n_rows, n_row_clusters), _even_groups(n_columns, n_column_clusters)
    X = means.reshape(n_row_clusters, -1)[np.ix_(rows, columns)]
    X += noise * rng.standard_normal(X.shape)
    if shuffle:
        i, j = rng.permutation(n_rows), rng.permutation(n_columns)
        X, rows, columns = X[np.ix_(i, j)], rows[i], columns[j]
    return bunch(
        pd.DataFrame(X),
        f"{n_row_clusters} × {n_column_clusters} constant blocks plus Gaussian noise.",
        rows={"cluster": rows},
        columns={"cluster": columns},
    )


def band(
    n_rows: int = 300, n_columns: int = 300, noise: float = 1.0, random_state: int | None = 0
) -> Bunch:
    """A narrow ridge plus noise: X[i, j] = 3 exp(−(t_i − u_j)² / 0.01) + noise.

    Each row has a place t, and each column a place u, uniform on [0, 1] and in no order. Both axes
    thus have close neighbors, yet the matrix is far from low rank. The ridge's height gives it a
    standard deviation near 1. Rows are annotated with ``t``, columns with ``u``.
    """
    _check(noise, n_rows=n_rows, n_columns=n_columns)
    rng = np.random.default_rng(random_state)
    t, u = rng.random(n_rows), rng.random(n_columns)
    X = 3 * np.exp(-((t[:, None] - u) ** 2) / 0.01)
    return bunch(
        pd.DataFrame(X + noise * rng.standard_normal(X.shape)),
        "A narrow ridge, where a row's place is near a column's, plus Gaussian noise.",
        rows={"t": t},
        columns={"u": u},
        row_coordinates=t[:, None],
        column_coordinates=u[:, None],
    )


def _distances_to_plane(
    shape: str,
    y: np.ndarray,
    rows: dict,
    n_columns: int,
    height: float,
    noise: float,
    rng: np.random.Generator,
) -> Bunch:
    z = rng.uniform([-1, 2, height], [1, 3, height], size=(n_columns, 3))
    X = np.linalg.norm(y[:, None] - z, axis=2)
    return bunch(
        pd.DataFrame(X + noise * rng.standard_normal(X.shape)),
        f"Distances from {len(y)} points of {shape} (rows) to {n_columns} points of a plane "
        "(columns), after Mishne, Chi and Coifman (2019).",
        rows=rows,
        columns={"x": z[:, 0], "y": z[:, 1]},
        row_coordinates=y,
        column_coordinates=z,
    )


def _even_groups(n: int, n_groups: int) -> np.ndarray:
    return np.arange(n) * n_groups // n


def _check(noise: float, **counts: int) -> None:
    for name, count in counts.items():
        if not isinstance(count, Integral) or count < 1:
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise is a standard deviation: give 0 or more, not {noise!r}.")

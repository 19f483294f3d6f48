"""Turn what a user passes into a float matrix with NaN for gaps, or say why that fails."""

import sys
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy.sparse import issparse

AXES = "row", "column"
MAX_ITEMS = 200_000
MAX_CELLS = 10_000_000


def check_size(n: int, p: int) -> None:
    """Refuse an n × p table that is past the limits."""
    if max(n, p) > MAX_ITEMS or n * p > MAX_CELLS:
        raise ValueError(
            f"The table is {n:,} × {p:,}, past the limit of {MAX_ITEMS:,} rows or columns and "
            f"{MAX_CELLS:,} cells (10 million). Keep a random sample, or the rows and columns "
            "that vary most."
        )


def check_count(name: str, value: Any) -> None:
    """Refuse anything but a whole number from 1 up."""
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise ValueError(f"{name} must be a whole number, at least 1, not {value!r}.")


def check_alpha(alpha: Any) -> None:
    if not isinstance(alpha, Real) or not np.isfinite(float(alpha)):
        raise ValueError(f"alpha must be a finite number, not {alpha!r}.")


def check_sweep(n_neighbors: Any, metric: Any) -> None:
    check_count("n_neighbors", n_neighbors)
    if metric not in ["anchored", "slides"]:
        raise ValueError(f"metric must be 'anchored' (the default) or 'slides', not {metric!r}.")


def is_a(X: Any, package: str, name: str) -> bool:
    """`isinstance` without an import: whoever holds such an object has made the import."""
    return isinstance(X, getattr(sys.modules.get(package), name, ()))


def labels_of(X: Any) -> Any:
    """The row and column labels of a DataFrame or an AnnData, and None for anything else."""
    if is_a(X, "anndata", "AnnData"):
        return X.obs_names, X.var_names
    if isinstance(X, pd.DataFrame):
        return X.axes
    if nw.dependencies.is_into_dataframe(X):  # such as polars', whose rows have no labels
        return pd.RangeIndex(len(X)), pd.Index(nw.from_native(X).columns)
    return None


def labeled(values: np.ndarray, index: Any, columns: Any) -> Any:
    """A DataFrame, or for a vector a Series named `columns`. The values are not copied."""
    if values.ndim == 1:
        return pd.Series(values, index, name=columns, copy=False)
    return pd.DataFrame(values, index, columns, copy=False)


def as_matrix(X: Any) -> np.ndarray:
    """Return a C-ordered float64 copy of X in which NaN marks every gap.

    NaN, None, ``pd.NA`` and a masked array's mask all mean a gap. Zero is a value.
    """
    labels = labels_of(X)
    if is_a(X, "anndata", "AnnData"):
        check_size(*X.shape)
        if X.X is None:
            raise ValueError("This AnnData has no X. To fit a layer, pass adata.to_df(layer).")
        X = X.X[:] if X.isbacked else X.X
        if issparse(X):
            raise ValueError(
                "This AnnData's X is sparse, which does not say whether its zeros are values or "
                "gaps. If they are values, pass adata.to_df(). If they are gaps, pass "
                "adata.to_df().replace(0, np.nan)."
            )
    elif labels and not isinstance(X, pd.DataFrame):
        check_size(*X.shape)
        columns = nw.from_native(X).iter_columns()
        X = pd.DataFrame({column.name: column.to_numpy() for column in columns})
    if issparse(X):
        check_size(*X.shape)
        raise ValueError(
            "A sparse matrix does not say whether its zeros are values or gaps. If they are "
            "values, pass X.toarray(). If they are gaps, pass "
            "np.where(X.toarray() == 0, np.nan, X.toarray())."
        )
    if not hasattr(X, "shape"):
        X = np.array(X, dtype=object)
    if len(X.shape) != 2:
        raise ValueError(
            f"X must be 2-D, with rows of equal length, but its shape is {X.shape}. "
            "For one row, pass X.loc[[label]] or X[[i]]. For a file, use read_table(path)."
        )
    check_size(*X.shape)
    if isinstance(X, np.ma.MaskedArray):
        gap: Any = np.nan if X.dtype.kind in "biuf" else None
        X = np.where(np.ma.getmaskarray(X), gap, X.data)
    if not (isinstance(X, np.ndarray) and X.dtype.kind in "biuf"):
        table = X if isinstance(X, pd.DataFrame) else pd.DataFrame(np.asarray(X), copy=False)
        if any(dtype.kind not in "biuf" for dtype in set(table.dtypes)):
            table = pd.concat([_numbers(column) for _, column in table.items()], axis=1)
        X = table.to_numpy(dtype=float, na_value=np.nan)
    values = np.array(X, float, order="C")
    if np.isinf(values).any():
        i, j = np.argwhere(np.isinf(values))[0]
        row, column = (labels[0][i], labels[1][j]) if labels else (i, j)
        raise ValueError(
            f"Row {row}, column {column} is infinite ({values[i, j]}). "
            "Correct it, or make it a gap (NaN)."
        )
    return values


def _numbers(column: pd.Series) -> pd.Series:
    """Convert one column to floats, naming the first entry that is not a real number."""
    if column.dtype.kind in "biuf":
        return column
    column = column.astype(object)
    for row, value in column.dropna().items():
        if not isinstance(value, Real | np.bool_ | Decimal):
            raise ValueError(
                f"Column {column.name} is not numeric: row {row} holds {value!r}, which is not "
                "a real number. Convert the column to numbers, or set text columns aside with "
                "tables.split."
            )
    return column.mask(column.isna(), np.nan).astype(float)


def check_observed(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return which rows and which columns hold a value, if there is enough to embed."""
    if min(X.shape) < 3:
        raise ValueError(
            "The table needs at least 3 rows and 3 columns of numbers, but it has "
            f"{X.shape[0]:,} and {X.shape[1]:,}."
        )
    observed = ~np.isnan(X)
    rows, columns = observed.any(axis=1), observed.any(axis=0)
    if not rows.any():
        raise ValueError("Nothing is observed: every entry of the table is missing.")
    if min(rows.sum(), columns.sum()) < 3:
        raise ValueError(
            "The table needs at least 3 rows and 3 columns with a value, but it has "
            f"{rows.sum()} and {columns.sum()}."
        )
    if np.nanmin(X) == np.nanmax(X):
        raise ValueError(f"The table is constant: every observed entry is {np.nanmin(X):g}.")
    return rows, columns


def hide(X: Any, fraction: float, random_state: Any = 0) -> Any:
    """Return a copy of X with a share of its observed entries replaced by NaN.

    Parameters
    ----------
    X : array or DataFrame
        A DataFrame keeps its labels.
    fraction : float
        From 0 to 1. Under one seed, a larger fraction hides a superset.
    random_state : int, Generator or None
    """
    if not isinstance(fraction, Real) or not 0 <= float(fraction) <= 1:
        raise ValueError(f"fraction must lie between 0 and 1, not {fraction!r}.")
    values = as_matrix(X)
    order = np.random.default_rng(random_state).permutation(np.flatnonzero(~np.isnan(values)))
    values.flat[order[: round(float(fraction) * len(order))]] = np.nan
    return labeled(values, *labels) if (labels := labels_of(X)) else values
